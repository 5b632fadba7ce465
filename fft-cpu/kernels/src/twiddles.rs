//! Tables that hold a twiddle for each lane.

use crate::optimiser::opaque;
use crate::scalar::Complex;
use crate::vector::Vector;

/// A place in such a table, in one of two layouts.
///
/// A compact table has plain complex numbers. One that is `SPREAD` has a vector of `(re, re)` and then one of
/// `(-im, im)`, which are operands of the product as they lie. That saves two instructions in five and takes twice
/// the room, so it suits lines that fit the first-level cache.
#[derive(Clone, Copy)]
pub struct Twiddles<T, const SPREAD: bool = false> {
    real_parts: *const Complex<T>,
    /// The same address. x86 duplicates either part for free as it loads a compact vector, but the optimiser
    /// would merge two loads that it knew to be from one address, and shuffle instead.
    imaginary_parts: *const Complex<T>,
}

impl<T, const SPREAD: bool> Twiddles<T, SPREAD> {
    #[inline(always)]
    pub fn new(table: *const Complex<T>) -> Self {
        let hidden = if SPREAD { table } else { table.wrapping_byte_offset(opaque(0)) };
        Self { real_parts: table, imaginary_parts: hidden }
    }

    #[inline(always)]
    pub fn skip(self, twiddles: usize) -> Self {
        let entries = if SPREAD { 2 * twiddles } else { twiddles };
        Self {
            real_parts: self.real_parts.wrapping_add(entries),
            imaginary_parts: self.imaginary_parts.wrapping_add(entries),
        }
    }

    /// The complex product, lane by lane, of `value` and the vector of twiddles here.
    ///
    /// # Safety
    /// The table has that vector.
    #[inline(always)]
    pub unsafe fn times<V: Vector<Float = T>>(self, value: V) -> V {
        // SAFETY: the caller vouches for the vector, and every table has a spare real at its end.
        unsafe {
            let re = V::load(self.real_parts.cast());
            if SPREAD {
                let im = V::load(self.imaginary_parts.add(V::LANES).cast());
                value.mul(re).add_product(value.swap_parts(), im)
            } else {
                let im = V::load_imaginary_parts(self.imaginary_parts.cast());
                value.swap_parts().mul(im).alternate_product(value, re.real_parts())
            }
        }
    }
}
