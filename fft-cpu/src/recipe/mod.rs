//! How to transform a line, as plain data: chosen first, then built, and printed for `explain`.

mod candidates;
mod cost;
mod heuristic;
mod sweeps;
#[cfg(test)]
mod tests;

use std::fmt;

pub use heuristic::Heuristic;

use crate::kernels::{KernelSet, SquareKernel};

pub enum Recipe<T: 'static> {
    Short {
        length: usize,
        kernels: &'static KernelSet<T>,
    },
    Square {
        kernel: SquareKernel<T>,
        kernels: &'static KernelSet<T>,
    },
    Folded {
        length: usize,
        kernels: &'static KernelSet<T>,
    },
    MixedRadix(MixedRadixRecipe<T>),
    TwoSweeps(TwoSweepsRecipe<T>),
    /// For the prime that follows the inner length.
    Rader {
        inner: Box<Self>,
    },
    Bluestein {
        length: usize,
        inner: Box<Self>,
    },
}

pub struct MixedRadixRecipe<T: 'static> {
    pub kernels: &'static KernelSet<T>,
    pub first: usize,
    pub rest: Vec<usize>,
    /// How many of `rest` the first pass's twiddles are factored over. The product of the others is
    /// at least a vector.
    pub site_digits: usize,
}

pub struct TwoSweepsRecipe<T: 'static> {
    pub kernels: &'static KernelSet<T>,
    pub first: usize,
    /// The radices that follow it in the first sweep, of which there is at least one.
    pub within: Vec<usize>,
    /// The radices of the second sweep, whose product is at least a vector.
    pub across: Vec<usize>,
    /// A whole number of vectors.
    pub columns_per_block: usize,
    /// Divides the product of `within`.
    pub bins_per_block: usize,
    /// Whether it needs no second array in place. Then `first` divides `columns_per_block`, and with
    /// the first few of `within` it makes the product of `across`.
    pub is_tiled: bool,
}

/// How a line transform will be called. Any recipe is right for any calls, but not as fast or as small.
#[derive(Clone, Copy)]
pub struct Calls {
    /// The lines of each call.
    pub lines: usize,
    pub in_place: bool,
}

impl Calls {
    /// With no wish to spare memory.
    pub const ONE_LINE: Self = Self { lines: 1, in_place: false };
}

impl<T> Recipe<T> {
    pub fn length(&self) -> usize {
        match self {
            Self::Short { length, .. }
            | Self::Folded { length, .. }
            | Self::Bluestein { length, .. } => *length,
            Self::Square { kernel, .. } => kernel.radices.iter().product(),
            Self::MixedRadix(recipe) => recipe.first * recipe.rest.iter().product::<usize>(),
            Self::TwoSweeps(TwoSweepsRecipe { first, within, across, .. }) => {
                first * within.iter().chain(across).product::<usize>()
            }
            Self::Rader { inner } => inner.length() + 1,
        }
    }

    /// Whether it keeps what its fields promise. Kernels would leave their arrays if it did not.
    pub fn is_sound(&self) -> bool {
        let (lanes, product) =
            (self.kernels().lanes, |radices: &[usize]| radices.iter().product::<usize>());
        match self {
            Self::MixedRadix(MixedRadixRecipe { first, rest, site_digits, .. }) => {
                !rest.is_empty() && product(&rest[*site_digits..]).min(*first) >= lanes
            }
            Self::TwoSweeps(recipe) => {
                !recipe.within.is_empty()
                    && !recipe.across.is_empty()
                    && product(&recipe.across).min(recipe.first) >= lanes
                    && recipe.columns_per_block.is_multiple_of(lanes)
                    && product(&recipe.within).is_multiple_of(recipe.bins_per_block)
            }
            Self::Rader { inner } | Self::Bluestein { inner, .. } => inner.is_sound(),
            Self::Short { .. } | Self::Square { .. } | Self::Folded { .. } => true,
        }
    }

    pub fn kernels(&self) -> &'static KernelSet<T> {
        match self {
            Self::Short { kernels, .. }
            | Self::Square { kernels, .. }
            | Self::Folded { kernels, .. }
            | Self::MixedRadix(MixedRadixRecipe { kernels, .. })
            | Self::TwoSweeps(TwoSweepsRecipe { kernels, .. }) => kernels,
            Self::Rader { inner } | Self::Bluestein { inner, .. } => inner.kernels(),
        }
    }
}

/// Prints as `8x16x4`.
pub struct Product<'a>(pub &'a [usize]);

impl fmt::Display for Product<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(usize::to_string).collect::<Vec<_>>().join("x"))
    }
}

impl<T> fmt::Display for Recipe<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Short { length, .. } => write!(f, "one butterfly of {length}"),
            Self::Square { kernel, .. } => write!(f, "fused radices {}", Product(&kernel.radices)),
            Self::Folded { .. } => f.write_str("a folded matrix"),
            Self::MixedRadix(recipe) => {
                let factored = if recipe.site_digits > 0 { " with factored twiddles" } else { "" };
                write!(f, "radices {}x{}{factored}", recipe.first, Product(&recipe.rest))
            }
            Self::TwoSweeps(TwoSweepsRecipe { first, within, across, is_tiled, .. }) => {
                let (within, across) = (Product(within), Product(across));
                let tiled = if *is_tiled { " in tiles" } else { "" };
                write!(f, "two sweeps{tiled}, radices {first}x{within} then {across}")
            }
            Self::Rader { inner } => return write!(f, "Rader over {}: {inner}", inner.length()),
            Self::Bluestein { inner, .. } => {
                return write!(f, "Bluestein over {}: {inner}", inner.length());
            }
        }?;
        write!(f, " on {}", self.kernels().name)
    }
}
