//! Shapes in which a dimension may be unknown.

use crate::arguments::known;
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

/// A shape that must be known by now, for want of the input called `missing` if it is not.
pub(crate) fn complete(shape: Vec<Option<usize>>, missing: &'static str) -> Result<Vec<usize>> {
    let shape =
        shape.into_iter().map(|length| known(missing, length)).collect::<Result<Vec<_>>>()?;
    check_size("output shape", &shape).map(|()| shape)
}

/// Refuses a slice that does not hold just the tensor.
pub(crate) fn check_len(name: &'static str, len: usize, shape: &[usize]) -> Result<()> {
    check_size("shape", shape)?;
    if len == shape.iter().product() {
        return Ok(());
    }
    Err(Error::invalid(name, len, format!("must be the product of the shape, {shape:?}")))
}

/// After this, no product of some of its dimensions overflows, even as bytes.
fn check_size(name: &'static str, shape: &[usize]) -> Result<()> {
    let bytes = shape.iter().fold(size_of::<f64>(), |bytes, &it| bytes.saturating_mul(it.max(1)));
    let overflow =
        |_| Error::invalid(name, format_args!("{shape:?}"), "overflows the address space");
    isize::try_from(bytes).map(drop).map_err(overflow)
}
