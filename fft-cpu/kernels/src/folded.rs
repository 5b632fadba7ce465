//! A short line by the definition of the DFT, folded, with the lanes across its bins.
//!
//! Points `j` and `n - j` meet the same cosines and opposite sines, and so do bins `k` and `n - k`.
//! That leaves a quarter of the matrix, all of it real.

use crate::kernel::{Kernel, Routine};
use crate::scalar::{Complex, Float};
use crate::short::ShortLines;
use crate::vector::{QuarterTurn, Vector};

/// Lines whose bins 1 to `length/2` are at least a vector. A last, partial vector overlaps.
pub struct FoldedLines<T> {
    /// The points of a line.
    pub length: usize,
    /// The table has, for each point from 1 to `length/2` and each vector of those bins, the cosines
    /// and then the sines of the forward roots, each twice.
    pub lines: ShortLines<T>,
}

pub(crate) fn routine<V: Vector>(vectors: usize) -> Option<Routine<FoldedLines<V::Float>>> {
    with_vectors!(vectors, Folded)
}

struct Folded<const K: usize>;

impl<V: Vector, const K: usize> Kernel<V> for Folded<K> {
    type Setup = FoldedLines<V::Float>;

    #[inline(always)]
    unsafe fn run(setup: &Self::Setup, mut source: *const u8, mut target: *mut u8, count: usize) {
        let (length, lines, element) = (setup.length, &setup.lines, Complex::<V::Float>::BYTES);
        for _ in 0..count {
            // SAFETY: the caller vouches for the instruction set, the table and `count` lines. Every
            // point is read before any bin is written.
            unsafe {
                let first = point::<V>(source, 0, lines.gain);
                let (zero, mut row) = (first.constant(0.0), lines.table.start().cast::<u8>());
                let (mut total, mut cosines, mut sines) = (zero, [zero; K], [zero; K]);
                for j in 1..length / 2 + 1 {
                    let a = point::<V>(source, j, lines.gain);
                    let b =
                        if 2 * j < length { point(source, length - j, lines.gain) } else { zero };
                    let (sum, difference) = (a.add(b), a.sub(b));
                    total = total.add(sum);
                    unroll!(vector in 0..K => {
                        cosines[vector] = cosines[vector].add_product(sum, V::load(row));
                        sines[vector] = sines[vector].add_product(difference, V::load(row.add(V::BYTES)));
                        row = row.add(2 * V::BYTES);
                    });
                }
                // The next store covers all its lanes but the first.
                total.add(first).store(target);
                let i = QuarterTurn::new(lines.inverse);
                unroll!(vector in 0..K => {
                    let start = (vector * V::LANES).min(length / 2 - V::LANES);
                    let (even, mirror) = (cosines[vector].add(first), length - start - V::LANES);
                    even.add_i(sines[vector], i).store(target.add((1 + start) * element));
                    even.sub_i(sines[vector], i).reverse_lanes().store(target.add(mirror * element));
                });
            }
            source = source.wrapping_offset(lines.source_distance);
            target = target.wrapping_offset(lines.target_distance);
        }
    }
}

/// Point `index` of a line, scaled, in every lane.
///
/// # Safety
/// The processor has `V`'s instructions, and the point may be read.
#[inline(always)]
unsafe fn point<V: Vector>(line: *const u8, index: usize, gain: V::Float) -> V {
    // SAFETY: the caller vouches for both.
    let point = unsafe { V::broadcast(*line.cast::<Complex<V::Float>>().add(index)) };
    if gain == V::Float::ONE { point } else { point.scale(gain) }
}
