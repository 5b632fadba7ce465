//! Runs any problem on a library that takes only some.
//!
//! A [`Vendor`] says which problems it takes as they are, runs those, and runs three element-wise
//! [`Kernel`]s. [`Lowered`] is then a plan for any problem: one vendor call if that will do, and
//! else the cheapest sequence of calls and kernels that keeps the whole contract.
//!
//! `conformance/examples/minimal_backend.rs` is a whole vendor.
//!
//! Choosing the sequence is pure. It is a shortest path from the input to the output, through the
//! arrays in which the data could rest, where each edge is a copy or a vendor call.

mod activity;
mod arrays;
mod blend;
mod call;
mod choose;
mod host;
mod kernel;
mod limits;
pub mod needs;
mod place;
mod plan;
mod real_to_real;
mod realign;
mod schedule;
mod search;
mod submit;
mod vendor;

#[doc(hidden)]
pub use activity::{Action, Activity};
pub use host::HostKernel;
pub use kernel::{Format, Kernel, Operation};
pub use limits::Limits;
pub use plan::Lowered;
pub use vendor::{Primitive, Vendor};
