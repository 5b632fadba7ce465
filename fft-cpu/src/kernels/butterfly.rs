//! The generated butterflies (edit `generator/` to change them), and how kernels find their legs.

use num_complex::Complex;

use crate::simd::{MAX_LANES, Vector, opaque};

pub struct Radix<const R: usize>;

/// A forward DFT of as many vectors as the radix. It loads every leg before it stores any.
pub trait Butterfly {
    /// # Safety
    /// Each leg below the radix may be loaded and stored.
    unsafe fn apply<V: Vector>(legs: &mut impl Legs<V>);
}

/// Where a butterfly's inputs come from and its outputs go. Legs are constants once inlined.
pub trait Legs<V> {
    unsafe fn load(&mut self, leg: usize) -> V;
    unsafe fn store(&mut self, leg: usize, value: V);
}

include!(concat!(env!("OUT_DIR"), "/butterflies.rs"));

/// Legs in registers, transformed in place.
impl<V: Vector, const R: usize> Legs<V> for [V; R] {
    #[inline(always)]
    unsafe fn load(&mut self, leg: usize) -> V {
        self[leg]
    }

    #[inline(always)]
    unsafe fn store(&mut self, leg: usize, value: V) {
        self[leg] = value;
    }
}

/// Where one butterfly of a pass finds its data and its twiddles, in elements.
#[derive(Clone, Copy)]
pub struct Site {
    pub source: isize,
    pub target: isize,
    pub twiddles: usize,
}

/// Leg 0 lies at the start, and leg `i` at `wrap + i·step`, in bytes.
#[derive(Clone, Copy)]
pub struct LegSpacing {
    wrap: isize,
    step: isize,
}

impl LegSpacing {
    /// Legs `stride` elements apart; if `backwards`, taken in the order `0, radix-1, …, 1`.
    pub fn new<T>(radix: usize, stride: isize, backwards: bool) -> Self {
        let step = stride.wrapping_mul(size_of::<Complex<T>>() as isize);
        if backwards {
            Self { wrap: step.wrapping_mul(radix as isize), step: step.wrapping_neg() }
        } else {
            Self { wrap: 0, step }
        }
    }

    /// Leg `leg ≥ 1` of those that start at `start`.
    #[inline(always)]
    pub(super) fn later_leg<T>(self, start: *const Complex<T>, leg: usize) -> *mut Complex<T> {
        let offset = self.wrap.wrapping_add(self.step.wrapping_mul(leg as isize));
        start.cast_mut().wrapping_byte_offset(offset)
    }

    /// The legs that start at `start`.
    #[inline(always)]
    pub(super) fn from<T>(self, start: *const Complex<T>) -> LegAddresses<T> {
        let step = opaque(self.step);
        let start = start.cast_mut();
        let mut quads = [start.wrapping_byte_offset(self.wrap); 8];
        unroll!(i in 0..7 => {
            quads[i + 1] = quads[i].wrapping_byte_offset(step.wrapping_mul(4));
        });
        LegAddresses {
            start,
            quads,
            steps: [0, step, step.wrapping_mul(2), opaque(step.wrapping_mul(3))],
        }
    }

    /// The same, for a spacing that is known not to run backwards.
    #[inline(always)]
    pub(super) fn forwards_from<T>(self, start: *const Complex<T>) -> LegAddresses<T> {
        Self { wrap: 0, ..self }.from(start)
    }
}

/// A pointer to every fourth leg, from which the others are one x86 addressing mode away.
pub(super) struct LegAddresses<T> {
    start: *mut Complex<T>,
    quads: [*mut Complex<T>; 8],
    steps: [isize; 4],
}

impl<T> LegAddresses<T> {
    #[inline(always)]
    pub fn at(&self, leg: usize) -> *mut Complex<T> {
        if leg == 0 {
            self.start
        } else {
            self.quads[leg / 4].wrapping_byte_offset(self.steps[leg % 4])
        }
    }
}

/// Where tile `tile` of `R` legs starts. A last, partial tile overlaps the one before it.
#[inline(always)]
pub(super) fn tile_start<V: Vector, const R: usize>(tile: usize) -> usize {
    (tile * V::LANES).min(R - V::LANES)
}

/// Tile `tile` of `legs`, transposed: entry `lane` holds that lane's run of `LANES` legs.
#[inline(always)]
pub(super) fn transposed_tile<V: Vector, const R: usize>(
    legs: &[V; R],
    tile: usize,
) -> [V; MAX_LANES] {
    let mut rows = [legs[0]; MAX_LANES];
    unroll!(lane in 0..V::LANES => {
        rows[lane] = legs[tile_start::<V, R>(tile) + lane];
    });
    V::transpose(&mut rows);
    rows
}
