//! Errors, as a status and a message for each thread.

use std::cell::RefCell;
use std::ffi::{CString, c_char, c_int};

use anyfft::{Error, Result};

use crate::boundary::{PANIC, contained};

const UNCOMMITTED: &str = "descriptor's state";

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

pub fn not_committed() -> Error {
    Error::invalid(UNCOMMITTED, "not committed", "call anyfft_commit, and again after each change")
}

/// Runs one function of the API, and gives its `anyfft_status`.
pub fn status(body: impl FnOnce() -> Result<()>) -> c_int {
    let Err(error) = contained(body) else { return 0 };
    let message = CString::new(error.to_string().replace('\0', "")).unwrap_or_default();
    // A thread that is ending has nowhere to keep it.
    let _ = LAST_ERROR.try_with(|last| last.replace(message));
    match error {
        Error::Invalid { field: UNCOMMITTED, .. } => 6,
        Error::Invalid { .. } | Error::Io { .. } => 1,
        Error::Unsupported { .. } => 2,
        Error::Unavailable { .. } => 3,
        Error::OutOfMemory { .. } => 4,
        Error::Vendor { call, .. } if call != PANIC => 5,
        _ => 7,
    }
}

#[unsafe(no_mangle)]
extern "C" fn anyfft_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
