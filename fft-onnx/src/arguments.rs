//! A node's opset, its attributes, and its inputs that are single integers.

use crate::{Error, Result};

/// What is known of an optional input: one integer, `int32` or `int64`.
///
/// ```
/// use fft_onnx::Input;
///
/// assert_eq!(Input::from(16_i32), Input::Known(16));
/// assert_eq!(Input::from(None::<i64>), Input::Absent);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input<T = i64> {
    /// The node does not have it, so the operator's default holds.
    #[default]
    Absent,
    /// The graph computes it. Shapes can be inferred in part, and nothing can run.
    Unknown,
    /// Its value.
    Known(T),
}

impl From<i32> for Input {
    fn from(value: i32) -> Self {
        Self::Known(value.into())
    }
}

impl From<i64> for Input {
    fn from(value: i64) -> Self {
        Self::Known(value)
    }
}

impl<T: Into<Self>> From<Option<T>> for Input {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Absent, Into::into)
    }
}

impl Input {
    pub(crate) fn positive(self, name: &'static str) -> Result<Input<usize>> {
        match self {
            Self::Absent => Ok(Input::Absent),
            Self::Unknown => Ok(Input::Unknown),
            Self::Known(value @ ..1) => Err(Error::invalid(name, value, "must be at least 1")),
            Self::Known(value) => (value.try_into().map(Input::Known))
                .map_err(|_| Error::invalid(name, value, "overflows the address space")),
        }
    }
}

impl<T> Input<T> {
    /// Its value, or `default` if it is absent. `None` stands for one that is not known.
    pub(crate) fn or(self, default: Option<T>) -> Option<T> {
        match self {
            Self::Absent => default,
            Self::Unknown => None,
            Self::Known(value) => Some(value),
        }
    }
}

/// Refuses to run without a value.
pub(crate) fn known<T>(name: &'static str, value: Option<T>) -> Result<T> {
    value.ok_or_else(|| Error::invalid(name, "unknown", "must be given before the node runs"))
}

pub(crate) fn check_opset(opset: i64) -> Result<()> {
    match opset {
        17.. => Ok(()),
        _ => Err(Error::invalid("opset", opset, "must be at least 17, which added the operator")),
    }
}

pub(crate) fn flag(name: &'static str, value: i64) -> Result<bool> {
    match value {
        0 | 1 => Ok(value == 1),
        _ => Err(Error::invalid(name, value, "must be 0 or 1")),
    }
}
