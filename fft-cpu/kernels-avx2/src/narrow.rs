//! Registers of 128 bits, with FMA: for a lone line that is too short for wider ones.

use std::arch::x86_64::*;

use fft_kernels::{Complex, MAX_LANES, Register, Vector, intrinsics, x86_register};

/// The upper half is idle.
#[derive(Clone, Copy)]
pub struct Single(__m128);

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct TwoSingles(__m128);

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Double(__m128d);

macro_rules! single_register {
    () => {
        x86_register!(16 of f32, "avx2,fma":
        _mm_set1_ps, _mm_add_ps, _mm_sub_ps, _mm_mul_ps, _mm_fmadd_ps, _mm_fnmadd_ps);
    };
}

macro_rules! single_vector {
    () => {
        #[inline(always)]
        unsafe fn broadcast(Complex { re, im }: Complex<f32>) -> Self {
            // SAFETY: the caller vouches for the instruction set.
            Self(unsafe { _mm_setr_ps(re, im, re, im) })
        }

        intrinsics! {
            fn alternate_product(x, a, b) = _mm_fmaddsub_ps(a, b, x);
            fn swap_parts(x) = _mm_permute_ps::<0b10_11_00_01>(x);
            fn real_parts(x) = _mm_moveldup_ps(x);
            fn imaginary_parts(x) = _mm_movehdup_ps(x);
            fn zip_low(x, other) = _mm_unpacklo_ps(x, other);
        }
    };
}

impl Register for TwoSingles {
    single_register!();
}

impl Vector for TwoSingles {
    single_vector!();

    intrinsics! {
        fn reverse_lanes(x) = _mm_permute_ps::<0b01_00_11_10>(x);
        fn zip_high(x, other) = _mm_unpackhi_ps(x, other);
        fn unzip_real(x, other) = _mm_shuffle_ps::<0b10_00_10_00>(x, other);
        fn unzip_imaginary(x, other) = _mm_shuffle_ps::<0b11_01_11_01>(x, other);
    }

    #[inline(always)]
    fn transpose(rows: &mut [Self; MAX_LANES]) {
        let (a, b) = (rows[0].0, rows[1].0);
        // SAFETY: the rows prove the instruction set.
        (rows[0].0, rows[1].0) = unsafe { (_mm_movelh_ps(a, b), _mm_movehl_ps(b, a)) };
    }
}

impl Register for Single {
    const BYTES: usize = 8;

    single_register!();

    #[inline(always)]
    unsafe fn load(source: *const u8) -> Self {
        // SAFETY: the caller vouches for one element, which has the size of a double.
        Self(unsafe { _mm_castpd_ps(_mm_set_sd(source.cast::<f64>().read_unaligned())) })
    }

    #[inline(always)]
    unsafe fn store(self, target: *mut u8) {
        // SAFETY: as for `load`.
        unsafe { target.cast::<f64>().write_unaligned(_mm_cvtsd_f64(_mm_castps_pd(self.0))) }
    }
}

impl Vector for Single {
    single_vector!();

    intrinsics! {
        fn reverse_lanes(x) = x;
        fn zip_high(x, other) = _mm_unpacklo_ps(_mm_movehdup_ps(x), _mm_movehdup_ps(other));
        fn unzip_real(x, other) = Self(x).zip_low(Self(other)).0;
        fn unzip_imaginary(x, other) = Self(x).zip_high(Self(other)).0;
    }

    #[inline(always)]
    fn transpose(_: &mut [Self; MAX_LANES]) {}
}

impl Register for Double {
    x86_register!(16 of f64, "avx2,fma":
        _mm_set1_pd, _mm_add_pd, _mm_sub_pd, _mm_mul_pd, _mm_fmadd_pd, _mm_fnmadd_pd);
}

impl Vector for Double {
    #[inline(always)]
    unsafe fn broadcast(Complex { re, im }: Complex<f64>) -> Self {
        // SAFETY: the caller vouches for the instruction set.
        Self(unsafe { _mm_setr_pd(re, im) })
    }

    intrinsics! {
        fn alternate_product(x, a, b) = _mm_fmaddsub_pd(a, b, x);
        fn swap_parts(x) = _mm_permute_pd::<0b01>(x);
        fn real_parts(x) = _mm_movedup_pd(x);
        fn imaginary_parts(x) = _mm_permute_pd::<0b11>(x);
        fn reverse_lanes(x) = x;
        fn zip_low(x, other) = _mm_unpacklo_pd(x, other);
        fn zip_high(x, other) = _mm_unpackhi_pd(x, other);
        fn unzip_real(x, other) = _mm_unpacklo_pd(x, other);
        fn unzip_imaginary(x, other) = _mm_unpackhi_pd(x, other);
    }

    #[inline(always)]
    fn transpose(_: &mut [Self; MAX_LANES]) {}
}
