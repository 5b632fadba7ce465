//! What C hands over, and what must not get back to it.

use std::any::Any;
use std::ffi::{CStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyfft::{Error, Result};

/// The call that an error names if it is a fault of ours.
pub const PANIC: &str = "anyfft";

/// Runs `body`, and turns a panic into an error. A plan is immutable, so none leaves one broken.
#[inline(always)]
pub fn contained<R>(body: impl FnOnce() -> Result<R>) -> Result<R> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| Err(internal_error(panic)))
}

#[cold]
pub fn internal_error(panic: Box<dyn Any + Send>) -> Error {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    let message = formatted.or(panic.downcast_ref().copied()).unwrap_or("no message");
    Error::vendor(PANIC, -1, format!("an internal error: {message}"))
}

pub fn null(field: &'static str) -> Error {
    Error::invalid(field, "NULL", "must not be null")
}

/// Refuses an array that is null or misaligned.
#[inline]
pub fn check_array(field: &'static str, start: *const u8, alignment: usize) -> Result<()> {
    match start.addr() {
        0 => Err(null(field)),
        address if address.is_multiple_of(alignment) => Ok(()),
        _ => Err(Error::invalid(
            field,
            format_args!("{start:p}"),
            format!("must be aligned to {alignment} bytes"),
        )),
    }
}

/// # Safety
/// `start` is null, or points to `len` values that outlive the result.
pub unsafe fn list<'a, T>(field: &'static str, start: *const T, len: usize) -> Result<&'a [T]> {
    match len {
        0 => Ok(&[]),
        _ if start.is_null() => Err(null(field)),
        // SAFETY: the caller vouches for it.
        _ => Ok(unsafe { std::slice::from_raw_parts(start, len) }),
    }
}

/// # Safety
/// `start` is null, or a C string that outlives the result.
pub unsafe fn string<'a>(field: &'static str, start: *const c_char) -> Result<&'a CStr> {
    // SAFETY: the caller vouches for it.
    if start.is_null() { Err(null(field)) } else { Ok(unsafe { CStr::from_ptr(start) }) }
}

/// # Safety
/// As for [`string`].
pub unsafe fn path<'a>(start: *const c_char) -> Result<&'a std::path::Path> {
    use std::os::unix::ffi::OsStrExt;
    // SAFETY: the caller vouches for it.
    unsafe { string("path", start) }
        .map(|path| std::ffi::OsStr::from_bytes(path.to_bytes()).as_ref())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_becomes_an_error_with_its_message() {
        let error = super::contained::<()>(|| panic!("no radix {}", 17)).unwrap_err();
        assert!(error.to_string().ends_with("an internal error: no radix 17"), "{error}");
    }
}
