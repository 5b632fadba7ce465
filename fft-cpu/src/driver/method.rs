//! The ways to run one leg. A method prints as its name, by which wisdom remembers it.

use std::fmt;

use fft_core::Result;
use fft_core::backend::HostMemory;
use num_complex::Complex;

use super::Stage;
use super::columns::{ColumnRecipe, ColumnStage};
use super::line_recipe::LineRecipe;
use super::lines::LineStage;
use super::route::{Leg, Operation};
use super::transfer::CopyStage;
use crate::float::Float;
use crate::recipe::{Heuristic, Recipe};
use crate::threads::Team;

pub enum Method<T: 'static> {
    Copy,
    Columns(ColumnRecipe<T>),
    Lines(LineRecipe<T>),
}

impl<T: Float> Method<T> {
    /// The one that is expected to be fastest.
    pub fn estimated(leg: &Leg, heuristic: &mut Heuristic<T>, team: Team) -> Self {
        if leg.operation == Operation::Copy {
            return Self::Copy;
        }
        ColumnRecipe::estimated(leg, heuristic).map(Self::Columns).unwrap_or_else(|| {
            Self::Lines(LineRecipe::estimated(leg, heuristic, LineStage::<T>::bunch(leg, team)))
        })
    }

    /// Every one that is worth timing, the more promising first.
    pub fn candidates(leg: &Leg, heuristic: &mut Heuristic<T>, team: Team) -> Vec<Self> {
        if leg.operation == Operation::Copy {
            return Vec::new();
        }
        let bunch = LineStage::<T>::bunch(leg, team);
        let columns = ColumnRecipe::candidates(leg, heuristic);
        if columns.is_empty() {
            return LineRecipe::candidates(leg, heuristic, bunch)
                .into_iter()
                .map(Self::Lines)
                .collect();
        }
        let gathered = Self::Lines(LineRecipe::estimated(leg, heuristic, bunch));
        [gathered].into_iter().chain(columns.into_iter().map(Self::Columns)).collect()
    }

    /// The candidate called `name`, or else the estimate. So no name can make a plan wrong.
    pub fn named(name: &str, leg: &Leg, heuristic: &mut Heuristic<T>, team: Team) -> Self {
        let is_named = |method: &Self| method.to_string().eq_ignore_ascii_case(name);
        let estimated = Self::estimated(leg, heuristic, team);
        if is_named(&estimated) {
            return estimated;
        }
        Self::candidates(leg, heuristic, team).into_iter().find(is_named).unwrap_or(estimated)
    }

    /// Roughly the tables and scratch of Rader's or Bluestein's algorithm, which dwarf a line.
    pub fn convolution_bytes(&self) -> usize {
        match self {
            Self::Lines(LineRecipe::Fft(
                Recipe::Rader { inner } | Recipe::Bluestein { inner, .. },
            )) => inner.length().saturating_mul(4 * size_of::<Complex<T>>()),
            _ => 0,
        }
    }

    /// `leg` is the one that it was chosen for, or a [sample](super::measure) of that.
    pub(super) fn build(&self, leg: &Leg, team: Team) -> Result<Box<dyn Stage<T>>> {
        // A system that overcommits would grant each table alone, and kill the process as they fill.
        if self.convolution_bytes() > 1 << 30 {
            std::hint::black_box(HostMemory::new(self.convolution_bytes())?);
        }
        Ok(match self {
            Self::Copy => Box::new(CopyStage::new(leg, team)),
            Self::Columns(recipe) => Box::new(ColumnStage::new(leg, recipe, team)?),
            Self::Lines(recipe) => Box::new(LineStage::new(leg, recipe, team)?),
        })
    }
}

impl<T> fmt::Display for Method<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Copy => f.write_str("copy"),
            Self::Columns(recipe) => write!(f, "columns, {recipe}"),
            Self::Lines(recipe) => write!(f, "lines, {recipe}"),
        }
    }
}
