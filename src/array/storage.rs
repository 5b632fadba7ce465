//! New arrays, whose lack of memory is an error, and corners of given ones.

use bytemuck::Zeroable;
use ndarray::{Array, ArrayRef, ArrayView, Dimension, Slice};

use crate::{Error, Result};

#[inline(always)]
pub(super) fn zeros<A: Zeroable, D: Dimension>(shape: D) -> Result<Array<A, D>> {
    allocate(shape, |len| bytemuck::try_zeroed_vec(len).ok())
}

/// A row-major copy.
pub(super) fn packed<A: Zeroable + Clone, D: Dimension>(
    array: &ArrayRef<A, D>,
) -> Result<Array<A, D>> {
    let mut copy = zeros(array.raw_dim())?;
    copy.assign(array);
    Ok(copy)
}

/// The first of `elements`, in row-major order. There must be enough.
pub(super) fn collect<A, D: Dimension>(
    shape: D,
    elements: impl Iterator<Item = A>,
) -> Result<Array<A, D>> {
    allocate(shape, |len| {
        let mut all = Vec::new();
        all.try_reserve_exact(len).ok()?;
        all.extend(elements.take(len));
        Some(all)
    })
}

#[inline(always)]
fn allocate<A, D: Dimension>(
    shape: D,
    fill: impl FnOnce(usize) -> Option<Vec<A>>,
) -> Result<Array<A, D>> {
    let len = elements::<A>(&shape)?;
    let all = fill(len).ok_or_else(|| Error::out_of_memory(len * size_of::<A>()))?;
    Array::from_shape_vec(shape.clone(), all).map_err(|_| overflow(shape.slice()))
}

/// How many an array of this shape has, if its bytes can be addressed.
#[inline(always)]
pub(super) fn elements<A>(shape: &impl Dimension) -> Result<usize> {
    let len = shape.size_checked().filter(|&len| std::alloc::Layout::array::<A>(len).is_ok());
    len.ok_or_else(|| overflow(shape.slice()))
}

#[cold]
fn overflow(shape: &[usize]) -> Error {
    let rule = "the array's size overflows the address space";
    Error::invalid("shape", format_args!("{shape:?}"), rule)
}

#[inline]
pub(super) fn check_output_shape(given: &[usize], needed: &[usize]) -> Result<()> {
    if given.iter().eq(needed) {
        return Ok(());
    }
    Err(Error::invalid("output shape", format_args!("{given:?}"), format!("must be {needed:?}")))
}

/// As much of `array` as lies within `shape`.
pub(super) fn truncated<'a, A, D: Dimension>(
    array: &'a ArrayRef<A, D>,
    shape: &[usize],
) -> ArrayView<'a, A, D> {
    array.slice_each_axis(|it| Slice::from(..it.len.min(shape[it.axis.index()])))
}
