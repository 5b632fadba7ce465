//! The copy that takes any strides and converts between any formats, one element at a time.

use fft_core::lowering::Format;
use fft_core::{Loop, Precision, f16};
use fft_kernels::{Complex, Float};

use super::view::{Corners, advance};

/// Takes an outer loop, an inner one and a gain. The loops must stay within both arrays.
pub type Elementwise<T> = unsafe fn(Corners, Loop, Loop, T);

/// The formats are both real or both complex.
pub fn elementwise<T: Float>([source, target]: [Format; 2], gain: f64) -> Elementwise<T> {
    fn between<T: Float, C: Conversion<T>>(format: Format) -> Elementwise<T> {
        if format.is_complex() { copy::<T, C, true> } else { copy::<T, C, false> }
    }
    let is_half = |format: Format| format.precision() == Precision::Half;
    match (is_half(source), is_half(target), gain == 1.0) {
        (.., true) if source.is_native() && target.is_native() && source.is_complex() => {
            copy::<T, Same<Complex<T>>, false>
        }
        (false, false, true) => between::<T, Same<T>>(source),
        (true, true, true) => between::<T, Same<Half>>(source),
        (false, false, _) => between::<T, (T, T)>(source),
        (false, true, _) => between::<T, (T, Half)>(source),
        (true, false, _) => between::<T, (Half, T)>(source),
        (true, true, _) => between::<T, (Half, Half)>(source),
    }
}

unsafe fn copy<T: Float, C: Conversion<T>, const COMPLEX: bool>(
    corners: Corners,
    outer: Loop,
    inner: Loop,
    gain: T,
) {
    let is_contiguous = (inner.source, inner.target)
        == (size_of::<C::From>() as isize, size_of::<C::To>() as isize);
    for row @ (source, target) in (0..outer.length).map(|row| advance(&outer, corners, row)) {
        // SAFETY: the caller vouches for every element.
        unsafe {
            if !COMPLEX && is_contiguous {
                // With steps that it can see, the compiler copies whole vectors.
                let (source, target) = (source.re.cast::<C::From>(), target.re.cast::<C::To>());
                (0..inner.length).for_each(|column| {
                    target.add(column).write(C::convert(*source.add(column), gain))
                });
                continue;
            }
            for (source, target) in (0..inner.length).map(|column| advance(&inner, row, column)) {
                *target.re.cast() = C::convert(*source.re.cast(), gain);
                if COMPLEX {
                    *target.im.cast() = C::convert(*source.im.cast(), gain);
                }
            }
        }
    }
}

trait Conversion<T> {
    type From: Copy;
    type To;
    fn convert(value: Self::From, gain: T) -> Self::To;
}

impl<T: Float, S: Stored<T>, D: Stored<T>> Conversion<T> for (S, D) {
    type From = S;
    type To = D;

    #[inline(always)]
    fn convert(value: S, gain: T) -> D {
        D::narrow(value.widen() * gain)
    }
}

/// No arithmetic, so that every bit survives.
struct Same<S>(S);

impl<T, S: Copy> Conversion<T> for Same<S> {
    type From = S;
    type To = S;

    #[inline(always)]
    fn convert(value: S, _: T) -> S {
        value
    }
}

/// A format in memory, for a transform that computes in `T`.
trait Stored<T>: Copy {
    fn widen(self) -> T;
    fn narrow(value: T) -> Self;
}

impl<T: Float> Stored<T> for T {
    #[inline(always)]
    fn widen(self) -> T {
        self
    }

    #[inline(always)]
    fn narrow(value: T) -> T {
        value
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Half(f16);

impl<T: Float> Stored<T> for Half {
    #[inline(always)]
    fn widen(self) -> T {
        T::from_f64(self.0.to_f32().into())
    }

    #[inline(always)]
    fn narrow(value: T) -> Self {
        Self(f16::from_f32(value.into_f64() as f32))
    }
}
