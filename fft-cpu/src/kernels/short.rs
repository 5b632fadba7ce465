//! Lines that are a single butterfly: `LANES` of them are transposed into the lanes, and back.

use num_complex::Complex;

use super::butterfly::{Butterfly, Radix, tile_start, transposed_tile};
use crate::lookahead::Lookahead;
use crate::simd::{Kernel, MAX_LANES, Routine, Vector, opaque};

/// `count` contiguous lines, which may be transformed in place.
pub struct ShortSetup<T> {
    /// From one line to the next, in bytes.
    pub source_distance: isize,
    pub target_distance: isize,
    pub gain: T,
    /// Whether the gain is other than 1.
    pub is_scaled: bool,
    pub inverse: bool,
}

/// Longer lines would spend more on transposing and spilled registers than they save.
const LONGEST: usize = 16;

/// The routine takes a whole number of vectors of lines.
pub(super) fn routine<V: Vector>(length: usize) -> Option<Routine<ShortSetup<V::Float>, V::Float>> {
    with_radix!(length, R => const {
        if V::LANES <= R && R <= LONGEST { Some(V::enter::<Short<R>> as Routine<_, _>) } else { None }
    })
}

struct Short<const R: usize>;

impl<V: Vector, const R: usize> Kernel<V> for Short<R>
where
    Radix<R>: Butterfly,
{
    type Setup = ShortSetup<V::Float>;

    #[inline(always)]
    unsafe fn run(
        setup: &Self::Setup,
        mut source: *const Complex<V::Float>,
        mut target: *mut Complex<V::Float>,
        count: usize,
        _: *const Complex<V::Float>,
        _: Option<&mut Lookahead>,
    ) {
        let &ShortSetup { source_distance, target_distance, gain, is_scaled, inverse } = setup;
        for _ in 0..count / V::LANES {
            // SAFETY: the caller vouches for the instruction set and for `count` lines of `R`.
            unsafe {
                let factor = V::splat(gain, gain);
                let mut legs = [factor; R];
                unroll_legs!(tile in 0..R.div_ceil(V::LANES) => {
                    load_tile(&mut legs, tile, source, source_distance);
                });
                if is_scaled {
                    unroll_legs!(leg in 0..R => { legs[leg] = legs[leg].mul(factor); });
                }
                Radix::<R>::apply(&mut legs);
                if inverse {
                    // Only the names of the registers change, so each way has its own stores.
                    let forward = legs;
                    unroll_legs!(leg in 0..R => { legs[leg] = forward[(R - leg) % R]; });
                    unroll_legs!(tile in 0..R.div_ceil(V::LANES) => {
                        store_tile(&legs, tile, target, opaque(target_distance));
                    });
                } else {
                    unroll_legs!(tile in 0..R.div_ceil(V::LANES) => {
                        store_tile(&legs, tile, target, target_distance);
                    });
                }
            }
            source = source.wrapping_byte_offset(source_distance.wrapping_mul(V::LANES as isize));
            target = target.wrapping_byte_offset(target_distance.wrapping_mul(V::LANES as isize));
        }
    }
}

/// # Safety
/// There are `LANES` lines of `R` elements, `distance` bytes apart.
#[inline(always)]
unsafe fn load_tile<V: Vector, const R: usize>(
    legs: &mut [V; R],
    tile: usize,
    lines: *const Complex<V::Float>,
    distance: isize,
) {
    let start = tile_start::<V, R>(tile);
    let mut runs = [legs[0]; MAX_LANES];
    unroll!(lane in 0..V::LANES => {
        // SAFETY: the tile lies within the line.
        runs[lane] = unsafe { V::load(lines.byte_offset(lane as isize * distance).add(start)) };
    });
    V::transpose(&mut runs);
    unroll!(lane in 0..V::LANES => { legs[start + lane] = runs[lane]; });
}

/// # Safety
/// As for [`load_tile`].
#[inline(always)]
unsafe fn store_tile<V: Vector, const R: usize>(
    legs: &[V; R],
    tile: usize,
    lines: *mut Complex<V::Float>,
    distance: isize,
) {
    let (start, runs) = (tile_start::<V, R>(tile), transposed_tile(legs, tile));
    unroll!(lane in 0..V::LANES => {
        // SAFETY: the tile lies within the line.
        unsafe { runs[lane].store(lines.byte_offset(lane as isize * distance).add(start)) };
    });
}
