//! The typed API, and all that calls the `mpi` crate.

mod arguments;
mod communicator;
mod execution;
mod filter;
mod planner;

pub use execution::Plan;
pub use filter::Filter;
pub use planner::{Planner, local_device};
