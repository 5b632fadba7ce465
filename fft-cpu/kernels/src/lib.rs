//! The inner loops of anyfft's CPU engine, each written once over [`Vector`]. Nothing here plans or
//! allocates. One small crate for each instruction set compiles them into a [`KernelSet`].
//!
//! Data is addressed in bytes, since its strides are. The lanes of a vector always hold independent
//! butterflies, so arithmetic never crosses them. This crate is not supported apart from anyfft.

#![allow(clippy::missing_safety_doc, reason = "each trait states one contract for all its methods")]

#[macro_use]
mod unroll;
#[macro_use]
mod butterfly;

mod column;
mod combine;
mod cosine_lines;
mod filter;
mod first;
mod folded;
mod fused;
mod fused_planar;
mod kernel;
mod lookahead;
mod matrix;
mod optimiser;
mod planar;
mod planar_pass;
mod pointwise;
mod portable;
mod prime;
mod real_columns;
mod real_pass;
mod reorder;
mod scalar;
mod set;
mod short;
mod short_real;
mod transpose;
mod twiddles;
mod vector;

pub use butterfly::{RADICES, Site, WGSL_BUTTERFLIES};
pub use column::ColumnPass;
pub use combine::{Combination, Weights};
pub use filter::{FilterKernels, FilterPass, Leaves, PassKind, RealEnd, unzipped_element};
pub use first::{FirstKind, FirstPass};
pub use folded::FoldedLines;
pub use fused::FusedKernel;
pub use fused_planar::PlanarLines;
pub use kernel::{Borrowed, Kernel, Routine};
pub use lookahead::{CACHE_LINE, Lookahead, Rows, SharedLookahead};
pub use matrix::MatrixLines;
pub use optimiser::align_frame;
pub use planar::Planes;
pub use planar_pass::{FromPlanes, ToPlanes};
pub use pointwise::{Product, Untangling};
pub use portable::{Portable, Scalar};
pub use prime::{LARGEST_PRIME_PASS, matrix_powers};
pub use real_columns::{LONGEST_REAL_BUTTERFLY, RealColumns, RealKernel, RealKind};
pub use real_pass::RealPass;
pub use reorder::{ReorderKind, Reordering};
pub use scalar::{Complex, Float};
pub use set::KernelSet;
pub use short::ShortLines;
pub use transpose::Transposition;
pub use vector::{MAX_LANES, Register, Vector};
