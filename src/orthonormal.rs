//! Orthonormal cosine and sine transforms, on a backend whose plans know only the plain ones.
//!
//! The two differ at the ends of each axis: some input points are multiplied by √2, and some output points
//! are divided by it. Scaled copies in place do that, before and after the plain transform. The input must
//! stay intact, so its weights are applied to a packed copy in the workspace.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use fft_core::backend::{ALIGNMENT, HostFunction, Operands, Problem};

use crate::erased::{DynDevice, DynPlan, DynQueue};
use crate::{ArrayType, Descriptor, Layout, PlanKind, R2rKind, Result, Step, StepBuffer};

/// The backend's plan for `problem`, which is that of `descriptor`, with scaled copies around it if it needs them.
pub(crate) fn build_on(
    device: &dyn DynDevice,
    descriptor: &Descriptor,
    problem: &Problem,
) -> Result<Box<dyn DynPlan>> {
    match problem.has_weighted_ends() && !device.can_weight_ends() {
        true => Orthonormal::build(device, descriptor),
        false => device.build(problem),
    }
}

struct Orthonormal {
    parts: Vec<Part>,
    workspace_bytes: usize,
}

struct Part {
    plan: Box<dyn DynPlan>,
    source: StepBuffer,
    target: StepBuffer,
}

impl Orthonormal {
    /// `descriptor` is valid, is not empty, and weights some end.
    fn build(device: &dyn DynDevice, descriptor: &Descriptor) -> Result<Box<dyn DynPlan>> {
        // The copy lies after the workspace of the parts, whose size is only known once they are built.
        let needed = |parts: &[Part]| parts.iter().map(|it| it.plan.workspace_bytes()).max();
        let mut start = 0;
        loop {
            let (parts, workspace_bytes) = parts(device, descriptor, start)?;
            match needed(&parts).filter(|&needed| needed > start) {
                Some(needed) => start = needed.next_multiple_of(ALIGNMENT),
                None => return Ok(Box::new(Self { parts, workspace_bytes })),
            }
        }
    }
}

/// The parts, with any copy of the input `start` bytes into the workspace; and where that copy ends.
fn parts(device: &dyn DynDevice, whole: &Descriptor, start: usize) -> Result<(Vec<Part>, usize)> {
    use StepBuffer::{Temp, UserIn, UserOut};
    let mut parts = Vec::new();
    let mut add = |descriptor: Descriptor, source, target| {
        let problem = descriptor.validate()?.with_plain_ends();
        parts.push(Part { plan: device.build(&problem)?, source, target });
        Result::Ok(problem)
    };
    let (input, output) = (whole.input_layout(), whole.output_layout());
    let offset = start / whole.precision().bytes();
    let packed = copy(whole, whole.lengths()).input_offset(offset).input_layout();
    let weightings = Vec::from_iter(scaled_ends(whole, &packed, |kind| kind, SQRT_2));
    let mut end = start;
    if weightings.is_empty() {
        add(whole.clone(), UserIn, UserOut)?;
    } else {
        let packing = copy(whole, whole.lengths()).between(&input, &packed);
        end = add(packing, UserIn, Temp)?.plane_bytes()[1][0];
        weightings.into_iter().try_for_each(|it| add(it, Temp, Temp).map(drop))?;
        let transform = whole.clone().out_of_place().disposable_input();
        add(transform.between(&packed, &output), Temp, UserOut)?;
    }
    for weighting in scaled_ends(whole, &output, R2rKind::inverse, FRAC_1_SQRT_2) {
        add(weighting, UserOut, UserOut)?;
    }
    Ok((parts, end))
}

/// For each end of each axis that `halving(kind)` counts half, a copy in place that scales it by `weight`.
fn scaled_ends(
    whole: &Descriptor,
    array: &Layout,
    halving: fn(R2rKind) -> R2rKind,
    weight: f64,
) -> impl Iterator<Item = Descriptor> {
    // Validation has put the weights of a lone point into the scale.
    let axes = whole.r2r_kinds().iter().zip(whole.lengths()).enumerate();
    axes.filter(|(_, (_, length))| **length > 1).flat_map(move |(axis, (&kind, &length))| {
        halving(kind).halved_ends(length).map(move |end| {
            let mut lengths = whole.lengths().to_vec();
            lengths[axis] = 1;
            let offset =
                array.offsets()[0].wrapping_add_signed(end as isize * array.strides()[axis]);
            let face = copy(whole, &lengths).between(array, array);
            face.input_offset(offset).output_offset(offset).in_place().scale(weight)
        })
    })
}

fn copy(whole: &Descriptor, lengths: &[usize]) -> Descriptor {
    Descriptor::new(PlanKind::Copy, whole.precision(), lengths)
        .batch_axes(whole.batch_lengths())
        .input_type(ArrayType::Real)
        .output_type(ArrayType::Real)
}

impl DynPlan for Orthonormal {
    fn workspace_bytes(&self) -> usize {
        self.workspace_bytes
    }

    fn table_bytes(&self) -> usize {
        self.parts.iter().map(|part| part.plan.table_bytes()).sum()
    }

    fn steps(&self) -> Vec<Step> {
        let step = |Part { plan, source, target }: &Part| {
            let actions = Vec::from_iter(plan.steps().iter().map(|it| it.action().to_owned()));
            let reason = "scaled copies weight the end points of an orthonormal transform";
            Step::new(actions.join(", then "), *source, *target, reason)
        };
        self.parts.iter().map(step).collect()
    }

    fn is_lowered(&self) -> bool {
        true
    }

    fn as_function(&self) -> Option<HostFunction> {
        None
    }

    unsafe fn execute(&self, queue: &dyn DynQueue, operands: &Operands) -> Result<()> {
        let planes = |buffer| match buffer {
            StepBuffer::UserIn => operands.input(),
            StepBuffer::UserOut => operands.output(),
            _ => [operands.workspace(); 2],
        };
        self.parts.iter().try_for_each(|Part { plan, source, target }| {
            let operands = Operands::new(planes(*source), planes(*target), operands.workspace());
            // SAFETY: each part touches only the problem's elements, the copy, and the workspace that
            // lies before the copy. The queue runs them in order.
            unsafe { plan.execute(queue, &operands) }
        })
    }
}
