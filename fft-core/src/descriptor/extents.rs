//! Zero-padded input, cropped output, and windows.

use std::ops::Range;

use super::fields::Descriptor;
use crate::{Extent, Window};

/// Padding, cropping and windows. A side's strides and defaults are those of the elements that it holds.
///
/// ```
/// use fft_core::{Descriptor, Window};
///
/// let frames = Descriptor::real_forward::<f32>([512]).input_range(0..400).window(Window::Hann);
/// assert_eq!(frames.input_layout().lengths(), [400]);
///
/// let dealiased = Descriptor::real_forward::<f64>([96, 96]).output_frequencies([64, 64]);
/// assert_eq!(dealiased.output_layout().lengths(), [64, 33]);
/// ```
impl Descriptor {
    /// The part of each axis that the input holds. The rest is zero.
    #[inline]
    pub fn input_extents(mut self, extents: impl IntoIterator<Item: Into<Extent>>) -> Self {
        self.input.extents = self.listed(extents);
        self
    }

    /// The part of each axis that the output holds. The rest is not wanted.
    #[inline]
    pub fn output_extents(mut self, extents: impl IntoIterator<Item: Into<Extent>>) -> Self {
        self.output.extents = self.listed(extents);
        self
    }

    /// The input holds this range of the one axis.
    #[inline]
    pub fn input_range(self, range: Range<usize>) -> Self {
        self.input_extents([range])
    }

    /// The output holds this range of the one axis.
    #[inline]
    pub fn output_range(self, range: Range<usize>) -> Self {
        self.output_extents([range])
    }

    /// The input is the spectrum of a smaller transform, of these lengths: see [`Extent::Frequencies`].
    #[inline]
    pub fn input_frequencies(self, lengths: impl AsRef<[usize]>) -> Self {
        self.input_extents(lengths.as_ref().iter().copied().map(Extent::Frequencies))
    }

    /// The output has only the bins of a smaller transform, of these lengths: see [`Extent::Frequencies`].
    #[inline]
    pub fn output_frequencies(self, lengths: impl AsRef<[usize]>) -> Self {
        self.output_extents(lengths.as_ref().iter().copied().map(Extent::Frequencies))
    }

    /// Multiplies the input's elements by `window` as they are read.
    #[inline]
    pub fn window(self, window: impl Into<Window>) -> Self {
        Self { window: Some(window.into()), ..self }
    }

    /// What [`window`](Self::window) set.
    pub fn input_window(&self) -> Option<&Window> {
        self.window.as_ref()
    }

    /// Whole axes are the default, and so are not listed.
    fn listed(&self, extents: impl IntoIterator<Item: Into<Extent>>) -> Vec<Extent> {
        let extents = Vec::from_iter(extents.into_iter().map(Into::into));
        let is_whole =
            extents.len() == self.lengths.len() && extents.iter().all(|it| *it == Extent::Whole);
        if is_whole { Vec::new() } else { extents }
    }
}
