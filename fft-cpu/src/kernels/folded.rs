//! A short line by the definition of the DFT, folded, with the lanes across its bins.
//!
//! Points `j` and `n - j` meet the same cosines and opposite sines, and so do bins `k` and `n - k`.
//! That leaves a quarter of the matrix, all of it real.

use num_complex::Complex;

use super::short::ShortSetup;
use crate::lookahead::Lookahead;
use crate::simd::{Kernel, Routine, Vector};

/// The table has, for each point from 1 to `length/2` and each vector of those bins, the cosines and
/// then the sines, each twice. The bins are at least a vector, and a last, partial one overlaps.
pub struct FoldedSetup<T> {
    pub length: usize,
    /// The table has the direction.
    pub lines: ShortSetup<T>,
}

pub(super) fn routine<V: Vector>(
    vectors: usize,
) -> Option<Routine<FoldedSetup<V::Float>, V::Float>> {
    with_vectors!(vectors, Folded)
}

struct Folded<const K: usize>;

impl<V: Vector, const K: usize> Kernel<V> for Folded<K> {
    type Setup = FoldedSetup<V::Float>;

    #[inline(always)]
    unsafe fn run(
        &FoldedSetup { length, ref lines }: &Self::Setup,
        mut source: *const Complex<V::Float>,
        mut target: *mut Complex<V::Float>,
        count: usize,
        table: *const Complex<V::Float>,
        _: Option<&mut Lookahead>,
    ) {
        for _ in 0..count {
            // SAFETY: the caller vouches for the instruction set, the table and `count` lines. Every
            // point is read before any bin is written.
            unsafe {
                let first = point::<V>(source, lines);
                let (zero, mut row) = (first.constant(0.0, 0.0), table);
                let (mut total, mut cosines, mut sines) = (zero, [zero; K], [zero; K]);
                for j in 1..length / 2 + 1 {
                    let a = point::<V>(source.add(j), lines);
                    let b =
                        if 2 * j < length { point(source.add(length - j), lines) } else { zero };
                    let (sum, difference) = (a.add(b), a.sub(b));
                    total = total.add(sum);
                    unroll!(vector in 0..K => {
                        cosines[vector] = cosines[vector].add_product(sum, V::load(row));
                        sines[vector] = sines[vector].add_product(difference, V::load(row.add(V::LANES)));
                        row = row.add(2 * V::LANES);
                    });
                }
                // The next store covers all its lanes but the first.
                total.add(first).store(target);
                unroll!(vector in 0..K => {
                    let start = (vector * V::LANES).min(length / 2 - V::LANES);
                    let even = cosines[vector].add(first);
                    even.add_i(sines[vector]).store(target.add(1 + start));
                    even.sub_i(sines[vector]).reverse_lanes().store(target.add(length - start - V::LANES));
                });
            }
            source = source.wrapping_byte_offset(lines.source_distance);
            target = target.wrapping_byte_offset(lines.target_distance);
        }
    }
}

/// # Safety
/// The processor has `V`'s instructions, and `point` may be read.
#[inline(always)]
unsafe fn point<V: Vector>(point: *const Complex<V::Float>, lines: &ShortSetup<V::Float>) -> V {
    // SAFETY: the caller vouches for both.
    let point = unsafe { V::broadcast(point) };
    if lines.is_scaled { point.scale(lines.gain) } else { point }
}
