//! anyfft's backend for any GPU, through wgpu. Applications use it by way of anyfft's feature `wgpu`; this crate has
//! no stable API.
//!
//! There is no vendor's library beneath it. A generator writes a WGSL kernel for each pass over the data, with its
//! lengths and strides as constants.
//!
//! ```text
//! Job ──route──▶ a sweep for each axis ──▶ passes ──rounds──▶ shaders ──bind──▶ dispatches
//! ```
//!
//! `route`, `pass` and `shader` are pure: they need no device. `runtime` runs what they make.

mod adapters;
mod arithmetic;
mod blend;
mod device;
#[cfg(test)]
mod model;
mod pass;
mod plan;
mod route;
mod runtime;
mod shader;

pub use adapters::Wgpu;
pub use device::WgpuDevice;
pub use runtime::{Recording, WgpuMemory, WgpuQueue};
pub use wgpu;
