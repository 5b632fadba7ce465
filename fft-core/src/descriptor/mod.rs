//! What the user says about a transform.

mod equality;
mod extents;
mod fields;
mod filter;
mod layout;
mod rearrange;
mod token;
mod unset;

pub use fields::{Descriptor, PlanMaker};
pub use layout::Layout;
pub use unset::Setting;
