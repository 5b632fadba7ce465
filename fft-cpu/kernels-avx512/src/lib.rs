//! The kernels of anyfft's CPU engine for AVX-512F, which has 32 registers of 512 bits. It is empty on
//! other architectures.
#![cfg(target_arch = "x86_64")]

use std::arch::x86_64::*;

use fft_kernels::{
    Complex, KernelSet, MAX_LANES, Register, Vector, intrinsics, unroll, x86_register,
};

/// In single precision.
pub static SINGLE: KernelSet<f32> = KernelSet::new::<Single, Single, Single>("avx512");

/// In double precision.
pub static DOUBLE: KernelSet<f64> = KernelSet::new::<Double, Double, Double>("avx512");

/// Selectors of `shuffle_f32x4` and `shuffle_f64x2`: those blocks of one operand, then the other.
const EVEN_BLOCKS: i32 = 0b10_00_10_00;
const ODD_BLOCKS: i32 = 0b11_01_11_01;

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Single(__m512);

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Double(__m512d);

impl Register for Single {
    x86_register!(32 of f32, "avx512f":
        _mm512_set1_ps, _mm512_add_ps, _mm512_sub_ps, _mm512_mul_ps, _mm512_fmadd_ps, _mm512_fnmadd_ps);
}

impl Vector for Single {
    #[inline(always)]
    unsafe fn broadcast(Complex { re, im }: Complex<f32>) -> Self {
        // SAFETY: the caller vouches for the instruction set.
        Self(unsafe { _mm512_setr4_ps(re, im, re, im) })
    }

    intrinsics! {
        fn alternate_product(x, a, b) = _mm512_fmaddsub_ps(a, b, x);
        fn opposite_product(x, a, b) = _mm512_fmsubadd_ps(a, b, x);
        fn swap_parts(x) = _mm512_permute_ps::<0b10_11_00_01>(x);
        fn real_parts(x) = _mm512_moveldup_ps(x);
        fn imaginary_parts(x) = _mm512_movehdup_ps(x);
        fn reverse_lanes(x) = _mm512_castpd_ps(_mm512_permutexvar_pd(
            _mm512_setr_epi64(7, 6, 5, 4, 3, 2, 1, 0),
            _mm512_castps_pd(x),
        ));
        fn zip_low(x, other) = _mm512_unpacklo_ps(x, other);
        fn zip_high(x, other) = _mm512_unpackhi_ps(x, other);
        fn unzip_real(x, other) = _mm512_shuffle_ps::<0b10_00_10_00>(x, other);
        fn unzip_imaginary(x, other) = _mm512_shuffle_ps::<0b11_01_11_01>(x, other);
    }

    #[inline(always)]
    unsafe fn store_alternating_blocks(self, other: Self, target: *mut u8) {
        // SAFETY: `self` proves the instruction set, and the caller keeps the same contract.
        unsafe {
            let other = Double(_mm512_castps_pd(other.0));
            Double(_mm512_castps_pd(self.0)).store_alternating_blocks(other, target);
        }
    }

    #[inline(always)]
    unsafe fn load_alternating_blocks(source: *const u8) -> [Self; 2] {
        // SAFETY: the caller keeps the same contract.
        unsafe {
            let [even, odd] = Double::load_alternating_blocks(source);
            [Self(_mm512_castpd_ps(even.0)), Self(_mm512_castpd_ps(odd.0))]
        }
    }

    #[inline(always)]
    unsafe fn load_planes([re, im]: [*const u8; 2]) -> Self {
        // SAFETY: the caller vouches for the instruction set, and for half a vector in each plane.
        unsafe {
            let re = _mm512_castps256_ps512(_mm256_loadu_ps(re.cast()));
            let im = _mm512_castps256_ps512(_mm256_loadu_ps(im.cast()));
            let pairs = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
            Self(_mm512_permutex2var_ps(re, pairs, im))
        }
    }

    #[inline(always)]
    unsafe fn store_planes(self, [re, im]: [*mut u8; 2]) {
        // SAFETY: `self` proves the instruction set, and the caller vouches for half a vector in each plane.
        unsafe {
            let parts = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15);
            store_halves(_mm512_castps_pd(_mm512_permutexvar_ps(parts, self.0)), re, im);
        }
    }

    #[inline(always)]
    fn transpose(rows: &mut [Self; MAX_LANES]) {
        unroll!(pair in 0..4 => {
            let (a, b) = (rows[2 * pair].0, rows[2 * pair + 1].0);
            // SAFETY: the rows prove the instruction set.
            unsafe {
                rows[2 * pair].0 = _mm512_shuffle_ps::<0b01_00_01_00>(a, b);
                rows[2 * pair + 1].0 = _mm512_shuffle_ps::<0b11_10_11_10>(a, b);
            }
        });
        unroll!(step in 0..8 => {
            let (i, j) = [(0, 2), (1, 3), (4, 6), (5, 7), (0, 4), (1, 5), (2, 6), (3, 7)][step];
            let (a, b) = (rows[i].0, rows[j].0);
            // SAFETY: the rows prove the instruction set.
            unsafe {
                rows[i].0 = _mm512_shuffle_f32x4::<EVEN_BLOCKS>(a, b);
                rows[j].0 = _mm512_shuffle_f32x4::<ODD_BLOCKS>(a, b);
            }
        });
    }
}

impl Register for Double {
    x86_register!(32 of f64, "avx512f":
        _mm512_set1_pd, _mm512_add_pd, _mm512_sub_pd, _mm512_mul_pd, _mm512_fmadd_pd, _mm512_fnmadd_pd);
}

impl Vector for Double {
    #[inline(always)]
    unsafe fn broadcast(Complex { re, im }: Complex<f64>) -> Self {
        // SAFETY: the caller vouches for the instruction set.
        Self(unsafe { _mm512_setr4_pd(re, im, re, im) })
    }

    intrinsics! {
        fn alternate_product(x, a, b) = _mm512_fmaddsub_pd(a, b, x);
        fn opposite_product(x, a, b) = _mm512_fmsubadd_pd(a, b, x);
        fn swap_parts(x) = _mm512_permute_pd::<0b0101_0101>(x);
        fn real_parts(x) = _mm512_movedup_pd(x);
        fn imaginary_parts(x) = _mm512_permute_pd::<0b1111_1111>(x);
        fn reverse_lanes(x) = _mm512_shuffle_f64x2::<0b00_01_10_11>(x, x);
        fn zip_low(x, other) = _mm512_unpacklo_pd(x, other);
        fn zip_high(x, other) = _mm512_unpackhi_pd(x, other);
        fn unzip_real(x, other) = _mm512_unpacklo_pd(x, other);
        fn unzip_imaginary(x, other) = _mm512_unpackhi_pd(x, other);
    }

    #[inline(always)]
    unsafe fn store_alternating_blocks(self, other: Self, target: *mut u8) {
        // SAFETY: `self` proves the instruction set, and the caller vouches for two vectors.
        unsafe {
            let first = _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11);
            let second = _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15);
            Self(_mm512_permutex2var_pd(self.0, first, other.0)).store(target);
            Self(_mm512_permutex2var_pd(self.0, second, other.0)).store(target.add(Self::BYTES));
        }
    }

    #[inline(always)]
    unsafe fn load_alternating_blocks(source: *const u8) -> [Self; 2] {
        // SAFETY: the caller vouches for the instruction set and for two vectors.
        unsafe {
            let (a, b) = (Self::load(source).0, Self::load(source.add(Self::BYTES)).0);
            let even = _mm512_shuffle_f64x2::<EVEN_BLOCKS>(a, b);
            [Self(even), Self(_mm512_shuffle_f64x2::<ODD_BLOCKS>(a, b))]
        }
    }

    #[inline(always)]
    unsafe fn load_planes([re, im]: [*const u8; 2]) -> Self {
        // SAFETY: the caller vouches for the instruction set, and for half a vector in each plane.
        unsafe {
            let re = _mm512_castpd256_pd512(_mm256_loadu_pd(re.cast()));
            let im = _mm512_castpd256_pd512(_mm256_loadu_pd(im.cast()));
            Self(_mm512_permutex2var_pd(re, _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11), im))
        }
    }

    #[inline(always)]
    unsafe fn store_planes(self, [re, im]: [*mut u8; 2]) {
        // SAFETY: `self` proves the instruction set, and the caller vouches for half a vector in each plane.
        unsafe {
            let parts = _mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7);
            store_halves(_mm512_permutexvar_pd(parts, self.0), re, im);
        }
    }

    #[inline(always)]
    fn transpose(rows: &mut [Self; MAX_LANES]) {
        unroll!(step in 0..4 => {
            let (i, j) = [(0, 1), (2, 3), (0, 2), (1, 3)][step];
            let (a, b) = (rows[i].0, rows[j].0);
            // SAFETY: the rows prove the instruction set.
            unsafe {
                rows[i].0 = _mm512_shuffle_f64x2::<EVEN_BLOCKS>(a, b);
                rows[j].0 = _mm512_shuffle_f64x2::<ODD_BLOCKS>(a, b);
            }
        });
    }
}

/// # Safety
/// The processor has AVX-512F, and each target has room for half a vector.
#[inline(always)]
unsafe fn store_halves(vector: __m512d, low: *mut u8, high: *mut u8) {
    // SAFETY: the caller vouches for it all.
    unsafe {
        _mm256_storeu_pd(low.cast(), _mm512_castpd512_pd256(vector));
        _mm256_storeu_pd(high.cast(), _mm512_extractf64x4_pd::<1>(vector));
    }
}
