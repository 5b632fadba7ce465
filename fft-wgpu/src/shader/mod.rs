//! What every generated kernel has in common: how it reaches memory, and how it counts.
//!
//! A kernel's body reads and writes *planes* through functions, in reals from each plane's origin. How those planes lie
//! in buffers is only known when it is called, so each [`Variant`] of that puts its own functions before the same body.

mod description;
mod index;
mod limits;
mod source;

pub use description::{Plane, Shader, elementwise_entry, entry};
pub use index::Index;
pub use limits::Limits;
pub use source::{Binding, FIRST_DATA_BINDING, MOST_PLANES, Variant, View};
