//! The transforms of a signal's windowed frames.

use std::ops::Range;

use ndarray::{Array, ArrayRef, ArrayViewD, Axis, Dimension, IxDyn, Slice};

use super::framing::{Frames, Framing, Scaling, Spacing, framing_options};
use crate::array::Scalar;
use crate::array::axes::{AxisIndex, resolve_axis, signed};
use crate::array::storage::{check_output_shape, zeros};
use crate::array::temporary::Temporary;
use crate::{Call, Complex, Descriptor, Error, PlanKind, Result, Window};

fft_core::named_enum! {
    /// What lies for half a frame beyond each end of a signal, so that the first frame is centred on the first sample.
    #[derive(Default)]
    pub enum Boundary as "boundary" {
        /// Zeros.
        #[default]
        Zeros = "zeros",
        /// The signal, mirrored in its end sample.
        Even = "even",
        /// The signal, turned half round its end sample.
        Odd = "odd",
        /// The end sample.
        Constant = "constant",
        /// Nothing: the first frame starts at the first sample.
        None = "none",
    }
}

/// SciPy's, unless the signal is shorter.
const DEFAULT_FRAME_LENGTH: usize = 256;

/// An [`stft`] that has not run yet.
#[derive(Debug, Clone)]
#[must_use = "nothing runs until `run` or `run_into` is called"]
pub struct Stft<'a, A, D: Dimension> {
    signal: &'a ArrayRef<A, D>,
    axis: isize,
    boundary: Boundary,
    is_padded: bool,
    is_two_sided: bool,
    framing: Framing<'a>,
}

/// The short-time Fourier transform along the last axis, as in `scipy.signal`. That axis becomes the frequencies, and a new
/// last axis has the frames. Frames are 256 samples long by default, and none is longer than the signal.
///
/// ```
/// # use {anyfft::array::{Window, stft}, ndarray::Array1};
/// let tone = Array1::from_shape_fn(1000, |time| (std::f32::consts::TAU * time as f32 / 8.0).cos());
/// let bins = stft(&tone).window(Window::Hamming).frame_length(64).hop(16).run()?;
/// assert_eq!(bins.dim(), (33, 64));
/// assert!((bins[[8, 30]].norm() - 0.5).abs() < 1e-4);
/// # Ok::<(), anyfft::Error>(())
/// ```
pub fn stft<A: Scalar, D: Dimension>(signal: &ArrayRef<A, D>) -> Stft<'_, A, D> {
    let (boundary, framing) = (Boundary::Zeros, Framing::DEFAULT);
    Stft { signal, axis: -1, boundary, is_padded: true, is_two_sided: A::IS_COMPLEX, framing }
}

struct Shapes {
    axis: usize,
    frames: Frames,
    /// The samples that the boundary adds at each end.
    margin: usize,
    output: Vec<usize>,
}

impl<'a, A: Scalar, D: Dimension> Stft<'a, A, D> {
    framing_options!();

    /// The axis of time. A negative one counts from the end.
    pub fn axis(self, axis: impl AxisIndex) -> Self {
        Self { axis: signed(axis), ..self }
    }

    /// SciPy's `boundary`.
    pub fn boundary(self, boundary: Boundary) -> Self {
        Self { boundary, ..self }
    }

    /// SciPy's `padded`: whether zeros complete a last frame, which is otherwise left out. By default they do.
    pub fn padded(self, is_padded: bool) -> Self {
        Self { is_padded, ..self }
    }

    /// Gives the negative frequencies of a real signal too. A complex one always has them.
    pub fn two_sided(self) -> Self {
        Self { is_two_sided: true, ..self }
    }

    /// Gives the result as a new array. As in SciPy, each frame's bins lie together in memory.
    pub fn run(&self) -> Result<Array<Complex<A::Real>, D::Larger>> {
        let Shapes { axis, mut output, .. } = self.shapes()?;
        let rank = output.len();
        output[axis..].rotate_left(1);
        let order = Vec::from_iter((0..axis).chain([rank - 1]).chain(axis..rank - 1));
        let output = zeros(IxDyn(&output))?.permuted_axes(order);
        let mut output = output.into_dimensionality().expect("it has one more axis");
        self.run_into(&mut output).map(|()| output)
    }

    /// Writes the result to `output`, which must have its shape.
    pub fn run_into(&self, output: &mut ArrayRef<Complex<A::Real>, D::Larger>) -> Result<()> {
        let Shapes { axis, frames, margin, output: shape } = self.shapes()?;
        check_output_shape(output.shape(), &shape)?;
        let scale =
            self.framing.divisor(&self.framing.window.weights(&[frames.length])?)?.abs().recip();
        if output.is_empty() {
            return Ok(());
        }
        let (signal, mut output) = (self.signal.view().into_dyn(), output.view_mut().into_dyn());
        let (samples, count, time) =
            (signal.len_of(Axis(axis)), shape[shape.len() - 1], Axis(shape.len() - 1));
        // The frames that lie within the signal are read where they are. Only those at its ends are copied.
        let end = ((samples + margin - frames.length) / frames.hop + 1).min(count);
        let start = margin.div_ceil(frames.hop).min(end);
        for part in [0..start, start..end, end..count].into_iter().filter(|part| !part.is_empty()) {
            let first = (part.start * frames.hop) as isize - margin as isize;
            let reach = first..first + ((part.len() - 1) * frames.hop + frames.length) as isize;
            let mut bins = output.slice_axis_mut(time, Slice::from(part.clone()));
            if !A::IS_COMPLEX {
                bins.slice_axis_inplace(Axis(axis), Slice::from(..=frames.fft_length / 2));
            }
            match part == (start..end) {
                true => self.transform(
                    &signal.slice_axis(Axis(axis), Slice::from(reach)),
                    axis,
                    &frames,
                    scale,
                    &mut bins,
                ),
                false => self.transform(
                    &*self.extended(&signal, Axis(axis), margin, reach)?,
                    axis,
                    &frames,
                    scale,
                    &mut bins,
                ),
            }?;
        }
        if self.is_two_sided && !A::IS_COMPLEX {
            self.framing.resources.complete_spectrum(&mut output, &[axis])?;
        }
        Ok(())
    }

    /// One plan, whose batch is the signal's other axes and then its overlapping frames.
    fn transform(
        &self,
        signal: &ArrayRef<A, IxDyn>,
        axis: usize,
        frames: &Frames,
        scale: f64,
        bins: &mut ArrayRef<Complex<A::Real>, IxDyn>,
    ) -> Result<()> {
        let Framing { window, resources, .. } = &self.framing;
        let kind = if A::IS_COMPLEX { PlanKind::ComplexForward } else { PlanKind::RealForward };
        let mut descriptor = Descriptor::new(kind, A::PRECISION, [frames.fft_length])
            .scale(scale)
            .threads(resources.threads);
        if frames.length < frames.fft_length {
            descriptor = descriptor.input_range(0..frames.length);
        }
        if *window != Window::Boxcar {
            descriptor = descriptor.window(window.clone());
        }
        resources.with_views(signal, bins, |device, views @ [input, output]| {
            let hop = input.strides[axis] * frames.hop.min(input.shape[axis]) as isize;
            let descriptor = (descriptor.batch_axes(without(output.shape, axis)))
                .input_strides([input.strides[axis]])
                .input_distances([without(input.strides, axis), vec![hop]].concat())
                .output_strides([output.strides[axis]])
                .output_distances(without(output.strides, axis));
            resources.execute(Call::new(&*device.cached_plan(&descriptor)?, None), views)
        })
    }

    /// These samples of the signal, with its boundary and then zeros beyond its ends.
    fn extended(
        &self,
        signal: &ArrayViewD<'_, A>,
        axis: Axis,
        margin: usize,
        reach: Range<isize>,
    ) -> Result<Temporary<'a, A, IxDyn>> {
        let (resources, mut shape) = (self.framing.resources, signal.raw_dim());
        shape[axis.index()] = reach.len();
        let mut copy = resources.zeros::<A, _>(shape)?;
        let (samples, margin) = (signal.len_of(axis) as isize, margin as isize);
        let sides = [
            (-margin..0, Some(0)),
            (0..samples, None),
            (samples..samples + margin, Some(samples - 1)),
        ];
        for (times, end) in sides {
            let (start, stop) = (times.start.max(reach.start), times.end.min(reach.end));
            if start >= stop {
                continue;
            }
            let mut part =
                copy.slice_axis_mut(axis, (start - reach.start..stop - reach.start).into());
            let Some(end) = end else {
                resources.copy(&signal.slice_axis(axis, (start..stop).into()), &mut part)?;
                continue;
            };
            let nearest = Slice::from(end..=end);
            let mirrored = Slice::from(2 * end - stop + 1..=2 * end - start).step_by(-1);
            let terms: &[_] = match self.boundary {
                Boundary::Even => &[(1.0, mirrored)],
                Boundary::Odd => &[(2.0, nearest), (-1.0, mirrored)],
                Boundary::Constant => &[(1.0, nearest)],
                Boundary::Zeros | Boundary::None => &[],
            };
            for &(factor, samples) in terms {
                resources.add_scaled(factor, &signal.slice_axis(axis, samples), &mut part)?;
            }
        }
        Ok(copy)
    }

    fn shapes(&self) -> Result<Shapes> {
        let axis = resolve_axis(self.axis, self.signal.ndim())?;
        let samples = self.signal.len_of(Axis(axis));
        let mut length = self.framing.given_length().unwrap_or(DEFAULT_FRAME_LENGTH);
        if samples == 0 || length > samples && matches!(self.framing.window, Window::Weights(_)) {
            return Err(Error::invalid(
                "signal length",
                samples,
                "must be at least 1, and at least the window's",
            ));
        }
        length = length.min(samples);
        let frames = self.framing.frames(length, length)?;
        let margin = if self.boundary == Boundary::None { 0 } else { length / 2 };
        let beyond_first = samples + 2 * margin - length;
        // With a hop that is longer than a frame, there may be no last frame to complete.
        let has_partial = beyond_first % frames.hop > frames.hop.saturating_sub(length);
        let count = beyond_first / frames.hop + 1 + usize::from(self.is_padded && has_partial);
        let mut output = [self.signal.shape(), &[count]].concat();
        output[axis] =
            if self.is_two_sided { frames.fft_length } else { frames.fft_length / 2 + 1 };
        Ok(Shapes { axis, frames, margin, output })
    }
}

fn without<T: Copy>(values: &[T], index: usize) -> Vec<T> {
    [&values[..index], &values[index + 1..]].concat()
}
