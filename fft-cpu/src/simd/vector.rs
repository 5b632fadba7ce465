//! The one trait over which every kernel is written.

use num_complex::Complex;

use crate::float::Float;
use crate::lookahead::Lookahead;

/// An inner loop, written once for every [`Vector`].
pub trait Kernel<V: Vector> {
    /// What is fixed when the plan is made.
    type Setup;

    /// Implementations are `#[inline(always)]`, as is all that they call: only code that is
    /// inlined into [`Vector::enter`] is compiled for the instruction set. That rules out closures.
    ///
    /// # Safety
    /// The processor has `V`'s instructions, and the pointers are as the setup's type describes.
    unsafe fn run(
        setup: &Self::Setup,
        source: *const Complex<V::Float>,
        target: *mut Complex<V::Float>,
        count: usize,
        table: *const Complex<V::Float>,
        lookahead: Option<&mut Lookahead>,
    );
}

/// A [`Kernel`], compiled for one vector type.
pub type Routine<Setup, T> = unsafe fn(
    &Setup,
    *const Complex<T>,
    *mut Complex<T>,
    usize,
    *const Complex<T>,
    Option<&mut Lookahead>,
);

/// A register of `LANES` interleaved complex numbers.
///
/// A value proves that the processor has the instructions: making one is unsafe, and computing with
/// it is safe. Loads and stores need only the alignment of a `Float`.
pub trait Vector: Copy + 'static {
    type Float: Float;
    const LANES: usize;

    /// [`Kernel::run`], compiled with this instruction set enabled.
    unsafe fn enter<K: Kernel<Self>>(
        setup: &K::Setup,
        source: *const Complex<Self::Float>,
        target: *mut Complex<Self::Float>,
        count: usize,
        table: *const Complex<Self::Float>,
        lookahead: Option<&mut Lookahead>,
    );

    /// Every lane set to `(re, im)`.
    unsafe fn splat(re: Self::Float, im: Self::Float) -> Self;

    /// Every lane set to one element.
    #[inline(always)]
    unsafe fn broadcast(source: *const Complex<Self::Float>) -> Self {
        // SAFETY: the caller vouches for the instruction set and the element.
        unsafe { Self::splat((*source).re, (*source).im) }
    }

    #[inline(always)]
    unsafe fn load(source: *const Complex<Self::Float>) -> Self {
        // SAFETY: the caller vouches for `LANES` elements, which is what a vector is made of.
        unsafe { source.cast::<Self>().read_unaligned() }
    }

    #[inline(always)]
    unsafe fn store(self, target: *mut Complex<Self::Float>) {
        // SAFETY: as for `load`.
        unsafe { target.cast::<Self>().write_unaligned(self) }
    }

    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    /// Part by part, like all the products below.
    fn mul(self, other: Self) -> Self;
    /// `self + a·b`
    fn add_product(self, a: Self, b: Self) -> Self;
    /// `self - a·b`
    fn sub_product(self, a: Self, b: Self) -> Self;
    /// `a·b - self` in the real parts, and `a·b + self` in the imaginary ones.
    fn alternate_product(self, a: Self, b: Self) -> Self;
    /// `(im, re)`
    fn swap_parts(self) -> Self;
    /// `(re, re)`
    fn real_parts(self) -> Self;
    /// `(im, im)`
    fn imaginary_parts(self) -> Self;

    #[inline(always)]
    fn reverse_lanes(self) -> Self {
        const { assert!(Self::LANES == 1) };
        self
    }

    /// Transposes the first `LANES` rows, as a square of complex numbers.
    #[inline(always)]
    fn transpose(_rows: &mut [Self; MAX_LANES]) {
        const { assert!(Self::LANES == 1) };
    }

    #[inline(always)]
    fn constant(self, re: f64, im: f64) -> Self {
        // SAFETY: `self` proves the instruction set.
        unsafe { Self::splat(Self::Float::from_f64(re), Self::Float::from_f64(im)) }
    }

    /// `self + i·other`
    #[inline(always)]
    fn add_i(self, other: Self) -> Self {
        self.add_i_times(other, 1.0)
    }

    /// `self - i·other`
    #[inline(always)]
    fn sub_i(self, other: Self) -> Self {
        self.sub_i_times(other, 1.0)
    }

    /// `self + factor·other`
    #[inline(always)]
    fn add_times(self, other: Self, factor: f64) -> Self {
        self.add_product(other, self.constant(factor, factor))
    }

    /// `self - factor·other`
    #[inline(always)]
    fn sub_times(self, other: Self, factor: f64) -> Self {
        self.sub_product(other, self.constant(factor, factor))
    }

    /// `self + i·factor·other`
    #[inline(always)]
    fn add_i_times(self, other: Self, factor: f64) -> Self {
        self.add_product(other.swap_parts(), self.constant(-factor, factor))
    }

    /// `self - i·factor·other`
    #[inline(always)]
    fn sub_i_times(self, other: Self, factor: f64) -> Self {
        self.sub_product(other.swap_parts(), self.constant(-factor, factor))
    }

    #[inline(always)]
    fn conjugate(self) -> Self {
        self.mul(self.constant(1.0, -1.0))
    }

    #[inline(always)]
    fn scale(self, factor: Self::Float) -> Self {
        // SAFETY: `self` proves the instruction set.
        self.mul(unsafe { Self::splat(factor, factor) })
    }

    /// The complex product, lane by lane, with a vector from a table.
    #[inline(always)]
    unsafe fn times(self, table: Twice<Self::Float>) -> Self {
        // SAFETY: the caller vouches for a vector at the table.
        let (re, im) = unsafe { (Self::load(table.0), Self::load(table.1)) };
        self.swap_parts().mul(im.imaginary_parts()).alternate_product(self, re.real_parts())
    }

    /// The complex product of every lane with one number.
    #[inline(always)]
    fn times_one(self, other: Complex<Self::Float>) -> Self {
        // SAFETY: `self` proves the instruction set.
        let re = unsafe { Self::splat(other.re, other.re) };
        self.swap_parts().scale(other.im).alternate_product(self, re)
    }
}

/// One address, twice. x86 duplicates real or imaginary parts for free as it loads them, but the
/// optimiser would merge two loads that it could see were the same, and shuffle instead.
#[derive(Clone, Copy)]
pub struct Twice<T>(*const Complex<T>, *const Complex<T>);

impl<T> Twice<T> {
    #[inline(always)]
    pub fn new(address: *const Complex<T>) -> Self {
        Self(address, address.wrapping_byte_offset(opaque(0)))
    }

    /// Lets the loads merge, which is faster in a kernel that is short of registers.
    #[inline(always)]
    pub fn merged(address: *const Complex<T>) -> Self {
        Self(address, address)
    }

    #[inline(always)]
    pub fn skip(self, elements: usize) -> Self {
        Self(self.0.wrapping_add(elements), self.1.wrapping_add(elements))
    }
}

/// The lanes of the widest vector.
pub const MAX_LANES: usize = 8;

/// Defines [`Vector::enter`] for a list of target features.
macro_rules! enter_with {
    ($($features:literal)?) => {
        $(#[target_feature(enable = $features)])?
        unsafe fn enter<K: $crate::simd::Kernel<Self>>(
            setup: &K::Setup,
            source: *const num_complex::Complex<Self::Float>,
            target: *mut num_complex::Complex<Self::Float>,
            count: usize,
            table: *const num_complex::Complex<Self::Float>,
            lookahead: Option<&mut $crate::lookahead::Lookahead>,
        ) {
            // SAFETY: the caller keeps the kernel's contract.
            unsafe { K::run(setup, source, target, count, table, lookahead) }
        }
    };
}

/// Defines [`Vector`] methods of a one-register newtype, each as an expression of intrinsics.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! intrinsics {
    ($(fn $name:ident($this:ident $(, $argument:ident)*) = $body:expr;)+) => {$(
        #[inline(always)]
        fn $name(self $(, $argument: Self)*) -> Self {
            let ($this, $($argument),*) = (self.0, $($argument.0),*);
            // SAFETY: `self` proves the instruction set.
            Self(unsafe { $body })
        }
    )+};
}

pub(super) use enter_with;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use intrinsics;

/// Hides a stride from the optimiser, at no cost. Otherwise it would keep a pointer to every leg of
/// a butterfly across the loop, and spill them all.
#[inline(always)]
pub fn opaque(value: isize) -> isize {
    #[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
    let value = {
        let mut value = value;
        // SAFETY: the instruction is empty.
        unsafe {
            std::arch::asm!("/* {0} */", inout(reg) value, options(nomem, nostack, preserves_flags))
        };
        value
    };
    value
}
