//! Transforms of arrays that are spread over the ranks of an MPI communicator.
//!
//! An ordinary [`Descriptor`](anyfft::Descriptor) describes the whole transform. Each rank states the
//! [`Block`] that it holds and the one that it wants, and a `Planner` makes a `Plan` of them.
//!
//! Those two need the feature `mpi`, and an MPI to link to. Without it there is the [`Decomposition`],
//! which says what any number of ranks would do.

mod block;
mod decomposition;
mod part;
#[cfg(feature = "mpi")]
mod plan;
mod program;
mod rounds;
mod traffic;

pub use block::Block;
pub use decomposition::Decomposition;
/// The release of the `mpi` crate whose communicators this takes.
#[cfg(feature = "mpi")]
pub use mpi;
#[cfg(feature = "mpi")]
pub use plan::{Filter, Plan, Planner, local_device};
pub use traffic::Traffic;

/// What the C libraries are built on. It is not supported, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::decomposition::Whole;
    pub use crate::part::{Array, FilterPart, Group, Part, Transport, Way, device_in_turn};
}
