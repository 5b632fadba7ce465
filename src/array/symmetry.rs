//! The passes over a result that turn one transform into a relative of it.

use ndarray::{ArrayRef, ArrayView, ArrayViewMut, Axis, Dimension, Slice};

use super::Scalar;
use super::resources::Resources;
use crate::Result;

impl Resources<'_> {
    /// Moves index `k` to `-k mod n` along each of `axes`, which turns the exponent's sign.
    pub(super) fn negate_indices<A: Scalar, D: Dimension>(
        self,
        array: &mut ArrayRef<A, D>,
        axes: &[usize],
    ) -> Result<()> {
        axes.iter().try_for_each(|&axis| {
            self.reverse(&mut array.slice_axis_mut(Axis(axis), Slice::from(1..)), Axis(axis))
        })
    }

    /// Fills a real signal's spectrum from the first `n/2 + 1` bins of the last of `axes`.
    pub(super) fn complete_spectrum<A: Scalar, D: Dimension>(
        self,
        spectrum: &mut ArrayRef<A, D>,
        axes: &[usize],
    ) -> Result<()> {
        let Some((&halved, others)) = axes.split_last() else { return Ok(()) };
        let bins = spectrum.shape()[halved] / 2 + 1;
        let (known, missing) = spectrum.view_mut().split_at(Axis(halved), bins);
        let mut mirrored = known.slice_axis(Axis(halved), Slice::from(1..=missing.shape()[halved]));
        mirrored.invert_axis(Axis(halved));
        self.mirror(mirrored, missing, others)
    }

    /// `target[k]` becomes the conjugate of `source[-k mod n]` along each of `axes`.
    fn mirror<A: Scalar, D: Dimension>(
        self,
        source: ArrayView<'_, A, D>,
        mut target: ArrayViewMut<'_, A, D>,
        axes: &[usize],
    ) -> Result<()> {
        if target.is_empty() {
            return Ok(());
        }
        let Some((&axis, others)) = axes.split_first() else {
            return self.copy_conjugate(&source, &mut target);
        };
        let (source_zero, mut source_rest) = source.split_at(Axis(axis), 1);
        let (target_zero, target_rest) = target.split_at(Axis(axis), 1);
        source_rest.invert_axis(Axis(axis));
        self.mirror(source_zero, target_zero, others)?;
        self.mirror(source_rest, target_rest, others)
    }
}
