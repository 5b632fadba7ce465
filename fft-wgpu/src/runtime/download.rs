//! Copies to the host. The device fills a staging buffer, and the host empties that once it has been mapped.

use std::ops::Range;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use fft_core::lowering::Action;
use fft_core::{Error, Result};
use wgpu::{BufferUsages, COPY_BUFFER_ALIGNMENT};

use super::context::Context;

pub struct Download {
    staging: wgpu::Buffer,
    mapped: Receiver<Result<(), wgpu::BufferAsyncError>>,
    /// The part of the staging buffer that was asked for.
    wanted: Range<usize>,
    host: *mut u8,
}

// SAFETY: only `finish` uses the pointer, and its caller vouches for it on whichever thread that is.
unsafe impl Send for Download {}

impl Download {
    /// `bytes` is not 0.
    pub fn start(context: &Context, address: usize, host: *mut u8, bytes: usize) -> Result<Self> {
        context.activity.note(Action::HostTransfer);
        let (buffer, offset) = context.addresses.find(address, bytes)?;
        let skipped = (offset % COPY_BUFFER_ALIGNMENT) as usize;
        let staging =
            context.buffer(skipped + bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
        context.submit(|encoder| {
            encoder.copy_buffer_to_buffer(
                &buffer,
                offset - skipped as u64,
                &staging,
                0,
                staging.size(),
            );
        })?;
        let (sender, mapped) = channel();
        context.checked("map_async", |_| {
            // Nobody listens if the download has been given up.
            staging.map_async(wgpu::MapMode::Read, .., move |outcome| drop(sender.send(outcome)));
        })?;
        Ok(Self { staging, mapped, wanted: skipped..skipped + bytes, host })
    }

    pub fn writes_within(&self, host: &Range<usize>) -> bool {
        self.host.addr() < host.end && host.start < self.host.addr() + self.wanted.len()
    }

    /// Comes after a wait for the work that was submitted before and by [`start`](Self::start).
    ///
    /// # Safety
    /// The host's bytes are still valid, and nothing else uses them.
    pub unsafe fn finish(self, context: &Context) -> Result<()> {
        let failed = |cause: &dyn ToString| Error::vendor("map_async", -1, cause.to_string());
        // Any thread that polls the device may be the one that runs the callback.
        loop {
            context.poll(None, None)?;
            match self.mapped.recv_timeout(Duration::from_millis(1)) {
                Ok(outcome) => break outcome.map_err(|error| failed(&error))?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(error) => return Err(failed(&error)),
            }
        }
        let view = self.staging.get_mapped_range(..).map_err(|error| failed(&error))?;
        let bytes = &view[self.wanted];
        // SAFETY: the caller vouches for the host's bytes, which are as many.
        unsafe { self.host.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        Ok(())
    }
}
