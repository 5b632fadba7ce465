//! A register of real parts and one of imaginary parts. In memory the second follows the first.

use crate::butterfly::Point;
use crate::scalar::Complex;
use crate::vector::{Register, Vector};

#[derive(Clone, Copy)]
pub struct Split<V> {
    pub re: V,
    pub im: V,
}

/// Which of `count` interleaved numbers of `bytes` each is at `place` of a register, once they are unzipped. Unzipping keeps to
/// 16-byte blocks, which saves a shuffle and leaves this order.
#[inline(always)]
pub const fn unzipped_element(place: usize, count: usize, bytes: usize) -> usize {
    let per_block = if count * bytes < 32 { 1 } else { 16 / bytes };
    let (block, half, within) = (place / (2 * per_block), place / per_block % 2, place % per_block);
    half * count / 2 + block * per_block + within
}

impl<V: Register> Split<V> {
    /// # Safety
    /// There are two registers at `source`.
    #[inline(always)]
    pub unsafe fn load(source: *const u8) -> Self {
        // SAFETY: the caller vouches for both.
        unsafe { Self { re: V::load(source), im: V::load(source.add(V::BYTES)) } }
    }

    /// # Safety
    /// There is room for two registers at `target`.
    #[inline(always)]
    pub unsafe fn store(self, target: *mut u8) {
        // SAFETY: the caller vouches for both.
        unsafe {
            self.re.store(target);
            self.im.store(target.add(V::BYTES));
        }
    }

    /// # Safety
    /// The processor has `V`'s instructions.
    #[inline(always)]
    pub unsafe fn splat(value: Complex<V::Float>) -> Self {
        // SAFETY: the caller vouches for that.
        unsafe { Self { re: V::splat(value.re), im: V::splat(value.im) } }
    }

    /// The real parts, or for 1 the imaginary ones.
    #[inline(always)]
    pub fn part(&mut self, part: usize) -> &mut V {
        if part == 0 { &mut self.re } else { &mut self.im }
    }

    /// With its parts exchanged if `is_back`. Between two exchanges, every root of unity acts as its conjugate.
    #[inline(always)]
    pub fn facing(self, is_back: bool) -> Self {
        if is_back { Self { re: self.im, im: self.re } } else { self }
    }

    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self {
            re: self.re.mul(other.re).sub_product(self.im, other.im),
            im: self.re.mul(other.im).add_product(self.im, other.re),
        }
    }
}

impl<V: Vector> Split<V> {
    /// Of two vectors of interleaved numbers.
    #[inline(always)]
    pub fn unzip([low, high]: [V; 2]) -> Self {
        Self { re: low.unzip_real(high), im: low.unzip_imaginary(high) }
    }

    #[inline(always)]
    pub fn zip(self) -> [V; 2] {
        [self.re.zip_low(self.im), self.re.zip_high(self.im)]
    }
}

impl<V: Register> Point for Split<V> {
    type Turn = ();

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { re: self.re.add(other.re), im: self.im.add(other.im) }
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { re: self.re.sub(other.re), im: self.im.sub(other.im) }
    }

    #[inline(always)]
    fn add_times(self, other: Self, factor: f64) -> Self {
        Self { re: self.re.add_times(other.re, factor), im: self.im.add_times(other.im, factor) }
    }

    #[inline(always)]
    fn sub_times(self, other: Self, factor: f64) -> Self {
        Self { re: self.re.sub_times(other.re, factor), im: self.im.sub_times(other.im, factor) }
    }

    #[inline(always)]
    fn add_i(self, other: Self, (): ()) -> Self {
        Self { re: self.re.sub(other.im), im: self.im.add(other.re) }
    }

    #[inline(always)]
    fn sub_i(self, other: Self, (): ()) -> Self {
        Self { re: self.re.add(other.im), im: self.im.sub(other.re) }
    }

    #[inline(always)]
    fn add_i_times(self, other: Self, (): (), factor: f64) -> Self {
        Self { re: self.re.sub_times(other.im, factor), im: self.im.add_times(other.re, factor) }
    }

    #[inline(always)]
    fn sub_i_times(self, other: Self, (): (), factor: f64) -> Self {
        Self { re: self.re.add_times(other.im, factor), im: self.im.sub_times(other.re, factor) }
    }
}
