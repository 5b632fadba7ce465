//! One rank's part of a transform or a filter, on untyped memory and over any transport.

mod devices;
mod engine;
mod filter;
mod group;
mod memory;
mod transform;
mod transport;

pub use devices::device_in_turn;
pub use filter::FilterPart;
pub use group::Group;
pub use transform::{Array, Part};
pub use transport::{Transport, Way};
