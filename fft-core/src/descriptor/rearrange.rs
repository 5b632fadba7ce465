//! Copies that rearrange an array: between any two layouts, channel shuffles, and permutations of the axes.

use super::Descriptor;
use super::layout::packed_strides;
use crate::{ArrayType, Element, Error, PlanKind, Result};

/// Rearranging an array, which is packed and row-major by default. [`inverse`](Self::inverse)
/// gives the way back.
impl Descriptor {
    /// Moves an array of `E` from one layout to another: with suitable strides, a transpose.
    #[inline]
    pub fn copy<E: Element>(lengths: impl AsRef<[usize]>) -> Self {
        let array = if E::IS_COMPLEX { ArrayType::ComplexInterleaved } else { ArrayType::Real };
        Self::new(PlanKind::Copy, E::PRECISION, lengths).input_type(array).output_type(array)
    }

    /// The channel shuffle, as oneDNN defines it. Along an axis of length `C` with groups of `G`,
    /// `output[u + v·C/G] = input[u·G + v]`. Its [`inverse`](Self::inverse) is the backward form.
    ///
    /// It is a [`copy`](Self::copy) in which that axis is split in two, `[C/G, G]`.
    ///
    /// ```
    /// use fft_core::Descriptor;
    ///
    /// let shuffle = Descriptor::shuffle::<f32>([6, 10], 0, 3)?;
    /// assert_eq!(shuffle.lengths(), [2, 3, 10]);
    /// assert_eq!(shuffle.output_layout().strides(), [10, 20, 1]);
    /// assert!(Descriptor::shuffle::<f32>([6, 10], 0, 4).is_err());
    /// # Ok::<(), fft_core::Error>(())
    /// ```
    pub fn shuffle<E: Element>(
        shape: impl AsRef<[usize]>,
        axis: usize,
        group_size: usize,
    ) -> Result<Self> {
        let mut lengths = shape.as_ref().to_vec();
        let &length = lengths.get(axis).ok_or_else(|| {
            let rule = format!("is out of range for an array of rank {}", lengths.len());
            Error::invalid("axis", axis, rule)
        })?;
        if group_size == 0 {
            return Err(Error::invalid("group size", group_size, "must be at least 1"));
        }
        if !length.is_multiple_of(group_size) {
            let rule = format!("must divide the axis's length, {length}");
            return Err(Error::invalid("group size", group_size, rule));
        }
        lengths.splice(axis..=axis, [length / group_size, group_size]);
        let mut order: Vec<_> = (0..lengths.len()).collect();
        order.swap(axis, axis + 1);
        Self::permute::<E>(lengths, order)
    }

    /// A transpose of any rank: axis `i` of the output is axis `order[i]` of the input, as in NumPy.
    ///
    /// ```
    /// use fft_core::Descriptor;
    ///
    /// let channels_last = Descriptor::permute::<f32>([3, 4, 5], [1, 2, 0])?;
    /// assert_eq!(channels_last.output_layout().strides(), [1, 15, 3]);
    /// # Ok::<(), fft_core::Error>(())
    /// ```
    pub fn permute<E: Element>(
        shape: impl AsRef<[usize]>,
        order: impl AsRef<[usize]>,
    ) -> Result<Self> {
        let (shape, order) = (shape.as_ref(), order.as_ref());
        let mut sorted = order.to_vec();
        sorted.sort_unstable();
        if !sorted.into_iter().eq(0..shape.len()) {
            let rule = format!("must name each of the {} axes once", shape.len());
            return Err(Error::invalid("axis order", format_args!("{order:?}"), rule));
        }
        let permuted: Vec<_> = order.iter().map(|&axis| shape[axis]).collect();
        let mut strides = vec![0; shape.len()];
        for (&axis, stride) in order.iter().zip(packed_strides(&permuted, 1)) {
            strides[axis] = stride;
        }
        Ok(Self::copy::<E>(shape).output_strides(strides))
    }
}
