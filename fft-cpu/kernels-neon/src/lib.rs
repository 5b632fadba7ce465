//! The kernels of anyfft's CPU engine for NEON on AArch64, which has 32 registers of 128 bits. It is
//! empty on other architectures.
#![cfg(target_arch = "aarch64")]

use std::arch::aarch64::*;

use fft_kernels::{
    Complex, KernelSet, MAX_LANES, Register, Scalar, Vector, enter_with, intrinsics,
};

/// In single precision.
pub static SINGLE: KernelSet<f32> = KernelSet::new::<Single, Single, Single>("neon");

/// In double precision.
pub static DOUBLE: KernelSet<f64> = KernelSet::new::<Double, Double, Scalar<f64>>("neon");

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Single(float32x4_t);

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Double(float64x2_t);

impl Register for Single {
    type Float = f32;
    const COUNT: usize = 32;

    enter_with!("neon");

    #[inline(always)]
    unsafe fn splat(value: f32) -> Self {
        // SAFETY: the caller vouches for the instruction set.
        Self(unsafe { vdupq_n_f32(value) })
    }

    intrinsics! {
        fn add(x, other) = vaddq_f32(x, other);
        fn sub(x, other) = vsubq_f32(x, other);
        fn mul(x, other) = vmulq_f32(x, other);
        fn add_product(x, a, b) = vfmaq_f32(x, a, b);
        fn sub_product(x, a, b) = vfmsq_f32(x, a, b);
    }
}

impl Vector for Single {
    #[inline(always)]
    unsafe fn broadcast(Complex { re, im }: Complex<f32>) -> Self {
        // SAFETY: the caller vouches for the instruction set, and the array has four numbers.
        Self(unsafe { vld1q_f32([re, im, re, im].as_ptr()) })
    }

    intrinsics! {
        fn alternate_product(x, a, b) = vfmaq_f32(vmulq_f32(x, Self::broadcast(Complex::new(-1.0, 1.0)).0), a, b);
        fn swap_parts(x) = vrev64q_f32(x);
        fn real_parts(x) = vtrn1q_f32(x, x);
        fn imaginary_parts(x) = vtrn2q_f32(x, x);
        fn reverse_lanes(x) = vextq_f32::<2>(x, x);
        fn zip_low(x, other) = vzip1q_f32(x, other);
        fn zip_high(x, other) = vzip2q_f32(x, other);
        fn unzip_real(x, other) = vuzp1q_f32(x, other);
        fn unzip_imaginary(x, other) = vuzp2q_f32(x, other);
    }

    #[inline(always)]
    fn transpose(rows: &mut [Self; MAX_LANES]) {
        let (a, b) = (rows[0].0, rows[1].0);
        // SAFETY: the rows prove the instruction set.
        unsafe {
            rows[0].0 = vcombine_f32(vget_low_f32(a), vget_low_f32(b));
            rows[1].0 = vcombine_f32(vget_high_f32(a), vget_high_f32(b));
        }
    }
}

impl Register for Double {
    type Float = f64;
    const COUNT: usize = 32;

    enter_with!("neon");

    #[inline(always)]
    unsafe fn splat(value: f64) -> Self {
        // SAFETY: the caller vouches for the instruction set.
        Self(unsafe { vdupq_n_f64(value) })
    }

    intrinsics! {
        fn add(x, other) = vaddq_f64(x, other);
        fn sub(x, other) = vsubq_f64(x, other);
        fn mul(x, other) = vmulq_f64(x, other);
        fn add_product(x, a, b) = vfmaq_f64(x, a, b);
        fn sub_product(x, a, b) = vfmsq_f64(x, a, b);
    }
}

impl Vector for Double {
    #[inline(always)]
    unsafe fn broadcast(Complex { re, im }: Complex<f64>) -> Self {
        // SAFETY: the caller vouches for the instruction set, and the array has two numbers.
        Self(unsafe { vld1q_f64([re, im].as_ptr()) })
    }

    intrinsics! {
        fn alternate_product(x, a, b) = vfmaq_f64(vmulq_f64(x, Self::broadcast(Complex::new(-1.0, 1.0)).0), a, b);
        fn swap_parts(x) = vextq_f64::<1>(x, x);
        fn real_parts(x) = vdupq_laneq_f64::<0>(x);
        fn imaginary_parts(x) = vdupq_laneq_f64::<1>(x);
        fn reverse_lanes(x) = x;
        fn zip_low(x, other) = vzip1q_f64(x, other);
        fn zip_high(x, other) = vzip2q_f64(x, other);
        fn unzip_real(x, other) = vuzp1q_f64(x, other);
        fn unzip_imaginary(x, other) = vuzp2q_f64(x, other);
    }

    #[inline(always)]
    fn transpose(_: &mut [Self; MAX_LANES]) {}
}
