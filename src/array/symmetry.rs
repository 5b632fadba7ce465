//! The passes over a result that turn one transform into a relative of it.

use ndarray::{ArrayRef, ArrayView, ArrayViewMut, Axis, Dimension, Slice, Zip};

use super::Scalar;

fn conjugate_of<A: Scalar>(number: A) -> A {
    A::from_complex(number.into_complex().conj())
}

pub(super) fn conjugate<A: Scalar, D: Dimension>(array: &mut ArrayRef<A, D>) {
    array.mapv_inplace(conjugate_of);
}

/// Moves index `k` to `-k mod n` along each of `axes`, which turns the exponent's sign.
pub(super) fn negate_indices<A, D: Dimension>(array: &mut ArrayRef<A, D>, axes: &[usize]) {
    for axis in axes.iter().map(|&axis| Axis(axis)) {
        let pairs = (array.len_of(axis) - 1) / 2;
        let (low, mut high) = array.slice_axis_mut(axis, Slice::from(1..)).split_at(axis, pairs);
        high.invert_axis(axis);
        Zip::from(low)
            .and(high.slice_axis_mut(axis, Slice::from(..pairs)))
            .for_each(std::mem::swap);
    }
}

/// Fills a real signal's spectrum from the first `n/2 + 1` bins of the last of `axes`.
pub(super) fn complete_spectrum<A: Scalar, D: Dimension>(
    spectrum: &mut ArrayRef<A, D>,
    axes: &[usize],
) {
    let Some((&halved, others)) = axes.split_last() else { return };
    let bins = spectrum.shape()[halved] / 2 + 1;
    let (known, missing) = spectrum.view_mut().split_at(Axis(halved), bins);
    let mut mirrored = known.slice_axis(Axis(halved), Slice::from(1..=missing.shape()[halved]));
    mirrored.invert_axis(Axis(halved));
    mirror(mirrored, missing, others);
}

/// `target[k]` becomes the conjugate of `source[-k mod n]` along each of `axes`.
fn mirror<A: Scalar, D: Dimension>(
    source: ArrayView<'_, A, D>,
    target: ArrayViewMut<'_, A, D>,
    axes: &[usize],
) {
    if target.is_empty() {
        return;
    }
    let Some((&axis, others)) = axes.split_first() else {
        return Zip::from(target).and(source).for_each(|to, &from| *to = conjugate_of(from));
    };
    let (source_zero, mut source_rest) = source.split_at(Axis(axis), 1);
    let (target_zero, target_rest) = target.split_at(Axis(axis), 1);
    source_rest.invert_axis(Axis(axis));
    mirror(source_zero, target_zero, others);
    mirror(source_rest, target_rest, others);
}
