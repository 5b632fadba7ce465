//! Lines that are a single butterfly: `LANES` of them are transposed into the lanes, and back.

use std::mem::MaybeUninit;

use crate::butterfly::{Butterfly, Plain, Radix, Strided};
use crate::kernel::{Borrowed, Kernel, Routine};
use crate::scalar::{Complex, Float};
use crate::vector::{MAX_LANES, QuarterTurn, Vector, opaque};

/// `count` contiguous lines that one kernel transforms whole, in place or not.
#[derive(Clone, Copy)]
pub struct ShortLines<T> {
    /// From one line to the next in the source, in bytes.
    pub source_distance: isize,
    /// The same in the target.
    pub target_distance: isize,
    /// The scale.
    pub gain: T,
    /// The direction.
    pub inverse: bool,
    /// The twiddles or the matrix, for a kernel that has them.
    pub table: Borrowed<Complex<T>>,
}

impl<T: Float> ShortLines<T> {
    /// Applies the gain, unless it is 1.
    #[inline(always)]
    pub(crate) fn scale<V: Vector<Float = T>, const R: usize>(&self, legs: &mut [V; R]) {
        if self.gain != T::ONE {
            unroll_legs!(leg in 0..R => { legs[leg] = legs[leg].scale(self.gain); });
        }
    }
}

/// With several lanes, longer lines would spend more on transposing and spilled registers than they save.
const LONGEST_WIDE: usize = 16;

/// The routine takes a whole number of vectors of lines.
pub(crate) fn routine<V: Vector>(length: usize) -> Option<Routine<ShortLines<V::Float>>> {
    with_radix!(length, R => const {
        if V::LANES <= R && (R <= LONGEST_WIDE || V::LANES == 1) { Some(V::enter::<Short<R>> as Routine<_>) } else { None }
    })
}

struct Short<const R: usize>;

impl<V: Vector, const R: usize> Kernel<V> for Short<R>
where
    Radix<R>: Butterfly,
{
    type Setup = ShortLines<V::Float>;

    #[inline(always)]
    unsafe fn run(lines: &Self::Setup, mut source: *const u8, mut target: *mut u8, count: usize) {
        for _ in 0..count / V::LANES {
            // SAFETY: the caller vouches for the instruction set and for `count` lines of `R`.
            unsafe {
                let (mut legs, i) = ([V::splat(lines.gain); R], QuarterTurn::new(lines.inverse));
                if const { V::LANES == 1 && R + 4 > V::COUNT } {
                    // So many legs would be spilled if all were loaded first, to be scaled or not.
                    let mut line = source;
                    let mut scaled = MaybeUninit::<[Complex<V::Float>; R]>::uninit();
                    if lines.gain != V::Float::ONE {
                        line = scaled.as_mut_ptr().cast();
                        for at in (0..opaque(R as isize) as usize).map(|leg| leg * V::BYTES) {
                            V::load(source.add(at))
                                .scale(lines.gain)
                                .store(line.cast_mut().add(at));
                        }
                    }
                    let [source, target] = [
                        Strided::constant(line, V::BYTES as isize),
                        Strided::constant(target, V::BYTES as isize),
                    ];
                    Radix::<R>::apply::<V>(&mut Plain { source, target }, i);
                } else {
                    load_lines(
                        &mut legs,
                        &mut [],
                        &Strided::new(source, lines.source_distance).rows::<V>(),
                    );
                    lines.scale(&mut legs);
                    Radix::<R>::apply(&mut legs, i);
                    store_lines(
                        &legs,
                        &[],
                        &Strided::new(target, lines.target_distance).rows::<V>(),
                    );
                }
            }
            source = source.wrapping_offset(lines.source_distance.wrapping_mul(V::LANES as isize));
            target = target.wrapping_offset(lines.target_distance.wrapping_mul(V::LANES as isize));
        }
    }
}

/// Loads `LANES` lines of `R + MORE` elements, with each line in a lane.
///
/// # Safety
/// The first `LANES` of `lines` are such lines, and are at least a vector long.
#[inline(always)]
pub(crate) unsafe fn load_lines<V: Vector, const R: usize, const MORE: usize>(
    legs: &mut [V; R],
    more: &mut [V; MORE],
    lines: &[*mut u8; MAX_LANES],
) {
    unroll_legs!(tile in 0..(R + MORE).div_ceil(V::LANES) => {
        // SAFETY: the caller keeps the same contract.
        unsafe { load_tile(legs, more, lines, (tile * V::LANES).min(R + MORE - V::LANES)) };
    });
}

/// # Safety
/// As for [`load_lines`], and a vector from `start` lies within each line.
#[inline(always)]
unsafe fn load_tile<V: Vector>(
    legs: &mut [V],
    more: &mut [V],
    lines: &[*mut u8; MAX_LANES],
    start: usize,
) {
    // SAFETY: the caller vouches for the tile.
    let points = unsafe { V::load_transposed(lines, start * Complex::<V::Float>::BYTES) };
    unroll!(lane in 0..V::LANES => {
        let leg = start + lane;
        *(if leg < legs.len() { &mut legs[leg] } else { &mut more[leg - legs.len()] }) = points[lane];
    });
}

/// Stores what [`load_lines`] loads.
///
/// # Safety
/// The same.
#[inline(always)]
pub(crate) unsafe fn store_lines<V: Vector, const R: usize, const MORE: usize>(
    legs: &[V; R],
    more: &[V; MORE],
    lines: &[*mut u8; MAX_LANES],
) {
    unroll_legs!(tile in 0..(R + MORE).div_ceil(V::LANES) => {
        // SAFETY: the caller keeps the same contract.
        unsafe { store_tile(legs, more, lines, (tile * V::LANES).min(R + MORE - V::LANES)) };
    });
}

/// # Safety
/// As for [`load_tile`].
#[inline(always)]
unsafe fn store_tile<V: Vector>(
    legs: &[V],
    more: &[V],
    lines: &[*mut u8; MAX_LANES],
    start: usize,
) {
    let mut points = [legs[0]; MAX_LANES];
    unroll!(lane in 0..V::LANES => {
        let leg = start + lane;
        points[lane] = if leg < legs.len() { legs[leg] } else { more[leg - legs.len()] };
    });
    // SAFETY: the caller vouches for the tile.
    unsafe { V::store_transposed(points, lines, start * Complex::<V::Float>::BYTES) };
}
