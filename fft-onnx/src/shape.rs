//! Shapes in which a dimension may be unknown.

use crate::{Error, Result};

pub(crate) fn all_known(shape: &[usize]) -> Vec<Option<usize>> {
    shape.iter().copied().map(Some).collect()
}

/// The last dimension says whether a tensor is complex, and `required` is what onesided needs of it.
pub(crate) fn check_parts(parts: Option<usize>, required: Option<usize>) -> Result<()> {
    let rule = match (parts, required) {
        (Some(0 | 3..), _) => "must be 1 for real input, or 2 for complex",
        (Some(2), Some(1)) => "a onesided forward transform needs real input, for which it is 1",
        (Some(1), Some(2)) => "a onesided inverse transform needs complex input, for which it is 2",
        _ => return Ok(()),
    };
    Err(Error::invalid("last dimension", parts.unwrap_or_default(), rule))
}

/// Refuses a slice that does not hold just the tensor. Any part of its shape then has a product.
pub(crate) fn check_len(name: &'static str, len: usize, shape: &[usize]) -> Result<()> {
    let mut lengths = shape.iter().map(|&length| isize::try_from(length.max(1)).ok());
    let rule = match lengths.try_fold(1, |count: isize, length| count.checked_mul(length?)) {
        None => format!("the shape {shape:?} overflows the address space"),
        Some(_) if len == shape.iter().product() => return Ok(()),
        Some(_) => format!("must be the product of the shape, {shape:?}"),
    };
    Err(Error::invalid(name, len, rule))
}
