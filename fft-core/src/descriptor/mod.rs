//! What the user says about a transform.

mod equality;
mod fields;
mod layout;
mod rearrange;
mod token;

pub use fields::{Descriptor, PlanMaker};
pub use layout::Layout;
