//! Queues. wgpu has one for each device, which runs in order, so all of ours are that one and never wait for each other.

use std::slice;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fft_core::backend::{Capture, Event, Queue};
use fft_core::lowering::Action;
use fft_core::{Error, Result};
use parking_lot::Mutex;

use super::compiled::Dispatch;
use super::download::Download;
use super::event::{Timeline, WgpuEvent};
use super::upload::upload;

/// One that submits its work, or one that only records it.
pub struct WgpuQueue {
    timeline: Arc<Timeline>,
    recording: Option<Arc<Recording>>,
}

/// Work for an application's command encoder.
pub struct Recording {
    capture: Capture,
    /// `None` once it has ended.
    dispatches: Mutex<Option<Vec<Dispatch>>>,
}

impl Recording {
    /// Ends it, and writes its work to `encoder` if there is one.
    pub fn end(&self, encoder: Option<&mut wgpu::CommandEncoder>) {
        if let (Some(dispatches), Some(encoder)) = (self.dispatches.lock().take(), encoder) {
            Dispatch::encode_all(&dispatches, encoder);
        }
    }

    fn extend(&self, more: Vec<Dispatch>) -> Result<()> {
        let ended = || Error::invalid("queue", "a recording", "cannot be used once it has ended");
        self.dispatches.lock().as_mut().ok_or_else(ended).map(|dispatches| dispatches.extend(more))
    }
}

impl WgpuQueue {
    pub(crate) fn new(timeline: &Arc<Timeline>) -> Self {
        Self { timeline: timeline.clone(), recording: None }
    }

    pub(crate) fn recording(timeline: &Arc<Timeline>) -> (Self, Arc<Recording>) {
        static RECORDINGS: AtomicU64 = AtomicU64::new(0);
        let capture = Capture(RECORDINGS.fetch_add(1, Relaxed));
        let recording = Arc::new(Recording { capture, dispatches: Mutex::new(Some(Vec::new())) });
        (Self { timeline: timeline.clone(), recording: Some(recording.clone()) }, recording)
    }

    pub(crate) fn run(&self, dispatches: Vec<Dispatch>) -> Result<()> {
        let context = &self.timeline.context;
        dispatches.iter().for_each(|_| context.activity.note(Action::KernelLaunch));
        match &self.recording {
            Some(recording) => recording.extend(dispatches),
            None => context.submit(|encoder| Dispatch::encode_all(&dispatches, encoder)),
        }
    }

    /// Whether a transfer of `bytes` has anything to do.
    fn transfers(&self, bytes: usize) -> Result<bool> {
        match self.recording {
            Some(_) => {
                Err(Error::invalid("queue", "a recording", "cannot copy to or from the host"))
            }
            None => Ok(bytes > 0),
        }
    }
}

// SAFETY: the device runs all work in order, and its events say when that has ended.
unsafe impl Queue for WgpuQueue {
    type Event = WgpuEvent;

    /// All later work sees the data, so there is nothing to wait for.
    unsafe fn upload(&self, host: *const u8, device: *mut u8, bytes: usize) -> Result<()> {
        if !self.transfers(bytes)? {
            return Ok(());
        }
        // The host's bytes are read at once, so a download that comes earlier must have written them.
        if self.timeline.will_write(&(host.addr()..host.addr() + bytes)) {
            self.synchronize()?;
        }
        // SAFETY: the caller vouches for the host's bytes.
        upload(&self.timeline.context, unsafe { slice::from_raw_parts(host, bytes) }, device.addr())
    }

    unsafe fn download(&self, device: *const u8, host: *mut u8, bytes: usize) -> Result<()> {
        if !self.transfers(bytes)? {
            return Ok(());
        }
        let download = Download::start(&self.timeline.context, device.addr(), host, bytes)?;
        self.synchronize()?;
        // SAFETY: the caller vouches for the host's bytes until this returns.
        while !unsafe { download.try_finish() }? {
            self.timeline.context.poll(None, None)?;
        }
        Ok(())
    }

    unsafe fn start_download(
        &self,
        device: *const u8,
        pinned: *mut u8,
        bytes: usize,
    ) -> Result<()> {
        if self.transfers(bytes)? {
            let download = Download::start(&self.timeline.context, device.addr(), pinned, bytes)?;
            // SAFETY: the caller vouches for the pinned bytes until it has seen the copy end.
            unsafe { self.timeline.defer(download) };
        }
        Ok(())
    }

    fn record(&self) -> Result<WgpuEvent> {
        Ok(if self.recording.is_some() { WgpuEvent(None) } else { self.timeline.now() })
    }

    fn wait_for(&self, _: &WgpuEvent) -> Result<()> {
        Ok(())
    }

    fn synchronize(&self) -> Result<()> {
        self.record()?.wait()
    }

    fn capture(&self) -> Result<Option<Capture>> {
        let Some(recording) = &self.recording else { return Ok(None) };
        recording.extend(Vec::new()).map(|()| Some(recording.capture))
    }

    fn retains_captured_memory(&self) -> bool {
        true
    }
}
