//! An opened device: it makes plans, buffers and queues.

use std::ffi::c_void;
use std::fmt;
use std::sync::{Arc, Weak};

use bytemuck::Pod;
use fft_core::fork::Process;
use fft_core::{PlanMaker, backend};

use crate::allocation::Allocation;
use crate::cache::PlanCache;
use crate::erased::DynDevice;
use crate::inherited::{self, Handle};
use crate::plan::PlanInner;
use crate::{Buffer, Descriptor, DeviceInfo, Error, PinnedBuffer, Plan, Queue, Result};

/// What everything made by a device keeps alive. Its address is the device's identity.
pub(crate) struct Context {
    pub backend: Handle<dyn DynDevice>,
    pub info: DeviceInfo,
    pub runs_on_host: bool,
    /// The only process that may use it, unless it runs on the host.
    owner: Option<Process>,
    /// The reference is weak because the cached plans keep this alive.
    cache: Weak<PlanCache>,
}

impl Context {
    /// Takes ownership of something that the backend has made.
    pub fn own<T: ?Sized>(&self, object: Box<T>) -> Handle<T> {
        Handle::new(object, self.owner)
    }

    /// Refuses a child of `fork` the use of its parent's GPU. It comes before any lock or backend call.
    #[inline]
    pub fn check_process(&self) -> Result<()> {
        match self.owner.is_none_or(Process::is_current) {
            true => Ok(()),
            false => Err(inherited::refusal(self.info.backend())),
        }
    }

    /// `None` once the `Device` and all its clones have been dropped.
    pub fn cache(&self) -> Option<Arc<PlanCache>> {
        self.cache.upgrade()
    }

    /// Runs `attempt`. If that runs out of memory, it empties the plan cache and tries once more.
    pub fn making_room<R>(&self, attempt: impl Fn() -> Result<R>) -> Result<R> {
        self.check_process()?;
        match attempt() {
            Err(Error::OutOfMemory { .. }) => {
                self.cache().inspect(|cache| cache.clear());
                attempt()
            }
            outcome => outcome,
        }
    }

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
    cache: Arc<PlanCache>,
}

impl Device {
    /// Wraps a device of any backend, such as one written outside anyfft.
    pub fn from_backend<D: backend::Device>(device: D) -> Result<Self> {
        let (cache, owner) = (Arc::default(), (!D::RUNS_ON_HOST).then(Process::current));
        let context = Context {
            info: device.info(),
            backend: Handle::new(Box::new(device), owner),
            runs_on_host: D::RUNS_ON_HOST,
            owner,
            cache: Arc::downgrade(&cache),
        };
        let queue = Queue::new(context.backend.create_queue()?, Arc::new(context));
        Ok(Self { queue, cache })
    }

    #[inline]
    pub(crate) fn context(&self) -> &Arc<Context> {
        self.queue.context()
    }

    pub(crate) fn default_queue(&self) -> &Queue {
        &self.queue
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

    /// Whose memory `address` is. It may be any address, and is not read.
    pub fn locate<E>(&self, address: *const E) -> Result<backend::Location> {
        self.context().check_process()?;
        self.context().backend.locate(address.cast())
    }

    /// On CUDA and HIP, waits for all the work of this process on the device, your own kernels too. SYCL has no such
    /// wait, so there it does nothing.
    pub fn synchronize(&self) -> Result<()> {
        self.context().check_process()?;
        self.context().backend.synchronize()
    }

    /// How often anyfft has copied between the host and this device. It is `None` for a backend that does not count.
    pub fn host_transfers(&self) -> Option<u64> {
        self.context().backend.host_transfers()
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
        context.check_process()?;
        Ok(Queue::new(context.backend.create_queue()?, context.clone()))
    }

    /// Uses a queue of your own without taking ownership of it: a `CUstream`, a `hipStream_t`, or a
    /// pointer to a `sycl::queue`.
    ///
    /// The per-thread default stream of CUDA or HIP gives a queue that is, on each thread, that thread's own.
    /// Work from different threads is then ordered like that of different queues.
    ///
    /// # Safety
    /// `handle` is this device's kind of queue, and stays valid until the result and its clones are
    /// dropped and the work submitted through them has ended.
    pub unsafe fn wrap_queue(&self, handle: *mut c_void) -> Result<Queue> {
        let context = self.context();
        context.check_process()?;
        // SAFETY: the caller vouches for the handle.
        Ok(Queue::new(unsafe { context.backend.wrap_queue(handle) }?, context.clone()))
    }

    /// Bounds the plan cache, which by default keeps 256 plans and 256 MiB of tables, workspace and
    /// staging. The least recently used plans go first, and zero turns the cache off. Plans that you
    /// hold are not affected.
    pub fn limit_plan_cache(&self, plans: usize, bytes: usize) {
        self.cache.set_limits(plans, bytes);
    }

    /// Empties the plan cache.
    pub fn clear_plan_cache(&self) {
        self.cache.clear();
    }

    /// The plan in the cache, made now if it is not there.
    #[inline(always)]
    pub(crate) fn cached_plan(&self, descriptor: &Descriptor) -> Result<Arc<PlanInner>> {
        link_engine(descriptor.precision());
        self.find_or_plan(descriptor)
    }

    fn find_or_plan(&self, descriptor: &Descriptor) -> Result<Arc<PlanInner>> {
        self.context().check_process()?;
        if let Some(plan) = self.cache.get(descriptor) {
            return Ok(plan);
        }
        // Planning can be slow, so it does not hold the lock.
        let plan = PlanInner::new(descriptor, &self.queue)?;
        self.cache.insert(&plan);
        Ok(plan)
    }
}

impl PlanMaker for Device {
    type Plan = Plan;

    #[inline(always)]
    fn plan(&self, descriptor: &Descriptor) -> Result<Plan> {
        if descriptor.kind().is_filter() {
            return Err(Error::invalid(
                "kind",
                descriptor.kind(),
                "needs a kernel: plan it with `Filter::new`",
            ));
        }
        self.cached_plan(descriptor).map(Plan::new)
    }
}

/// It comes before all planning and arithmetic, and is inlined up to the user's own call. So a program that names
/// only one precision is linked without the CPU's code for the other.
#[inline(always)]
pub(crate) fn link_engine(_precision: crate::Precision) {
    #[cfg(feature = "cpu")]
    fft_cpu::link(_precision);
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
