//! Finds rocFFT, which brings its own HIP and hipRTC with it.

mod linux;
mod windows;

use fft_gpu::loader::Library;

/// What differs between the systems.
pub struct Installation {
    pub open_rocfft: fn() -> Result<&'static Library, String>,
    /// The advice when a library is missing.
    pub how_to_install: &'static str,
    /// The advice when HIP finds no device.
    pub needs: &'static str,
}

pub const INSTALLATION: Installation = if cfg!(windows) { windows::WINDOWS } else { linux::LINUX };
