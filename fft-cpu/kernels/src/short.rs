//! Lines that are a single butterfly: `LANES` of them are transposed into the lanes, and back.

use std::mem::MaybeUninit;

use crate::butterfly::{Butterfly, Plain, Radix, Strided, listed_rows};
use crate::kernel::{Borrowed, Kernel, Routine};
use crate::optimiser::opaque;
use crate::scalar::{Complex, Float};
use crate::vector::{MAX_LANES, QuarterTurn, Vector};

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

    /// `line` if the gain is 1, and else its scaled copy in `room`. So the usual case has no multiplication, and
    /// its legs need not all be loaded before the butterfly starts.
    ///
    /// # Safety
    /// `line` is as large as `room`, which is at least a vector.
    #[inline(always)]
    pub(crate) unsafe fn scaled<V: Vector<Float = T>, Line>(
        &self,
        line: *const u8,
        room: &mut MaybeUninit<Line>,
    ) -> *const u8 {
        if self.gain == T::ONE {
            return line;
        }
        let (room, bytes) = (room.as_mut_ptr().cast::<u8>(), size_of::<Line>());
        for vector in 0..opaque(bytes.div_ceil(V::BYTES) as isize) as usize {
            let at = (vector * V::BYTES).min(bytes - V::BYTES);
            // SAFETY: the vector lies within both.
            unsafe { V::load(line.add(at)).scale(self.gain).store(room.add(at)) };
        }
        room
    }
}

/// Deals out lines a vector at a time. In a last, partial vector the last line fills the spare lanes. They load
/// and store what its own lane does, so every line is rounded alike and may be in place.
pub(crate) struct LineVectors {
    /// The next line, in the source and in the target.
    starts: [*const u8; 2],
    distances: [isize; 2],
    /// Of each lane's line from that one.
    offsets: [[isize; MAX_LANES]; 2],
    left: usize,
}

impl LineVectors {
    #[inline(always)]
    pub fn new<V: Vector>(
        lines: &ShortLines<V::Float>,
        starts: [*const u8; 2],
        count: usize,
    ) -> Self {
        let distances = [lines.source_distance, lines.target_distance];
        let mut vectors = Self { starts, distances, offsets: [[0; MAX_LANES]; 2], left: count };
        vectors.reach::<V>(V::LANES);
        vectors
    }

    /// Gives so many lines a lane each, and the last of them any that are left.
    #[inline(always)]
    fn reach<V: Vector>(&mut self, lines: usize) {
        unroll!(side in 0..2 => {
            unroll!(lane in 0..V::LANES => {
                self.offsets[side][lane] = self.distances[side].wrapping_mul(lane.min(lines - 1) as isize);
            });
        });
    }

    /// The line of each lane, in the source and in the target.
    #[inline(always)]
    pub fn next<V: Vector>(&mut self) -> Option<[[*mut u8; MAX_LANES]; 2]> {
        match self.left {
            0 => return None,
            left if left < V::LANES => self.reach::<V>(left),
            _ => {}
        }
        let mut rows = [[std::ptr::null_mut(); MAX_LANES]; 2];
        unroll!(side in 0..2 => {
            // SAFETY: there is an offset for each lane.
            rows[side] = unsafe { listed_rows::<V>(self.starts[side], self.offsets[side].as_ptr()) };
            let step = self.distances[side].wrapping_mul(V::LANES as isize);
            self.starts[side] = self.starts[side].wrapping_offset(step);
        });
        self.left = self.left.saturating_sub(V::LANES);
        Some(rows)
    }
}

/// With several lanes, longer lines would spend more on transposing and spilled registers than they save.
const LONGEST_WIDE: usize = 16;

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
    unsafe fn run(lines: &Self::Setup, source: *const u8, target: *mut u8, count: usize) {
        let mut vectors = LineVectors::new::<V>(lines, [source, target], count);
        while let Some([sources, targets]) = vectors.next::<V>() {
            // SAFETY: the caller vouches for the instruction set and for `count` lines of `R`.
            unsafe {
                let (mut legs, i) = ([V::splat(lines.gain); R], QuarterTurn::new(lines.inverse));
                if const { V::LANES == 1 && R + 4 > V::COUNT } {
                    // So many legs would be spilled if all were loaded first, to be scaled or not.
                    let mut room = MaybeUninit::<[Complex<V::Float>; R]>::uninit();
                    let line = lines.scaled::<V, _>(sources[0], &mut room);
                    let [source, target] = [
                        Strided::constant(line, V::BYTES as isize),
                        Strided::constant(targets[0], V::BYTES as isize),
                    ];
                    Radix::<R>::apply::<V>(&mut Plain { source, target }, i);
                } else {
                    load_lines(&mut legs, &mut [], &sources);
                    lines.scale(&mut legs);
                    Radix::<R>::apply(&mut legs, i);
                    store_lines(&legs, &[], &targets);
                }
            }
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
