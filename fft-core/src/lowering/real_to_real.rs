//! Real-to-real transforms, which no vendor has: for each axis a blend, an FFT and a blend.
//!
//! The FFT runs in place on packed lines in a temporary buffer, and is lowered like any other. A blend
//! walks along its lines, so an axis that is not the densest is first made so by a transposing copy.

use super::arrays::{Array, Arrays, INPUT, OUTPUT};
use super::blend::{Blend, Reduction};
use super::call::Takes;
use super::place::{Buffer, Place, Repeat};
use super::schedule::{Schedule, Task};
use super::{Limits, search};
use crate::{Descriptor, Problem, Result};

pub(super) fn lower(
    problem: &Problem,
    slices: Repeat,
    limits: Limits,
    takes: Takes<'_>,
) -> Result<Schedule> {
    let arrays = &Arrays::new(problem)?;
    let (lengths, output) = (arrays.lengths(arrays.all[INPUT].format), &arrays.all[OUTPUT]);
    let is_densest = |array: &Array, axis: usize| {
        let stride = array.strides[axis].unsigned_abs();
        array.strides.iter().all(|other| *other == 0 || other.unsigned_abs() >= stride)
    };
    let (mut tasks, mut temporary_bytes) = (Vec::new(), 0);
    let mut data = arrays.all[INPUT].clone();
    for (axis, &kind) in arrays.r2r_kinds.iter().enumerate() {
        let reduction = Reduction {
            kind,
            length: lengths[axis],
            has_weighted_ends: problem.has_weighted_ends(),
        };
        // Packed lines of this axis, in the temporary buffer that does not hold `busy`.
        let mut lines = |busy: &Array, room: usize| {
            let mut lengths = lengths.clone();
            lengths[axis] = room;
            let buffer = usize::from(busy.place.buffer == Buffer::Temporary(0));
            let (array, bytes) = Array::packed(buffer, output.format.widened(), &lengths, axis)?;
            temporary_bytes = bytes.max(temporary_bytes);
            Ok(array)
        };
        if !is_densest(&data, axis) {
            let dense = lines(&data, reduction.length)?;
            tasks.push(Task::copy(arrays, &data, &dense, 1.0, limits));
            data = dense;
        }
        let work = lines(&data, reduction.reals()[1])?;
        let is_last = axis + 1 == arrays.rank && is_densest(output, axis);
        let result = if is_last { output.clone() } else { lines(&work, reduction.length)? };

        let blend = |source: &Array, target, is_before_fft, scale| {
            let source_stride = source.strides[axis];
            let blend = Blend { reduction, is_before_fft, source_stride, scale };
            Task::blend(blend, &lengths, axis, [source, target], limits)
        };
        let count = lengths.iter().product::<usize>() / reduction.length;
        let fft =
            search::lower(&in_place_fft(reduction, count, &work)?, Repeat::ONCE, limits, takes)?;
        temporary_bytes = temporary_bytes.max(fft.temporary_bytes);
        tasks.push(blend(&data, &work, true, if axis == 0 { problem.scale() } else { 1.0 }));
        tasks.extend(fft.tasks.into_iter().map(|task| moved(task, work.place.buffer)));
        tasks.push(blend(&work, &result, false, 1.0));
        data = result;
    }
    if data.place.buffer != Buffer::Output {
        tasks.push(Task::copy(arrays, &data, output, 1.0, limits));
    }
    let declined = Some("the library has no real-to-real transforms".into());
    Ok(Schedule { tasks, slices, temporary_bytes, declined })
}

fn in_place_fft(reduction: Reduction, count: usize, work: &Array) -> Result<Problem> {
    let (kind, length) = reduction.fft();
    let fft = Descriptor::new(kind, work.format.precision(), [length]);
    fft.batch(count).in_place().hermitian_input().validate()
}

/// A task of an in-place schedule, with its data in `work` and its temporaries in the other buffers.
fn moved(task: Task, work: Buffer) -> Task {
    let moved = |place: Place| {
        let buffer = match place.buffer {
            Buffer::Temporary(0) => Buffer::Temporary(usize::from(work == Buffer::Temporary(0))),
            Buffer::Temporary(index) => Buffer::Temporary(index + 1),
            Buffer::Input | Buffer::Output => work,
        };
        Place { buffer, ..place }
    };
    Task { source: moved(task.source), target: moved(task.target), ..task }
}
