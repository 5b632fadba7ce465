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
        usable(Self::ALL_SETS, simd, |set| (set.name, set.lanes))
    }
}

/// Of something for each set, what `simd` can run. `set` gives a set's name and its lanes.
pub fn usable<S>(all: &[S], simd: Simd, set: fn(&S) -> (&str, usize)) -> &[S] {
    let widest = all.iter().position(|it| set(it).0 == simd.as_str() && simd.is_available());
    down_to_one_lane(&all[widest.unwrap_or(all.len() - 1)..], |it| set(it).1)
}

/// The sets up to the first that has one lane, which suits any length.
pub fn down_to_one_lane<S>(sets: &[S], lanes: impl Fn(&S) -> usize) -> &[S] {
    &sets[..=sets.iter().take_while(|set| lanes(set) > 1).count()]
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
                #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
                &fft_kernels_simd128::$set,
                &fft_kernels_portable::$set,
            ];
        }
    )+};
}

precisions!(f32: SINGLE and ONE_LANE_SINGLE, f64: DOUBLE and ONE_LANE_DOUBLE);
