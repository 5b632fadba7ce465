//! The recipes that can run one sweep, and the stage that each becomes.

use fft_core::Result;
use fft_kernels::Complex;

use super::columns::{ColumnStage, RealColumnStage, rows};
use super::copy::{CopyStage, TransposeStage};
use super::lines::{Bunching, LineStage};
use super::planar::{FusedPlanarStage, PlanarStage, has_planar_lines};
use super::stage::Stage;
use super::sweep::{Operation, Sweep};
use crate::compiled::Compiled;
use crate::recipe::{ColumnRecipe, Planner, Recipe};
use crate::table::check_room;
use crate::task::Transform;

/// The one that is expected to be fastest.
pub fn estimated<T: Compiled>(sweep: &Sweep, planner: &mut Planner<T>) -> Recipe<T> {
    if sweep.operation != Operation::Transform {
        return Recipe::Copy;
    }
    let (task, stride) = (sweep.task, sweep.axis.target.unsigned_abs());
    let is_native = sweep.source.format.is_native() && sweep.target.format.is_native();
    let columns = rows(sweep).and_then(|(row, _)| match task.transform {
        Transform::Complex => planner.columns(task.length, row.length, stride).map(Recipe::Columns),
        Transform::RealToReal(_) if is_native => {
            planner.real_columns(task, row.length).map(Recipe::RealColumns)
        }
        _ => None,
    });
    let columns = columns.filter(|recipe| !is_better_gathered(recipe, planner));
    let direct = columns.or_else(|| planar(sweep, planner).next());
    direct.unwrap_or_else(|| planner.line(Bunching::new::<T>(sweep).task))
}

/// Whether there are too few columns for any vector, and they are long enough for one to pay for two copies.
fn is_better_gathered<T>(recipe: &Recipe<T>, planner: &Planner<T>) -> bool {
    let Recipe::Columns(ColumnRecipe { kernels, radices, .. }) = recipe else { return false };
    kernels.lanes == 1 && planner.sets[0].lanes > 2 && radices.len() > 1
}

fn planar<T: Compiled>(
    sweep: &Sweep,
    planner: &mut Planner<T>,
) -> impl Iterator<Item = Recipe<T>> + use<T> {
    let recipes = has_planar_lines::<T>(sweep).then(|| planner.planar_lines(sweep.task.length));
    recipes.into_iter().flatten()
}

/// Every one that is worth timing, the more promising first.
pub fn candidates<T: Compiled>(sweep: &Sweep, planner: &mut Planner<T>) -> Vec<Recipe<T>> {
    let lines = Bunching::new::<T>(sweep).task;
    match (estimated(sweep, planner), rows(sweep)) {
        (Recipe::Copy, _) => Vec::new(),
        (Recipe::Columns(_), Some((row, _))) => {
            let columns = planner.column_candidates(
                lines.length,
                row.length,
                sweep.axis.target.unsigned_abs(),
            );
            [planner.line(lines)]
                .into_iter()
                .chain(columns.into_iter().map(Recipe::Columns))
                .collect()
        }
        _ => planar(sweep, planner).chain(planner.line_candidates(lines)).collect(),
    }
}

/// What wisdom remembers a recipe by.
pub fn name<T>(recipe: &Recipe<T>) -> String {
    match recipe {
        Recipe::Copy => recipe.to_string(),
        Recipe::Columns(_) | Recipe::RealColumns(_) => format!("columns, {recipe}"),
        _ => format!("lines, {recipe}"),
    }
}

/// The candidate called `wanted`, or else the estimate. So no name can make a plan wrong.
pub fn named<T: Compiled>(wanted: &str, sweep: &Sweep, planner: &mut Planner<T>) -> Recipe<T> {
    // Wisdom of the first release has another name for the four-step algorithm.
    let wanted = wanted.to_ascii_lowercase().replace("two sweeps", "four-step");
    let is_wanted = |recipe: &Recipe<T>| name(recipe).eq_ignore_ascii_case(&wanted);
    let estimated = estimated(sweep, planner);
    if is_wanted(&estimated) {
        return estimated;
    }
    candidates(sweep, planner).into_iter().find(is_wanted).unwrap_or(estimated)
}

/// Roughly the tables and scratch of Rader's or Bluestein's algorithm.
pub fn convolution_bytes<T>(recipe: &Recipe<T>) -> usize {
    recipe.convolution_length().saturating_mul(4 * size_of::<Complex<T>>())
}

/// `sweep` is the one that the recipe was chosen for, or a [sample](super::measure) of that.
pub fn build<T: Compiled>(recipe: &Recipe<T>, sweep: &Sweep) -> Result<Box<dyn Stage>> {
    check_room(convolution_bytes(recipe))?;
    Ok(match (recipe, sweep.operation) {
        (_, Operation::Transpose { shape, element_bytes }) => {
            Box::new(TransposeStage::new(sweep, shape, element_bytes)?)
        }
        (Recipe::Copy, _) => Box::new(CopyStage::<T>::new(sweep)),
        (Recipe::Columns(columns), _) => Box::new(ColumnStage::new(sweep, columns, recipe)?),
        (Recipe::Planar(planar), _) => Box::new(PlanarStage::new(sweep, planar, recipe)?),
        (Recipe::FusedPlanar { kernels, .. }, _) => {
            Box::new(FusedPlanarStage::new(sweep, kernels, recipe)?)
        }
        (Recipe::RealColumns(kernels), _) => Box::new(RealColumnStage::new(sweep, kernels, recipe)),
        _ => Box::new(LineStage::new(sweep, recipe)?),
    })
}
