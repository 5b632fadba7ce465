//! A short line of reals times a matrix: each input real is broadcast, and adds its row to the result.

use num_complex::Complex;

use crate::lookahead::Lookahead;
use crate::simd::{Kernel, Routine, Vector};

/// `count` lines, which may be transformed in place. The table has a row of vectors for each of `inputs`.
/// An output line is at least a vector, and a last, partial one overlaps the one before it.
pub struct MatrixSetup {
    /// The places of the input's reals that count.
    pub inputs: Vec<u8>,
    pub output_reals: usize,
    /// From one line to the next, in bytes.
    pub source_distance: isize,
    pub target_distance: isize,
}

pub(super) fn routine<V: Vector>(vectors: usize) -> Option<Routine<MatrixSetup, V::Float>> {
    with_vectors!(vectors, Matrix)
}

struct Matrix<const K: usize>;

impl<V: Vector, const K: usize> Kernel<V> for Matrix<K> {
    type Setup = MatrixSetup;

    #[inline(always)]
    unsafe fn run(
        setup: &MatrixSetup,
        source: *const Complex<V::Float>,
        target: *mut Complex<V::Float>,
        count: usize,
        table: *const Complex<V::Float>,
        _: Option<&mut Lookahead>,
    ) {
        let (distances, mut done) = ([setup.source_distance, setup.target_distance], 0);
        // Several lines at once share the loads of the table, and hide the latency of each sum.
        // SAFETY: the caller vouches for the instruction set, the table and `count` lines.
        unsafe {
            while K <= 2 && done + 4 <= count {
                let [from, to] = [done as isize * distances[0], done as isize * distances[1]];
                lines::<V, K, 4>(
                    setup,
                    source.byte_offset(from).cast(),
                    target.byte_offset(to).cast(),
                    table,
                );
                done += 4;
            }
            while done < count {
                let [from, to] = [done as isize * distances[0], done as isize * distances[1]];
                lines::<V, K, 1>(
                    setup,
                    source.byte_offset(from).cast(),
                    target.byte_offset(to).cast(),
                    table,
                );
                done += 1;
            }
        }
    }
}

/// # Safety
/// As for the kernel, with a count of `LINES`.
#[inline(always)]
unsafe fn lines<V: Vector, const K: usize, const LINES: usize>(
    setup: &MatrixSetup,
    source: *const V::Float,
    target: *mut V::Float,
    mut row: *const Complex<V::Float>,
) {
    let (zero, last) = (num_traits::zero(), setup.output_reals - 2 * V::LANES);
    // SAFETY: the caller vouches for it all. Every input is read before any output is written.
    unsafe {
        let mut sums = [[V::splat(zero, zero); K]; LINES];
        for &input in &setup.inputs {
            unroll!(line in 0..LINES => {
                let real = *source.byte_offset(line as isize * setup.source_distance).add(input.into());
                unroll!(vector in 0..K => {
                    let weights = V::load(row.add(vector * V::LANES));
                    sums[line][vector] = sums[line][vector].add_product(V::splat(real, real), weights);
                });
            });
            row = row.add(K * V::LANES);
        }
        unroll!(line in 0..LINES => {
            let target = target.byte_offset(line as isize * setup.target_distance);
            unroll!(vector in 0..K => {
                sums[line][vector].store(target.add(last.min(2 * V::LANES * vector)).cast());
            });
        });
    }
}
