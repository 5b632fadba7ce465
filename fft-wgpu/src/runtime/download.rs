//! Copies to the host. The device fills a staging buffer, and the host empties that once it has been mapped.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use fft_core::lowering::Action;
use fft_core::{Error, Result};
use wgpu::{BufferUsages, COPY_BUFFER_ALIGNMENT};

use super::context::Context;

pub struct Download {
    staging: wgpu::Buffer,
    /// Whether wgpu has said that it is mapped, or that it cannot be.
    is_settled: Arc<AtomicBool>,
    /// The part of the staging buffer that was asked for.
    wanted: Range<usize>,
    host: *mut u8,
}

// SAFETY: only `try_finish` uses the pointer, and its caller vouches for it on whichever thread that is.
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
        let is_settled = Arc::new(AtomicBool::new(false));
        let flag = is_settled.clone();
        context.checked("map_async", |_| {
            staging.map_async(wgpu::MapMode::Read, .., move |_| flag.store(true, SeqCst));
        })?;
        Ok(Self { staging, is_settled, wanted: skipped..skipped + bytes, host })
    }

    pub fn writes_within(&self, host: &Range<usize>) -> bool {
        self.host.addr() < host.end && host.start < self.host.addr() + self.wanted.len()
    }

    /// Whether a poll has mapped the staging buffer yet, and so the copy is done. It does not go by the callback, which
    /// may be waiting behind one of the application's that has called this.
    ///
    /// # Safety
    /// The host's bytes are still valid, and nothing else uses them.
    pub unsafe fn try_finish(&self) -> Result<bool> {
        let was_settled = self.is_settled.load(SeqCst);
        match (self.staging.get_mapped_range(..), was_settled) {
            (Ok(view), _) => {
                let bytes = &view[self.wanted.clone()];
                // SAFETY: the caller vouches for the host's bytes, which are as many.
                unsafe { self.host.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
                Ok(true)
            }
            (Err(_), false) => Ok(false),
            (Err(error), true) => Err(Error::vendor("map_async", -1, error.to_string())),
        }
    }
}
