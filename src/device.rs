//! An opened device: it makes plans, buffers and queues.

use std::ffi::c_void;
use std::fmt;
use std::sync::Arc;

use bytemuck::Pod;
use fft_core::{PlanMaker, backend};
use parking_lot::Mutex;

use crate::allocation::Allocation;
use crate::cache::PlanCache;
use crate::erased::DynDevice;
use crate::{Buffer, Descriptor, DeviceInfo, Error, PinnedBuffer, Plan, Queue, Result};

/// What everything made by a device keeps alive. Its address is the device's identity.
pub(crate) struct Context {
    pub backend: Box<dyn DynDevice>,
    pub info: DeviceInfo,
    pub runs_on_host: bool,
}

impl Context {
    /// Refuses a `thing` that was made by `maker`, unless that is this device.
    #[inline]
    pub fn check_owns(&self, thing: &'static str, maker: &Self) -> Result<()> {
        if std::ptr::eq(self, maker) { Ok(()) } else { Err(self.foreign(thing, maker)) }
    }

    #[cold]
    fn foreign(&self, thing: &'static str, maker: &Self) -> Error {
        let rule = format!("belongs to another device: it must come from {}", self.info);
        Error::invalid(thing, format_args!("on {}", maker.info), rule)
    }
}

/// A CPU or a GPU on which transforms run. Clones are cheap, and are the same device.
///
/// [`Descriptor::plan`] plans on it, through its cache of recent plans.
#[derive(Clone)]
pub struct Device {
    /// Where calls that name no queue run.
    queue: Queue,
    cache: Arc<Mutex<PlanCache>>,
}

impl Device {
    /// Wraps a device of any backend, such as one written outside anyfft.
    pub fn from_backend<D: backend::Device>(device: D) -> Result<Self> {
        let info = device.info();
        let context = Context { backend: Box::new(device), info, runs_on_host: D::RUNS_ON_HOST };
        let queue = Queue::new(context.backend.create_queue()?, Arc::new(context));
        Ok(Self { queue, cache: Arc::default() })
    }

    #[inline]
    pub(crate) fn context(&self) -> &Arc<Context> {
        self.queue.context()
    }

    /// What it is.
    pub fn info(&self) -> &DeviceInfo {
        &self.context().info
    }

    /// Whether its memory is the host's, and its work is done when a call returns.
    #[inline]
    pub fn runs_on_host(&self) -> bool {
        self.context().runs_on_host
    }

    /// Whether `buffer` is this device's.
    pub fn owns<E: Pod>(&self, buffer: &Buffer<E>) -> bool {
        Arc::ptr_eq(self.context(), buffer.allocation.queue.context())
    }

    /// Allocates a buffer of `len` zeros.
    pub fn zeros<E: Pod>(&self, len: usize) -> Result<Buffer<E>> {
        Buffer::new(Allocation::new(&self.queue, len.saturating_mul(size_of::<E>()))?)
    }

    /// Allocates a buffer that holds a copy of `data`.
    pub fn upload<E: Pod>(&self, data: &[E]) -> Result<Buffer<E>> {
        let mut buffer = self.zeros(data.len())?;
        buffer.write(data)?;
        Ok(buffer)
    }

    /// Allocates `len` zeros on the host, which this device's queues copy to and from by themselves.
    pub fn pinned_zeros<E: Pod>(&self, len: usize) -> Result<PinnedBuffer<E>> {
        PinnedBuffer::new(Allocation::pinned(&self.queue, len.saturating_mul(size_of::<E>()))?)
    }

    /// Treats `len` elements of someone else's memory on this device as a buffer. Dropping the
    /// buffer waits for the work on it, and frees nothing.
    ///
    /// # Safety
    /// - The memory is initialised, aligned for `E`, and stays valid until the buffer is dropped.
    /// - While work through this buffer is in flight, nothing else writes the elements that it reads,
    ///   or touches those that it writes, unless ordered by the same queue. Two wrapped buffers may
    ///   overlap on those terms, as interleaved planes do.
    pub unsafe fn wrap_buffer<E: Pod>(&self, address: *mut E, len: usize) -> Result<Buffer<E>> {
        let bytes = len.saturating_mul(size_of::<E>());
        if address.is_null() || !address.is_aligned() || isize::try_from(bytes).is_err() {
            let rule = "must be non-null, aligned for its elements, and fit the address space";
            return Err(Error::invalid("buffer", format_args!("{len} at {address:p}"), rule));
        }
        // SAFETY: the caller vouches for the memory.
        Buffer::new(unsafe { Allocation::foreign(&self.queue, address.cast(), bytes) })
    }

    /// Makes a queue, on which calls need not be waited for.
    pub fn create_queue(&self) -> Result<Queue> {
        let context = self.context();
        Ok(Queue::new(context.backend.create_queue()?, context.clone()))
    }

    /// Uses a queue of your own without taking ownership of it: a `CUstream`, a `hipStream_t`, or a
    /// pointer to a `sycl::queue`.
    ///
    /// # Safety
    /// `handle` is this device's kind of queue, and stays valid until the result and its clones are
    /// dropped and the work submitted through them has ended.
    pub unsafe fn wrap_queue(&self, handle: *mut c_void) -> Result<Queue> {
        let context = self.context();
        // SAFETY: the caller vouches for the handle.
        Ok(Queue::new(unsafe { context.backend.wrap_queue(handle) }?, context.clone()))
    }

    /// Bounds the plan cache, which by default keeps 256 plans and 256 MiB of tables and workspace.
    /// The least recently used plans go first, and zero turns the cache off. Plans that you hold
    /// are not affected.
    pub fn limit_plan_cache(&self, plans: usize, bytes: usize) {
        let _evicted = self.cache.lock().set_limits(plans, bytes);
    }

    /// Empties the plan cache.
    pub fn clear_plan_cache(&self) {
        let _evicted = self.cache.lock().clear();
    }
}

impl PlanMaker for Device {
    type Plan = Plan;

    fn plan(&self, descriptor: &Descriptor) -> Result<Plan> {
        if let Some(plan) = self.cache.lock().get(descriptor) {
            return Ok(plan);
        }
        // Planning can be slow, and dropping a plan can wait for its work: neither holds the lock.
        let plan = match Plan::new(descriptor, &self.queue) {
            Err(Error::OutOfMemory { .. }) => {
                self.clear_plan_cache();
                Plan::new(descriptor, &self.queue)
            }
            outcome => outcome,
        }?;
        let _evicted = self.cache.lock().insert(&plan);
        Ok(plan)
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        self.queue.is(&other.queue)
    }
}

impl Eq for Device {}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.info().fmt(f)
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Device({self})")
    }
}
