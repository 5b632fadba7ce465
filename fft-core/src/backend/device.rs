//! Finding devices, and what each makes.

use std::ffi::c_void;

use super::engine::Engine;
use super::job::Job;
use super::{Arithmetic, DeviceInfo, Formula, HostMemory, Memory, Plan, Queue};
use crate::{Error, Problem, Result};

/// A family of devices.
pub trait Backend {
    /// The name by which users ask for it, in lower case.
    const NAME: &'static str;

    /// One of its devices, opened.
    type Device: Device;

    /// Lists the devices, best first, without opening them. With no library, driver or device the
    /// answer is [`Error::Unavailable`], saying what to install.
    fn devices() -> Result<Vec<DeviceInfo>>;

    /// Opens the device at `index` of [`devices`](Self::devices).
    fn open(index: usize) -> Result<Self::Device>;
}

/// Whose memory an address is, as one device sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Location {
    /// The host's, pinned or not.
    Host,
    /// The device's own.
    Own,
    /// Memory that moves to whoever uses it, and was allocated on the device with this index.
    Managed(usize),
    /// That of the device with this index, of the same backend.
    Sibling(usize),
}

/// A place where transforms run. It outlives all that it makes.
///
/// # Safety
/// Safe code relies on what the items below promise about memory.
pub unsafe trait Device: Send + Sync + 'static {
    /// Whether its addresses are ordinary host pointers and all its work is finished when the call
    /// that asked for it returns. Slices are then passed as they are, and no events are recorded.
    const RUNS_ON_HOST: bool = false;

    /// Whether it has [`build_job`](Self::build_job).
    #[doc(hidden)]
    const TAKES_JOBS: bool = false;

    /// An allocation on this device.
    type Memory: Memory;
    /// An ordered stream of work on this device.
    type Queue: Queue;
    /// A transform built for this device.
    type Plan: Plan<Queue = Self::Queue>;

    /// What it is.
    fn info(&self) -> DeviceInfo;

    /// Allocates `bytes`, which is never 0, aligned to [`ALIGNMENT`](super::ALIGNMENT) and already filled with zeros.
    fn allocate(&self, bytes: usize) -> Result<Self::Memory>;

    /// Allocates as [`allocate`](Self::allocate) does, but on the host, where queues can copy to and
    /// from it while the caller goes on.
    fn allocate_pinned(&self, bytes: usize) -> Result<Box<dyn Memory>> {
        Ok(Box::new(HostMemory::new(bytes)?))
    }

    /// Allocates a plan's workspace, for a device whose plans can take one that is uninitialised.
    #[doc(hidden)]
    fn allocate_workspace(&self, bytes: usize) -> Result<Box<dyn Memory>> {
        Ok(Box::new(self.allocate(bytes)?))
    }

    /// Makes a new queue.
    fn create_queue(&self) -> Result<Self::Queue>;

    /// Wraps a queue of the user's own, without taking ownership of it.
    ///
    /// # Safety
    /// `handle` is this device's kind of queue, and is valid during each call of one of the result's
    /// methods and each submission to it. It may be gone before the result and its events are
    /// dropped, so neither the drop nor an event may use it.
    unsafe fn wrap_queue(&self, handle: *mut c_void) -> Result<Self::Queue> {
        let _ = handle;
        Err(Error::unsupported(format!("{} has no native queues", self.info().backend())))
    }

    /// Whose memory `address` is. It may be any address, and is not read. If a device never says that it is its
    /// own, FFTW's interface copies every array through the host.
    fn locate(&self, address: *const u8) -> Result<Location> {
        let _ = address;
        Ok(if Self::RUNS_ON_HOST { Location::Own } else { Location::Host })
    }

    /// Waits for all the work of this process on the device, the program's own too, if the runtime has such a wait.
    fn synchronize(&self) -> Result<()> {
        Ok(())
    }

    /// The copies between the host and the device so far, if it counts them.
    fn host_transfers(&self) -> Option<u64> {
        Self::RUNS_ON_HOST.then_some(0)
    }

    /// Builds a plan. `problem` is never empty or composite, and has a precision that the device supports. If a
    /// later release has new kinds or formats, a device gets them only once its [`DeviceInfo`] asks.
    fn build(&self, problem: &Problem) -> Result<Self::Plan>;

    /// Builds a plan that also does a job's extents, window and product.
    #[doc(hidden)]
    fn build_job(&self, job: &Job) -> Result<Self::Plan> {
        Err(Error::unsupported(format!("{} as one job", job.kind)))
    }

    /// Gets ready to [`compute`](Self::compute) `formula`, or says why it cannot. Planning calls it, so that no plan
    /// compiles a kernel, or finds that it has no compiler, only when it runs.
    fn prepare(&self, formula: &Formula) -> Result<()> {
        let _ = formula;
        Ok(())
    }

    /// Submits element-wise arithmetic, given the first elements of its `x`, `y`, `z` and target. It has a precision
    /// that the device supports.
    ///
    /// By default the host computes it. For a device with memory of its own, that downloads, uploads and waits.
    ///
    /// # Safety
    /// Each element is memory of this device, aligned for one real number, until the work has ended. Until then
    /// nothing else writes an operand's elements, or touches the target's.
    unsafe fn compute(
        &self,
        queue: &Self::Queue,
        arithmetic: &Arithmetic,
        operands: [*mut u8; 4],
    ) -> Result<()> {
        // SAFETY: the caller vouches for every row, and the device for whose memory that is.
        unsafe {
            match Self::RUNS_ON_HOST {
                true => arithmetic.for_each_row(operands, |row| {
                    arithmetic.compute_row(row);
                    Ok(())
                }),
                false => arithmetic.compute_through_host(queue, operands),
            }
        }
    }

    /// Its threads, caches and fused filters, if it is the CPU engine.
    #[doc(hidden)]
    fn engine(&self) -> Option<&dyn Engine> {
        None
    }
}
