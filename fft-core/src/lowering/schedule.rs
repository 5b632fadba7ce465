//! The result of lowering, as plain data.

use super::arrays::{Array, Arrays};
use super::blend::Blend;
use super::place::{Buffer, Place, Repeat};
use super::{Kernel, Limits, Operation};
use crate::problem::merge_axes;
use crate::{Axis, Placement, Problem, Step, StepBuffer};

#[derive(Clone)]
pub(super) enum Work {
    Transform(Problem),
    /// With the recipe of its table, if it has one.
    Kernel(Kernel, Option<Blend>),
}

#[derive(Clone)]
pub(super) struct Task {
    pub work: Work,
    pub source: Place,
    pub target: Place,
    pub repeats: Vec<Repeat>,
}

pub(super) struct Schedule {
    pub tasks: Vec<Task>,
    /// Runs all the tasks on one slice of the batch after another, so that temporaries are smaller.
    pub slices: Repeat,
    /// The size of each temporary buffer.
    pub temporary_bytes: usize,
    /// Why the vendor does not take the problem as it is; `None` if it does.
    pub declined: Option<String>,
}

impl Task {
    /// Copies every element of `source` to `target`.
    pub fn copy(
        arrays: &Arrays,
        source: &Array,
        target: &Array,
        scale: f64,
        limits: Limits,
    ) -> Self {
        let strides = source.strides.iter().zip(&target.strides);
        let axes = arrays.lengths(source.format).into_iter().zip(strides);
        let axes = axes.map(|(length, (&from, &to))| Axis::new(length, from, to)).collect();
        Self::kernel(Operation::Copy { scale }, None, [source, target], Vec::new(), axes, limits)
    }

    /// Makes the zero and Nyquist planes of `array` Hermitian along axes 1 to `end`, exclusive.
    ///
    /// That changes nothing but what NumPy's real inverse would discard.
    pub fn symmetrize(arrays: &Arrays, array: &Array, end: usize, limits: Limits) -> Self {
        let axes = arrays.lengths(array.format).into_iter().zip(&array.strides);
        let mut mirrored: Vec<_> = axes.map(|(length, &s)| Axis::new(length, s, s)).collect();
        let mut others = mirrored.split_off(end);
        let halved = mirrored.remove(0);
        if arrays.real_length().is_multiple_of(2) {
            let to_nyquist = (halved.length() - 1) as isize * halved.input_stride();
            others.push(Axis::new(2, to_nyquist, to_nyquist));
        }
        let operation = Operation::Symmetrize { mirrored: mirrored.len() };
        Self::kernel(operation, None, [array; 2], mirrored, others, limits)
    }

    /// Blends each line along `axis` of an array of `lengths`.
    pub fn blend(
        blend: Blend,
        lengths: &[usize],
        axis: usize,
        [source, target]: [&Array; 2],
        limits: Limits,
    ) -> Self {
        let along = vec![Axis::new(blend.rows(), 0, target.strides[axis])];
        let others = (0..lengths.len()).filter(|&other| other != axis);
        let others = others.map(|i| Axis::new(lengths[i], source.strides[i], target.strides[i]));
        Self::kernel(
            Operation::Blend,
            Some(blend),
            [source, target],
            along,
            others.collect(),
            limits,
        )
    }

    /// A kernel over `leading` and then `free`, which may be reordered, merged and looped over.
    fn kernel(
        operation: Operation,
        table: Option<Blend>,
        [source, target]: [&Array; 2],
        mut leading: Vec<Axis>,
        mut free: Vec<Axis>,
        limits: Limits,
    ) -> Self {
        free.retain(|axis| axis.length() > 1);
        leading.extend(merge_axes(free).into_iter().rev());
        let looped = leading.split_off(leading.len().min(limits.kernel_rank()));
        let (from, to) = (source.format, target.format);
        let blend_reach = table.map_or(0..1, |blend| blend.reach());
        Self {
            work: Work::Kernel(
                Kernel { operation, source: from, target: to, axes: leading, blend_reach },
                table,
            ),
            source: source.place,
            target: target.place,
            repeats: looped.iter().map(|axis| Repeat::along(axis, from, to)).collect(),
        }
    }

    pub fn launches(&self) -> usize {
        self.repeats.iter().map(|repeat| repeat.count).product()
    }
}

impl Schedule {
    pub fn temporaries(&self) -> usize {
        let index = |task: &Task| match task.target.buffer {
            Buffer::Temporary(index) => index + 1,
            _ => 0,
        };
        self.tasks.iter().map(index).max().unwrap_or(0)
    }

    pub fn steps(&self) -> Vec<Step> {
        let name = |place: Place| match place.buffer {
            Buffer::Input => StepBuffer::UserIn,
            Buffer::Output => StepBuffer::UserOut,
            Buffer::Temporary(_) => StepBuffer::Temp,
        };
        let step = |(index, task): (usize, &Task)| {
            let (action, purpose) = match &task.work {
                Work::Transform(problem) => (describe(problem), "the library takes this"),
                Work::Kernel(kernel, Some(Blend { reduction, .. })) => {
                    (format!("kernel: {kernel} for {}", reduction.kind), purpose(kernel, task))
                }
                Work::Kernel(kernel, None) => (format!("kernel: {kernel}"), purpose(kernel, task)),
            };
            let times = task.launches() * self.slices.count;
            let action = if times > 1 { format!("{action}, {times} times") } else { action };
            let reason = match &self.declined {
                Some(why) if index == 0 => format!("{purpose}; lowered because {why}"),
                _ => purpose.to_owned(),
            };
            Step::new(action, name(task.source), name(task.target), reason)
        };
        self.tasks.iter().enumerate().map(step).collect()
    }
}

fn describe(problem: &Problem) -> String {
    let lengths: Vec<_> = problem.axes().iter().map(|axis| axis.length().to_string()).collect();
    let placement = if problem.placement() == Placement::InPlace { ", in place" } else { "" };
    let scaled = if problem.scale() == 1.0 { "" } else { ", scaled" };
    let (kind, lengths, batch) = (problem.kind(), lengths.join("x"), problem.batch_count());
    format!("vendor call: {kind} of {lengths}, batch {batch}{placement}{scaled}")
}

fn purpose(kernel: &Kernel, task: &Task) -> &'static str {
    match kernel.operation {
        Operation::Symmetrize { .. } => "the library needs exactly Hermitian input",
        Operation::Blend => "an FFT between two blends is a real-to-real transform",
        Operation::Copy { .. } if task.target.buffer == Buffer::Output => "to reach the output",
        Operation::Copy { .. } => "to reach a layout that can be worked on",
    }
}
