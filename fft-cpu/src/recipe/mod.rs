//! How to transform a line or an axis, as plain data: chosen first, then built, and printed for `explain`.
//!
//! A [`Planner`] gives the recipe that it expects to be fastest, and the candidates that are worth timing.

mod columns;
mod complex;
mod data;
mod filter;
mod four_step;
mod planar;
mod radices;
mod real;
#[cfg(test)]
mod tests;

pub use data::{
    ColumnRecipe, FourStepRecipe, MixedRadixRecipe, PlanarRecipe, RealMixedRadixRecipe, Recipe,
    TwiddleLayout,
};
pub use filter::FilterRecipe;
pub use radices::Planner;
pub use real::cosine_lines;
