//! Tables of functions from libraries that are loaded at run time.
//!
//! Statuses stay integers, since a newer library may return one that no enum here lists.

use std::ffi::{CStr, c_char, c_int};

use fft_core::{Error, Result};

use crate::loader::{Library, symbol};

/// Turns the status that a function returned into an error.
pub type Explain = fn(call: &'static str, status: c_int) -> Error;

/// The error for a status of a library in which `out_of_memory` is the status that means so.
pub fn failure(
    call: &'static str,
    status: c_int,
    out_of_memory: c_int,
    message: Option<String>,
) -> Error {
    let message = message.filter(|message| !message.is_empty());
    let message = message.as_deref().unwrap_or("an unknown status");
    if status == out_of_memory {
        Error::out_of_memory_in(call, message)
    } else {
        Error::vendor(call, status.into(), message)
    }
}

/// Which of a function's two names applies.
#[derive(Debug, Clone, Copy)]
pub enum Dialect {
    /// The first.
    Cuda,
    /// The second.
    Hip,
}

/// Where a table's functions come from.
#[derive(Clone, Copy)]
pub struct Source {
    /// The library, or one that depends on it.
    pub library: &'static Library,
    /// How it names them.
    pub dialect: Dialect,
    /// What their statuses mean.
    pub explain: Explain,
}

impl Source {
    /// Which of a function's names, of which it has one or one for each dialect, this library uses.
    pub fn name(&self, names: &[&'static str]) -> &'static str {
        names[self.dialect as usize % names.len()]
    }

    /// Finds a function by its name, or by one of its two.
    ///
    /// # Safety
    /// `F` is its type.
    pub unsafe fn find<F: Copy>(
        &self,
        names: &[&'static str],
    ) -> Result<(&'static str, F), String> {
        let name = self.name(names);
        // SAFETY: the caller vouches for the type, and the library stays loaded.
        Ok((name, unsafe { symbol(self.library, name) }?))
    }
}

/// What a function of a table gives back.
pub trait Returned {
    /// What the C function returns.
    type Raw;

    /// Wraps it.
    ///
    /// # Safety
    /// `call` has just returned `raw`.
    unsafe fn from_raw(raw: Self::Raw, call: &'static str, explain: Explain) -> Self;
}

/// The outcome of a call. Zero is success in every library that we use.
#[must_use]
pub struct Status {
    code: c_int,
    call: &'static str,
    explain: Explain,
}

impl Status {
    /// The number that was returned.
    pub fn code(&self) -> c_int {
        self.code
    }

    /// An error, unless the call succeeded.
    pub fn check(self) -> Result<()> {
        if self.code == 0 { Ok(()) } else { Err(self.into_error()) }
    }

    /// The error for a call that failed.
    pub fn into_error(self) -> Error {
        (self.explain)(self.call, self.code)
    }
}

impl Returned for Status {
    type Raw = c_int;

    unsafe fn from_raw(code: c_int, call: &'static str, explain: Explain) -> Self {
        Self { code, call, explain }
    }
}

/// A copy of a C string that a library gave; empty if it gave null.
pub struct Text(pub String);

impl Text {
    /// Copies the string at `text`.
    ///
    /// # Safety
    /// `text` is null or a C string.
    pub unsafe fn at(text: *const c_char) -> Self {
        // SAFETY: the caller vouches for it.
        let text = if text.is_null() { c"" } else { unsafe { CStr::from_ptr(text) } };
        Self(text.to_string_lossy().into_owned())
    }

    /// What a library wrote into `buffer`, up to its first zero if it has one.
    pub fn within(buffer: &[u8]) -> Self {
        let text = buffer.split(|&byte| byte == 0).next().unwrap_or_default();
        Self(String::from_utf8_lossy(text).into_owned())
    }
}

impl Returned for Text {
    type Raw = *const c_char;

    unsafe fn from_raw(text: *const c_char, _: &'static str, _: Explain) -> Self {
        // SAFETY: the functions that are declared to return text return C strings.
        unsafe { Self::at(text) }
    }
}

/// Declares a table of C functions, as `method = symbol(parameters) -> Status or Text;`. A symbol may
/// have a name for each [`Dialect`]. The acceptance tests hold these declarations to the real headers.
#[macro_export]
macro_rules! functions {
    ($(
        $(#[$attribute:meta])*
        pub struct $table:ident {
            $($method:ident = $($symbol:ident)|+ ($($name:ident: $type:ty),* $(,)?) -> $result:ident;)+
        }
    )+) => {$(
        $(#[$attribute])*
        pub struct $table {
            explain: $crate::Explain,
            $($method: (
                &'static str,
                unsafe extern "C" fn($($type),*) -> <$crate::$result as $crate::Returned>::Raw,
            ),)+
        }

        impl $table {
            /// Finds every function, or says which is missing.
            ///
            /// # Safety
            /// The library is the one whose header declares them.
            pub unsafe fn resolve(source: $crate::Source) -> Result<Self, String> {
                Ok(Self {
                    explain: source.explain,
                    // SAFETY: the declaration has the header's signature.
                    $($method: unsafe { source.find(&[$(stringify!($symbol)),+]) }?,)+
                })
            }

            $(
                $(#[doc = concat!("`", stringify!($symbol), "`")])+
                ///
                /// # Safety
                /// As the vendor's manual says.
                #[allow(clippy::too_many_arguments)]
                pub unsafe fn $method(&self, $($name: $type),*) -> $crate::$result {
                    let (call, function) = self.$method;
                    // SAFETY: the caller vouches for the arguments.
                    unsafe { $crate::Returned::from_raw(function($($name),*), call, self.explain) }
                }
            )+
        }
    )+};
}
