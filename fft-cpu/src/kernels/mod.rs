//! The inner loops, each written once over [`Vector`]. Lanes always hold independent lines.
//!
//! Every butterfly is a forward one. An inverse DFT is the forward DFT of legs `0, R-1, …, 1`, so
//! inverse plans only walk their legs backwards and conjugate their tables.

/// The routine of a kernel that keeps its sums in so many registers, if that is few enough.
macro_rules! with_vectors {
    ($vectors:expr, $kernel:ident) => {
        with_vectors!($vectors, $kernel, 1 2 3 4 5 6 7 8)
    };
    ($vectors:expr, $kernel:ident, $($count:literal)+) => {
        match $vectors {
            $($count => Some(V::enter::<$kernel<$count>>),)+
            _ => None,
        }
    };
}

#[macro_use]
mod butterfly;
mod column;
mod first;
mod folded;
mod matrix;
mod pointwise;
mod prime;
mod reorder;
mod short;
mod square;

pub use butterfly::{LegSpacing, Site};
pub use column::ColumnSetup;
pub use first::FirstSetup;
pub use folded::FoldedSetup;
pub use matrix::MatrixSetup;
pub use pointwise::UntangleSetup;
pub use prime::matrix_powers;
pub use reorder::ReorderSetup;
pub use short::ShortSetup;
pub use square::SquareKernel;

use crate::Simd;
use crate::simd::{Routine, Vector};

/// Finds a kernel by its radix, in one of two variants.
type Lookup<Setup, T> = fn(usize, bool) -> Option<Routine<Setup, T>>;

/// Every kernel, compiled for one vector type. A lookup gives `None` for a shape that has none.
pub struct KernelSet<T: 'static> {
    pub simd: Simd,
    /// Its own, since it is part of the names of recipes.
    pub name: &'static str,
    pub lanes: usize,
    /// By radix, and whether it multiplies by twiddles.
    pub column: Lookup<ColumnSetup<T>, T>,
    /// By radix, and whether its twiddles are factored.
    pub first: Lookup<FirstSetup<T>, T>,
    /// By length.
    pub short: fn(usize) -> Option<Routine<ShortSetup<T>, T>>,
    /// By length.
    pub square: fn(usize) -> Option<SquareKernel<T>>,
    /// By the vectors of half a line.
    pub folded: fn(usize) -> Option<Routine<FoldedSetup<T>, T>>,
    /// By the vectors of an output line.
    pub matrix: fn(usize) -> Option<Routine<MatrixSetup, T>>,
    pub multiply: Routine<T, T>,
    pub untangle: Routine<UntangleSetup<T>, T>,
    /// Before the FFT of a real-to-real line, and after it.
    pub reorder: [Routine<ReorderSetup<T>, T>; 2],
}

impl<T> KernelSet<T> {
    pub const fn of<V: Vector<Float = T>>(simd: Simd) -> Self {
        Self {
            simd,
            name: simd.as_str(),
            lanes: V::LANES,
            column: column::routine::<V>,
            first: first::routine::<V>,
            short: short::routine::<V>,
            square: square::kernel::<V, V>,
            folded: folded::routine::<V>,
            matrix: matrix::routine::<V>,
            multiply: V::enter::<pointwise::Multiply>,
            untangle: V::enter::<pointwise::Untangle>,
            reorder: [V::enter::<reorder::Reorder<true>>, V::enter::<reorder::Reorder<false>>],
        }
    }

    /// A set of one lane, with `V` for its short lines. Longer ones can always fill wider vectors.
    #[cfg(target_arch = "x86_64")]
    pub const fn with_short<V: Vector<Float = T>>(self, simd: Simd) -> Self {
        Self { simd, name: "one lane", short: short::routine::<V>, square: |_| None, ..self }
    }

    /// A set of `V`, with `Narrow` for the fused lines that cannot fill it.
    #[cfg(target_arch = "x86_64")]
    pub const fn with_narrow<V: Vector<Float = T>, Narrow: Vector<Float = T>>(self) -> Self {
        Self { square: square::kernel::<V, Narrow>, ..self }
    }
}
