//! Decides the order of the axes, and where the data lies between them.
//!
//! The first sweep reads the input and the last writes the output. Between them the data stays in
//! the output where it can, or for a real inverse in an input that is given up. Otherwise it lies
//! in a packed intermediate array, which also keeps half precision from being rounded twice and
//! makes any two layouts safe in place.

use fft_core::backend::ALIGNMENT;
use fft_core::{Axis, Error, Loop, Placement, PlanKind, Precision, Problem, Result, StepBuffer};

use super::aliasing::{Aliasing, Transposed, aliasing};
use super::slabs;
use super::sweep::{Operation, Sweep};
use super::view::{Array, View, native, unit_stride};
use crate::machine::Machine;
use crate::order::densest_first;
use crate::simd::Simd;
use crate::task::{Task, Transform};
use crate::threads::Team;

/// The most points of a block that may lie on the stack between its two sweeps.
const SMALL_BLOCK: usize = 300;

/// The sweeps, and the size of the intermediate array.
pub fn route<T>(problem: &Problem, simd: Simd) -> Result<(Vec<Sweep>, usize)> {
    let axes: Vec<Axis> = problem.axes().iter().chain(problem.batch_axes()).copied().collect();
    let user = |buffer, side, stride: fn(&Axis) -> isize| {
        let view = View::of_user(buffer, side, problem.precision());
        let strides = axes.iter().map(|axis| stride(axis) * unit_stride(view.format));
        Array { view, strides: strides.collect() }
    };
    let input = user(StepBuffer::UserIn, problem.input(), Axis::input_stride);
    let mut output = user(StepBuffer::UserOut, problem.output(), Axis::output_stride);

    let is_real = matches!(problem.kind(), PlanKind::RealForward | PlanKind::RealInverse);
    let ends_real = problem.kind() == PlanKind::RealInverse;
    let halved = is_real.then(|| problem.axes().len() - 1);
    let mut lengths: Vec<usize> = axes.iter().map(Axis::length).collect();
    if let Some(halved) = halved {
        lengths[halved] = lengths[halved] / 2 + 1;
    }

    let shares_buffer = problem.placement() == Placement::InPlace;
    let aliasing = match shares_buffer {
        true => aliasing(&input, &output, &lengths, halved.map(|axis| (axis, axes[axis].length()))),
        false => Aliasing::OwnLine,
    };
    if let Aliasing::Transposed(_) = aliasing {
        // The transforms keep the input's layout, and a last sweep transposes it.
        output.strides.clone_from(&input.strides);
    }
    let mut swept = swept_axes(problem, &input.strides);
    if aliasing == Aliasing::Anywhere && swept.len() == 1 {
        // The copy goes on the complex side, whose shape the intermediate array has.
        swept.insert(usize::from(!ends_real), None);
    }
    let why_intermediate =
        why_intermediate(problem, aliasing, &lengths).filter(|_| swept.len() > 1);
    let complex_side = if ends_real { &input } else { &output };
    let buffer = if is_real { StepBuffer::TempComplexForReal } else { StepBuffer::Temp };
    let intermediate =
        why_intermediate.map(|_| packed_like::<T>(complex_side, &lengths, buffer)).transpose()?;
    let between = intermediate.as_ref().map_or(complex_side, |(array, _)| array);

    let team = Team::new(problem.hints().threads());
    let element_bytes = between.view.format.element_bytes();
    let bytes = lengths.iter().fold(element_bytes, |bytes, &length| bytes.saturating_mul(length));
    let transformed = Vec::from_iter(swept.iter().flatten().copied());
    // One slab's output must not overwrite another's input.
    let slabs =
        slabs::find(&transformed, ends_real, (&lengths, &between.strides), element_bytes, team)
            .filter(|_| {
                aliasing != Aliasing::Anywhere && (intermediate.is_none() || !shares_buffer)
            });

    let sweep = |(index, &axis): (usize, &Option<usize>)| {
        let source = if index == 0 { &input } else { between };
        let target = if index + 1 == swept.len() { &output } else { between };
        let slabs = slabs.as_ref().filter(|slabs| slabs.sweeps.contains(&index));
        let own_lengths = slabs.map_or(&lengths, |slabs| &slabs.lengths);
        let step = |axis: usize| source.step_to(target, axis, own_lengths[axis]);
        let to_next_slab = |axis: usize| step(axis).repeated(lengths[axis] / own_lengths[axis]);
        let is_users = |array: &Array| array.view.buffer != buffer;
        let in_place =
            std::ptr::eq(source, target) || shares_buffer && is_users(source) && is_users(target);
        let transform = match axis.and_then(|axis| axes[axis].r2r_kind()) {
            Some(kind) => Transform::RealToReal(kind),
            None if axis.is_some() && axis == halved => Transform::Real,
            None => Transform::Complex,
        };
        let task = Task {
            transform,
            inverse: problem.kind().is_inverse(),
            gain: if index == 0 { problem.scale() } else { 1.0 },
            has_weighted_ends: problem.has_weighted_ends(),
            in_place,
            streams: bytes >= Machine::current().streaming_bytes()
                && slabs.is_none_or(|it| it.sweeps.start == index),
            team: slabs.map_or(team, |slabs| slabs.team),
            ..Task::complex(axis.map_or(1, |axis| axes[axis].length()), simd)
        };
        Sweep {
            operation: if axis.is_some() { Operation::Transform } else { Operation::Copy },
            task,
            source: source.view,
            target: target.view,
            axis: axis.map_or(Loop::ONCE, step),
            others: (0..axes.len()).filter(|&other| Some(other) != axis).map(step).collect(),
            is_interleaved: aliasing == Aliasing::InterleavedLines
                && in_place
                && transform == Transform::Real,
            slab_loops: (0..axes.len())
                .rev()
                .map(to_next_slab)
                .filter(|step| step.length > 1)
                .collect(),
            reason: match (why_intermediate, axis) {
                (Some(why), _) if index == 0 => why,
                (_, Some(_)) if slabs.is_some() => {
                    "one sweep for each transform axis, a slab at a time"
                }
                (_, Some(_)) => "one sweep for each transform axis",
                (_, None) => "the data must reach the output's layout",
            },
        }
    };
    let mut sweeps = Vec::from_iter(swept.iter().enumerate().map(sweep));
    if let Aliasing::Transposed(Transposed { shape, element_bytes, repeats }) = aliasing {
        let transposition = Sweep {
            operation: Operation::Transpose { shape, element_bytes },
            task: Task { team, ..Task::complex(1, simd) },
            source: output.view,
            axis: Loop::ONCE,
            others: vec![repeats],
            slab_loops: Vec::new(),
            reason: "the data must reach the output's layout",
            ..sweeps[sweeps.len() - 1]
        };
        sweeps.retain(|sweep| sweep.operation != Operation::Copy || sweep.task.gain != 1.0);
        sweeps.push(transposition);
    }
    Ok((sweeps, intermediate.as_ref().map_or(0, |&(_, bytes)| bytes)))
}

/// Why the data cannot stay in the user's arrays between sweeps, if it cannot.
fn why_intermediate(
    problem: &Problem,
    aliasing: Aliasing,
    lengths: &[usize],
) -> Option<&'static str> {
    let keeps_input = !problem.is_input_disposable() || !problem.input().has_distinct_elements();
    if aliasing == Aliasing::Anywhere {
        Some("in place with differing layouts, all input is read before any output is written")
    } else if problem.precision() == Precision::Half {
        Some("half precision stays in single between axes")
    } else if problem.kind() == PlanKind::RealInverse && keeps_input {
        Some("the input must survive, and the output is too small for it")
    } else {
        // In place, a pass would need two more calls for the partial vector at the end of each row.
        let points = lengths.iter().fold(1_usize, |points, &length| points.saturating_mul(length));
        let has_odd_rows = matches!(problem.axes(), [_, _] if lengths[1] % 2 == 1);
        (points <= SMALL_BLOCK && has_odd_rows && aliasing == Aliasing::OwnLine)
            .then_some("a small block with rows of odd length is quicker by way of the stack")
    }
}

/// The axis of each sweep, or `None` for a copy. They go from the densest in the input, which is read once.
/// A real inverse must end with its halved axis, so it takes them the other way.
fn swept_axes(problem: &Problem, input_strides: &[isize]) -> Vec<Option<usize>> {
    let rank = problem.axes().len();
    let is_real = matches!(problem.kind(), PlanKind::RealForward | PlanKind::RealInverse);
    let mut axes = densest_first(&input_strides[..rank - usize::from(is_real)]);
    if is_real {
        axes.insert(0, rank - 1);
    }
    if problem.kind() == PlanKind::RealInverse {
        axes.reverse();
    }
    if axes.is_empty() { vec![None] } else { axes.into_iter().map(Some).collect() }
}

/// A packed array in the working format with its axes in the order of `model`'s, and its size.
fn packed_like<T>(model: &Array, lengths: &[usize], buffer: StepBuffer) -> Result<(Array, usize)> {
    let format = native::<T>(model.view.format.is_complex());
    let mut strides = vec![0; lengths.len()];
    let mut bytes = unit_stride(format);
    for axis in densest_first(&model.strides) {
        strides[axis] = bytes;
        bytes = bytes
            .checked_mul(lengths[axis] as isize)
            .ok_or_else(|| Error::out_of_memory(usize::MAX))?;
    }
    let array = Array { view: View::new(buffer, format, [0; 2]), strides };
    Ok((array, (bytes as usize).next_multiple_of(ALIGNMENT)))
}
