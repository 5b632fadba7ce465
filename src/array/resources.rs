//! What a call may use, where its arrays lie, and how a plan gets at them.

use ndarray::{ArrayRef, Dimension};
use once_cell::race::OnceBox;

use super::kept::Keeping;
use super::storage::{packed, zeros};
use crate::call::Style;
use crate::data::{Argument, Plane};
use crate::{Call, Device, Element, Error, Queue, Result};

/// What a call may use.
#[derive(Debug, Clone, Copy)]
pub struct Resources<'a> {
    pub(super) device: Option<&'a Device>,
    pub(super) threads: usize,
    /// If there is one, the arrays are in its device's memory. Their views then serve only for their addresses.
    pub(super) queue: Option<&'a Queue>,
    pub(super) keeping: Option<Keeping<'a>>,
}

impl<'a> Resources<'a> {
    pub(super) const DEFAULT: Self = Self::new(None, 1);

    /// For arrays on the host.
    pub const fn new(device: Option<&'a Device>, threads: usize) -> Self {
        Self { device, threads, queue: None, keeping: None }
    }

    /// For arrays in the memory of `device`. The work is submitted to `queue`, and may outlast the call.
    ///
    /// A queue that is being captured is refused, since a graph would outlive the call's plans and temporaries.
    ///
    /// # Safety
    /// - `queue` is one of `device`'s, and every array that these resources meet is in that device's memory. So a
    ///   call ends with `run_into`.
    /// - Any other use of those arrays, freeing them included, is ordered by `queue`.
    pub unsafe fn resident(device: &'a Device, queue: &'a Queue) -> Result<Self> {
        queue.context().check_process()?;
        if queue.backend().capture()?.is_some() {
            let reason =
                "the array functions cannot run on a stream that is being captured into a graph";
            return Err(Error::unsupported(reason));
        }
        Ok(Self { queue: Some(queue), ..Self::new(Some(device), 1) })
    }

    /// Has a transform make or use a kept plan.
    pub fn keeping(self, keeping: Option<Keeping<'a>>) -> Self {
        Self { keeping, ..self }
    }

    /// The device that runs the call.
    #[inline]
    pub fn device(self) -> Result<&'a Device> {
        // Reading the environment takes longer than a small transform.
        static DEFAULT: OnceBox<Device> = OnceBox::new();
        match self.device.or_else(|| DEFAULT.get()) {
            Some(device) => Ok(device),
            None => DEFAULT.get_or_try_init(|| Device::named_or_cpu().map(Box::new)),
        }
    }

    /// Gives `run` the device, and the two arrays where they lie or else packed copies of them.
    #[inline(always)]
    pub(super) fn with_views<A: Element, B: Element, D: Dimension, E: Dimension>(
        self,
        input: &ArrayRef<A, D>,
        output: &mut ArrayRef<B, E>,
        run: impl FnOnce(&Device, [View<'_>; 2]) -> Result<()>,
    ) -> Result<()> {
        let device = self.device()?;
        // A device with memory of its own is sent whole stretches, but a view's gaps may be another's.
        let is_staged = !device.runs_on_host() && self.queue.is_none();
        let source = (is_staged && input.as_slice_memory_order().is_none())
            .then(|| packed(input))
            .transpose()?;
        let mut target = (is_staged && output.as_slice_memory_order().is_none())
            .then(|| zeros(output.raw_dim()))
            .transpose()?;
        run(
            device,
            [
                View::of(source.as_deref().unwrap_or(input)),
                View::of_mut(target.as_deref_mut().unwrap_or(output)),
            ],
        )?;
        target.inspect(|target| output.assign(target));
        Ok(())
    }

    /// Runs `call`, whose plan has the types and the layouts of the two views.
    #[inline(always)]
    pub(super) fn execute(self, call: Call<'_>, views: [View<'_>; 2]) -> Result<()> {
        let [input, output] = views.map(|view| view.argument);
        let Some(queue) = self.queue else {
            let style = if are_in_place(&views) { Style::InPlace } else { Style::Preserving };
            return call.run(style, input, output);
        };
        // SAFETY: the plan touches only the views' elements, for which the maker of these resources vouches.
        unsafe { call.on(queue).execute_raw([input.first.address; 2], [output.first.address; 2]) }
    }
}

/// Only a caller with raw pointers can give one array as both the input and the output.
#[inline(always)]
pub(super) fn are_in_place([input, output]: &[View<'_>; 2]) -> bool {
    input.argument.first.address == output.argument.first.address
}

/// An array without its types.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    /// From its lowest element to its highest, which is where a descriptor's default offset puts it.
    pub argument: Argument<'a>,
    pub shape: &'a [usize],
    pub strides: &'a [isize],
}

impl<'a> View<'a> {
    #[inline]
    fn of<A: Element, D: Dimension>(array: &'a ArrayRef<A, D>) -> Self {
        Self::new(array.as_ptr().cast_mut(), array.shape(), array.strides())
    }

    #[inline]
    fn of_mut<A: Element, D: Dimension>(array: &'a mut ArrayRef<A, D>) -> Self {
        Self::new(array.as_mut_ptr(), array.shape(), array.strides())
    }

    #[inline]
    pub fn new<A: Element>(origin: *mut A, shape: &'a [usize], strides: &'a [isize]) -> Self {
        let (mut lowest, mut span) = (origin, 1);
        for (&length, &stride) in shape.iter().zip(strides) {
            let reach = (length - 1) as isize * stride;
            lowest = lowest.wrapping_offset(reach.min(0));
            span += reach.unsigned_abs();
        }
        let plane = Plane::host(lowest.cast(), span * size_of::<A>());
        Self { argument: Argument::new::<A>(plane, None), shape, strides }
    }
}
