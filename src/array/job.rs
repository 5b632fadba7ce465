//! Runs one plan on views, where they lie.

use std::sync::Arc;

use ndarray::{ArrayRef, Dimension};
use once_cell::race::OnceBox;

use super::axes::PerAxis;
use super::request::{Operation, Request, Walk};
use super::storage::{packed, zeros};
use crate::call::Style;
use crate::data::{Argument, Plane};
use crate::{Call, Device, Element, Norm, Result};

/// What a call may use.
#[derive(Debug, Clone, Copy)]
pub(super) struct Resources<'a> {
    pub device: Option<&'a Device>,
    pub threads: usize,
}

impl<'a> Resources<'a> {
    pub const DEFAULT: Self = Self { device: None, threads: 1 };

    #[inline]
    fn device(self) -> Result<&'a Device> {
        // Reading the environment takes longer than a small transform.
        static DEFAULT: OnceBox<Device> = OnceBox::new();
        match self.device.or_else(|| DEFAULT.get()) {
            Some(device) => Ok(device),
            None => DEFAULT.get_or_try_init(|| Device::named_or_cpu().map(Box::new)),
        }
    }

    /// Gives `run` the device, and the two arrays where they lie or else packed copies of them.
    #[inline(always)]
    pub fn with_views<A: Element, B: Element, D: Dimension, E: Dimension>(
        self,
        input: &ArrayRef<A, D>,
        output: &mut ArrayRef<B, E>,
        run: impl FnOnce(&Device, [View<'_>; 2]) -> Result<()>,
    ) -> Result<()> {
        let device = self.device()?;
        let source = (!is_usable(input, device)).then(|| packed(input)).transpose()?;
        let mut target =
            (!is_usable(output, device)).then(|| zeros(output.raw_dim())).transpose()?;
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
}

/// An operation along some axes of arrays that are not empty. An input that is shorter than it needs is padded.
pub(super) struct Job<'a> {
    pub operation: Operation,
    pub axes: &'a [usize],
    /// The length of every axis, if those are not the output's.
    pub lengths: Option<&'a [usize]>,
    pub norm: Norm,
    pub resources: Resources<'a>,
}

impl Job<'_> {
    #[inline]
    pub fn run<A: Element, B: Element, D: Dimension>(
        &self,
        input: &ArrayRef<A, D>,
        output: &mut ArrayRef<B, D>,
    ) -> Result<()> {
        self.resources.with_views(input, output, |device, views| self.execute(device, views))
    }

    /// The plan has the views' own strides, so it touches their elements and nothing between them.
    #[inline(always)]
    fn execute(&self, device: &Device, [input, output]: [View<'_>; 2]) -> Result<()> {
        let lengths = self.lengths.unwrap_or(output.shape);
        let mut request = Request {
            operation: self.operation,
            precision: input.argument.precision,
            norm: self.norm,
            threads: self.resources.threads,
            axes: PerAxis::new(),
            own_axes: self.axes.len(),
            device: Arc::as_ptr(device.context()).addr(),
        };
        let mut add = |axis: usize| {
            let strides = [input.strides[axis], output.strides[axis]];
            request.axes.push(Walk { length: lengths[axis], given: input.shape[axis], strides });
        };
        self.axes.iter().copied().for_each(&mut add);
        if self.axes.len() < lengths.len() {
            (0..lengths.len()).filter(|axis| !self.axes.contains(axis)).for_each(add);
        }
        let plan = request.plan(device)?;
        Call::new(&plan, None).run(Style::Preserving, input.argument, output.argument)
    }
}

/// A device with memory of its own is sent whole stretches, but a view's gaps may be another's.
#[inline]
fn is_usable<A, D: Dimension>(array: &ArrayRef<A, D>, device: &Device) -> bool {
    device.runs_on_host() || array.as_slice_memory_order().is_some()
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
    fn new<A: Element>(origin: *mut A, shape: &'a [usize], strides: &'a [isize]) -> Self {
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
