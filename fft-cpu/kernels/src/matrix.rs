//! A short line of reals times a matrix: each input real is broadcast, and adds its row to the result.

use crate::kernel::{Borrowed, Kernel, Routine};
use crate::scalar::Float;
use crate::vector::Register;

/// `count` lines, which may be transformed in place. An output line is at least a vector, and a last,
/// partial one overlaps the one before it.
pub struct MatrixLines<T> {
    /// The places of the input's reals that count.
    pub inputs: Borrowed<u8>,
    /// A row of whole vectors for each of them.
    pub matrix: Borrowed<T>,
    /// The reals of an output line.
    pub outputs: usize,
    /// From one line to the next in the source, in bytes.
    pub source_distance: isize,
    /// The same in the target.
    pub target_distance: isize,
}

pub(crate) fn routine<V: Register>(vectors: usize) -> Option<Routine<MatrixLines<V::Float>>> {
    with_vectors!(vectors, Matrix)
}

/// The terms of one running sum, whose rounding error grows with them.
const LONGEST_SUM: usize = 12;

struct Matrix<const K: usize>;

impl<V: Register, const K: usize> Kernel<V> for Matrix<K> {
    type Setup = MatrixLines<V::Float>;

    #[inline(always)]
    unsafe fn run(
        setup: &Self::Setup,
        mut source: *const u8,
        mut target: *mut u8,
        mut count: usize,
    ) {
        while count > 0 {
            // Several lines at once share the loads of the table, and hide the latency of each sum.
            // SAFETY: the caller vouches for the instruction set, the tables and `count` lines.
            let done = unsafe {
                match K <= 2 && count >= 4 {
                    true => multiply::<V, K, 4>(setup, source, target),
                    false => multiply::<V, K, 1>(setup, source, target),
                }
            };
            source = source.wrapping_offset(done as isize * setup.source_distance);
            target = target.wrapping_offset(done as isize * setup.target_distance);
            count -= done;
        }
    }
}

/// Transforms `LINES` lines, and says so.
///
/// # Safety
/// As for the kernel, with that count.
#[inline(always)]
unsafe fn multiply<V: Register, const K: usize, const LINES: usize>(
    setup: &MatrixLines<V::Float>,
    source: *const u8,
    target: *mut u8,
) -> usize {
    let last = setup.outputs * size_of::<V::Float>() - V::BYTES;
    let mut row = setup.matrix.start().cast::<u8>();
    // SAFETY: the caller vouches for it all. Every input is read before any output is written.
    unsafe {
        let zeros = [[V::splat(V::Float::ZERO); K]; LINES];
        let mut totals = zeros;
        for inputs in setup.inputs.get().chunks(LONGEST_SUM) {
            let mut sums = zeros;
            for &input in inputs {
                unroll!(line in 0..LINES => {
                    let reals = source.offset(line as isize * setup.source_distance).cast::<V::Float>();
                    let real = V::splat(*reals.add(input.into()));
                    unroll!(vector in 0..K => {
                        let weights = V::load(row.add(vector * V::BYTES));
                        sums[line][vector] = sums[line][vector].add_product(real, weights);
                    });
                });
                row = row.add(K * V::BYTES);
            }
            unroll!(line in 0..LINES => {
                unroll!(vector in 0..K => { totals[line][vector] = totals[line][vector].add(sums[line][vector]); });
            });
        }
        unroll!(line in 0..LINES => {
            let target = target.offset(line as isize * setup.target_distance);
            unroll!(vector in 0..K => { totals[line][vector].store(target.add(last.min(vector * V::BYTES))); });
        });
    }
    LINES
}
