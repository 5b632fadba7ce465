//! Streams and events.

use std::ptr::null_mut;
use std::sync::Arc;

use fft_core::Result;
use fft_core::backend::{Capture, Event, Queue};
use fft_core::lowering::Action;

use crate::context::Owned;
use crate::{Context, ffi};

/// A stream, ours or the user's.
pub struct GpuQueue {
    /// As an address, since any thread may use it.
    stream: usize,
    _owned: Option<Owned>,
    needs_relay: bool,
    context: Arc<Context>,
}

// The field order destroys the event before its relay.
pub struct GpuEvent {
    event: Owned,
    _relay: Option<Arc<GpuQueue>>,
}

impl GpuQueue {
    /// A stream that does not wait for the default one, so that the user's work there runs beside it.
    pub(crate) fn new(context: &Arc<Context>) -> Result<Self> {
        let runtime = &context.api.runtime;
        // SAFETY: these two make and destroy a stream, whose work in flight still ends.
        let owned = unsafe {
            let create = |it| runtime.create_stream(it, ffi::NON_BLOCKING);
            Owned::new(context, create, |it| runtime.destroy_stream(it))
        }?;
        let stream = owned.get().expose_provenance();
        Ok(Self { stream, _owned: Some(owned), needs_relay: false, context: context.clone() })
    }

    /// # Safety
    /// `stream` belongs to the device, and is valid whenever the result is used.
    pub(crate) unsafe fn wrap(context: &Arc<Context>, stream: ffi::Stream) -> Self {
        // The legacy default stream is never destroyed.
        let needs_relay = !stream.is_null() && !context.driver.events_outlive_streams();
        Self {
            stream: stream.expose_provenance(),
            _owned: None,
            needs_relay,
            context: context.clone(),
        }
    }

    /// The runtime's handle.
    pub fn stream(&self) -> ffi::Stream {
        std::ptr::with_exposed_provenance_mut(self.stream)
    }

    pub(crate) fn context(&self) -> &Arc<Context> {
        &self.context
    }

    /// Submits a copy, from or to the host or within the device.
    ///
    /// # Safety
    /// Both are valid for `bytes` until the copy has ended.
    pub unsafe fn start_copy(
        &self,
        source: *const u8,
        target: *mut u8,
        bytes: usize,
    ) -> Result<()> {
        let Context { driver, activity, .. } = &*self.context;
        activity.note(Action::HostTransfer);
        // SAFETY: the caller vouches for both.
        self.context.submitting(|| unsafe {
            driver.copy(source.cast(), target.cast(), bytes, self.stream())
        })
    }
}

// SAFETY: a stream runs in order, the per-thread one says what it is, and events do the rest.
unsafe impl Queue for GpuQueue {
    type Event = GpuEvent;

    unsafe fn upload(&self, host: *const u8, device: *mut u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller vouches for both until this returns, and it waits.
        unsafe { self.start_copy(host, device, bytes) }.and(self.synchronize())
    }

    unsafe fn download(&self, device: *const u8, host: *mut u8, bytes: usize) -> Result<()> {
        // SAFETY: as for the upload.
        unsafe { self.start_copy(device, host, bytes) }.and(self.synchronize())
    }

    unsafe fn start_upload(&self, pinned: *const u8, device: *mut u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller keeps the same contract.
        unsafe { self.start_copy(pinned, device, bytes) }
    }

    unsafe fn start_download(
        &self,
        device: *const u8,
        pinned: *mut u8,
        bytes: usize,
    ) -> Result<()> {
        // SAFETY: the caller keeps the same contract.
        unsafe { self.start_copy(device, pinned, bytes) }
    }

    fn record(&self) -> Result<GpuEvent> {
        let runtime = &self.context.api.runtime;
        // SAFETY: these two make and destroy an event. One that is destroyed early still passes.
        let event = unsafe {
            let create = |it| runtime.create_event(it, ffi::NO_TIMING);
            Owned::new(&self.context, create, |it| runtime.destroy_event(it))
        }?;
        // SAFETY: both are alive.
        let record = || unsafe { runtime.record(event.get(), self.stream()) }.check();
        self.context.submitting(record)?;
        let direct = GpuEvent { event, _relay: None };
        // A captured event is never asked about, and a relay would have to join the capture.
        if !self.needs_relay || self.capture()?.is_some() {
            return Ok(direct);
        }
        let thread = self.is_per_thread().then(|| std::thread::current().id());
        let relay = self.context.relays.get(&self.context, (self.stream, thread))?;
        relay.wait_for(&direct)?;
        Ok(GpuEvent { event: relay.record()?.event, _relay: Some(relay) })
    }

    fn wait_for(&self, GpuEvent { event, .. }: &GpuEvent) -> Result<()> {
        let runtime = &self.context.api.runtime;
        // SAFETY: both are alive.
        self.context
            .submitting(|| unsafe { runtime.hold_back(self.stream(), event.get(), 0) }.check())
    }

    fn synchronize(&self) -> Result<()> {
        let Context { api, activity, .. } = &*self.context;
        activity.note(Action::HostWait);
        // SAFETY: the stream is alive.
        self.context.regardless(|| unsafe { api.runtime.synchronize(self.stream()) })
    }

    fn native_handle(&self) -> Option<ffi::Stream> {
        Some(self.stream())
    }

    fn is_per_thread(&self) -> bool {
        self.stream == ffi::PER_THREAD_STREAM
    }

    fn capture(&self) -> Result<Option<Capture>> {
        let (runtime, mut status, mut id) = (&self.context.api.runtime, ffi::NOT_CAPTURING, 0);
        // SAFETY: the stream is alive, and the last three results may be left out.
        self.context.submitting(|| unsafe {
            runtime
                .capture_info(
                    self.stream(),
                    &mut status,
                    &mut id,
                    null_mut(),
                    null_mut(),
                    null_mut(),
                )
                .check()
        })?;
        Ok((status != ffi::NOT_CAPTURING).then_some(Capture(id)))
    }
}

// SAFETY: the event has been recorded, so it passes only after the work ahead of it.
unsafe impl Event for GpuEvent {
    fn has_passed(&self) -> Result<bool> {
        let context = self.event.context();
        // SAFETY: the event is alive.
        context.within(|| match unsafe { context.api.runtime.query(self.event.get()) } {
            status if status.code() == ffi::NOT_READY => Ok(false),
            status => status.check().map(|()| true),
        })
    }

    fn wait(&self) -> Result<()> {
        let context = self.event.context();
        context.activity.note(Action::HostWait);
        // SAFETY: the event is alive.
        context.regardless(|| unsafe { context.api.runtime.wait(self.event.get()) })
    }
}
