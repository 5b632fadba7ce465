//! The Rust types that buffers hold.

use std::fmt::Debug;

use crate::{Complex, Precision, f16};

mod sealed {
    pub trait Sealed {}
}

/// A number that a transform reads or writes: a [`Real`], or a [`Complex`] of one.
pub trait Element:
    bytemuck::Pod + Debug + Default + PartialEq + Send + Sync + sealed::Sealed
{
    /// The format of the number, or of each of its two parts.
    const PRECISION: Precision;
    /// Whether it has two parts.
    const IS_COMPLEX: bool;
}

/// [`f16`](struct@f16), `f32` or `f64`.
pub trait Real: Element {}

macro_rules! reals {
    ($($type:ty: $precision:ident),+) => {$(
        impl sealed::Sealed for $type {}
        impl Real for $type {}
        impl Element for $type {
            const PRECISION: Precision = Precision::$precision;
            const IS_COMPLEX: bool = false;
        }
    )+};
}

reals!(f16: Half, f32: Single, f64: Double);

impl<T: Real> sealed::Sealed for Complex<T> {}

impl<T: Real> Element for Complex<T> {
    const PRECISION: Precision = T::PRECISION;
    const IS_COMPLEX: bool = true;
}

/// For backends that know a number's format only as a value.
impl Precision {
    /// Reads one real number.
    ///
    /// # Safety
    /// There is a number of this precision at the address, aligned.
    pub unsafe fn read(self, address: *const u8) -> f64 {
        // SAFETY: the caller vouches for it.
        unsafe {
            match self {
                Self::Half => address.cast::<f16>().read().into(),
                Self::Single => address.cast::<f32>().read().into(),
                Self::Double => address.cast::<f64>().read(),
            }
        }
    }

    /// Writes one, rounded.
    ///
    /// # Safety
    /// There is room for a number of this precision at the address, aligned.
    pub unsafe fn write(self, address: *mut u8, value: f64) {
        // SAFETY: the caller vouches for it.
        unsafe {
            match self {
                Self::Half => address.cast::<f16>().write(f16::from_f64(value)),
                Self::Single => address.cast::<f32>().write(value as f32),
                Self::Double => address.cast::<f64>().write(value),
            }
        }
    }
}
