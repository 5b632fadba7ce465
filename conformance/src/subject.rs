//! What a descriptor is planned as: a plan, or a filter with its kernel.

use anyfft::{
    Call, Descriptor, Device, Error, Filter, Plan, PlanKind, Precision, Real, Response, Result,
    as_complex, f16,
};

pub(crate) enum Subject {
    Plan(Plan),
    Filter(Filter),
}

/// Evaluates `$body` with `$it` bound to the plan or the filter.
macro_rules! either {
    ($subject:expr, $it:ident => $body:expr) => {
        match $subject {
            Subject::Plan($it) => $body,
            Subject::Filter($it) => $body,
        }
    };
}

/// The elements of all of a filter's kernels, and whether they are complex.
pub(crate) fn kernel_elements(filter: &Descriptor) -> (usize, bool) {
    let lengths = filter.kernel_batch_lengths().into_iter().chain(filter.kernel_shape());
    let is_complex =
        filter.kind() == PlanKind::ComplexFilter || *filter.response() == Response::Spectrum;
    (lengths.fold(1, usize::saturating_mul), is_complex)
}

impl Subject {
    /// A filter's kernel is zero.
    pub fn new(device: &Device, descriptor: &Descriptor) -> Result<Self> {
        fn filter<T: Real>(device: &Device, descriptor: &Descriptor) -> Result<Filter> {
            Filter::new(device, descriptor, &device.zeros::<T>(kernel_elements(descriptor).0)?)
        }
        match descriptor.precision() {
            _ if !descriptor.kind().is_filter() => return descriptor.plan(device).map(Self::Plan),
            Precision::Half => filter::<f16>(device, descriptor),
            Precision::Single => filter::<f32>(device, descriptor),
            Precision::Double => filter::<f64>(device, descriptor),
            other => Err(Error::unsupported(format!("a filter in {other} precision"))),
        }
        .map(Self::Filter)
    }

    /// Gives a filter the kernel whose reals these are, from the host or else from a buffer.
    pub fn set_kernel<T: Real>(
        &mut self,
        device: &Device,
        reals: &[T],
        from_host: bool,
    ) -> Result<()> {
        let Self::Filter(filter) = self else { return Ok(()) };
        match (kernel_elements(filter.descriptor()).1, from_host) {
            (true, true) => filter.set_kernel(as_complex(reals)),
            (false, true) => filter.set_kernel(reals),
            (true, false) => {
                filter.set_kernel_on(&device.create_queue()?, &device.upload(as_complex(reals))?)
            }
            (false, false) => filter.set_kernel_on(&device.create_queue()?, &device.upload(reals)?),
        }
    }

    pub fn call(&self) -> Call<'_> {
        either!(self, it => it.call())
    }

    pub fn descriptor(&self) -> &Descriptor {
        either!(self, it => it.descriptor())
    }

    pub fn token(&self) -> String {
        either!(self, it => it.to_string())
    }

    /// The input's and the output's.
    pub fn lens(&self) -> [usize; 2] {
        either!(self, it => [it.input_len(), it.output_len()])
    }

    pub fn workspace_bytes(&self) -> usize {
        either!(self, it => it.workspace_bytes())
    }

    pub fn is_lowered(&self) -> bool {
        either!(self, it => it.is_lowered())
    }

    pub fn explain(&self) -> String {
        either!(self, it => it.explain())
    }
}
