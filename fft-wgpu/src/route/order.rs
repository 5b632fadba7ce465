//! The sweeps of a job, in turn.

use fft_core::backend::job::{Held, Job};
use fft_core::{PlanKind, Precision, Result};

use super::array::Array;
use super::sweep::{Direction, Sweep};
use crate::pass::Role;
use crate::pass::lengths::is_smooth;
use crate::shader::Limits;

/// There is at least one. The first has the window.
pub fn sweeps(
    job: &Job,
    input: &Array,
    precision: Precision,
    limits: Limits,
) -> Result<Vec<Sweep>> {
    let last = job.axes.len() - 1;
    let is_real = !matches!(
        job.kind,
        PlanKind::ComplexForward | PlanKind::ComplexInverse | PlanKind::ComplexFilter
    );
    let is_halved = |axis: usize| is_real && axis == last;
    let bins = |axis: usize| {
        if is_halved(axis) { job.axes[axis].length / 2 + 1 } else { job.axes[axis].length }
    };
    let sweep = |axis: usize, direction: Direction| {
        let mut held = job.axes[axis].held.clone();
        match direction {
            Direction::Forward if job.kind.is_filter() => {
                held[1] = Held::range(bins(axis), 0..bins(axis))
            }
            Direction::Inverse if job.kind.is_filter() => {
                held[0] = Held::range(bins(axis), 0..bins(axis))
            }
            _ => {}
        }
        let (place, length) = (job.batch.len() + axis, job.axes[axis].length);
        Sweep::new(place, length, direction, is_halved(axis), held, precision, limits)
    };

    // An axis of one point is its own transform.
    let mut axes = Vec::from_iter(
        (0..=last).rev().filter(|&axis| job.axes[axis].length > 1 || is_halved(axis)),
    );
    axes.extend(axes.is_empty().then_some(last));
    let mut sweeps = Vec::new();
    if let Some(spectrum) = &job.spectrum {
        let innermost = axes.pop().expect("there is an axis");
        for &axis in &axes {
            sweeps.push(sweep(axis, Direction::Forward)?);
        }
        // Bluestein's algorithm is a convolution itself, so a filter cannot turn round within it.
        let turns = is_smooth(job.axes[innermost].length);
        let spectrum = Array::new(Role::Spectrum, job, spectrum, (0..=last).map(bins));
        let mut multiplying =
            sweep(innermost, if turns { Direction::Filter } else { Direction::Forward })?;
        multiplying.spectrum = Some((spectrum, job.conjugates));
        sweeps.push(multiplying);
        for axis in axes.into_iter().chain((!turns).then_some(innermost)).rev() {
            sweeps.push(sweep(axis, Direction::Inverse)?);
        }
    } else {
        // Axes that shrink the array go first. A real side stays next to its halved axis.
        let turn = |axis: usize| match (is_halved(axis), job.kind.is_inverse()) {
            (true, false) => 0.0,
            (true, true) => f64::INFINITY,
            _ => job.axes[axis].held[1].len as f64 / job.axes[axis].held[0].len as f64,
        };
        axes.sort_by(|&a, &b| turn(a).total_cmp(&turn(b)));
        let direction = if job.kind.is_inverse() { Direction::Inverse } else { Direction::Forward };
        sweeps = axes.into_iter().map(|axis| sweep(axis, direction)).collect::<Result<_>>()?;
    }
    let held = input.lengths[job.batch.len()..][..=last].iter().copied();
    sweeps[0].window =
        job.window.as_ref().map(|window| Array::new(Role::Window, job, window, held));
    Ok(sweeps)
}
