//! Untyped memory on a device, with the work that is using it.

use std::any::type_name;

use fft_core::backend::Memory;

use crate::in_flight::{Access, InFlight};
use crate::inherited::Handle;
use crate::{Error, Queue, Result};

/// Public only because the sealed half of [`Data`](crate::Data) mentions it.
// The field order waits for the work, then frees the memory, then lets go of the device.
pub struct Allocation {
    pub(crate) in_flight: InFlight,
    _owned: Option<Handle<dyn Memory>>,
    pub(crate) address: *mut u8,
    pub(crate) bytes: usize,
    /// Its device's default queue.
    pub(crate) queue: Queue,
}

// SAFETY: the address is only used through the backend, which is `Send + Sync`, and only written
// by calls that borrow the owner exclusively.
unsafe impl Send for Allocation {}
// SAFETY: as above.
unsafe impl Sync for Allocation {}

impl Allocation {
    pub(crate) fn new(queue: &Queue, bytes: usize) -> Result<Self> {
        Self::owning(queue, bytes, |bytes| queue.context().backend.allocate(bytes))
    }

    /// It may be uninitialised, so only a plan may use it.
    pub(crate) fn workspace(queue: &Queue, bytes: usize) -> Result<Self> {
        Self::owning(queue, bytes, |bytes| queue.context().backend.allocate_workspace(bytes))
    }

    /// On the host, so only its queues may treat it as the device's.
    pub(crate) fn pinned(queue: &Queue, bytes: usize) -> Result<Self> {
        Self::owning(queue, bytes, |bytes| queue.context().backend.allocate_pinned(bytes))
    }

    fn owning(
        queue: &Queue,
        bytes: usize,
        allocate: impl Fn(usize) -> Result<Box<dyn Memory>>,
    ) -> Result<Self> {
        if isize::try_from(bytes).is_err() {
            return Err(Error::out_of_memory(bytes));
        }
        let memory = queue.context().making_room(|| allocate(bytes.max(1)))?;
        // SAFETY: it is large enough, and zeroed unless it is a workspace.
        Ok(unsafe { Self::of_memory(queue, memory, bytes) })
    }

    /// # Safety
    /// As for [`foreign`](Self::foreign), at the address of `memory`.
    pub(crate) unsafe fn of_memory(queue: &Queue, memory: Box<dyn Memory>, bytes: usize) -> Self {
        // SAFETY: the caller vouches for the memory, and the result owns it.
        let allocation = unsafe { Self::foreign(queue, memory.address(), bytes) };
        Self { _owned: Some(queue.context().own(memory)), ..allocation }
    }

    /// # Safety
    /// `bytes` at `address` are memory of the queue's device, and outlive the result. They are
    /// initialised, unless the result only serves as a plan's workspace.
    pub(crate) unsafe fn foreign(queue: &Queue, address: *mut u8, bytes: usize) -> Self {
        Self { in_flight: InFlight::default(), _owned: None, address, bytes, queue: queue.clone() }
    }

    /// Refuses to be viewed as an array of `E`, unless it can be.
    pub(crate) fn check_holds<E>(&self) -> Result<()> {
        if size_of::<E>() == 0 || !self.address.cast::<E>().is_aligned() {
            let rule = "must have a size, and no stricter alignment than the buffer's";
            return Err(Error::invalid("element type", type_name::<E>(), rule));
        }
        Ok(())
    }

    /// Waits for the work that conflicts with a use on the host.
    pub(crate) fn wait(&self, access: Access) -> Result<()> {
        let context = self.queue.context();
        context.check_process()?;
        // Nothing is ever in flight on the host. Skipping the lock keeps it from a child of `fork`.
        if context.runs_on_host { Ok(()) } else { self.in_flight.wait(access) }
    }

    /// Overwrites the start with `data`, after the work that uses it.
    pub(crate) fn write(&mut self, data: &[u8]) -> Result<()> {
        // SAFETY: `&mut` bars any other use.
        unsafe { self.write_at(0, data) }
    }

    /// The same from byte `start`.
    ///
    /// # Safety
    /// The caller has those bytes exclusively.
    pub(crate) unsafe fn write_at(&self, start: usize, data: &[u8]) -> Result<()> {
        let bytes = data.len().min(self.bytes - start);
        self.wait(Access::Write)?;
        // SAFETY: both hold `bytes`; earlier uses have ended, and the caller bars more.
        unsafe {
            self.queue.backend().upload(data.as_ptr(), self.address.wrapping_add(start), bytes)
        }
    }

    /// Copies from byte `start` into `data`, after the work that writes it.
    pub(crate) fn read(&self, start: usize, data: &mut [u8]) -> Result<()> {
        let bytes = data.len().min(self.bytes - start);
        self.wait(Access::Read)?;
        // SAFETY: both hold `bytes`; an earlier write has ended, and the caller's borrow of them bars another.
        unsafe {
            self.queue.backend().download(
                self.address.wrapping_add(start),
                data.as_mut_ptr(),
                bytes,
            )
        }
    }
}
