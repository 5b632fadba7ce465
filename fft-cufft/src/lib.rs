//! The cuFFT backend of anyfft, for NVIDIA GPUs. Applications reach it through the `cufft` feature of
//! the `anyfft` crate.
//!
//! The driver, cuFFT and NVRTC are loaded when the backend is first asked for, so a program builds
//! and starts without CUDA; the backend then says what is missing. Only lowering's kernels need NVRTC.
//! The driver is the one that cudarc loads, and each device runs in its primary context, as cudarc's and the CUDA runtime's do.
//!
//! Memory comes from `cuMemAlloc`, and a user's own queue is a `CUstream`. What cuFFT does not take
//! as it is goes through [`fft_core::lowering`], whose steps are kernels on the same device.

mod device;
// These two are open to the benchmark, which calls the library directly.
#[doc(hidden)]
pub mod ffi;
mod installation;
mod layout;
#[doc(hidden)]
pub mod library;
mod support;
mod transform;

pub use device::Cufft;

const NAME: &str = "cufft";
