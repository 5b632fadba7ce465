//! The order of work on a device.

use std::ffi::c_void;

use crate::Result;

/// A stream of work that runs in the order in which it was submitted.
///
/// # Safety
/// Each method waits, and orders, as it says: memory is freed and reused on its word.
pub unsafe trait Queue: Send + Sync + 'static {
    /// A point in a queue.
    type Event: Event;

    /// Copies from the host to the device after all earlier work, and returns when it is done.
    ///
    /// # Safety
    /// Both are valid for `bytes`, and nothing else uses `device` meanwhile.
    unsafe fn upload(&self, host: *const u8, device: *mut u8, bytes: usize) -> Result<()>;

    /// Copies from the device to the host after all earlier work, and returns when it is done.
    ///
    /// # Safety
    /// Both are valid for `bytes`, and nothing else writes `device` or uses `host` meanwhile.
    unsafe fn download(&self, device: *const u8, host: *mut u8, bytes: usize) -> Result<()>;

    /// Submits an [`upload`](Self::upload) from [pinned](super::Device::allocate_pinned) memory.
    /// It need not be done when this returns.
    ///
    /// # Safety
    /// As for an upload, until the copy has ended.
    unsafe fn start_upload(&self, pinned: *const u8, device: *mut u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller vouches for longer than this takes.
        unsafe { self.upload(pinned, device, bytes) }
    }

    /// Submits a [`download`](Self::download) to pinned memory. It need not be done when this returns.
    ///
    /// # Safety
    /// As for a download, until the copy has ended.
    unsafe fn start_download(
        &self,
        device: *const u8,
        pinned: *mut u8,
        bytes: usize,
    ) -> Result<()> {
        // SAFETY: the caller vouches for longer than this takes.
        unsafe { self.download(device, pinned, bytes) }
    }

    /// Marks the end of the work submitted so far.
    fn record(&self) -> Result<Self::Event>;

    /// Holds back later work until `event`, from any queue of this device, has passed. It should
    /// not block the caller, and the event may be dropped as soon as it returns.
    fn wait_for(&self, event: &Self::Event) -> Result<()>;

    /// Blocks until the work submitted so far has ended, whether it succeeded or not.
    fn synchronize(&self) -> Result<()>;

    /// The handle that [`Device::wrap_queue`](super::Device::wrap_queue) would take for it, valid
    /// while it lives. `None` if the device has no native queues.
    fn native_handle(&self) -> Option<*mut c_void> {
        None
    }

    /// Whether it stands for another queue on each thread, as CUDA's per-thread default stream does.
    /// Work from different threads is then ordered by events, like that of different queues.
    fn is_per_thread(&self) -> bool {
        false
    }

    /// The capture in progress, if work that is submitted now would only be recorded into a graph.
    ///
    /// An event that is recorded during a capture never passes. It is only given to
    /// [`wait_for`](Self::wait_for), on queues that are part of the same capture.
    fn capture(&self) -> Result<Option<Capture>> {
        Ok(None)
    }

    /// Whether captured work keeps alive the memory that it uses, even once that has been dropped.
    #[doc(hidden)]
    fn retains_captured_memory(&self) -> bool {
        false
    }
}

/// One capture of a graph, by a number that no other capture in the process has. Several queues may
/// take part in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Capture(pub u64);

/// A point in a [`Queue`]. The queue outlives it.
///
/// # Safety
/// Neither method reports the point as passed before the work ahead of it has ended.
pub unsafe trait Event: Send + Sync + 'static {
    /// Whether the work ahead of it has ended. It does not block.
    fn has_passed(&self) -> Result<bool>;

    /// Blocks until the work ahead of it has ended, whether it succeeded or not.
    fn wait(&self) -> Result<()>;
}
