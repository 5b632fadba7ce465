//! The kernels of anyfft's CPU engine for AVX2 with FMA. It is empty on other architectures.
#![cfg(target_arch = "x86_64")]

mod narrow;
mod wide;

use fft_kernels::KernelSet;

/// In single precision.
pub static SINGLE: KernelSet<f32> =
    KernelSet::new::<wide::Single, narrow::TwoSingles, wide::Single>("avx2");

/// In double precision.
pub static DOUBLE: KernelSet<f64> =
    KernelSet::new::<wide::Double, wide::Double, wide::Double>("avx2");

/// For lines too short to fill a vector, in single precision.
pub static ONE_LANE_SINGLE: KernelSet<f32> =
    fft_kernels_portable::SINGLE.with_short::<narrow::Single>("one lane");

/// The same in double precision.
pub static ONE_LANE_DOUBLE: KernelSet<f64> =
    fft_kernels_portable::DOUBLE.with_short::<narrow::Double>("one lane");
