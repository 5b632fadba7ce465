//! How a signal is cut into frames: the options that both directions share.

use crate::array::resources::Resources;
use crate::{Error, Result, Window};

/// What the bins of a short-time transform are divided by.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub enum Scaling {
    /// The sum of the window, so that a bin is an amplitude.
    #[default]
    Spectrum,
    /// The root of this sample rate times the sum of the window's squares, so that a bin's square is a power density.
    Psd(f64),
    /// Nothing.
    None,
}

#[derive(Debug, Clone, Copy)]
pub enum Spacing {
    HalfOverlap,
    Overlap(usize),
    Gap(usize),
    Hop(usize),
}

#[derive(Debug, Clone)]
pub struct Framing<'a> {
    pub window: Window,
    pub frame_length: Option<usize>,
    pub spacing: Spacing,
    pub fft_length: Option<usize>,
    pub scaling: Scaling,
    pub resources: Resources<'a>,
}

/// The same, with the defaults filled in.
pub struct Frames {
    /// The samples of a frame.
    pub length: usize,
    /// The samples from one to the next.
    pub hop: usize,
    /// The length to which each is padded.
    pub fft_length: usize,
}

impl Framing<'_> {
    pub const DEFAULT: Self = Self {
        window: Window::Hann,
        frame_length: None,
        spacing: Spacing::HalfOverlap,
        fft_length: None,
        scaling: Scaling::Spectrum,
        resources: Resources::DEFAULT,
    };

    /// The length that the user gave, by itself or as a window's.
    pub fn given_length(&self) -> Option<usize> {
        match &self.window {
            Window::Weights(weights) => self.frame_length.or(Some(weights.len())),
            _ => self.frame_length,
        }
    }

    pub fn frames(&self, length: usize, default_fft_length: usize) -> Result<Frames> {
        let fft_length = self.fft_length.unwrap_or(default_fft_length);
        let hop = match self.spacing {
            _ if length == 0 => {
                return Err(Error::invalid("frame length", 0, "must be at least 1"));
            }
            _ if fft_length < length => {
                return Err(Error::invalid(
                    "FFT length",
                    fft_length,
                    format!("must be at least the frame's, {length}"),
                ));
            }
            Spacing::HalfOverlap => length - length / 2,
            Spacing::Overlap(overlap) if overlap < length => length - overlap,
            Spacing::Overlap(overlap) => {
                return Err(Error::invalid(
                    "overlap",
                    overlap,
                    format!("must be less than the frame's length, {length}"),
                ));
            }
            Spacing::Gap(gap) => length.saturating_add(gap),
            Spacing::Hop(0) => return Err(Error::invalid("hop", 0, "must be at least 1")),
            Spacing::Hop(hop) => hop,
        };
        Ok(Frames { length, hop, fft_length })
    }

    /// What the bins are divided by, given the window's weights.
    pub fn divisor(&self, weights: &[f64]) -> Result<f64> {
        let divisor = match self.scaling {
            Scaling::Spectrum => weights.iter().sum(),
            Scaling::Psd(rate) => {
                (rate * weights.iter().map(|weight| weight * weight).sum::<f64>()).sqrt()
            }
            Scaling::None => 1.0,
        };
        let rule = || format!("with this window it would divide by {divisor}");
        if divisor.is_normal() {
            Ok(divisor)
        } else {
            Err(Error::invalid("scaling", format_args!("{:?}", self.scaling), rule()))
        }
    }
}

/// The methods that set a builder's `framing`.
macro_rules! framing_options {
    () => {
        /// SciPy's `window`: a [`Window`](crate::Window), or a slice of weights. The default is Hann's.
        pub fn window(mut self, window: impl Into<$crate::Window>) -> Self {
            self.framing.window = window.into();
            self
        }

        /// SciPy's `nperseg`: the samples of a frame. A slice of weights gives its own.
        pub fn frame_length(mut self, samples: usize) -> Self {
            self.framing.frame_length = Some(samples);
            self
        }

        /// SciPy's `noverlap`: the samples that a frame shares with the next. The default is half of them.
        pub fn overlap(mut self, samples: usize) -> Self {
            self.framing.spacing = Spacing::Overlap(samples);
            self
        }

        /// The samples from the start of one frame to that of the next, in place of an [`overlap`](Self::overlap).
        pub fn hop(mut self, samples: usize) -> Self {
            self.framing.spacing = Spacing::Hop(samples);
            self
        }

        /// For bindings: SciPy's negative `noverlap`, which leaves this many samples between two frames.
        #[doc(hidden)]
        pub fn gap(mut self, samples: usize) -> Self {
            self.framing.spacing = Spacing::Gap(samples);
            self
        }

        /// SciPy's `nfft`: the length to which a frame is padded with zeros.
        pub fn fft_length(mut self, length: usize) -> Self {
            self.framing.fft_length = Some(length);
            self
        }

        /// SciPy's `scaling`, with its `fs`.
        pub fn scaling(mut self, scaling: Scaling) -> Self {
            self.framing.scaling = scaling;
            self
        }

        /// Runs the transforms on `device`.
        pub fn on(mut self, device: &'a $crate::Device) -> Self {
            self.framing.resources.device = Some(device);
            self
        }

        /// The most CPU threads to use. The default is 1; 0 is one for each core.
        pub fn threads(mut self, threads: usize) -> Self {
            self.framing.resources.threads = threads;
            self
        }

        #[doc(hidden)]
        pub fn with_resources(mut self, resources: $crate::array::binding::Resources<'a>) -> Self {
            self.framing.resources = resources;
            self
        }

        /// For bindings: the shape of the result, and how it is framed.
        #[doc(hidden)]
        pub fn outline(&self) -> Result<(Vec<usize>, Frames)> {
            self.shapes().map(|shapes| (shapes.output, shapes.frames))
        }
    };
}
pub(super) use framing_options;
