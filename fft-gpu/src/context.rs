//! An opened device, and the ownership of what is made on it.

use std::ffi::{c_int, c_void};
use std::ptr;
use std::sync::Arc;

use fft_core::Result;
use fft_core::lowering::Activity;

use crate::ffi::{self, Runtime};
use crate::relay::Relays;
use crate::{Api, Driver, Status};

/// What everything that a device makes keeps alive.
pub struct Context {
    pub(crate) api: &'static Api,
    pub(crate) driver: Box<dyn Driver>,
    pub(crate) activity: Activity,
    pub(crate) relays: Relays,
}

impl Context {
    /// Runs `calls`, which only submit work, with this as the thread's device, and then restores the user's.
    pub fn submitting<R>(&self, calls: impl FnOnce() -> Result<R>) -> Result<R> {
        let _entered = Entered(self, self.driver.enter()?);
        calls()
    }

    /// The same for any other calls, such as those that allocate or plan.
    pub fn within<R>(&self, calls: impl FnOnce() -> Result<R>) -> Result<R> {
        let _relaxed = Relaxed::new(&self.api.runtime);
        self.submitting(calls)
    }

    /// Runs a wait or a release even if the device cannot be entered. Both work on most handles
    /// from any device, and leaving either out would free memory in use, or leak it.
    pub fn regardless(&self, call: impl FnOnce() -> Status) -> Result<()> {
        let _relaxed = Relaxed::new(&self.api.runtime);
        let entered = self.driver.enter().map(|entered| Entered(self, entered));
        let outcome = call().check();
        entered.and(outcome)
    }

    /// What the device has been asked to do.
    pub fn activity(&self) -> &Activity {
        &self.activity
    }
}

struct Entered<'a>(&'a Context, c_int);

impl Drop for Entered<'_> {
    fn drop(&mut self) {
        self.0.driver.leave(self.1);
    }
}

/// Lets this thread allocate, free, poll and wait while a graph is being captured.
///
/// By default such a call, on any thread, ruins the capture, in case the program meant it to be part of the
/// graph. None of ours is meant to be.
struct Relaxed<'a> {
    runtime: &'a Runtime,
    previous_mode: ffi::CaptureMode,
}

impl<'a> Relaxed<'a> {
    /// `None` if the runtime is failing, which the calls that follow will report.
    fn new(runtime: &'a Runtime) -> Option<Self> {
        let mut mode = ffi::RELAXED;
        // SAFETY: it takes the new mode, and leaves the previous one in its place.
        let status = unsafe { runtime.exchange_capture_mode(&mut mode) };
        (status.code() == 0).then(|| Self { runtime, previous_mode: mode })
    }
}

impl Drop for Relaxed<'_> {
    fn drop(&mut self) {
        // SAFETY: it takes the mode that the thread had.
        let _ = unsafe { self.runtime.exchange_capture_mode(&mut self.previous_mode) };
    }
}

/// A handle that was made on a device, and is released on drop.
pub struct Owned {
    handle: *mut c_void,
    release: Box<dyn Fn(*mut c_void) -> Status + Send + Sync>,
    context: Arc<Context>,
}

// SAFETY: both runtimes take their handles from any thread.
unsafe impl Send for Owned {}
// SAFETY: as above.
unsafe impl Sync for Owned {}

impl Owned {
    /// Owns the handle that `create` stores, and gives it to `release` once, in the end.
    pub fn new(
        context: &Arc<Context>,
        create: impl FnOnce(*mut *mut c_void) -> Status,
        release: impl Fn(*mut c_void) -> Status + Send + Sync + 'static,
    ) -> Result<Self> {
        let mut handle = ptr::null_mut();
        context.within(|| create(&mut handle).check())?;
        Ok(Self { handle, release: Box::new(release), context: context.clone() })
    }

    /// The same, for a function that leaves a handle to release when it fails, or else null.
    pub fn even_on_failure(
        context: &Arc<Context>,
        create: impl FnOnce(*mut *mut c_void) -> Status,
        release: impl Fn(*mut c_void) -> Status + Send + Sync + 'static,
    ) -> Result<Self> {
        let mut owned =
            Self { handle: ptr::null_mut(), release: Box::new(release), context: context.clone() };
        context.within(|| create(&mut owned.handle).check()).map(|()| owned)
    }

    /// The handle.
    pub fn get(&self) -> *mut c_void {
        self.handle
    }

    /// The device that it was made on.
    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        if !self.handle.is_null() {
            // A release only reports that earlier work failed, which the next wait reports too.
            let _ = self.context.regardless(|| (self.release)(self.handle));
        }
    }
}
