//! Queues and events: the order of work on a device.

use std::ffi::c_void;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

use crate::Result;
use crate::device::Context;
use crate::erased::{DynEvent, DynQueue};
use crate::inherited::Handle;

/// A stream of work on one device, run in the order of submission. Clones are the same queue.
///
/// [`Plan::on`](crate::Plan::on) submits to it. Work on different queues may overlap, except where
/// it shares a [`Buffer`](crate::Buffer) or workspace: that is ordered for you.
///
/// # Graphs
///
/// While its CUDA or HIP stream is being captured, calls and pinned transfers on it are recorded into the
/// graph. A call then needs its data in buffers, and a workspace that is
/// [reserved](crate::Plan::reserve_workspace) or [supplied](crate::Call::with_workspace). Queues that have joined
/// the same capture are still ordered for you.
///
/// A launch of the graph is your own work, like a kernel of yours: keep the plan, the buffers and the workspace
/// until the last launch has ended, and order each launch against their other uses.
#[derive(Clone)]
pub struct Queue(Arc<QueueInner>);

// Here and in `EventInner`, the field order drops each thing before what it came from.
struct QueueInner {
    backend: Handle<dyn DynQueue>,
    context: Arc<Context>,
    /// How many events it has recorded, and how many of them a wait for the queue has seen pass. The backend is not
    /// asked about those again, which HIP would refuse while the queue is being captured.
    recorded: AtomicU64,
    passed: AtomicU64,
}

/// A point in a [`Queue`].
#[derive(Clone)]
pub struct Event(Arc<EventInner>);

struct EventInner {
    backend: Handle<dyn DynEvent>,
    queue: Queue,
    number: u64,
}

impl Queue {
    pub(crate) fn new(backend: Box<dyn DynQueue>, context: Arc<Context>) -> Self {
        Self(Arc::new(QueueInner {
            backend: context.own(backend),
            context,
            recorded: 0.into(),
            passed: 0.into(),
        }))
    }

    #[inline]
    pub(crate) fn backend(&self) -> &dyn DynQueue {
        &*self.0.backend
    }

    #[inline]
    pub(crate) fn context(&self) -> &Arc<Context> {
        &self.0.context
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Its `CUstream`, its `hipStream_t` or a pointer to its `sycl::queue`, valid while it or a clone lives.
    /// The CPU has none.
    ///
    /// Your own kernels there run in order with the queue's transforms. A [`Buffer`](crate::Buffer) does not
    /// know of them, so [synchronize](Self::synchronize) before you read or drop one that they use.
    pub fn native_handle(&self) -> Option<*mut c_void> {
        self.context().check_process().ok().and_then(|()| self.backend().native_handle())
    }

    /// Blocks until the work submitted so far has finished, and reports any failure in it.
    pub fn synchronize(&self) -> Result<()> {
        self.context().check_process()?;
        let recorded = self.0.recorded.load(SeqCst);
        self.backend().synchronize()?;
        if !self.backend().is_per_thread() {
            self.0.passed.fetch_max(recorded, SeqCst);
        }
        Ok(())
    }

    /// Marks the end of the work submitted so far.
    pub fn record(&self) -> Result<Event> {
        self.context().check_process()?;
        let backend = self.context().own(self.backend().record()?);
        // It is counted only now, so that a wait which has seen the count comes after it.
        let number = self.0.recorded.fetch_add(1, SeqCst);
        Ok(Event(Arc::new(EventInner { backend, queue: self.clone(), number })))
    }

    /// Holds back later work on this queue until `event` has passed, without blocking the caller.
    pub fn wait_for(&self, event: &Event) -> Result<()> {
        if self.is(&event.0.queue) && !self.backend().is_per_thread() {
            return Ok(());
        }
        self.context().check_process()?;
        self.context().check_owns("event", event.0.queue.context())?;
        event.unsettled().map_or(Ok(()), |event| self.backend().wait_for(event))
    }
}

impl Event {
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The backend's event, unless it is known to have passed.
    fn unsettled(&self) -> Option<&dyn DynEvent> {
        (self.0.number >= self.0.queue.0.passed.load(SeqCst)).then_some(&*self.0.backend)
    }

    /// Whether the work ahead of it has finished. It does not block.
    pub fn has_passed(&self) -> Result<bool> {
        self.0.queue.context().check_process()?;
        self.unsettled().map_or(Ok(true), |event| event.has_passed())
    }

    /// Blocks until the work ahead of it has finished.
    pub fn wait(&self) -> Result<()> {
        self.0.queue.context().check_process()?;
        self.unsettled().map_or(Ok(()), |event| event.wait())
    }
}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Queue({})", self.context().info)
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Event({:?})", self.0.queue)
    }
}
