//! The two formats in which the engine computes.

use num_complex::Complex;

use crate::Simd;
use crate::kernels::KernelSet;
use crate::simd::Portable;

pub trait Float: num_traits::Float + Send + Sync + 'static {
    fn from_f64(value: f64) -> Self;

    fn into_f64(self) -> f64;

    /// The kernels that `simd` can run, widest vectors first.
    fn kernel_sets(simd: Simd) -> &'static [KernelSet<Self>] {
        let all = Self::all_kernel_sets();
        let widest = all.iter().position(|set| set.simd == simd && simd.is_available());
        &all[widest.unwrap_or(all.len() - 1)..]
    }

    /// Those of every level of this architecture, whether the processor has it or not.
    fn all_kernel_sets() -> &'static [KernelSet<Self>];

    fn round_complex(value: Complex<f64>) -> Complex<Self> {
        Complex::new(Self::from_f64(value.re), Self::from_f64(value.im))
    }
}

macro_rules! floats {
    ($($float:ty: $vector:ident or $narrow:ident),+) => {$(
        impl Float for $float {
            #[inline(always)]
            fn from_f64(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn into_f64(self) -> f64 {
                self.into()
            }

            fn all_kernel_sets() -> &'static [KernelSet<Self>] {
                static SETS: &[KernelSet<$float>] = &[
                    #[cfg(target_arch = "x86_64")]
                    KernelSet::of::<crate::simd::avx512::$vector>(Simd::Avx512),
                    #[cfg(target_arch = "x86_64")]
                    KernelSet::of::<crate::simd::avx2::$vector>(Simd::Avx2)
                        .with_narrow::<crate::simd::avx2::$vector, crate::simd::narrow::$narrow>(),
                    #[cfg(target_arch = "x86_64")]
                    KernelSet::of::<Portable<$float>>(Simd::Portable)
                        .with_short::<crate::simd::narrow::$vector>(Simd::Avx2),
                    #[cfg(target_arch = "aarch64")]
                    KernelSet::of::<crate::simd::neon::$vector>(Simd::Neon),
                    KernelSet::of::<Portable<$float>>(Simd::Portable),
                ];
                SETS
            }
        }
    )+};
}

floats!(f32: Single or TwoSingles, f64: Double or Double);
