//! Plans behind rustfft's trait, so that code written for it changes one line.
//!
//! ```
//! // Was: use rustfft::{FftPlanner, num_complex::Complex};
//! use anyfft::rustfft::{FftPlanner, num_complex::Complex};
//!
//! let fft = FftPlanner::new().plan_fft_forward(4);
//! let mut buffer = vec![Complex::new(1.0_f32, 0.0); 4];
//! fft.process(&mut buffer);
//! assert_eq!(buffer[0].re, 4.0);
//! ```
//!
//! On the CPU no call allocates or waits for a lock. A call with the scratch that the trait asks for uses
//! that, so any number of threads can share one `Fft`. One without it, such as `process`, uses workspace
//! that was reserved in planning, which serves one call at a time.
//!
//! # Panics
//! rustfft's signatures have no room for an error, so its adapter and realfft's are the parts of anyfft that panic.
//! [`Fft`]'s methods do so where rustfft's own do, on a buffer that is not a whole number of
//! transforms or on two of different lengths; and also if a device fails. Planning does so with the
//! error that [`FftPlanner::try_plan_fft`] would return.

mod adapter;

use std::any::type_name;
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

#[doc(no_inline)]
pub use ::rustfft::{Direction, Fft, FftDirection, FftNum, Length, num_complex, num_traits};
use adapter::Adapter;

use crate::adapting::{or_panic, precision_of};
use crate::plan::PlanInner;
use crate::{Descriptor, Device, Error, Plan, PlanKind, Result};

/// Stands in for rustfft's planner. `T` is `f32` or `f64`. Like rustfft's, it keeps all that it has
/// planned until it is dropped.
#[derive(Clone)]
pub struct FftPlanner<T> {
    device: Option<Device>,
    planned: HashMap<(usize, PlanKind), Arc<dyn Fft<T>>>,
}

impl<T: FftNum> FftPlanner<T> {
    /// Plans on the CPU, unless `ANYFFT_BACKEND` names a device.
    ///
    /// ```
    /// let mut planner = anyfft::rustfft::FftPlanner::<f64>::new();
    /// assert_eq!(planner.plan_fft_forward(1234).len(), 1234);
    /// ```
    pub fn new() -> Self {
        Self { device: None, planned: HashMap::new() }
    }

    /// Plans on `device`.
    ///
    /// ```
    /// # use anyfft::{Device, rustfft::FftPlanner};
    /// let mut planner = FftPlanner::<f32>::on(&Device::best()?);
    /// assert_eq!(planner.plan_fft_forward(1234).len(), 1234);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    pub fn on(device: &Device) -> Self {
        Self { device: Some(device.clone()), planned: HashMap::new() }
    }

    /// An unscaled transform of `len` points, or the reason why there is none.
    ///
    /// ```
    /// # use anyfft::rustfft::{FftDirection, FftPlanner};
    /// let mut planner = FftPlanner::<f32>::new();
    /// assert!(planner.try_plan_fft(usize::MAX, FftDirection::Forward).is_err());
    /// ```
    pub fn try_plan_fft(&mut self, len: usize, direction: FftDirection) -> Result<Arc<dyn Fft<T>>> {
        let kind = match direction {
            FftDirection::Forward => PlanKind::ComplexForward,
            FftDirection::Inverse => PlanKind::ComplexInverse,
        };
        if let Some(fft) = self.planned.get(&(len, kind)) {
            return Ok(fft.clone());
        }
        let device = self.device.clone().map_or_else(Device::named_or_cpu, Ok)?;
        let line = Descriptor::new(kind, precision_of::<T>()?, [len]);
        let fft = Adapter::erased(&line, |descriptor| descriptor.plan(&device))?;
        self.planned.insert((len, kind), fft.clone());
        Ok(fft)
    }

    /// An unscaled transform of `len` points.
    ///
    /// ```
    /// # use anyfft::rustfft::{FftDirection, FftPlanner};
    /// let fft = FftPlanner::<f32>::new().plan_fft(8, FftDirection::Inverse);
    /// assert_eq!(fft.fft_direction(), FftDirection::Inverse);
    /// ```
    #[track_caller]
    pub fn plan_fft(&mut self, len: usize, direction: FftDirection) -> Arc<dyn Fft<T>> {
        or_panic(self.try_plan_fft(len, direction))
    }

    /// [`plan_fft`](Self::plan_fft), forward.
    ///
    /// ```
    /// # use anyfft::{Complex, rustfft::FftPlanner};
    /// let mut buffer = [0.0, 1.0, 0.0, 0.0].map(Complex::from);
    /// FftPlanner::<f64>::new().plan_fft_forward(4).process(&mut buffer);
    /// assert_eq!(buffer[1], -Complex::I);
    /// ```
    #[track_caller]
    pub fn plan_fft_forward(&mut self, len: usize) -> Arc<dyn Fft<T>> {
        self.plan_fft(len, FftDirection::Forward)
    }

    /// [`plan_fft`](Self::plan_fft), inverse.
    ///
    /// ```
    /// # use anyfft::{Complex, rustfft::FftPlanner};
    /// let mut buffer = [0.0, 1.0, 0.0, 0.0].map(Complex::from);
    /// FftPlanner::<f64>::new().plan_fft_inverse(4).process(&mut buffer);
    /// assert_eq!(buffer[1], Complex::I);
    /// ```
    #[track_caller]
    pub fn plan_fft_inverse(&mut self, len: usize) -> Arc<dyn Fft<T>> {
        self.plan_fft(len, FftDirection::Inverse)
    }
}

impl<T: FftNum> Default for FftPlanner<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for FftPlanner<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FftPlanner").field("device", &self.device).finish_non_exhaustive()
    }
}

impl Plan {
    /// This plan behind rustfft's trait, with its device, scale and hints. It must be of one packed,
    /// interleaved, complex line of `T`. The trait runs both in place and out of place, so this plans
    /// whatever is missing.
    ///
    /// ```
    /// use anyfft::{Complex, Descriptor, Device, Norm};
    ///
    /// let mean = Descriptor::complex_forward::<f32>([4]).norm(Norm::Forward);
    /// let fft = mean.plan(&Device::cpu()?)?.to_rustfft::<f32>()?;
    /// let mut buffer = [1.0, 2.0, 3.0, 6.0].map(Complex::from);
    /// fft.process(&mut buffer);
    /// assert_eq!(buffer[0].re, 3.0);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    pub fn to_rustfft<T: FftNum>(&self) -> Result<Arc<dyn Fft<T>>> {
        let own = self.descriptor();
        let is_complex = matches!(own.kind(), PlanKind::ComplexForward | PlanKind::ComplexInverse);
        let is_one_line = own.lengths().len() == 1 && own.batch_lengths().iter().all(|&it| it == 1);
        let is_packed = [own.input_layout(), own.output_layout()].iter().all(|side| {
            side.array_type().is_interleaved() && side.strides() == [1] && side.offsets()[0] == 0
        });
        let is_whole = !own.validate()?.is_composite();
        let is_plain =
            is_complex && is_one_line && is_packed && is_whole && !own.is_input_disposable();
        if !is_plain || own.precision() != precision_of::<T>()? {
            let element = type_name::<T>();
            let rule =
                format!("must be one packed line of Complex<{element}>, with its input kept");
            return Err(Error::invalid("plan", self, rule));
        }
        Adapter::erased(own, |descriptor| match descriptor == own {
            true => Ok(self.clone()),
            false => PlanInner::new(descriptor, &self.inner.queue).map(Self::new),
        })
    }
}
