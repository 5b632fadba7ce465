//! The numbers in which the engine computes.

use std::ops::{Add, Mul, Neg, Sub};

/// `f32` or `f64`.
pub trait Float:
    Copy
    + PartialEq
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Neg<Output = Self>
    + Send
    + Sync
    + 'static
{
    /// 0
    const ZERO: Self;
    /// 1
    const ONE: Self;

    /// The nearest number of this format.
    fn from_f64(value: f64) -> Self;

    /// The same number.
    fn into_f64(self) -> f64;
}

macro_rules! floats {
    ($($float:ty),+) => {$(
        impl Float for $float {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;

            #[inline(always)]
            fn from_f64(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn into_f64(self) -> f64 {
                self.into()
            }
        }
    )+};
}

floats!(f32, f64);

/// A complex number. It is not num-complex's, whose features change with the rest of a program and
/// would have every kernel rebuilt.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(C)]
pub struct Complex<T> {
    /// The real part.
    pub re: T,
    /// The imaginary part.
    pub im: T,
}

impl<T: Float> Complex<T> {
    /// 0
    pub const ZERO: Self = Self::new(T::ZERO, T::ZERO);
    /// The bytes of one number.
    pub const BYTES: usize = size_of::<Self>();

    /// `re + i·im`
    #[inline(always)]
    pub const fn new(re: T, im: T) -> Self {
        Self { re, im }
    }

    /// `re + 0i`
    #[inline(always)]
    pub const fn real(re: T) -> Self {
        Self::new(re, T::ZERO)
    }

    /// The conjugate.
    #[inline(always)]
    pub fn conj(self) -> Self {
        Self::new(self.re, -self.im)
    }

    /// The nearest number of another format.
    #[inline(always)]
    pub fn cast<U: Float>(self) -> Complex<U> {
        Complex::new(U::from_f64(self.re.into_f64()), U::from_f64(self.im.into_f64()))
    }
}

impl<T: Float> Add for Complex<T> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.re + other.re, self.im + other.im)
    }
}

impl<T: Float> Mul for Complex<T> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::new(self.re * other.re - self.im * other.im, self.re * other.im + self.im * other.re)
    }
}

impl<T: Float> Mul<T> for Complex<T> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        Self::new(self.re * factor, self.im * factor)
    }
}
