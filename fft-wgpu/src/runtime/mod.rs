//! The work on an open device: buffers, pipelines, submissions and waits.

mod addresses;
mod bindings;
mod compiled;
mod context;
mod download;
mod event;
mod memory;
mod queue;
mod upload;

pub use addresses::Span;
pub use compiled::{Compiled, Dispatch};
pub use context::{Context, NAME, describe};
pub use event::Timeline;
pub use memory::WgpuMemory;
pub use queue::{Recording, WgpuQueue};
