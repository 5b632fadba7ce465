//! Fits one group of axes to the vendor: as a single call if it takes that, else by leaving the
//! scale for later, making the input Hermitian first, looping over batch axes, or cutting a batch
//! that is too large into pieces.

use std::cmp::Reverse;
use std::ops::Range;

use super::arrays::{Array, Arrays};
use super::needs::TOO_LARGE;
use super::place::{Place, Repeat};
use super::schedule::{Task, Work};
use super::{Format, Limits};
use crate::{ArrayType, Axis, Descriptor, PlanKind, Problem, Side};

/// Past this many calls, a loop is never the best way.
const MOST_CALLS: usize = 1024;

/// Whether the vendor takes a problem, or else why not.
pub(super) type Takes<'a> = &'a dyn Fn(&Problem) -> Result<(), String>;

pub(super) struct Fitter<'a> {
    pub arrays: &'a Arrays,
    pub limits: Limits,
    pub takes: Takes<'a>,
    /// The loop that the whole schedule runs in, which moves the user's pointers.
    pub slices: Repeat,
    pub is_hermitian: bool,
}

/// The transform of `axes` from one array to another.
#[derive(Clone)]
pub(super) struct Request<'a> {
    pub axes: Range<usize>,
    pub source: &'a Array,
    pub target: &'a Array,
    pub scale: f64,
}

impl Fitter<'_> {
    /// The request as exactly one call.
    pub fn single(&self, request: &Request<'_>) -> Result<Task, String> {
        self.task(request, &self.batch(request), &[], self.is_hermitian)
    }

    /// The request in the fewest calls, after a kernel if it needs one.
    pub fn fit(&self, request: &Request<'_>) -> Option<Vec<Task>> {
        let batch = self.batch(request);
        let mut longest_first = batch.clone();
        longest_first.sort_by_key(|axis| Reverse(axis.length()));
        let one_kept = longest_first.into_iter().map(|axis| vec![axis]).filter(|_| batch.len() > 1);
        let none_kept = (!batch.is_empty()).then(Vec::new);
        [batch.clone()].into_iter().chain(one_kept).chain(none_kept).find_map(|kept| {
            let looped: Vec<_> =
                batch.iter().filter(|axis| !kept.contains(axis)).copied().collect();
            if looped.iter().map(Axis::length).product::<usize>() > MOST_CALLS {
                return None;
            }
            let calls = |is_hermitian| self.calls(request, &kept, &looped, is_hermitian);
            calls(self.is_hermitian).or_else(|| {
                let can_mend = self.kind(request) == PlanKind::RealInverse
                    && request.source.is_writable
                    && request.source.format.precision() != crate::Precision::Half;
                let mut tasks = calls(true).filter(|_| can_mend)?;
                let end = request.axes.end;
                tasks.insert(0, Task::symmetrize(self.arrays, request.source, end, self.limits));
                Some(tasks)
            })
        })
    }

    /// The calls on the batch axes that are `kept`, for each index of those that are `looped` over.
    fn calls(
        &self,
        request: &Request<'_>,
        kept: &[Axis],
        looped: &[Axis],
        is_hermitian: bool,
    ) -> Option<Vec<Task>> {
        match (self.task(request, kept, looped, is_hermitian), kept) {
            (Ok(task), _) => Some(vec![task]),
            (Err(why), &[batch]) if why == TOO_LARGE => {
                self.in_pieces(request, batch, looped, is_hermitian)
            }
            (Err(_), _) => None,
        }
    }

    /// Halves `batch` until the vendor takes a piece. That gives a loop over the whole pieces, and then
    /// one call on the members that are left.
    fn in_pieces(
        &self,
        request: &Request<'_>,
        batch: Axis,
        looped: &[Axis],
        is_hermitian: bool,
    ) -> Option<Vec<Task>> {
        let members = |count| [Axis::new(count, batch.input_stride(), batch.output_stride())];
        let distances = |count: usize| {
            [batch.input_stride(), batch.output_stride()].map(|stride| stride * count as isize)
        };
        let mut piece = batch.length();
        let mut whole_pieces = loop {
            piece = piece.div_ceil(2);
            // This counts a last, shorter piece too, so that the checks on the loop cover it.
            let [from, to] = distances(piece);
            let loops = [looped, &[Axis::new(batch.length().div_ceil(piece), from, to)]].concat();
            match self.task(request, &members(piece), &loops, is_hermitian) {
                Err(why) if why == TOO_LARGE && piece > 1 => {}
                outcome => break outcome.ok()?,
            }
        };
        let left = batch.length() % piece;
        if left == 0 {
            return Some(vec![whole_pieces]);
        }
        whole_pieces.repeats.last_mut()?.count -= 1;
        let [from, to] = distances(batch.length() - left);
        let (source, target) = (&moved(request.source, from), &moved(request.target, to));
        let rest = Request { source, target, ..request.clone() };
        Some(vec![whole_pieces, self.task(&rest, &members(left), looped, is_hermitian).ok()?])
    }

    fn kind(&self, request: &Request<'_>) -> PlanKind {
        match self.arrays.kind {
            kind if request.axes.start == 0 => kind,
            kind if kind.is_inverse() => PlanKind::ComplexInverse,
            _ => PlanKind::ComplexForward,
        }
    }

    /// Every axis that the request does not transform.
    fn batch(&self, Request { axes, source, target, .. }: &Request<'_>) -> Vec<Axis> {
        let lengths = self.arrays.lengths(source.format).into_iter().enumerate();
        let others = lengths.filter(|(axis, length)| !axes.contains(axis) && *length > 1);
        let axis = |(axis, length)| Axis::new(length, source.strides[axis], target.strides[axis]);
        crate::problem::merge_axes(others.map(axis).collect())
    }

    fn task(
        &self,
        request: &Request<'_>,
        kept: &[Axis],
        looped: &[Axis],
        is_hermitian: bool,
    ) -> Result<Task, String> {
        let &Request { source, target, .. } = request;
        let repeats: Vec<_> =
            looped.iter().map(|axis| Repeat::along(axis, source.format, target.format)).collect();
        let problem = Problem::with_distinct_output(&self.descriptor(request, kept, is_hermitian))
            .map_err(|error| error.to_string())?;
        (self.takes)(&problem)?;

        // The problem has offsets only to make room for negative strides, so the pointers move back
        // by that much.
        let start = |array: &Array, side: &Side| {
            let back = (side.offsets()[0] * array.format.element_bytes()) as isize;
            Place { offsets: array.place.offsets.map(|offset| offset - back), ..array.place }
        };
        let task = Task {
            source: start(source, problem.input()),
            target: start(target, problem.output()),
            repeats,
            work: Work::Transform(problem.clone()),
        };
        if self.arrays.share_memory(source, target) && !stays_in_place(&task, &problem, request) {
            return Err("in place, the input and the output do not line up".into());
        }
        if !self.is_aligned(&task, request) {
            return Err("real data does not start on a complex number's boundary".into());
        }
        Ok(task)
    }

    fn descriptor(&self, request: &Request<'_>, batch: &[Axis], is_hermitian: bool) -> Descriptor {
        let &Request { ref axes, source, target, scale } = request;
        let kind = self.kind(request);
        let slowest_first =
            |values: &[isize]| values[axes.clone()].iter().rev().copied().collect::<Vec<_>>();
        let real_side = if source.format.is_complex() { target } else { source };
        let mut lengths = self.arrays.lengths(real_side.format)[axes.clone()].to_vec();
        lengths.reverse();
        let array_type = |format: Format| match format.array_type() {
            ArrayType::ComplexInterleaved if !real_side.format.is_complex() => {
                ArrayType::HermitianInterleaved
            }
            ArrayType::ComplexPlanar if !real_side.format.is_complex() => {
                ArrayType::HermitianPlanar
            }
            other => other,
        };
        let mut descriptor = Descriptor::new(kind, source.format.precision(), lengths)
            .batch_axes(batch.iter().map(Axis::length).collect::<Vec<_>>())
            .input_type(array_type(source.format))
            .input_strides(slowest_first(&source.strides))
            .input_distances(batch.iter().map(Axis::input_stride).collect::<Vec<_>>())
            .output_type(array_type(target.format))
            .output_strides(slowest_first(&target.strides))
            .output_distances(batch.iter().map(Axis::output_stride).collect::<Vec<_>>())
            .scale(scale);
        if self.arrays.share_memory(source, target) {
            descriptor = descriptor.in_place();
        } else if source.is_writable {
            descriptor = descriptor.disposable_input();
        }
        if is_hermitian && kind == PlanKind::RealInverse {
            descriptor.hermitian_input()
        } else {
            descriptor
        }
    }

    fn is_aligned(&self, task: &Task, request: &Request<'_>) -> bool {
        let is_aligned = |place: Place, array: &Array, step: fn(&Repeat) -> isize| {
            let starts = place.offsets.into_iter().take(array.format.array_type().planes());
            let steps = task.repeats.iter().map(step).chain([place.buffer.step(self.slices)]);
            let alignment = self.limits.alignment(array.format) as isize;
            starts.chain(steps).all(|bytes| bytes % alignment == 0)
        };
        is_aligned(task.source, request.source, |repeat| repeat.source)
            && is_aligned(task.target, request.target, |repeat| repeat.target)
    }
}

/// The same array, starting `elements` further on.
fn moved(array: &Array, elements: isize) -> Array {
    let bytes = elements * array.format.element_bytes() as isize;
    let offsets = array.place.offsets.map(|offset| offset + bytes);
    Array { place: Place { offsets, ..array.place }, ..array.clone() }
}

/// Whether each call has one pointer for both sides, and writes nothing that a later one reads.
fn stays_in_place(
    task: &Task,
    problem: &Problem,
    Request { source, target, .. }: &Request<'_>,
) -> bool {
    if source.coincides_with(target) {
        return true;
    }
    let extent =
        |side: &Side, array: &Array| side.plane_lengths()[0] * array.format.element_bytes();
    let extent = extent(problem.input(), source).max(extent(problem.output(), target));
    let mut repeats = task.repeats.clone();
    repeats.sort_by_key(|repeat| repeat.target.unsigned_abs());
    let nested =
        repeats.into_iter().try_fold(extent, |extent, Repeat { count, source, target }| {
            let step = target.unsigned_abs();
            (source == target && step >= extent).then(|| extent + (count - 1) * step)
        });
    let is_planar =
        source.format.array_type().is_planar() || target.format.array_type().is_planar();
    nested.is_some() && !is_planar && task.source.offsets[0] == task.target.offsets[0]
}
