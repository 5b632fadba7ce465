//! The limits of a device that shape its kernels.

use fft_core::{Error, Result};

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// Those of one workgroup.
    pub threads: usize,
    pub workgroup_bytes: usize,
    /// The most of one buffer that a kernel can reach.
    pub binding_bytes: usize,
    /// Whether its compiler may unroll loops, as a GPU's should.
    pub unrolls: bool,
}

impl Limits {
    pub fn check_binding(self, bytes: usize) -> Result<()> {
        if bytes <= self.binding_bytes {
            return Ok(());
        }
        Err(Error::unsupported(format!(
            "an array spans {bytes} bytes, and a kernel on this device can reach {} \
            (max_storage_buffer_binding_size)",
            self.binding_bytes
        )))
    }
}
