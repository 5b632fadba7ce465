//! The typed API, and all that calls the `mpi` crate.

mod communicator;
mod execution;
mod planner;

pub use execution::Plan;
pub use planner::{Planner, local_device};
