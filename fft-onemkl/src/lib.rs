//! The oneMKL backend of anyfft, for Intel GPUs. Applications reach it through the `onemkl` feature
//! of the `anyfft` crate.
//!
//! A small C++ shim over `oneapi::mkl::dft` is compiled against the oneAPI that the build finds,
//! embedded, and loaded when the backend is first asked for. So a program builds without oneAPI and
//! starts without it; the backend then says what is missing.
//!
//! Memory is device USM, and a user's own queue is a pointer to a `sycl::queue`. What oneMKL does not
//! take as it is goes through [`fft_core::lowering`], whose steps are kernels on the same device.

mod arithmetic;
mod compiler;
mod device;
mod ffi;
mod kernel;
mod layout;
mod library;
mod listing;
mod memory;
mod ocloc;
mod queue;
mod support;
mod transform;
mod variant;

pub use device::{OneMkl, OneMklDevice};
#[doc(hidden)]
pub use variant::Variant;

const NAME: &str = "onemkl";
