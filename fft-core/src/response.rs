//! What a filter does with the array that it is given.

/// What a filter's kernel `h` is, and so what it makes of an input `x`. Indices wrap round the period.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Response {
    /// A factor for each bin of the input's transform; for real data, for each bin that a real transform gives.
    /// All ones leave the input as it is.
    #[default]
    Spectrum,
    /// Taps of this shape: `y[j] = Σ x[j - l]·h[l]`.
    Convolution(Vec<usize>),
    /// Taps of this shape: `y[j] = Σ x[j + l]·conj(h[l])`.
    Correlation(Vec<usize>),
}

impl Response {
    /// The shape of the taps, unless it is a spectrum.
    pub fn taps(&self) -> Option<&[usize]> {
        match self {
            Self::Spectrum => None,
            Self::Convolution(shape) | Self::Correlation(shape) => Some(shape),
        }
    }
}
