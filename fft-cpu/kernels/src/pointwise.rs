//! The element-by-element work around a transform. Both kernels may run in place.

use crate::kernel::{Borrowed, Kernel};
use crate::portable::Portable;
use crate::scalar::{Complex, Float};
use crate::twiddles::Twiddles;
use crate::vector::Vector;

/// `target[k] = factor·source[k]·table[k]` for `k` below `count`.
pub struct Product<T> {
    /// Applied first, so that a scale comes before any sum.
    pub factor: Complex<T>,
    /// One number for each element.
    pub table: Borrowed<Complex<T>>,
}

pub(crate) struct Multiply;

impl<V: Vector> Kernel<V> for Multiply {
    type Setup = Product<V::Float>;

    #[inline(always)]
    unsafe fn run(product: &Self::Setup, source: *const u8, target: *mut u8, count: usize) {
        let (factor, table) = (product.factor, Twiddles::<_>::new(product.table.start()));
        let (element, whole) = (Complex::<V::Float>::BYTES, count / V::LANES * V::LANES);
        // SAFETY: the caller vouches for `count` elements of all three.
        unsafe {
            let mut k = 0;
            while k < whole {
                let mut value = V::load(source.add(k * element));
                if factor.im != V::Float::ZERO {
                    value = value.times_one(factor);
                } else if factor.re != V::Float::ONE {
                    value = value.scale(factor.re);
                }
                table.skip(k).times(value).store(target.add(k * element));
                k += V::LANES;
            }
            for k in whole..count {
                let value = *source.cast::<Complex<V::Float>>().add(k) * factor;
                *target.cast::<Complex<V::Float>>().add(k) = value * *product.table.start().add(k);
            }
        }
    }
}

/// Converts between the spectrum of `2n` reals and that of the same data read as `n` complex numbers.
/// It handles the `count` bins `k` from `first`, which stop at `n/2`, and their mirror images. With
/// `a = gain·source[k]` and `b = gain·conj(source[n-k])`:
///
/// ```text
/// target[k]   =      (a + b) + twiddle·(a - b)
/// target[n-k] = conj((a + b) - twiddle·(a - b))
/// ```
#[derive(Clone, Copy)]
pub struct Untangling<T> {
    /// `n`
    pub length: usize,
    /// At least 1.
    pub first: usize,
    /// The scale.
    pub gain: T,
    /// One for each of the bins.
    pub twiddles: Borrowed<Complex<T>>,
}

pub(crate) struct Untangle;

impl<V: Vector> Kernel<V> for Untangle {
    type Setup = Untangling<V::Float>;

    #[inline(always)]
    unsafe fn run(setup: &Self::Setup, source: *const u8, target: *mut u8, count: usize) {
        // A copy, which the optimiser knows that no store changes.
        let setup = &{ *setup };
        let (mut k, end) = (setup.first, setup.first + count);
        let twiddles = Twiddles::new(setup.twiddles.start());
        // SAFETY: the caller vouches for the bins. A vector meets its mirror image at most in the middle
        // bin, and loads both before it stores either.
        unsafe {
            while k + V::LANES <= end {
                untangle::<V>(setup, source, target, k, twiddles);
                k += V::LANES;
            }
            while k < end {
                untangle::<Portable<_>>(setup, source, target, k, twiddles);
                k += 1;
            }
        }
    }
}

/// # Safety
/// A vector of bins from `k` is among those of the call.
#[inline(always)]
unsafe fn untangle<V: Vector>(
    setup: &Untangling<V::Float>,
    source: *const u8,
    target: *mut u8,
    k: usize,
    twiddles: Twiddles<V::Float>,
) {
    let element = Complex::<V::Float>::BYTES;
    let (low, high) = (k * element, (setup.length + 1 - k - V::LANES) * element);
    // SAFETY: the caller vouches for both vectors, and for the table.
    unsafe {
        let a = V::load(source.add(low)).scale(setup.gain);
        let b = V::load(source.add(high)).reverse_lanes().mul(a.conjugator().scale(setup.gain));
        let (even, odd) = (a.add(b), twiddles.skip(k - setup.first).times(a.sub(b)));
        even.add(odd).store(target.add(low));
        even.sub(odd).mul(a.conjugator()).reverse_lanes().store(target.add(high));
    }
}
