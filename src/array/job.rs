//! Runs one plan on views, where they lie.

use std::sync::Arc;

use ndarray::{ArrayRef, Dimension};

use super::axes::PerAxis;
use super::kept::Keeping;
use super::request::{Operation, Request, Walk};
use super::resources::{Resources, View, are_in_place};
use crate::{Call, Device, Element, Norm, Result};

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
    pub fn execute(&self, device: &Device, mut views: [View<'_>; 2]) -> Result<()> {
        let [input, output] = views;
        let lengths = self.lengths.unwrap_or(output.shape);
        let mut request = Request {
            operation: self.operation,
            precision: input.argument.precision,
            norm: self.norm,
            is_in_place: are_in_place(&views),
            // Only the CPU reads it, and elsewhere it would tell equal plans apart.
            threads: if device.runs_on_host() { self.resources.threads } else { 1 },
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
        if matches!(self.operation, Operation::RealToReal { .. }) && input.argument.is_complex {
            request.batch_the_parts();
            views.iter_mut().for_each(|view| view.argument.is_complex = false);
        }
        let plan = match self.resources.keeping {
            None => request.plan(device)?,
            Some(Keeping::Using(kept)) => kept.plan_for(&request, device)?,
            Some(Keeping::Making(kept)) => return kept.make(&request, device),
        };
        self.resources.execute(Call::new(&plan, None), views)
    }
}
