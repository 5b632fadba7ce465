//! What a backend implements.
//!
//! A backend is small because it checks nothing itself. The `anyfft` crate checks each call's
//! buffers, pools workspace, stages host data, orders work across queues, and keeps everything
//! alive while work is in flight. A backend only does as it is told:
//!
//! | Trait | Its job |
//! |---|---|
//! | [`Backend`] | List devices and open one |
//! | [`Device`] | Allocate, make queues, build plans |
//! | [`Memory`] | Own an allocation |
//! | [`Queue`], [`Event`] | Order work, and move bytes to and from the host |
//! | [`Plan`] | Run one [`Problem`] |
//!
//! A backend that computes in the calling thread takes [`HostMemory`] and [`HostQueue`] as they
//! are, sets [`RUNS_ON_HOST`](Device::RUNS_ON_HOST), and writes only a `Device` and a `Plan`. One
//! around a library that takes only some problems is a [`Vendor`](crate::lowering::Vendor) too, and
//! gets its `Plan` from lowering. `anyfft::Device::from_backend` makes any `Device` usable
//! by applications and by the conformance suite.
//!
//! Extents, windows and filters are composed above a backend, from its plans and from [`Arithmetic`]. A device with
//! memory of its own should give [`Device::compute`] a kernel, or that arithmetic goes by way of the host.
//!
//! Addresses on a device travel as raw pointers. Only a backend may dereference them.

mod arithmetic;
mod device;
#[doc(hidden)]
pub mod engine;
mod function;
mod held;
mod host;
mod host_arithmetic;
mod info;
#[doc(hidden)]
pub mod job;
mod memory;
mod plan;
mod queue;

pub use arithmetic::{Arithmetic, Formula, Number, Walk};
pub use device::{Backend, Device, Location};
#[doc(hidden)]
pub use function::HostFunction;
pub use host::{HostMemory, HostQueue};
pub use info::{DeviceInfo, DeviceKind};
pub use memory::{ALIGNMENT, Memory};
pub use plan::{Operands, Plan};
pub use queue::{Capture, Event, Queue};

pub use crate::problem::{Axis, Problem, Side};
