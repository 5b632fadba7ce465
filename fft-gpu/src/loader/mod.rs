//! The system's loader of libraries, which is made to behave the same on Linux and on Windows.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(unix, windows)), path = "absent.rs")]
mod system;

pub use system::{Library, symbol};
pub(crate) use system::{file_at, open};

/// Refuses a target for which neither NVIDIA nor AMD makes libraries. It comes before any search, since some
/// such targets have no files or environment.
pub fn check_target() -> Result<(), String> {
    if cfg!(all(target_pointer_width = "64", any(target_os = "linux", windows))) {
        return Ok(());
    }
    Err("the backend runs on 64-bit Linux and Windows only".into())
}
