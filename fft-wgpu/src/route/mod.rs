//! From a job to its passes: the order of the axes, and where the data lies between them.
//!
//! Each axis is one *sweep*, which pads as it loads and crops as it stores. Between sweeps, an axis that is still to
//! come has only what the input holds of it, and one that is done only what the output wants. So no line of zeros is
//! ever transformed, and nor is one that would be thrown away.

mod array;
mod order;
mod sweep;

use array::Array;
use fft_core::backend::job::Job;
use fft_core::{Precision, Result};
use sweep::Sweep;

use crate::pass::{Pass, Role};
use crate::shader::Limits;

/// No device wants its bindings more aligned, so the two regions never have to share one.
const REGION_ALIGNMENT: usize = 256;

pub struct Route {
    pub passes: Vec<Pass>,
    /// What they compute in.
    pub precision: Precision,
    /// Where each region of the workspace starts, and where the last ends.
    pub regions: [usize; 3],
}

impl Route {
    pub fn new(job: &Job, limits: Limits) -> Result<Self> {
        let [input, output] = Array::sides(job);
        [&input, &output].iter().try_for_each(|array| limits.check_binding(array.span_bytes()))?;
        let precision = input.format.widened().precision();
        let mut sweeps = order::sweeps(job, &input, precision, limits)?;
        // The first sweep may only write over its own input if no line's results land on another's points.
        let clashes = job.is_in_place
            && !sweeps[0].is_long()
            && !input.keeps_lines_apart(&output, sweeps[0].axis);
        if clashes && sweeps.len() == 1 {
            sweeps.push(Sweep::copy(&output, precision));
        }
        let last = sweeps.len() - 1;
        sweeps[last].scale = job.scale;

        let mut region_bytes = [0; 2];
        let mut temporary = |region: usize, lengths: Vec<usize>, is_complex: bool| {
            let (array, bytes) =
                output.packed_like(Role::Workspace(region), precision, is_complex, lengths);
            region_bytes[region] = region_bytes[region].max(bytes);
            limits.check_binding(bytes).map(|()| array)
        };
        let (mut data, mut passes) = (input, Vec::new());
        for (number, sweep) in sweeps.iter().enumerate() {
            let with_length = |length: usize| {
                let mut lengths = data.lengths.clone();
                lengths[sweep.axis] = length;
                lengths
            };
            let (lengths, is_complex) = (with_length(sweep.held[1].len), !sweep.writes_reals());
            let can_hold = |array: &Array| {
                array.lengths == lengths
                    && array.format.is_complex() == is_complex
                    && array.format.precision() == precision
            };
            let free = usize::from(data.role == Role::Workspace(0));
            let target = if number == last || can_hold(&output) && !(number == 0 && clashes) {
                output.clone()
            } else if matches!(data.role, Role::Workspace(_)) && can_hold(&data) {
                data.clone()
            } else {
                // A long sweep has emptied its source before it writes, and needs the free region for itself.
                temporary(if sweep.is_long() { 1 - free } else { free }, lengths, is_complex)?
            };
            let scratch =
                sweep.is_long().then(|| temporary(free, with_length(sweep.period()), true));
            passes.extend(sweep.passes(&data, scratch.transpose()?.as_ref(), &target));
            data = target;
        }
        let second = if region_bytes[1] > 0 {
            region_bytes[0].next_multiple_of(REGION_ALIGNMENT)
        } else {
            region_bytes[0]
        };
        Ok(Self { passes, precision, regions: [0, second, second + region_bytes[1]] })
    }
}
