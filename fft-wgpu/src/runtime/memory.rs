//! A buffer, for as long as it has addresses.

use std::sync::Arc;

use fft_core::backend::Memory;
use fft_core::{Error, Result};
use wgpu::BufferUsages;

use super::context::Context;

/// wgpu frees the buffer when this and all the work on it are gone.
pub struct WgpuMemory {
    context: Arc<Context>,
    start: usize,
}

impl WgpuMemory {
    pub(crate) fn allocate(context: &Arc<Context>, bytes: usize) -> Result<Self> {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        Self::adopt(context, &context.buffer(bytes, usage)?)
    }

    pub(crate) fn adopt(context: &Arc<Context>, buffer: &wgpu::Buffer) -> Result<Self> {
        if !buffer.usage().contains(BufferUsages::STORAGE) {
            let usage = format!("{:?}", buffer.usage());
            return Err(Error::invalid("buffer usage", usage, "must include STORAGE"));
        }
        if !buffer.size().is_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT) {
            return Err(Error::invalid(
                "buffer size",
                buffer.size(),
                "must be a multiple of 4 bytes",
            ));
        }
        Ok(Self { context: context.clone(), start: context.addresses.insert(buffer.clone()) })
    }
}

// SAFETY: the range is the buffer's until the drop.
unsafe impl Memory for WgpuMemory {
    fn address(&self) -> *mut u8 {
        std::ptr::without_provenance_mut(self.start)
    }
}

impl Drop for WgpuMemory {
    fn drop(&mut self) {
        self.context.addresses.remove(self.start);
    }
}
