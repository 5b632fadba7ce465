//! The cheapest way from the input to the output.
//!
//! A state is how many axes are done, whether the scale has been applied, which array holds the
//! data, and how many temporary buffers have been paid for. Dijkstra's algorithm does the rest.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::ops::Range;

use super::Limits;
use super::arrays::{Array, Arrays, INPUT, OUTPUT};
use super::call::{Fitter, Request, Takes};
use super::kernel::Operation;
use super::place::{Buffer, Repeat};
use super::schedule::{Schedule, Task, Work};
use crate::{Error, OptimizeStrategy, PlanKind, Precision, Problem, Result};

/// The cost of one copy of all the data, launch included.
const COPY: f64 = 1000.0;
/// Launching anything takes about as long as a pass over this many bytes.
const LAUNCH_BYTES: f64 = (1 << 20) as f64;

/// The schedule of a problem that is not real-to-real, to run once in each iteration of `slices`.
pub(super) fn lower(
    problem: &Problem,
    slices: Repeat,
    limits: Limits,
    takes: Takes<'_>,
) -> Result<Schedule> {
    let arrays = &Arrays::new(problem)?;
    let is_hermitian = problem.is_input_hermitian();
    let fitter = Fitter { arrays, limits, takes, slices, is_hermitian };
    let schedule = |tasks, declined| Schedule {
        tasks,
        slices,
        temporary_bytes: arrays.temporary_bytes,
        declined,
    };
    let (source, target, scale) = (&arrays.all[INPUT], &arrays.all[OUTPUT], problem.scale());
    let declined = match arrays.rank {
        0 => "a copy is not a transform".to_owned(),
        rank if rank > limits.transform_rank => {
            format!("the library takes at most {} axes", limits.transform_rank)
        }
        rank => match fitter.single(&Request { axes: 0..rank, source, target, scale }) {
            Ok(task) => return Ok(schedule(vec![task], None)),
            Err(why) => why,
        },
    };
    let buffer_cost = match problem.hints().optimize() {
        OptimizeStrategy::MinimizeBuffer => 1e4 * COPY,
        OptimizeStrategy::BalanceBufferFusion => COPY,
        OptimizeStrategy::MaximizeFusion => 1.0,
    };
    let search = Search { fitter, scale, buffer_cost, data_bytes: arrays.temporary_bytes as f64 };
    match search.cheapest() {
        Some(tasks) => Ok(schedule(tasks, Some(declined))),
        None => Err(Error::unsupported(format!("the library takes no form of this: {declined}"))),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    done: usize,
    is_scaled: bool,
    array: usize,
    temporaries: usize,
}

struct Search<'a> {
    fitter: Fitter<'a>,
    scale: f64,
    /// The cost of one temporary buffer.
    buffer_cost: f64,
    data_bytes: f64,
}

impl Search<'_> {
    fn cheapest(&self) -> Option<Vec<Task>> {
        let start = State { done: 0, is_scaled: self.scale == 1.0, array: INPUT, temporaries: 0 };
        let mut paths = vec![(start, Vec::new())];
        let mut frontier = BinaryHeap::from([Reverse((0_u64, 0))]);
        let mut settled = HashSet::new();
        while let Some(Reverse((cost, path))) = frontier.pop() {
            let (state, tasks) = (paths[path].0, std::mem::take(&mut paths[path].1));
            if (state.done, state.is_scaled, state.array) == (self.fitter.arrays.rank, true, OUTPUT)
            {
                return Some(tasks);
            }
            if !settled.insert(state) {
                continue;
            }
            for (next, more) in self.copies(state).chain(self.transforms(state)) {
                let buffers = (next.temporaries - state.temporaries) as f64 * self.buffer_cost;
                let step = buffers + more.iter().map(|task| self.cost(task)).sum::<f64>();
                frontier.push(Reverse((cost.saturating_add(step as u64), paths.len())));
                paths.push((next, [&tasks[..], &more].concat()));
            }
        }
        None
    }

    fn cost(&self, task: &Task) -> f64 {
        let passes = match &task.work {
            Work::Kernel(kernel, _) if matches!(kernel.operation, Operation::Symmetrize { .. }) => {
                0.0
            }
            Work::Kernel(..) => 1.0,
            // Less than a copy, as a library makes some of these passes however the axes are grouped.
            Work::Transform(_) => 0.75,
        };
        let bytes = passes * self.data_bytes + task.launches() as f64 * LAUNCH_BYTES;
        COPY * bytes / (self.data_bytes + LAUNCH_BYTES)
    }

    /// Every copy from `state`. The first copy on a path applies the scale, if no call has.
    fn copies(&self, state: State) -> impl Iterator<Item = (State, Vec<Task>)> {
        let Fitter { arrays, limits, .. } = self.fitter;
        let (source, scale) = (&arrays.all[state.array], self.pending_scale(state));
        self.targets(state, state.done).filter_map(move |(next, target)| {
            let is_in_place = arrays.share_memory(source, target);
            if is_in_place && !source.coincides_with(target) {
                return None;
            }
            let does_something = !is_in_place || scale != 1.0;
            let task = does_something.then(|| Task::copy(arrays, source, target, scale, limits));
            Some((State { is_scaled: true, ..next }, task.into_iter().collect()))
        })
    }

    /// Every vendor call from `state`.
    fn transforms(&self, state: State) -> impl Iterator<Item = (State, Vec<Task>)> {
        let source = &self.fitter.arrays.all[state.array];
        // Half precision may only be rounded once, so it is never transformed piecemeal.
        let is_precise = |array: &Array| array.format.precision() != Precision::Half;
        self.groups(state.done).filter(move |_| is_precise(source)).flat_map(move |axes| {
            let targets = self.targets(state, state.done + axes.len());
            targets.filter(move |(_, target)| is_precise(target)).filter_map(
                move |(next, target)| {
                    let scaled = Request {
                        axes: axes.clone(),
                        source,
                        target,
                        scale: self.pending_scale(state),
                    };
                    let with_scale = self
                        .fitter
                        .fit(&scaled)
                        .map(|tasks| (State { is_scaled: true, ..next }, tasks));
                    with_scale.or_else(|| {
                        let unscaled =
                            (!state.is_scaled).then_some(Request { scale: 1.0, ..scaled });
                        Some((next, self.fitter.fit(&unscaled?)?))
                    })
                },
            )
        })
    }

    fn pending_scale(&self, state: State) -> f64 {
        if state.is_scaled { 1.0 } else { self.scale }
    }

    /// The groups of axes that could follow `done` of them. A real inverse ends with axis 0.
    fn groups(&self, done: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let Arrays { kind, rank, .. } = *self.fitter.arrays;
        let left = rank - done;
        (1..=left.min(self.fitter.limits.transform_rank)).rev().map(move |count| match kind {
            PlanKind::RealInverse => left - count..left,
            _ => done..done + count,
        })
    }

    /// The arrays that a step from `state` could write, once `done` axes are transformed.
    fn targets(&self, state: State, done: usize) -> impl Iterator<Item = (State, &Array)> {
        let arrays = self.fitter.arrays;
        let source = &arrays.all[state.array];
        let is_complex = match arrays.kind {
            PlanKind::RealForward => done > 0,
            PlanKind::RealInverse => done < arrays.rank,
            _ => source.format.is_complex(),
        };
        arrays.all.iter().enumerate().filter_map(move |(array, target)| {
            let is_useful = match (target.place.buffer, target.fastest) {
                (Buffer::Temporary(index), Some(fastest)) => {
                    let suits_next =
                        fastest == 0 || self.groups(done).any(|next| next.start == fastest);
                    (index == 0 || source.fastest.is_some())
                        && (suits_next || target.fastest == source.fastest)
                }
                (Buffer::Input, _) => source.place.buffer == Buffer::Input,
                _ => true,
            };
            let is_final = (done, array) == (arrays.rank, OUTPUT);
            let holds = target.is_writable && target.format.is_complex() == is_complex;
            let keeps_precision = is_final || target.format.precision() != Precision::Half;
            let temporaries = match target.place.buffer {
                Buffer::Temporary(index) => state.temporaries.max(index + 1),
                _ => state.temporaries,
            };
            (is_useful && holds && keeps_precision)
                .then_some((State { done, array, temporaries, ..state }, target))
        })
    }
}
