//! The kernels of anyfft's CPU engine in plain Rust, for any processor.

use fft_kernels::{KernelSet, Portable, Scalar};

/// In single precision.
pub static SINGLE: KernelSet<f32> =
    KernelSet::new::<Portable<f32>, Portable<f32>, Scalar<f32>>("portable");

/// In double precision.
pub static DOUBLE: KernelSet<f64> =
    KernelSet::new::<Portable<f64>, Portable<f64>, Scalar<f64>>("portable");
