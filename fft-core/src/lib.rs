//! What every part of anyfft agrees on. Applications and backends alike use the `anyfft` crate, which
//! re-exports all of this that is supported.
//!
//! ```text
//! Descriptor ──validate──▶ Problem ──lower──▶ steps ──build──▶ Plan ──execute──▶ buffers
//! ```
//!
//! A [`Descriptor`] is what the user said, and may be wrong. A [`Problem`] is its canonical form
//! and can only come from validation, so a [`backend`] trusts it and checks nothing again. One that
//! wraps a vendor's library leaves what that cannot do to [`lowering`]. There is no FFT
//! arithmetic and no vendor code in this crate.

pub mod backend;
mod descriptor;
mod element;
mod error;
mod extent;
mod factors;
#[doc(hidden)]
pub mod float_mode;
#[doc(hidden)]
pub mod fork;
mod hints;
pub mod lowering;
mod names;
mod problem;
mod r2r;
mod response;
#[cfg(feature = "serde")]
mod serialization;
mod step;
mod vocabulary;
mod window;

#[doc(hidden)]
pub use descriptor::Setting;
pub use descriptor::{Descriptor, Layout, PlanMaker};
pub use element::{Element, Real};
pub use error::{Error, Result};
pub use extent::Extent;
pub use half::f16;
pub use hints::Hints;
pub use num_complex::Complex;
pub use problem::{Axis, MAX_AXES, Problem, Side};
pub use r2r::R2rKind;
pub use response::Response;
pub use step::{EmbeddedWork, Step, StepBuffer};
pub use vocabulary::{ArrayType, Norm, OptimizeStrategy, Placement, PlanKind, Precision};
pub use window::Window;

#[doc(hidden)]
pub use {factors::gcd, factors::is_smooth, names::parse_name, problem::Loop};
