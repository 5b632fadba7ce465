//! anyfft's errors, as the exceptions that SciPy raises for the same causes.

use anyfft::Error;
use pyo3::exceptions::{PyMemoryError, PyNotImplementedError, PyRuntimeError, PyValueError};
use pyo3::{PyErr, import_exception};

import_exception!(numpy.exceptions, AxisError);

pub type Result<T> = std::result::Result<T, Exception>;

/// Either kind of error, so that `?` takes both.
pub struct Exception(PyErr);

impl From<Error> for Exception {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        Self(match error {
            // SciPy raises an IndexError for one axis and a ValueError for several. This is both.
            Error::Invalid { field: "axis", .. } => AxisError::new_err(message),
            Error::Invalid { .. } => PyValueError::new_err(message),
            Error::Unsupported { .. } => PyNotImplementedError::new_err(message),
            Error::OutOfMemory { .. } => PyMemoryError::new_err(message),
            Error::Io { kind, .. } => std::io::Error::new(kind, message).into(),
            _ => PyRuntimeError::new_err(message),
        })
    }
}

impl From<PyErr> for Exception {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Exception> for PyErr {
    fn from(Exception(error): Exception) -> Self {
        error
    }
}
