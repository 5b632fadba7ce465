//! The most wisdom that is read or kept.

use fft_core::{Error, Result};

/// The most text that is read, which is room for some 200,000 problems.
pub const MAX_BYTES: usize = 64 << 20;

/// The refusal of more than [`MAX_BYTES`].
pub fn too_large() -> Error {
    Error::unsupported(format!("wisdom of more than {} MiB", MAX_BYTES >> 20))
}

pub(super) fn check_size(bytes: usize) -> Result<()> {
    if bytes <= MAX_BYTES { Ok(()) } else { Err(too_large()) }
}
