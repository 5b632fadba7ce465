//! The generated butterflies (edit `generator/` to change them), and how kernels find their legs.

use crate::optimiser::{underived, underived_address};
use crate::vector::{MAX_LANES, QuarterTurn, Register, Vector};

/// The complex butterfly with `R` legs.
pub struct Radix<const R: usize>;
/// From `R` reals to their spectrum, in half-complex order.
pub struct RealForward<const R: usize>;
/// From a half-complex spectrum to `R` reals.
pub struct RealInverse<const R: usize>;
/// The DCT-II of `R` reals.
pub struct Dct2<const R: usize>;
/// The DCT-III of `R` reals.
pub struct Dct3<const R: usize>;

/// A DFT of as many vectors as the radix. It loads every leg before it stores any.
pub trait Butterfly {
    /// # Safety
    /// Each leg below the radix may be loaded and stored.
    unsafe fn apply<V: Point>(legs: &mut impl Legs<V>, i: V::Turn);
}

/// What a complex butterfly computes on. Each method is [`Vector`]'s of that name.
pub trait Point: Copy {
    /// What says the sign of `i`.
    type Turn: Copy;

    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn add_times(self, other: Self, factor: f64) -> Self;
    fn sub_times(self, other: Self, factor: f64) -> Self;
    fn add_i(self, other: Self, i: Self::Turn) -> Self;
    fn sub_i(self, other: Self, i: Self::Turn) -> Self;
    fn add_i_times(self, other: Self, i: Self::Turn, factor: f64) -> Self;
    fn sub_i_times(self, other: Self, i: Self::Turn, factor: f64) -> Self;
}

macro_rules! forward {
    ($($owner:ident::$method:ident($($argument:ident: $type:ty),*);)+) => {$(
        #[inline(always)]
        fn $method(self, other: Self $(, $argument: $type)*) -> Self {
            $owner::$method(self, other $(, $argument)*)
        }
    )+};
}

impl<V: Vector> Point for V {
    type Turn = QuarterTurn<V>;

    forward! {
        Register::add();
        Register::sub();
        Register::add_times(factor: f64);
        Register::sub_times(factor: f64);
        Vector::add_i(i: Self::Turn);
        Vector::sub_i(i: Self::Turn);
        Vector::add_i_times(i: Self::Turn, factor: f64);
        Vector::sub_i_times(i: Self::Turn, factor: f64);
    }
}

/// A transform of real data, in which each real of a register belongs to another line.
pub trait RealButterfly {
    /// What each output is still to be multiplied by. Callers fold these into their own weights.
    const FACTORS: &[f64];

    /// # Safety
    /// As for a [`Butterfly`].
    unsafe fn apply<V: Register>(legs: &mut impl Legs<V>);
}

/// Where a butterfly's inputs come from and its outputs go. Legs are constants once inlined.
pub trait Legs<V> {
    unsafe fn load(&mut self, leg: usize) -> V;
    unsafe fn store(&mut self, leg: usize, value: V);
}

include!(concat!(env!("OUT_DIR"), "/butterflies.rs"));

/// Legs in registers, transformed in place.
impl<V: Copy, const R: usize> Legs<V> for [V; R] {
    #[inline(always)]
    unsafe fn load(&mut self, leg: usize) -> V {
        self[leg]
    }

    #[inline(always)]
    unsafe fn store(&mut self, leg: usize, value: V) {
        self[leg] = value;
    }
}

/// Where one row of butterflies finds its data and its twiddles.
#[derive(Clone, Copy)]
pub struct Site {
    /// Of leg 0 in the source, in bytes.
    pub source: isize,
    /// Of leg 0 in the target, in bytes.
    pub target: isize,
    /// The index of its first twiddle.
    pub twiddles: usize,
}

/// Evenly spaced legs, as a pointer to every fourth. The others are one x86 addressing mode away.
#[derive(Clone, Copy)]
pub struct Strided {
    quads: [*mut u8; 8],
    steps: [isize; 4],
}

impl Strided {
    /// Seeing how the addresses are made, the optimiser would keep one for every leg across a loop, and spill them all.
    #[inline(always)]
    pub fn new(start: *const u8, stride: isize) -> Self {
        let mut legs = Self::constant(underived_address(start.cast_mut()), stride);
        unroll!(i in 0..7 => {
            legs.quads[i + 1] = underived_address(legs.quads[i].wrapping_offset(stride.wrapping_mul(4)));
        });
        legs.steps[3] = underived(legs.steps[3]);
        legs
    }

    /// For a stride that is known at compile time.
    #[inline(always)]
    pub fn constant(start: *const u8, stride: isize) -> Self {
        let mut quads = [start.cast_mut(); 8];
        unroll!(i in 0..7 => { quads[i + 1] = quads[i].wrapping_offset(stride.wrapping_mul(4)); });
        Self { quads, steps: [0, stride, stride.wrapping_mul(2), stride.wrapping_mul(3)] }
    }

    #[inline(always)]
    pub fn at(&self, leg: usize) -> *mut u8 {
        self.quads[leg / 4].wrapping_offset(self.steps[leg % 4])
    }

    /// The first `LANES` of them, as rows to transpose.
    #[inline(always)]
    pub fn rows<V: Vector>(&self) -> [*mut u8; MAX_LANES] {
        let mut rows = [self.quads[0]; MAX_LANES];
        unroll!(lane in 0..V::LANES => { rows[lane] = self.at(lane); });
        rows
    }
}

/// Legs that are read in one place and written in another, with no twiddles.
pub struct Plain {
    pub source: Strided,
    pub target: Strided,
}

impl<V: Register> Legs<V> for Plain {
    #[inline(always)]
    unsafe fn load(&mut self, leg: usize) -> V {
        // SAFETY: the kernel's caller vouches for the leg.
        unsafe { V::load(self.source.at(leg)) }
    }

    #[inline(always)]
    unsafe fn store(&mut self, leg: usize, value: V) {
        // SAFETY: as above.
        unsafe { value.store(self.target.at(leg)) }
    }
}

/// The `LANES` rows that start at the next few `offsets` from `base`.
///
/// # Safety
/// There are so many offsets.
#[inline(always)]
pub unsafe fn listed_rows<V: Vector>(
    base: *const u8,
    offsets: *const isize,
) -> [*mut u8; MAX_LANES] {
    let mut rows = [base.cast_mut(); MAX_LANES];
    unroll!(lane in 0..V::LANES => {
        // SAFETY: the caller vouches for the offsets.
        rows[lane] = rows[lane].wrapping_offset(unsafe { *offsets.add(lane) });
    });
    rows
}

/// The first leg of tile `tile` of `R` legs. A last, partial tile overlaps the one before it.
#[inline(always)]
pub const fn tile_start<V: Vector, const R: usize>(tile: usize) -> usize {
    if (tile + 1) * V::LANES <= R { tile * V::LANES } else { R - V::LANES }
}

/// The `LANES` legs of tile `tile`.
#[inline(always)]
pub fn tile_of<V: Vector, const R: usize>(legs: &[V; R], tile: usize) -> [V; MAX_LANES] {
    let mut rows = [legs[0]; MAX_LANES];
    unroll!(lane in 0..V::LANES => { rows[lane] = legs[tile_start::<V, R>(tile) + lane]; });
    rows
}
