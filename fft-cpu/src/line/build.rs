//! From a recipe to the line transform that it describes.

use fft_core::Result;

use super::bluestein::Bluestein;
use super::convolution::Convolution;
use super::four_step::FourStep;
use super::half_complex::LongHalfComplex;
use super::interface::Line;
use super::mixed_radix::MixedRadix;
use super::rader::Rader;
use super::real::{Paired, Widened};
use super::real_butterfly::RealButterflies;
use super::real_mixed_radix::RealMixedRadix;
use super::real_to_real::RealToReal;
use super::transposed::{DownColumns, Transposed};
use super::{matrix, one_kernel};
use crate::compiled::Compiled;
use crate::recipe::Recipe;
use crate::table::check_room;
use crate::task::{Task, Transform};

pub fn build<T: Compiled>(recipe: &Recipe<T>, task: Task) -> Result<Box<dyn Line>> {
    assert!(recipe.is_sound(task.length), "{recipe}");
    // Tables can be far smaller than their line, and would be filled even for one that no memory could hold.
    check_room(task.length.saturating_mul(size_of::<T>()) / 4)?;
    let convolution = |inner: &Recipe<T>, length| {
        let forward =
            Task { inverse: false, gain: 1.0, ..task.in_scratch(Transform::Complex, length) };
        Result::Ok(Convolution::<T>::new(build(inner, forward)?, length, task.simd))
    };
    Ok(match recipe {
        Recipe::Butterfly { kernels, .. } => one_kernel::butterflies(kernels, task)?,
        Recipe::RealButterfly(kernels) => Box::new(RealButterflies::new(kernels, task)),
        Recipe::Fused { kernels, .. } => one_kernel::fused(kernels, task)?,
        Recipe::Folded(kernels) => one_kernel::folded(kernels, task)?,
        Recipe::Matrix(kernels) => matrix::matrix(kernels, task)?,
        Recipe::MixedRadix(recipe) => Box::new(MixedRadix::new(recipe, task)?),
        Recipe::RealMixedRadix(recipe) => Box::new(RealMixedRadix::new(recipe, task)?),
        Recipe::FourStep(recipe) => Box::new(FourStep::new(recipe, task)?),
        Recipe::Transposed { rows, along_rows, down_columns } => {
            let [row_task, column_task] = Transposed::<T>::inner_tasks(*rows, task);
            let down_columns = match &**down_columns {
                Recipe::Columns(recipe) => DownColumns::passes(recipe, task)?,
                recipe => DownColumns::Gathered(build(recipe, column_task)?),
            };
            Box::new(Transposed::new(*rows, build(along_rows, row_task)?, down_columns, task)?)
        }
        Recipe::Rader { order, inner } => {
            Box::new(Rader::new(convolution(inner, *order)?, recipe, task)?)
        }
        Recipe::Bluestein { padded, inner } => {
            Box::new(Bluestein::new(convolution(inner, *padded)?, recipe, task)?)
        }
        Recipe::Around(inner) => around(inner, task)?,
        Recipe::Copy
        | Recipe::Columns(_)
        | Recipe::RealColumns(_)
        | Recipe::Planar(_)
        | Recipe::FusedPlanar { .. } => {
            unreachable!("{recipe} is not for lines")
        }
    })
}

/// A real or real-to-real line, around a recipe for its inner task.
fn around<T: Compiled>(recipe: &Recipe<T>, task: Task) -> Result<Box<dyn Line>> {
    if let (Recipe::Around(pairs), Some(real)) = (recipe, LongHalfComplex::<T>::real_task(task)) {
        let real = Paired::<T>::new(build(pairs, real.inner())?, real)?;
        return Ok(Box::new(LongHalfComplex::new(real, task)?));
    }
    let inner = build(recipe, task.inner())?;
    Ok(match task.transform {
        Transform::RealToReal(kind) => Box::new(RealToReal::<T>::new(kind, inner, task)?),
        _ if task.length.is_multiple_of(2) => Box::new(Paired::<T>::new(inner, task)?),
        _ => Box::new(Widened::<T>::new(inner, task)),
    })
}
