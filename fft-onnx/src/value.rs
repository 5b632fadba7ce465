//! The four element types, and the precision in which each is computed.

use std::borrow::Cow;

use anyfft::array::Float;
use half::slice::HalfFloatSliceExt;

use crate::{Error, Result, bf16, f16};

/// [`f16`](struct@f16), [`bf16`], `f32` or `f64`. The first two are computed in `f32`, and rounded once.
pub trait Value: sealed::Widen {}

pub(crate) mod sealed {
    use super::{Cow, Float, Result};

    pub trait Widen: Copy {
        type Wide: Float;

        fn widen(values: &[Self]) -> Result<Cow<'_, [Self::Wide]>>;

        /// Has `compute` write `values`, in the wide type.
        fn fill(
            values: &mut [Self],
            compute: impl FnOnce(&mut [Self::Wide]) -> Result<()>,
        ) -> Result<()>;
    }
}

macro_rules! wide_values {
    ($($type:ty),+) => {$(
        impl Value for $type {}

        impl sealed::Widen for $type {
            type Wide = Self;

            fn widen(values: &[Self]) -> Result<Cow<'_, [Self]>> {
                Ok(values.into())
            }

            fn fill(values: &mut [Self], compute: impl FnOnce(&mut [Self]) -> Result<()>) -> Result<()> {
                compute(values)
            }
        }
    )+};
}

macro_rules! narrow_values {
    ($($type:ty),+) => {$(
        impl Value for $type {}

        impl sealed::Widen for $type {
            type Wide = f32;

            fn widen(values: &[Self]) -> Result<Cow<'_, [f32]>> {
                let mut wide = zeros(values.len())?;
                values.convert_to_f32_slice(&mut wide);
                Ok(wide.into())
            }

            fn fill(values: &mut [Self], compute: impl FnOnce(&mut [f32]) -> Result<()>) -> Result<()> {
                let mut wide = zeros(values.len())?;
                compute(&mut wide).map(|()| values.convert_from_f32_slice(&wide))
            }
        }
    )+};
}

wide_values!(f32, f64);
narrow_values!(f16, bf16);

fn zeros<T: Float>(len: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(len)
        .map_err(|()| Error::out_of_memory(len.saturating_mul(size_of::<T>())))
}
