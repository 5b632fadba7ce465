//! The ways in which a call can fail.

use std::fmt::{self, Display};

/// The result of any fallible anyfft call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The description or the call is wrong, on any device.
    #[non_exhaustive]
    Invalid {
        /// The parameter at fault.
        field: &'static str,
        /// What it was, shortened if long.
        value: String,
        /// The rule that it breaks.
        rule: String,
    },
    /// The request is valid, but cannot be served here.
    #[non_exhaustive]
    Unsupported {
        /// What is missing.
        reason: String,
    },
    /// A backend has no library, driver or device on this machine.
    #[non_exhaustive]
    Unavailable {
        /// The backend's name.
        backend: &'static str,
        /// What is missing, and what to install.
        reason: String,
    },
    /// An allocation failed, on the host or on a device.
    #[non_exhaustive]
    OutOfMemory {
        /// The size asked for, or the vendor's own words.
        reason: String,
    },
    /// A file could not be read or written.
    #[non_exhaustive]
    Io {
        /// Such as `NotFound`, for wisdom that has yet to be saved.
        kind: std::io::ErrorKind,
        /// The file, and the system's own words.
        message: String,
    },
    /// A vendor's library reported a failure.
    #[non_exhaustive]
    Vendor {
        /// The vendor function.
        call: &'static str,
        /// Its status code.
        status: i64,
        /// The vendor's own words.
        message: String,
    },
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid { field, value, rule } => write!(f, "invalid {field} `{value}`: {rule}"),
            Self::Unsupported { reason } => write!(f, "unsupported: {reason}"),
            Self::Unavailable { backend, reason } => {
                write!(f, "{backend} is unavailable: {reason}")
            }
            Self::OutOfMemory { reason } => write!(f, "out of memory: {reason}"),
            Self::Io { message, .. } => f.write_str(message),
            Self::Vendor { call, status, message } => {
                write!(f, "{call} failed with status {status}: {message}")
            }
        }
    }
}

impl std::error::Error for Error {}

/// Keeps a message readable when the offending value is a whole pasted file.
const LONGEST_VALUE: usize = 200;

impl Error {
    /// An [`Error::Invalid`].
    pub fn invalid(field: &'static str, value: impl Display, rule: impl Into<String>) -> Self {
        let mut value = value.to_string();
        if let Some((cut, _)) = value.char_indices().nth(LONGEST_VALUE) {
            value.replace_range(cut.., "…");
        }
        Self::Invalid { field, value, rule: rule.into() }
    }

    /// An [`Error::Unsupported`].
    pub fn unsupported(reason: impl Into<String>) -> Self {
        Self::Unsupported { reason: reason.into() }
    }

    /// An [`Error::Unavailable`].
    pub fn unavailable(backend: &'static str, reason: impl Into<String>) -> Self {
        Self::Unavailable { backend, reason: reason.into() }
    }

    /// An [`Error::OutOfMemory`].
    pub fn out_of_memory(bytes: usize) -> Self {
        Self::OutOfMemory { reason: format!("could not allocate {bytes} bytes") }
    }

    /// An [`Error::OutOfMemory`] within a vendor's call, which does not say how much it wanted.
    pub fn out_of_memory_in(call: &'static str, message: impl Display) -> Self {
        Self::OutOfMemory { reason: format!("{call}: {message}") }
    }

    /// An [`Error::Io`].
    pub fn io(failure: impl Display, cause: &std::io::Error) -> Self {
        Self::Io { kind: cause.kind(), message: format!("{failure}: {cause}") }
    }

    /// An [`Error::Vendor`].
    pub fn vendor(call: &'static str, status: i64, message: impl Into<String>) -> Self {
        Self::Vendor { call, status, message: message.into() }
    }
}
