//! What the GPU backends share. It is no backend itself, and has no stable API.
//!
//! Each finds its libraries with [`installation`] and the [`loader`], and keeps its compiled kernels in the [`KernelCache`].
//!
//! HIP's module API is CUDA's driver API under other names, and hipRTC is NVRTC. So memory, streams,
//! events and lowering's kernels are written once here, over one table of functions. A vendor's crate
//! adds a [`Driver`], for the few calls whose shapes differ, and an [`FftLibrary`].

mod arithmetic;
mod binding;
mod compiler;
mod context;
mod device;
mod driver;
pub mod ffi;
mod geometry;
pub mod installation;
mod kernel;
mod kernel_cache;
pub mod loader;
mod memory;
mod modules;
mod queue;
mod relay;
mod version;

pub use arithmetic::Combination;
pub use binding::{Dialect, Explain, Returned, Source, Status, Text, failure};
pub use compiler::{RuntimeCompiler, fetch};
pub use context::{Context, Owned};
pub use device::{FftLibrary, GpuDevice};
pub use driver::{Api, Driver};
pub use kernel_cache::KernelCache;
pub use queue::GpuQueue;
pub use version::Version;
