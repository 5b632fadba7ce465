//! The STFT operator.

use anyfft::array::{Boundary, Scalar, Scaling, stft};
use anyfft::{Complex, Window};
use bytemuck::{cast_slice, cast_slice_mut};
use ndarray::{ArrayView2, ArrayViewMut3};
use num_traits::ToPrimitive;

use crate::arguments::{check_opset, flag, known};
use crate::lines::Method;
use crate::shape::{all_known, check_len, check_parts, complete};
use crate::{Device, Error, Input, Result, Value};

/// A checked STFT node, of opset 17 or later.
///
/// A signal of `[batch, samples, 1 or 2]` gives `[batch, frames, bins, 2]`. There are
/// `(samples - frame_length)/frame_step + 1` frames, and `frame_length/2 + 1` bins if it is onesided,
/// or else `frame_length`. A signal of `[batch, samples]`, as PyTorch exports it, is real.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Stft<'a> {
    step: Option<usize>,
    length: Input<usize>,
    method: Method<'a>,
}

impl<'a> Stft<'a> {
    /// A node with these attributes. The only one is `onesided`. Its default is 1, so a complex signal
    /// needs it set to 0.
    ///
    /// ```
    /// # use fft_onnx::Stft;
    /// assert!(Stft::new(17, [("onesided", 0)]).is_ok());
    /// assert!(Stft::new(16, []).is_err());
    /// ```
    pub fn new<'n>(
        opset: i64,
        attributes: impl IntoIterator<Item = (&'n str, i64)>,
    ) -> Result<Self> {
        check_opset(opset)?;
        let mut method = Method { is_onesided: true, ..Method::TWO_SIDED };
        for (name, value) in attributes {
            match name {
                "onesided" => method.is_onesided = flag("onesided", value)?,
                _ => return Err(Error::invalid("attribute", name, "STFT has only onesided")),
            }
        }
        Ok(Self { step: None, length: Input::Absent, method })
    }

    /// Gives it its second input, the samples from one frame to the next. Until then that is unknown.
    ///
    /// ```
    /// let node = fft_onnx::Stft::new(17, [])?.frame_step(8)?;
    /// assert_eq!(node.output_shape(&[1, 128, 1], Some(16))?, [1, 15, 9, 2]);
    /// # Ok::<(), fft_onnx::Error>(())
    /// ```
    pub fn frame_step(self, step: impl Into<Input>) -> Result<Self> {
        match step.into().positive("frame_step")? {
            Input::Absent => Err(Error::invalid("frame_step", "absent", "is not optional")),
            step => Ok(Self { step: step.or(None), ..self }),
        }
    }

    /// Gives it its fourth input. That must be the window's length, which is its default; with no
    /// window, the default is the signal's.
    ///
    /// ```
    /// let node = fft_onnx::Stft::new(17, [])?.frame_step(8)?.frame_length(16)?;
    /// assert_eq!(node.output_shape(&[1, 128, 1], None)?, [1, 15, 9, 2]);
    /// # Ok::<(), fft_onnx::Error>(())
    /// ```
    pub fn frame_length(self, length: impl Into<Input>) -> Result<Self> {
        Ok(Self { length: length.into().positive("frame_length")?, ..self })
    }

    /// Runs its transforms on `device`.
    ///
    /// ```
    /// let device = fft_onnx::Device::best()?;
    /// let node = fft_onnx::Stft::new(17, [])?.on(&device);
    /// # Ok::<(), fft_onnx::Error>(())
    /// ```
    pub fn on(mut self, device: &'a Device) -> Self {
        self.method.device = Some(device);
        self
    }

    /// The most CPU threads to use. The default is 1; 0 is one for each core.
    ///
    /// ```
    /// let node = fft_onnx::Stft::new(17, [])?.threads(4);
    /// # Ok::<(), fft_onnx::Error>(())
    /// ```
    pub fn threads(mut self, threads: usize) -> Self {
        self.method.threads = threads;
        self
    }

    /// As much of the output's shape as follows from what is known, where `None` is a dimension that is
    /// not. It checks what is known.
    ///
    /// ```
    /// # use fft_onnx::{Input, Stft};
    /// let shape = Stft::new(17, [])?.infer_shape(&[Some(1), None, Some(1)], Input::Known(400))?;
    /// assert_eq!(shape, [Some(1), None, Some(201), Some(2)]);
    /// # Ok::<(), fft_onnx::Error>(())
    /// ```
    pub fn infer_shape(
        &self,
        signal: &[Option<usize>],
        window_length: Input<usize>,
    ) -> Result<Vec<Option<usize>>> {
        let (batch, samples, parts) = match *signal {
            [batch, samples] => (batch, samples, Some(1)),
            [batch, samples, parts] => (batch, samples, parts),
            _ => {
                let rule = "must be 2 or 3: the batch, the samples, and perhaps a number's parts";
                return Err(Error::invalid("signal rank", signal.len(), rule));
            }
        };
        check_parts(parts, self.method.input_parts())?;
        let length = self.length_for(samples, window_length)?;
        let frames = match (samples, length, self.step) {
            (Some(samples), Some(length), _) if samples < length => {
                let rule = format!("must be at least the frame's, {length}");
                return Err(Error::invalid("signal length", samples, rule));
            }
            (Some(samples), Some(length), Some(step)) => Some((samples - length) / step + 1),
            _ if (self.length, window_length) == (Input::Absent, Input::Absent) => Some(1),
            _ => None,
        };
        Ok(vec![batch, frames, length.map(|length| self.method.output_length(length)), Some(2)])
    }

    /// The output's shape, once all is known. Its product does not overflow.
    ///
    /// ```
    /// let node = fft_onnx::Stft::new(17, [("onesided", 0)])?.frame_step(4)?;
    /// assert_eq!(node.output_shape(&[3, 20, 2], Some(8))?, [3, 4, 8, 2]);
    /// # Ok::<(), fft_onnx::Error>(())
    /// ```
    pub fn output_shape(
        &self,
        signal: &[usize],
        window_length: Option<usize>,
    ) -> Result<Vec<usize>> {
        let window_length = window_length.map_or(Input::Absent, Input::Known);
        let output = self.infer_shape(&all_known(signal), window_length)?;
        known("frame_step", self.step)?;
        complete(output, "frame_length")
    }

    /// Transforms each frame of `signal`, which has `shape`, times the window if there is one.
    /// `output` holds a tensor of the [`output_shape`](Self::output_shape).
    ///
    /// ```
    /// let node = fft_onnx::Stft::new(17, [])?.frame_step(1)?;
    /// let mut output = [0.0; 8];
    /// node.execute(&[1.0, 2.0, 4.0], &[1, 3, 1], Some(&[1.0, 0.5]), &mut output)?;
    /// assert_eq!(output, [2.0, 0.0, 0.0, 0.0, 4.0, 0.0, 0.0, 0.0]);
    /// # Ok::<(), fft_onnx::Error>(())
    /// ```
    pub fn execute<T: Value>(
        &self,
        signal: &[T],
        shape: &[usize],
        window: Option<&[T]>,
        output: &mut [T],
    ) -> Result<()> {
        let window_length = window.map(<[T]>::len);
        let output_shape = self.output_shape(shape, window_length)?;
        check_len("signal length", signal.len(), shape)?;
        check_len("output length", output.len(), &output_shape)?;
        if output.is_empty() {
            return Ok(());
        }
        let (samples, is_complex) = (shape[1], shape.get(2) == Some(&2));
        let length = window_length.or(self.length.or(None)).unwrap_or(samples);
        let step = known("frame_step", self.step)?.min(samples);
        let window = window.map(T::widen).transpose()?.map_or(Window::Boxcar, |weights| {
            Window::Weights(weights.iter().filter_map(|weight| weight.to_f64()).collect())
        });
        let (signal, frames) =
            (T::widen(signal)?, Frames { window, length, step, method: self.method });
        T::fill(output, |output| {
            let output = ArrayViewMut3::from_shape(
                [0, 1, 2].map(|axis| output_shape[axis]),
                cast_slice_mut(output),
            );
            let output = output.expect("the node checked the output's length");
            match is_complex {
                true => frames.transform::<Complex<T::Wide>>(cast_slice(&signal), output),
                false => frames.transform::<T::Wide>(&signal, output),
            }
        })
    }

    fn length_for(&self, samples: Option<usize>, window: Input<usize>) -> Result<Option<usize>> {
        let length = match (self.length, window) {
            (Input::Known(length), Input::Known(window)) if length != window => {
                let rule = format!("must be the window's length, {window}");
                return Err(Error::invalid("frame_length", length, rule));
            }
            (Input::Absent, Input::Absent) => samples,
            _ => self.length.or(None).or(window.or(None)),
        };
        let rule = "must be at least 1, and defaults to the window's length, or else the signal's";
        if length == Some(0) { Err(Error::invalid("frame_length", 0, rule)) } else { Ok(length) }
    }
}

/// How a signal is cut up. ONNX neither extends it nor scales the bins.
struct Frames<'a> {
    window: Window,
    length: usize,
    step: usize,
    method: Method<'a>,
}

impl Frames<'_> {
    /// `output` is `[batch, frames, bins]`.
    fn transform<A: Scalar>(
        self,
        signals: &[A],
        output: ArrayViewMut3<'_, Complex<A::Real>>,
    ) -> Result<()> {
        let batch = output.dim().0;
        let signals = ArrayView2::from_shape([batch, signals.len() / batch], signals)
            .expect("the node checked the signal's length");
        let call = stft(&signals).window(self.window).frame_length(self.length).hop(self.step);
        let call = call
            .boundary(Boundary::None)
            .padded(false)
            .scaling(Scaling::None)
            .threads(self.method.threads);
        let call = self.method.device.into_iter().fold(call, |call, device| call.on(device));
        if self.method.is_onesided { call } else { call.two_sided() }
            .run_into(&mut output.permuted_axes([0, 2, 1]))
    }
}
