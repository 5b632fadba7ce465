//! Sixteen registers of 256 bits.
//!
//! Moving data between a register's two blocks is slow on AMD's processors, and takes the one shuffle
//! port on Intel's. So where a transposition is next to memory, the loads or the stores do that part.

use std::arch::x86_64::*;

use fft_kernels::{Complex, MAX_LANES, Register, Vector, intrinsics, x86_register};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Single(__m256);

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Double(__m256d);

/// A register of either precision, as two blocks.
#[derive(Clone, Copy)]
struct Blocks(__m256);

impl Blocks {
    /// # Safety
    /// The processor has AVX, and a block may be read at each address.
    #[inline(always)]
    unsafe fn load(low: *const u8, high: *const u8) -> Self {
        // SAFETY: the caller vouches for it all.
        Self(unsafe { _mm256_loadu2_m128(high.cast(), low.cast()) })
    }

    /// # Safety
    /// A block may be written at each address.
    #[inline(always)]
    unsafe fn store(self, low: *mut u8, high: *mut u8) {
        // SAFETY: `self` proves the instruction set, and the caller vouches for the addresses.
        unsafe { _mm256_storeu2_m128(high.cast(), low.cast(), self.0) }
    }

    /// The low blocks of both, and the high blocks of both.
    #[inline(always)]
    fn transpose(self, other: Self) -> [Self; 2] {
        // SAFETY: `self` proves the instruction set.
        unsafe {
            let lows = _mm256_insertf128_ps::<1>(self.0, _mm256_castps256_ps128(other.0));
            [Self(lows), Self(_mm256_blend_ps::<0xf0>(high_block(self.0), other.0))]
        }
    }
}

/// The high block, in the low one. As an intrinsic it would be merged with the blend that follows into
/// `vperm2f128`, which the first Zen takes three cycles over.
#[target_feature(enable = "avx2,fma")]
#[inline]
fn high_block(register: __m256) -> __m256 {
    let high;
    // SAFETY: the instruction only writes its result.
    unsafe {
        std::arch::asm!(
            "vextractf128 {high:x}, {register}, 1",
            high = lateout(ymm_reg) high,
            register = in(ymm_reg) register,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    high
}

macro_rules! conversions {
    ($($vector:ident),+) => {$(
        impl $vector {
            #[inline(always)]
            fn blocks(self) -> Blocks {
                // SAFETY: both are 256 bits, of which any value is valid.
                unsafe { std::mem::transmute(self) }
            }

            #[inline(always)]
            fn of(blocks: Blocks) -> Self {
                // SAFETY: as above.
                unsafe { std::mem::transmute(blocks) }
            }
        }
    )+};
}

conversions!(Single, Double);

/// The methods that are the same in both precisions.
macro_rules! shared_methods {
    () => {
        /// It loads the vector twice, each time as the operand of another instruction, which saves one.
        #[inline(always)]
        unsafe fn load_times_one(source: *const u8, other: Complex<Self::Float>) -> Self {
            #[repr(C, packed)]
            struct Unaligned<V>(V);
            // SAFETY: the caller vouches for the instruction set and the vector.
            unsafe {
                // Volatile, or the optimiser would merge the two loads.
                let swapped = { source.cast::<Unaligned<Self>>().read_volatile().0 }.swap_parts();
                swapped.scale(other.im).alternate_product(Self::load(source), Self::splat(other.re))
            }
        }

        #[inline(always)]
        unsafe fn store_alternating_blocks(self, other: Self, target: *mut u8) {
            // SAFETY: the caller vouches for four blocks.
            unsafe {
                self.blocks().store(target, target.add(32));
                other.blocks().store(target.add(16), target.add(48));
            }
        }

        #[inline(always)]
        unsafe fn load_alternating_blocks(source: *const u8) -> [Self; 2] {
            // SAFETY: the caller vouches for the instruction set and for four blocks.
            unsafe {
                let first = Blocks::load(source, source.add(32));
                [Self::of(first), Self::of(Blocks::load(source.add(16), source.add(48)))]
            }
        }
    };
}

impl Register for Single {
    x86_register!(16 of f32, "avx2,fma":
        _mm256_set1_ps, _mm256_add_ps, _mm256_sub_ps, _mm256_mul_ps, _mm256_fmadd_ps, _mm256_fnmadd_ps);
}

impl Single {
    /// Transposes each block of `self` with that of `other`, as a square of two complex numbers.
    #[inline(always)]
    fn transpose_within_blocks(self, other: Self) -> [Self; 2] {
        // SAFETY: `self` proves the instruction set.
        unsafe {
            let firsts = _mm256_shuffle_ps::<0b01_00_01_00>(self.0, other.0);
            [Self(firsts), Self(_mm256_shuffle_ps::<0b11_10_11_10>(self.0, other.0))]
        }
    }
}

impl Vector for Single {
    const RUN: usize = 2;

    #[inline(always)]
    unsafe fn broadcast(value: Complex<f32>) -> Self {
        // SAFETY: the caller vouches for the instruction set, and any two singles make a double.
        Self(unsafe {
            _mm256_castpd_ps(_mm256_set1_pd(std::mem::transmute::<Complex<f32>, f64>(value)))
        })
    }

    #[inline(always)]
    unsafe fn load_planes([re, im]: [*const u8; 2]) -> Self {
        // SAFETY: the caller vouches for the instruction set, and for half a vector in each plane.
        unsafe {
            let parts = _mm256_loadu2_m128(im.cast(), re.cast());
            Self(_mm256_permutevar8x32_ps(parts, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)))
        }
    }

    #[inline(always)]
    unsafe fn store_planes(self, [re, im]: [*mut u8; 2]) {
        // SAFETY: `self` proves the instruction set, and the caller vouches for half a vector in each plane.
        unsafe {
            let parts = _mm256_permutevar8x32_ps(self.0, _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
            _mm256_storeu2_m128(im.cast(), re.cast(), parts);
        }
    }

    intrinsics! {
        fn alternate_product(x, a, b) = _mm256_fmaddsub_ps(a, b, x);
        fn opposite_product(x, a, b) = _mm256_fmsubadd_ps(a, b, x);
        fn swap_parts(x) = _mm256_permute_ps::<0b10_11_00_01>(x);
        fn real_parts(x) = _mm256_moveldup_ps(x);
        fn imaginary_parts(x) = _mm256_movehdup_ps(x);
        fn reverse_lanes(x) =
            _mm256_castpd_ps(_mm256_permute4x64_pd::<0b00_01_10_11>(_mm256_castps_pd(x)));
        fn zip_low(x, other) = _mm256_unpacklo_ps(x, other);
        fn zip_high(x, other) = _mm256_unpackhi_ps(x, other);
        fn unzip_real(x, other) = _mm256_shuffle_ps::<0b10_00_10_00>(x, other);
        fn unzip_imaginary(x, other) = _mm256_shuffle_ps::<0b11_01_11_01>(x, other);
    }

    shared_methods!();

    #[inline(always)]
    fn transpose(rows: &mut [Self; MAX_LANES]) {
        let [a, b] = rows[0].transpose_within_blocks(rows[1]);
        let [c, d] = rows[2].transpose_within_blocks(rows[3]);
        let ([first, third], [second, fourth]) =
            (a.blocks().transpose(c.blocks()), b.blocks().transpose(d.blocks()));
        (rows[0], rows[1]) = (Self::of(first), Self::of(second));
        (rows[2], rows[3]) = (Self::of(third), Self::of(fourth));
    }

    #[inline(always)]
    unsafe fn load_transposed(rows: &[*mut u8; MAX_LANES], offset: usize) -> [Self; MAX_LANES] {
        // SAFETY: the caller vouches for the instruction set, and for two blocks in each row.
        unsafe {
            let (first, second) = (offset, offset + 16);
            let [a, b] = Self::of(Blocks::load(rows[0].add(first), rows[2].add(first)))
                .transpose_within_blocks(Self::of(Blocks::load(
                    rows[1].add(first),
                    rows[3].add(first),
                )));
            let [c, d] = Self::of(Blocks::load(rows[0].add(second), rows[2].add(second)))
                .transpose_within_blocks(Self::of(Blocks::load(
                    rows[1].add(second),
                    rows[3].add(second),
                )));
            [a, b, c, d, a, a, a, a]
        }
    }

    #[inline(always)]
    unsafe fn store_run(run: [Self; MAX_LANES], rows: &[*mut u8; MAX_LANES], offset: usize) {
        let [evens, odds] = run[0].transpose_within_blocks(run[1]);
        // SAFETY: the caller vouches for a block in each row.
        unsafe {
            evens.blocks().store(rows[0].add(offset), rows[2].add(offset));
            odds.blocks().store(rows[1].add(offset), rows[3].add(offset));
        }
    }
}

impl Register for Double {
    x86_register!(16 of f64, "avx2,fma":
        _mm256_set1_pd, _mm256_add_pd, _mm256_sub_pd, _mm256_mul_pd, _mm256_fmadd_pd, _mm256_fnmadd_pd);
}

impl Vector for Double {
    const RUN: usize = 1;

    #[inline(always)]
    unsafe fn broadcast(Complex { re, im }: Complex<f64>) -> Self {
        // SAFETY: the caller vouches for the instruction set.
        Self(unsafe { _mm256_setr_pd(re, im, re, im) })
    }

    #[inline(always)]
    unsafe fn load_planes([re, im]: [*const u8; 2]) -> Self {
        // SAFETY: the caller vouches for the instruction set, and for half a vector in each plane.
        unsafe {
            Self(_mm256_permute4x64_pd::<0b11_01_10_00>(_mm256_loadu2_m128d(im.cast(), re.cast())))
        }
    }

    #[inline(always)]
    unsafe fn store_planes(self, [re, im]: [*mut u8; 2]) {
        // SAFETY: `self` proves the instruction set, and the caller vouches for half a vector in each plane.
        unsafe {
            _mm256_storeu2_m128d(
                im.cast(),
                re.cast(),
                _mm256_permute4x64_pd::<0b11_01_10_00>(self.0),
            );
        }
    }

    intrinsics! {
        fn alternate_product(x, a, b) = _mm256_fmaddsub_pd(a, b, x);
        fn opposite_product(x, a, b) = _mm256_fmsubadd_pd(a, b, x);
        fn swap_parts(x) = _mm256_permute_pd::<0b0101>(x);
        fn real_parts(x) = _mm256_movedup_pd(x);
        fn imaginary_parts(x) = _mm256_permute_pd::<0b1111>(x);
        fn reverse_lanes(x) = _mm256_permute2f128_pd::<0x01>(x, x);
        fn zip_low(x, other) = _mm256_unpacklo_pd(x, other);
        fn zip_high(x, other) = _mm256_unpackhi_pd(x, other);
        fn unzip_real(x, other) = _mm256_unpacklo_pd(x, other);
        fn unzip_imaginary(x, other) = _mm256_unpackhi_pd(x, other);
    }

    shared_methods!();

    #[inline(always)]
    fn transpose(rows: &mut [Self; MAX_LANES]) {
        let [first, second] = rows[0].blocks().transpose(rows[1].blocks());
        (rows[0], rows[1]) = (Self::of(first), Self::of(second));
    }

    #[inline(always)]
    unsafe fn load_transposed(rows: &[*mut u8; MAX_LANES], offset: usize) -> [Self; MAX_LANES] {
        // SAFETY: the caller vouches for the instruction set, and for two blocks in each row.
        unsafe {
            let a = Self::of(Blocks::load(rows[0].add(offset), rows[1].add(offset)));
            let b = Self::of(Blocks::load(rows[0].add(offset + 16), rows[1].add(offset + 16)));
            [a, b, a, a, a, a, a, a]
        }
    }

    #[inline(always)]
    unsafe fn store_run(run: [Self; MAX_LANES], rows: &[*mut u8; MAX_LANES], offset: usize) {
        // SAFETY: the caller vouches for a block in each row.
        unsafe { run[0].blocks().store(rows[0].add(offset), rows[1].add(offset)) }
    }

    /// Only the even doubles are duplicated for free by a load, so this one starts a double later.
    #[inline(always)]
    unsafe fn load_imaginary_parts(twiddles: *const u8) -> Self {
        // SAFETY: the caller vouches for one real past the vector.
        unsafe { Self::load(twiddles.add(size_of::<f64>())).real_parts() }
    }
}
