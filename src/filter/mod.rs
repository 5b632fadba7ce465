//! Convolution, correlation and any other product in the frequency domain, as one plan.

mod builder;
mod streaming;

use std::fmt;

pub use builder::{FilterBuilder, Mode};
pub use streaming::StreamingFilter;

use crate::allocation::Allocation;
use crate::data::{Argument, Plane};
use crate::{
    Buffer, Call, Data, DataMut, Descriptor, Device, DeviceInfo, Error, Operand, Plan, Queue,
    Result,
};

/// A transform, a product with a kernel's spectrum and the inverse transform, planned together for one device.
///
/// The kernel is prepared once, and [can be replaced](Self::set_kernel). Otherwise a filter is like a [`Plan`]: it runs
/// from any number of threads, on host arrays or on buffers, and its data never passes through the host on a GPU.
///
/// ```
/// use anyfft::{Device, Filter, Mode};
///
/// let smooth = Filter::linear::<f32>([5], &[1.0, 2.0, 1.0], [3]).mode(Mode::Same).plan(&Device::best()?)?;
/// let mut output = [0.0_f32; 5];
/// smooth.execute(&[0.0_f32, 0.0, 4.0, 0.0, 1.0], &mut output)?;
/// assert_eq!(output.map(f32::round), [0.0, 4.0, 8.0, 5.0, 2.0]);
/// # Ok::<(), anyfft::Error>(())
/// ```
pub struct Filter {
    plan: Plan,
    spectrum: Allocation,
}

impl Filter {
    /// Plans any [`Descriptor::filter`], with whatever layouts and extents it has. `kernel` is as for
    /// [`set_kernel`](Self::set_kernel).
    pub fn new(
        device: &Device,
        descriptor: &Descriptor,
        kernel: &(impl Operand + ?Sized),
    ) -> Result<Self> {
        Self::with_argument(device, descriptor, Argument::of(kernel))
    }

    pub(crate) fn with_argument(
        device: &Device,
        descriptor: &Descriptor,
        kernel: Argument<'_>,
    ) -> Result<Self> {
        // SAFETY: it is only given out once it is prepared.
        let mut filter = unsafe { Self::without_kernel(device, descriptor) }?;
        filter.prepare(None, None, kernel).map(|()| filter)
    }

    /// For the C library, which commits before it has a kernel.
    ///
    /// # Safety
    /// It does not run until a kernel has been set.
    #[doc(hidden)]
    pub unsafe fn without_kernel(device: &Device, descriptor: &Descriptor) -> Result<Self> {
        if !descriptor.kind().is_filter() {
            return Err(Error::invalid("kind", descriptor.kind(), "must be that of a filter"));
        }
        let plan = Plan::new(device.cached_plan(descriptor)?);
        let bytes = plan.inner.preparation.as_ref().map_or(0, |it| it.spectrum_bytes);
        Ok(Self { plan, spectrum: Allocation::workspace(device.default_queue(), bytes)? })
    }

    /// Replaces the kernel, after the calls that use the old one. It is packed, and has the descriptor's
    /// [`kernel_shape`](Descriptor::kernel_shape) and precision. It may be real where it could be complex.
    ///
    /// With a [`kernel_batch`](Descriptor::kernel_batch), the kernels follow one another.
    pub fn set_kernel(&mut self, kernel: &(impl Operand + ?Sized)) -> Result<()> {
        self.set_kernel_with(None, None, kernel)
    }

    /// The same, submitted to `queue`. If the kernel is in a [`Buffer`], it may return at once.
    pub fn set_kernel_on(&mut self, queue: &Queue, kernel: &(impl Operand + ?Sized)) -> Result<()> {
        self.set_kernel_with(Some(queue), None, kernel)
    }

    /// The same, with any of a queue and a [workspace](Call::with_workspace) of the caller's.
    pub fn set_kernel_with(
        &mut self,
        queue: Option<&Queue>,
        workspace: Option<&mut Buffer<u8>>,
        kernel: &(impl Operand + ?Sized),
    ) -> Result<()> {
        self.prepare(queue, workspace, Argument::of(kernel))
    }

    fn prepare(
        &mut self,
        queue: Option<&Queue>,
        workspace: Option<&mut Buffer<u8>>,
        kernel: Argument<'_>,
    ) -> Result<()> {
        let Some(preparation) = &self.plan.inner.preparation else { return Ok(()) };
        preparation.check(&kernel)?;
        let call = queue.into_iter().fold(self.plan.call(), Call::on);
        let call = workspace.into_iter().fold(call, Call::with_workspace);
        if kernel.is_complex == preparation.number.is_complex {
            // SAFETY: the spectrum is borrowed exclusively, and has the preparation's size.
            return unsafe { call.prepare(&preparation.plan, kernel, &self.spectrum) };
        }
        let own_queue = &self.plan.inner.queue;
        own_queue.context().check_process()?;
        // A graph would outlive the complex copy.
        if queue.map_or(Ok(None), |queue| queue.backend().capture())?.is_some() {
            let rule = "must be complex, since the queue is being captured into a graph";
            return Err(Error::invalid("kernel", "real", rule));
        }
        let complex = Allocation::new(own_queue, 2 * kernel.first.bytes)?;
        let complex = Argument { is_complex: true, first: Plane::of(&complex), ..kernel };
        queue.unwrap_or(own_queue).copy_argument(kernel, complex)?;
        // SAFETY: as above.
        unsafe { call.prepare(&preparation.plan, complex, &self.spectrum) }
    }

    /// Filters `input` into `output`, and leaves `input` intact.
    pub fn execute<I, O>(&self, input: &I, output: &mut O) -> Result<()>
    where
        I: Data + ?Sized,
        O: DataMut + ?Sized,
    {
        self.call().execute(input, output)
    }

    /// Runs a filter that was planned in place.
    pub fn execute_in_place<D: DataMut + ?Sized>(&self, data: &mut D) -> Result<()> {
        self.call().execute_in_place(data)
    }

    /// As [`Plan::call`].
    #[inline]
    pub fn call(&self) -> Call<'_> {
        self.plan.call().with_spectrum(&self.spectrum)
    }

    /// As [`Plan::on`].
    pub fn on<'a>(&'a self, queue: &'a Queue) -> Call<'a> {
        self.call().on(queue)
    }

    /// As [`Plan::with_workspace`].
    pub fn with_workspace<'a>(&'a self, workspace: &'a mut Buffer<u8>) -> Call<'a> {
        self.call().with_workspace(workspace)
    }

    /// As [`Plan::input_len`].
    pub fn input_len(&self) -> usize {
        self.plan.input_len()
    }

    /// As [`Plan::output_len`].
    pub fn output_len(&self) -> usize {
        self.plan.output_len()
    }

    /// As [`Plan::workspace_bytes`].
    pub fn workspace_bytes(&self) -> usize {
        self.plan.workspace_bytes()
    }

    /// As [`Plan::reserve_workspace`]. The workspace also serves for replacing the kernel.
    pub fn reserve_workspace(&self) -> Result<()> {
        self.plan.reserve_workspace()
    }

    /// As [`Plan::descriptor`]. Its output layout's lengths are the shape of the result.
    pub fn descriptor(&self) -> &Descriptor {
        self.plan.descriptor()
    }

    /// The device that it runs on.
    pub fn device_info(&self) -> &DeviceInfo {
        self.plan.device_info()
    }

    /// As [`Plan::is_lowered`].
    pub fn is_lowered(&self) -> bool {
        self.plan.is_lowered()
    }

    /// As [`Plan::explain`].
    pub fn explain(&self) -> String {
        self.plan.explain()
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.plan.fmt(f)
    }
}

impl fmt::Debug for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Filter({self} on {})", self.device_info())
    }
}
