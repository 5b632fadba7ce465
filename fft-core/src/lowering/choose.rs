//! Chooses a problem's schedule: by its kind, and on slices of the batch if that saves workspace.

use super::arrays::Arrays;
use super::call::Takes;
use super::place::Repeat;
use super::schedule::Schedule;
use super::{Limits, real_to_real, search};
use crate::{OptimizeStrategy, PlanKind, Problem, Result, Side};

/// The most slices into which a batch is cut to save workspace.
const MOST_SLICES: usize = 16;

pub(super) fn schedule(problem: &Problem, limits: Limits, takes: Takes<'_>) -> Result<Schedule> {
    let run =
        if problem.kind() == PlanKind::RealToReal { real_to_real::lower } else { search::lower };
    let whole = run(problem, Repeat::ONCE, limits, takes)?;
    if problem.hints().optimize() != OptimizeStrategy::MinimizeBuffer || whole.temporaries() == 0 {
        return Ok(whole);
    }
    let Some((slice, slices)) = sliced(problem) else { return Ok(whole) };
    let sliced =
        Schedule { declined: whole.declined.clone(), ..run(&slice, slices, limits, takes)? };
    let bytes = |schedule: &Schedule| schedule.temporaries() * schedule.temporary_bytes;
    Ok(if bytes(&sliced) < bytes(&whole) { sliced } else { whole })
}

/// One slice of the batch axis that divides best, and the loop over all of them.
fn sliced(problem: &Problem) -> Option<(Problem, Repeat)> {
    if !Arrays::new(problem).ok()?.keep_members_apart() {
        return None;
    }
    let (count, index, axis) = (2..=MOST_SLICES).rev().find_map(|count| {
        let mut axes = problem.batch_axes().iter().enumerate();
        axes.find(|(_, axis)| axis.length().is_multiple_of(count))
            .map(|(index, axis)| (count, index, axis))
    })?;
    let length = axis.length() / count;
    let bytes =
        |side: &Side| (length * side.array_type().element_bytes(problem.precision())) as isize;
    let source = axis.input_stride() * bytes(problem.input());
    let target = axis.output_stride() * bytes(problem.output());
    Some((problem.with_batch_cut(index, length), Repeat { count, source, target }))
}
