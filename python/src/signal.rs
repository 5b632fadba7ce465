//! The functions of `scipy.signal`.

use anyfft::array::binding::Frames;
use anyfft::array::ndarray::{Dimension, IxDyn};
use anyfft::array::{self, Float, Istft, Scalar, Scaling};
use anyfft::{Complex, Error, Precision, Window};
use pyo3::prelude::*;

use crate::error::Result;
use crate::home::Home;
use crate::tensor::{Tensor, with_scalar};

/// The two arrays have one type.
#[pyfunction]
pub fn convolve<'py>(
    inputs: [Bound<'py, PyAny>; 2],
    correlates: bool,
    mode: &str,
    axes: Option<Vec<isize>>,
    threads: usize,
    gpu: Option<Bound<'py, PyAny>>,
) -> Result<Bound<'py, PyAny>> {
    let home = Home::new(inputs[0].py(), gpu)?;
    let (first, second) = (home.input(&inputs[0])?, home.input(&inputs[1])?);
    with_scalar!(first.layout.number, A => {
        let (first, second) = (first.view::<A>(), second.view::<A>());
        let start = if correlates { array::correlate } else { array::fftconvolve };
        let call = start(&first, &second).mode(mode.parse()?).with_resources(home.resources(None, threads)?);
        let call = axes.into_iter().fold(call, |call, axes| call.axes(axes));
        let mut output = home.empty::<A>(call.output_shape()?.slice())?;
        let mut view = output.view_mut();
        home.py.detach(|| call.run_into(&mut view))?;
        Ok(output.array)
    })
}

/// The package's `_Framing`.
#[derive(FromPyObject)]
pub struct Framing {
    window: GivenWindow,
    frame_length: Option<usize>,
    overlap: Option<isize>,
    fft_length: Option<usize>,
    /// The sample rate, if the bins are scaled as a power density.
    density_rate: Option<f64>,
    is_two_sided: bool,
    threads: usize,
}

#[derive(FromPyObject)]
enum GivenWindow {
    Named(String),
    Weights(Vec<f64>),
}

/// The result, and the samples of a frame, of a hop and of a padded frame.
type Framed<'py> = (Bound<'py, PyAny>, [usize; 3]);

/// Gives either direction's builder the options that they share.
macro_rules! framed {
    ($call:expr, $framing:expr, $home:expr) => {{
        let window = match &$framing.window {
            GivenWindow::Named(name) => name.parse()?,
            GivenWindow::Weights(weights) => Window::from(&weights[..]),
        };
        let call = $call.window(window).with_resources($home.resources(None, $framing.threads)?);
        let call = call.scaling($framing.density_rate.map_or(Scaling::Spectrum, Scaling::Psd));
        let call = $framing.frame_length.into_iter().fold(call, |call, it| call.frame_length(it));
        let call = match $framing.overlap {
            None => call,
            Some(samples @ 0..) => call.overlap(samples.unsigned_abs()),
            Some(samples) => call.gap(samples.unsigned_abs()),
        };
        $framing.fft_length.into_iter().fold(call, |call, it| call.fft_length(it))
    }};
}

/// The result has the frames where the signal has time, and then the bins, so that each frame's lie together.
#[pyfunction]
pub fn stft<'py>(
    x: &Bound<'py, PyAny>,
    framing: Framing,
    boundary: &str,
    is_padded: bool,
    axis: isize,
    gpu: Option<Bound<'py, PyAny>>,
) -> Result<Framed<'py>> {
    let home = Home::new(x.py(), gpu)?;
    let signal = home.input(x)?;
    with_scalar!(signal.layout.number, A => {
        let signal = signal.view::<A>();
        let call = framed!(array::stft(&signal), framing, home).axis(axis).boundary(boundary.parse()?).padded(is_padded);
        let call = if framing.is_two_sided { call.two_sided() } else { call };
        let (mut shape, Frames { length, hop, fft_length }) = call.outline()?;
        let (bins, frames) = (axis.rem_euclid(signal.ndim() as isize) as usize, signal.ndim());
        shape.swap(bins, frames);
        let mut output = home.empty::<Complex<<A as Scalar>::Real>>(&shape)?;
        let mut view = output.view_mut();
        view.swap_axes(bins, frames);
        home.py.detach(|| call.run_into(&mut view))?;
        Ok((output.array, [length, hop, fft_length]))
    })
}

/// `axes` are those of the frequencies and of the frames.
#[pyfunction]
pub fn istft<'py>(
    bins: &Bound<'py, PyAny>,
    framing: Framing,
    has_boundary: bool,
    axes: [isize; 2],
    gpu: Option<Bound<'py, PyAny>>,
) -> Result<Framed<'py>> {
    let home = Home::new(bins.py(), gpu)?;
    let bins = home.input(bins)?;
    match bins.layout.number.precision {
        _ if !bins.layout.number.is_complex => {
            Err(Error::invalid("input", "real", "must be complex").into())
        }
        Precision::Double => invert::<f64>(&home, &bins, &framing, has_boundary, axes),
        _ => invert::<f32>(&home, &bins, &framing, has_boundary, axes),
    }
}

fn invert<'py, T: Float>(
    home: &Home<'py>,
    bins: &Tensor<'py>,
    framing: &Framing,
    has_boundary: bool,
    [frequencies, frames]: [isize; 2],
) -> Result<Framed<'py>> {
    fn run<'py, B: Scalar>(home: &Home<'py>, call: Istft<'_, B, IxDyn>) -> Result<Framed<'py>> {
        let (shape, Frames { length, hop, fft_length }) = call.outline()?;
        let mut output = home.empty::<B>(&shape)?;
        let mut view = output.view_mut();
        home.py.detach(|| call.run_into(&mut view))?;
        Ok((output.array, [length, hop, fft_length]))
    }
    let bins = bins.view::<Complex<T>>();
    let call = framed!(array::istft(&bins), framing, home)
        .axes(frequencies, frames)
        .boundary(has_boundary);
    if framing.is_two_sided { run(home, call.two_sided()) } else { run(home, call) }
}
