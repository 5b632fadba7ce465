//! For a target that has no loader, such as WebAssembly.

use std::ffi::c_void;
use std::path::{Path, PathBuf};

/// There is never one.
pub enum Library {}

/// # Safety
/// It asks nothing here.
pub unsafe fn open(_: &Path) -> Result<Option<Library>, String> {
    Ok(None)
}

/// Is never called, for want of a library.
///
/// # Safety
/// It asks nothing here.
pub unsafe fn symbol<F: Copy>(library: &Library, _: &str) -> Result<F, String> {
    match *library {}
}

pub fn file_at(_: *const c_void) -> Option<PathBuf> {
    None
}
