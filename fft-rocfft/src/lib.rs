//! The rocFFT backend of anyfft, for AMD GPUs. Applications reach it through the `rocfft` feature of
//! the `anyfft` crate.
//!
//! rocFFT, HIP and hipRTC are loaded when the backend is first asked for, so a program builds and
//! starts without ROCm; the backend then says what is missing. On Linux, the feature `hip-sys` links HIP instead.
//!
//! Memory comes from `hipMalloc`, and a user's own queue is a `hipStream_t`. What rocFFT does not
//! take as it is goes through [`fft_core::lowering`], whose steps are kernels on the same device.

mod device;
// These two are open to the benchmark, which calls the library directly.
#[doc(hidden)]
pub mod ffi;
mod installation;
#[doc(hidden)]
pub mod library;
mod plan_log;
mod properties;
mod support;
mod transform;

pub use device::Rocfft;
pub use plan_log::{DirectRegisters, TransposeKind};

const NAME: &str = "rocfft";
