//! Real transforms behind realfft's traits, so that code written for it changes one line.
//!
//! ```
//! // Was: use realfft::RealFftPlanner;
//! use anyfft::realfft::RealFftPlanner;
//!
//! let fft = RealFftPlanner::<f32>::new().plan_fft_forward(480);
//! let (mut frame, mut spectrum) = (vec![1.0; 480], fft.make_output_vec());
//! fft.process(&mut frame, &mut spectrum)?;
//! assert_eq!(spectrum[0].re, 480.0);
//! # Ok::<(), anyfft::realfft::FftError>(())
//! ```
//!
//! Calls give realfft's own errors, and like realfft's they may overwrite their input. On the CPU none allocates or
//! waits for a lock. `process_with_scratch` serves any number of threads at once. `process` uses workspace that
//! was reserved in planning, which serves one call at a time: a second one at that moment may allocate.
//!
//! # Panics
//! [`FftError`] has no room for a device that fails, so a call then panics. Planning does so with the error that
//! its `try_` form would return.

mod adapter;

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

#[doc(no_inline)]
pub use ::realfft::{ComplexToReal, FftError, FftNum, RealToComplex, num_complex, num_traits};
use adapter::Adapter;

use crate::adapting::{or_panic, pick, precision_of, reserved, scratch_len};
use crate::{Descriptor, Device, PlanKind, Result};

/// Stands in for realfft's planner. `T` is `f32` or `f64`. Like realfft's, it keeps all that it has planned until
/// it is dropped.
#[derive(Clone)]
pub struct RealFftPlanner<T> {
    device: Option<Device>,
    forward: HashMap<usize, Arc<dyn RealToComplex<T>>>,
    inverse: HashMap<usize, Arc<dyn ComplexToReal<T>>>,
}

impl<T: FftNum> RealFftPlanner<T> {
    /// Plans on the CPU, unless `ANYFFT_BACKEND` names a device.
    pub fn new() -> Self {
        Self { device: None, forward: HashMap::new(), inverse: HashMap::new() }
    }

    /// Plans on `device`.
    pub fn on(device: &Device) -> Self {
        Self { device: Some(device.clone()), ..Self::new() }
    }

    /// An unscaled transform from `len` reals to `len / 2 + 1` bins.
    #[track_caller]
    pub fn plan_fft_forward(&mut self, len: usize) -> Arc<dyn RealToComplex<T>> {
        or_panic(self.try_plan_fft_forward(len))
    }

    /// An unscaled transform from `len / 2 + 1` bins to `len` reals.
    #[track_caller]
    pub fn plan_fft_inverse(&mut self, len: usize) -> Arc<dyn ComplexToReal<T>> {
        or_panic(self.try_plan_fft_inverse(len))
    }

    /// [`plan_fft_forward`](Self::plan_fft_forward), or the reason why there is none.
    pub fn try_plan_fft_forward(&mut self, len: usize) -> Result<Arc<dyn RealToComplex<T>>> {
        if !self.forward.contains_key(&len) {
            let adapter = self.adapter(PlanKind::RealForward, len)?;
            let single: Arc<dyn RealToComplex<f32>> = adapter.clone();
            self.forward.insert(len, pick(single, adapter as Arc<dyn RealToComplex<f64>>));
        }
        Ok(self.forward[&len].clone())
    }

    /// [`plan_fft_inverse`](Self::plan_fft_inverse), or the reason why there is none.
    pub fn try_plan_fft_inverse(&mut self, len: usize) -> Result<Arc<dyn ComplexToReal<T>>> {
        if !self.inverse.contains_key(&len) {
            let adapter = self.adapter(PlanKind::RealInverse, len)?;
            let single: Arc<dyn ComplexToReal<f32>> = adapter.clone();
            self.inverse.insert(len, pick(single, adapter as Arc<dyn ComplexToReal<f64>>));
        }
        Ok(self.inverse[&len].clone())
    }

    fn adapter(&self, kind: PlanKind, len: usize) -> Result<Arc<Adapter>> {
        let device = self.device.clone().map_or_else(Device::named_or_cpu, Ok)?;
        let precision = precision_of::<T>()?;
        let plan = |kind| {
            let line = Descriptor::new(kind, precision, [len]).disposable_input();
            if kind == PlanKind::RealInverse { line.hermitian_input() } else { line }.plan(&device)
        };
        if len == 0 {
            return Ok(Arc::new(Adapter { len, plan: None, scratch_len: 0 }));
        }
        let own = reserved(plan(kind)?)?;
        // realfft's two directions ask for the same scratch, and programs share one buffer between them.
        let back =
            device.runs_on_host().then(|| plan(own.descriptor().inverse().kind())).transpose()?;
        let scratch_len = back.iter().chain([&own]).map(scratch_len::<T>).fold(0, usize::max);
        Ok(Arc::new(Adapter { len, plan: Some(own), scratch_len }))
    }
}

impl<T: FftNum> Default for RealFftPlanner<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for RealFftPlanner<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RealFftPlanner").field("device", &self.device).finish_non_exhaustive()
    }
}
