//! The kernels that were compiled for each precision, and how one is called from outside.

use fft_core::backend::HostFunction;
use fft_kernels::{Float, KernelSet, Routine};

use crate::simd::Simd;

pub type Kernels<T> = &'static KernelSet<T>;

/// A precision that has kernels.
pub trait Compiled: Float {
    /// Those of every level of this architecture, whether the processor has it or not, widest first.
    const ALL_SETS: &'static [Kernels<Self>];

    /// Those that `simd` can run, down to the first that has one lane.
    fn kernel_sets(simd: Simd) -> &'static [Kernels<Self>] {
        let all = Self::ALL_SETS;
        let widest = all.iter().position(|set| set.name == simd.as_str() && simd.is_available());
        down_to_one_lane(&all[widest.unwrap_or(all.len() - 1)..])
    }
}

/// The sets up to the first that has one lane, which suits any length.
pub fn down_to_one_lane<T>(sets: &'static [Kernels<T>]) -> &'static [Kernels<T>] {
    &sets[..=sets.iter().take_while(|set| set.lanes > 1).count()]
}

/// A call of a kernel, which is valid while `setup` stays where it is.
pub fn kernel_call<Setup>(routine: Routine<Setup>, setup: &Setup, count: usize) -> HostFunction {
    #[allow(clippy::missing_transmute_annotations, reason = "the field has the type")]
    HostFunction {
        // SAFETY: thin pointers and references are passed alike.
        function: unsafe { std::mem::transmute(routine) },
        context: std::ptr::from_ref(setup).cast(),
        count,
    }
}

macro_rules! precisions {
    ($($float:ty: $set:ident and $one_lane:ident),+) => {$(
        impl Compiled for $float {
            const ALL_SETS: &'static [Kernels<Self>] = &[
                #[cfg(target_arch = "x86_64")]
                &fft_kernels_avx512::$set,
                #[cfg(target_arch = "x86_64")]
                &fft_kernels_avx2::$set,
                #[cfg(target_arch = "x86_64")]
                &fft_kernels_avx2::$one_lane,
                #[cfg(target_arch = "aarch64")]
                &fft_kernels_neon::$set,
                &fft_kernels_portable::$set,
            ];
        }
    )+};
}

precisions!(f32: SINGLE and ONE_LANE_SINGLE, f64: DOUBLE and ONE_LANE_DOUBLE);
