//! What the adapters to rustfft's traits and to realfft's share.

use std::any::{Any, type_name};

use fft_core::backend::ALIGNMENT;
use rustfft::FftNum;

use crate::{Complex, Error, Plan, Precision, Result};

#[track_caller]
pub(crate) fn or_panic<T>(result: Result<T>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

/// Asking for no more than `FftNum` lets code that is generic over it stay as it is.
#[inline(always)]
pub(crate) fn precision_of<T: FftNum>() -> Result<Precision> {
    match &T::zero() as &dyn Any {
        zero if zero.is::<f32>() => Ok(Precision::Single),
        zero if zero.is::<f64>() => Ok(Precision::Double),
        _ => Err(Error::unsupported(format!("{} is neither f32 nor f64", type_name::<T>()))),
    }
}

/// Of a trait object for `f32` and one for `f64`, the one that is a `Wanted`.
pub(crate) fn pick<Wanted: Any + Clone>(single: impl Any, double: impl Any) -> Wanted {
    let found = [&single as &dyn Any, &double].into_iter().find_map(<dyn Any>::downcast_ref);
    found.cloned().expect("its caller found the precision")
}

/// Reserves its workspace on the host. Only there does memory that is never used cost nothing.
pub(crate) fn reserved(plan: Plan) -> Result<Plan> {
    if plan.inner.runs_on_host {
        plan.reserve_workspace()?;
    }
    Ok(plan)
}

/// The scratch that holds the workspace of `plan`, wherever it starts.
pub(crate) fn scratch_len<T>(plan: &Plan) -> usize {
    match plan.workspace_bytes() {
        bytes @ 1.. if plan.inner.runs_on_host => {
            (bytes + ALIGNMENT).div_ceil(size_of::<Complex<T>>())
        }
        _ => 0,
    }
}
