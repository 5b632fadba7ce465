//! The kernels of anyfft's CPU engine for WebAssembly's 128-bit SIMD, which has no fused multiply-add.
//! It is empty unless the build enables `simd128`: an engine without that refuses a module that has it.
#![cfg(all(target_arch = "wasm32", target_feature = "simd128"))]

use std::arch::wasm32::*;

use fft_kernels::{
    Complex, KernelSet, MAX_LANES, Register, Scalar, Vector, enter_with, intrinsics,
};

/// In single precision.
pub static SINGLE: KernelSet<f32> = KernelSet::new::<Single, Single, Single>("simd128");

/// In double precision.
pub static DOUBLE: KernelSet<f64> = KernelSet::new::<Double, Double, Scalar<f64>>("simd128");

macro_rules! register {
    ($name:ident of $float:ty: $splat:ident, $add:ident, $sub:ident, $mul:ident) => {
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        struct $name(v128);

        impl Register for $name {
            type Float = $float;
            /// The module cannot know, so this is x86's, which has the fewest.
            const COUNT: usize = 16;

            enter_with!();

            #[inline(always)]
            unsafe fn splat(value: $float) -> Self {
                Self($splat(value))
            }

            intrinsics! {
                fn add(x, other) = $add(x, other);
                fn sub(x, other) = $sub(x, other);
                fn mul(x, other) = $mul(x, other);
                fn add_product(x, a, b) = $add(x, $mul(a, b));
                fn sub_product(x, a, b) = $sub(x, $mul(a, b));
            }
        }
    };
}

register!(Single of f32: f32x4_splat, f32x4_add, f32x4_sub, f32x4_mul);
register!(Double of f64: f64x2_splat, f64x2_add, f64x2_sub, f64x2_mul);

impl Vector for Single {
    #[inline(always)]
    unsafe fn broadcast(Complex { re, im }: Complex<f32>) -> Self {
        Self(f32x4(re, im, re, im))
    }

    intrinsics! {
        fn alternate_product(x, a, b) = f32x4_add(v128_xor(x, f32x4(-0.0, 0.0, -0.0, 0.0)), f32x4_mul(a, b));
        fn opposite_product(x, a, b) = f32x4_add(v128_xor(x, f32x4(0.0, -0.0, 0.0, -0.0)), f32x4_mul(a, b));
        fn swap_parts(x) = i32x4_shuffle::<1, 0, 3, 2>(x, x);
        fn real_parts(x) = i32x4_shuffle::<0, 0, 2, 2>(x, x);
        fn imaginary_parts(x) = i32x4_shuffle::<1, 1, 3, 3>(x, x);
        fn reverse_lanes(x) = i32x4_shuffle::<2, 3, 0, 1>(x, x);
        fn zip_low(x, other) = i32x4_shuffle::<0, 4, 1, 5>(x, other);
        fn zip_high(x, other) = i32x4_shuffle::<2, 6, 3, 7>(x, other);
        fn unzip_real(x, other) = i32x4_shuffle::<0, 2, 4, 6>(x, other);
        fn unzip_imaginary(x, other) = i32x4_shuffle::<1, 3, 5, 7>(x, other);
    }

    #[inline(always)]
    fn transpose(rows: &mut [Self; MAX_LANES]) {
        let (a, b) = (rows[0].0, rows[1].0);
        rows[0].0 = i64x2_shuffle::<0, 2>(a, b);
        rows[1].0 = i64x2_shuffle::<1, 3>(a, b);
    }
}

impl Vector for Double {
    #[inline(always)]
    unsafe fn broadcast(Complex { re, im }: Complex<f64>) -> Self {
        Self(f64x2(re, im))
    }

    intrinsics! {
        fn alternate_product(x, a, b) = f64x2_add(v128_xor(x, f64x2(-0.0, 0.0)), f64x2_mul(a, b));
        fn opposite_product(x, a, b) = f64x2_add(v128_xor(x, f64x2(0.0, -0.0)), f64x2_mul(a, b));
        fn swap_parts(x) = i64x2_shuffle::<1, 0>(x, x);
        fn real_parts(x) = i64x2_shuffle::<0, 0>(x, x);
        fn imaginary_parts(x) = i64x2_shuffle::<1, 1>(x, x);
        fn reverse_lanes(x) = x;
        fn zip_low(x, other) = i64x2_shuffle::<0, 2>(x, other);
        fn zip_high(x, other) = i64x2_shuffle::<1, 3>(x, other);
        fn unzip_real(x, other) = i64x2_shuffle::<0, 2>(x, other);
        fn unzip_imaginary(x, other) = i64x2_shuffle::<1, 3>(x, other);
    }

    #[inline(always)]
    fn transpose(_: &mut [Self; MAX_LANES]) {}
}
