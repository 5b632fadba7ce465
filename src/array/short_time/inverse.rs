//! A signal from its frames' spectra, by weighted overlap-add: the least-squares estimate of Griffin and Lim, "Signal
//! estimation from modified short-time Fourier transform" (1984).

use std::marker::PhantomData;

use ndarray::{Array, Array1, ArrayRef, Axis, Dimension, Ix1, IxDyn, s};

use super::framing::{Frames, Framing, Scaling, Spacing, framing_options};
use super::overlap_add::OverlapAdd;
use crate::array::axes::{AxisIndex, resolve_axes, signed};
use crate::array::storage::{check_output_shape, collect, zeros};
use crate::array::transform::{DefaultAxes, Direction, Family};
use crate::array::{Float, Scalar, Transform};
use crate::{Complex, Error, Result};

/// SciPy's: a sample whose windows' squares add up to no more than this cannot be recovered.
const LEAST_COVER: f64 = 1e-10;

/// An [`istft`] to an array of `B`, which has not run yet.
#[derive(Debug, Clone)]
#[must_use = "nothing runs until `run` or `run_into` is called"]
pub struct Istft<'a, B: Scalar, D: Dimension> {
    bins: &'a ArrayRef<Complex<B::Real>, D>,
    /// Of the frequencies, and of the frames.
    axes: [isize; 2],
    has_boundary: bool,
    framing: Framing<'a>,
    signal: PhantomData<B>,
}

/// The inverse of [`stft`](super::stft), as in `scipy.signal`: the last two axes, of frequencies and of frames, become one of
/// time. By default the signal is real, and a frame's length follows from its bins.
///
/// A window whose overlapping copies leave some sample with no weight is an error.
///
/// ```
/// # use {anyfft::array::{istft, stft}, ndarray::Array1};
/// let signal = Array1::from_shape_fn(512, |time| (time as f64).sqrt());
/// let bins = stft(&signal).frame_length(64).run()?;
/// assert!((istft(&bins).run()? - signal).iter().all(|error| error.abs() < 1e-12));
/// assert!(istft(&bins).overlap(0).run().is_err());
/// # Ok::<(), anyfft::Error>(())
/// ```
pub fn istft<T: Float, D: Dimension>(bins: &ArrayRef<Complex<T>, D>) -> Istft<'_, T, D> {
    Istft {
        bins,
        axes: [-2, -1],
        has_boundary: true,
        framing: Framing::DEFAULT,
        signal: PhantomData,
    }
}

impl<'a, T: Float, D: Dimension> Istft<'a, T, D> {
    /// Takes the negative frequencies too, and gives a complex signal.
    pub fn two_sided(self) -> Istft<'a, Complex<T>, D> {
        let Self { bins, axes, has_boundary, framing, .. } = self;
        Istft { bins, axes, has_boundary, framing, signal: PhantomData }
    }
}

struct Shapes {
    /// The input's axes: the others, then that of the frames, then that of the frequencies.
    order: Vec<usize>,
    frames: Frames,
    /// The samples that are dropped at each end.
    margin: usize,
    time: usize,
    output: Vec<usize>,
}

impl<'a, B: Scalar, D: Dimension> Istft<'a, B, D> {
    framing_options!();

    /// SciPy's `freq_axis` and `time_axis`. A negative one counts from the end.
    pub fn axes(self, frequencies: impl AxisIndex, frames: impl AxisIndex) -> Self {
        Self { axes: [signed(frequencies), signed(frames)], ..self }
    }

    /// SciPy's `boundary`: whether half a frame was added at each end, and is to be dropped. By default it was.
    pub fn boundary(self, has_boundary: bool) -> Self {
        Self { has_boundary, ..self }
    }

    /// Gives the result as a new array.
    pub fn run(&self) -> Result<Array<B, D::Smaller>> {
        let mut output = zeros(IxDyn(&self.shapes()?.output))?
            .into_dimensionality()
            .expect("it has one axis fewer");
        self.run_into(&mut output).map(|()| output)
    }

    /// Writes the result to `output`, which must have its shape.
    pub fn run_into(&self, output: &mut ArrayRef<B, D::Smaller>) -> Result<()> {
        let Shapes { order, frames, margin, time, output: shape } = self.shapes()?;
        check_output_shape(output.shape(), &shape)?;
        let window = self.framing.window.weights(&[frames.length])?;
        self.check_cover(&window, frames.hop)?;
        let divisor = self.framing.divisor(&window)?;
        if output.is_empty() {
            return Ok(());
        }

        let bins = self.bins.view().into_dyn().permuted_axes(order);
        let family = if B::IS_COMPLEX { Family::Complex } else { Family::HermitianToReal };
        let resources = self.framing.resources;
        let transform =
            Transform::<_, B, _>::new(&bins, family, Direction::Inverse, DefaultAxes::Last(1))
                .with_resources(resources)
                .length(frames.fft_length);
        let mut segments = resources.zeros(transform.output_shape()?)?;
        transform.run_into(&mut segments)?;
        let (signals, count) = (output.len() / shape[time], bins.len_of(Axis(bins.ndim() - 2)));
        let segments = segments.view().into_shape_with_order((signals, count, frames.fft_length));

        let mut cover: Array1<f64> = zeros(Ix1(shape[time] + 2 * margin))?;
        let cover = cover.as_slice_mut().expect("it is new");
        for frame in 0..count {
            let sums = cover[frame * frames.hop..].iter_mut();
            sums.zip(&window).for_each(|(sum, weight)| *sum += weight * weight);
        }
        let gains = cover[margin..]
            .iter()
            .map(|&sum| if sum > LEAST_COVER { divisor / sum } else { divisor });
        let sum = OverlapAdd {
            segments: segments.expect("it is row-major").slice_move(s![.., .., ..frames.length]),
            window: collect(Ix1(window.len()), window.iter().copied().map(B::Real::round_from))?,
            hop: frames.hop,
            margin,
            gains: collect(Ix1(shape[time]), gains.map(B::Real::round_from))?,
        };
        let time_last = Vec::from_iter((0..shape.len()).filter(|&axis| axis != time).chain([time]));
        sum.run(resources, &mut output.view_mut().into_dyn().permuted_axes(time_last))
    }

    /// The condition of nonzero overlap-add.
    fn check_cover(&self, window: &[f64], hop: usize) -> Result<()> {
        let cover = |phase: usize| {
            window.iter().skip(phase).step_by(hop).map(|weight| weight * weight).sum::<f64>()
        };
        let Some(phase) = (0..hop).find(|&phase| cover(phase) <= LEAST_COVER) else {
            return Ok(());
        };
        let rule = format!(
            "cannot be inverted at a hop of {hop}: no frame gives any weight to sample {phase} of each hop"
        );
        Err(Error::invalid("window", &self.framing.window, rule))
    }

    fn shapes(&self) -> Result<Shapes> {
        let shape = self.bins.shape();
        let axes = resolve_axes(Some(&self.axes), 2, shape.len())?;
        let (bins, count) = (shape[axes[0]], shape[axes[1]]);
        if bins == 0 || count == 0 {
            return Err(Error::invalid(
                "input shape",
                format_args!("{shape:?}"),
                "must have a frequency and a frame",
            ));
        }
        let implied = if B::IS_COMPLEX { bins } else { 2 * (bins - 1) };
        let length = self.framing.given_length().unwrap_or(implied);
        // A real frame of odd length has as many bins as one that is a sample shorter.
        let frames = self.framing.frames(
            length,
            if !B::IS_COMPLEX && length == implied + 1 { length } else { implied },
        )?;
        let margin = if self.has_boundary { length / 2 } else { 0 };
        let samples = (count - 1).saturating_mul(frames.hop).saturating_add(length) - 2 * margin;
        let length_of = |axis: usize| if axis == axes[1] { samples } else { shape[axis] };
        Ok(Shapes {
            order: (0..shape.len())
                .filter(|axis| !axes.contains(axis))
                .chain([axes[1], axes[0]])
                .collect(),
            frames,
            margin,
            time: axes[1] - usize::from(axes[0] < axes[1]),
            output: (0..shape.len()).filter(|&axis| axis != axes[0]).map(length_of).collect(),
        })
    }
}
