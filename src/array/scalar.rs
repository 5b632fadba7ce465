//! The numbers that arrays hold.

use std::fmt::{Debug, Display};

use ndarray::{LinalgScalar, ScalarOperand};
use num_traits::NumAssign;

use crate::{Complex, Element, Real};

/// `f32`, `f64`, or a [`Complex`] of one.
pub trait Scalar: Element + LinalgScalar + NumAssign + Debug + Display {
    /// The type of its real part.
    type Real: Float;

    #[doc(hidden)]
    fn into_complex(self) -> Complex<Self::Real>;

    /// A real type drops the imaginary part.
    #[doc(hidden)]
    fn from_complex(number: Complex<Self::Real>) -> Self;
}

/// `f32` or `f64`.
pub trait Float: Real + Scalar<Real = Self> + ScalarOperand + num_traits::Float {
    #[doc(hidden)]
    fn round_from(number: f64) -> Self;
}

macro_rules! floats {
    ($($type:ty),+) => {$(
        impl Float for $type {
            fn round_from(number: f64) -> Self {
                number as Self
            }
        }

        impl Scalar for $type {
            type Real = Self;

            fn into_complex(self) -> Complex<Self> {
                self.into()
            }

            fn from_complex(number: Complex<Self>) -> Self {
                number.re
            }
        }
    )+};
}

floats!(f32, f64);

impl<T: Float> Scalar for Complex<T> {
    type Real = T;

    fn into_complex(self) -> Self {
        self
    }

    fn from_complex(number: Self) -> Self {
        number
    }
}
