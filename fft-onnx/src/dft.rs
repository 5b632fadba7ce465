//! The DFT operator.

use crate::arguments::{check_opset, flag, known};
use crate::lines::{Lines, Method};
use crate::shape::{all_known, check_len, check_parts, complete};
use crate::{Device, Error, Input, Result, Value};

/// From this opset the axis is an input, and not an attribute.
const AXIS_INPUT_OPSET: i64 = 20;

/// A checked DFT node, of opset 17 or later.
///
/// | `onesided` | `inverse` | Input | Output along the axis | Default `dft_length` |
/// |---|---|---|---|---|
/// | 0 | 0 or 1 | Real or complex | `n` complex | The input's `m` |
/// | 1 | 0 | Real | `n/2 + 1` complex | `m` |
/// | 1 | 1 | Complex | `n` real | `2·(m - 1)` |
///
/// The input is cut short or padded with zeros to suit `n`, by which the inverse divides.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Dft<'a> {
    opset: i64,
    axis: Input,
    length: Input<usize>,
    method: Method<'a>,
}

impl<'a> Dft<'a> {
    /// A node with these attributes: `inverse`, `onesided` and, before opset 20, `axis`.
    ///
    /// ```
    /// # use fft_onnx::Dft;
    /// let attributes = [(String::from("axis"), 2), (String::from("inverse"), 1)];
    /// assert!(Dft::new(17, attributes.iter().map(|(name, value)| (name.as_str(), *value))).is_ok());
    /// assert!(Dft::new(20, [("axis", 2)]).is_err());
    /// ```
    pub fn new<'n>(
        opset: i64,
        attributes: impl IntoIterator<Item = (&'n str, i64)>,
    ) -> Result<Self> {
        check_opset(opset)?;
        let (mut axis, mut method) = (Input::Absent, Method::TWO_SIDED);
        for (name, value) in attributes {
            match name {
                "inverse" => method.is_inverse = flag("inverse", value)?,
                "onesided" => method.is_onesided = flag("onesided", value)?,
                "axis" if opset < AXIS_INPUT_OPSET => axis = Input::Known(value),
                _ => {
                    let rule = "DFT has inverse and onesided; axis is an input from opset 20";
                    return Err(Error::invalid("attribute", name, rule));
                }
            }
        }
        Ok(Self { opset, axis, length: Input::Absent, method })
    }

    /// Gives it its second input, the transform's length.
    ///
    /// ```
    /// # use fft_onnx::{Dft, Input};
    /// let node = Dft::new(20, [])?;
    /// assert_eq!(node.dft_length(8)?.output_shape(&[5, 1])?, [8, 2]);
    /// assert_eq!(node.dft_length(Input::Unknown)?.infer_shape(&[Some(5), None])?, [None, Some(2)]);
    /// # Ok::<(), fft_onnx::Error>(())
    /// ```
    pub fn dft_length(self, length: impl Into<Input>) -> Result<Self> {
        Ok(Self { length: length.into().positive("dft_length")?, ..self })
    }

    /// Gives it its third input, which it has from opset 20. The default axis is then -2; before, it
    /// is 1. The last dimension is never an axis.
    ///
    /// ```
    /// # use fft_onnx::Dft;
    /// let node = Dft::new(20, [("onesided", 1)])?;
    /// assert_eq!(node.output_shape(&[8, 8, 1])?, [8, 5, 2]);
    /// assert_eq!(node.axis(0)?.output_shape(&[8, 8, 1])?, [5, 8, 2]);
    /// # Ok::<(), fft_onnx::Error>(())
    /// ```
    pub fn axis(self, axis: impl Into<Input>) -> Result<Self> {
        match axis.into() {
            axis if self.opset >= AXIS_INPUT_OPSET => Ok(Self { axis, ..self }),
            Input::Absent => Ok(self),
            _ => Err(Error::invalid("opset", self.opset, "axis is an attribute before opset 20")),
        }
    }

    /// Runs on `device`.
    ///
    /// ```
    /// # use fft_onnx::{Device, Dft};
    /// let (device, mut output) = (Device::best()?, [0.0; 4]);
    /// Dft::new(20, [])?.on(&device).execute(&[1.0_f32, 2.0], &[2, 1], &mut output)?;
    /// assert_eq!(output, [3.0, 0.0, -1.0, 0.0]);
    /// # Ok::<(), fft_onnx::Error>(())
    /// ```
    pub fn on(mut self, device: &'a Device) -> Self {
        self.method.device = Some(device);
        self
    }

    /// The most CPU threads to use. The default is 1; 0 is one for each core.
    ///
    /// ```
    /// let node = fft_onnx::Dft::new(20, [])?.threads(4);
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
    /// let inverse = fft_onnx::Dft::new(17, [("inverse", 1), ("onesided", 1)])?;
    /// assert_eq!(inverse.infer_shape(&[None, Some(9), None])?, [None, Some(16), Some(1)]);
    /// # Ok::<(), fft_onnx::Error>(())
    /// ```
    pub fn infer_shape(&self, input: &[Option<usize>]) -> Result<Vec<Option<usize>>> {
        let [signal @ .., parts] = input else { return Err(too_few_dimensions(0)) };
        if signal.is_empty() {
            return Err(too_few_dimensions(1));
        }
        check_parts(*parts, self.method.input_parts())?;
        let along = |axis: usize| {
            let length = self.length_for(signal[axis])?;
            Ok(length.map(|length| self.method.output_length(length)))
        };
        let mut output = signal.to_vec();
        match self.axis_for(input.len())? {
            Some(axis) => output[axis] = along(axis)?,
            None if signal.len() == 1 => output[0] = along(0)?,
            // Any may be the axis, so only those that would then stay as they are remain known.
            None => (0..signal.len())
                .filter(|&axis| along(axis).is_ok_and(|length| length != signal[axis]))
                .for_each(|axis| output[axis] = None),
        }
        output.push(Some(self.method.output_parts()));
        Ok(output)
    }

    /// The output's shape, once all is known. Its product does not overflow.
    ///
    /// ```
    /// assert_eq!(fft_onnx::Dft::new(17, [])?.output_shape(&[1, 10, 10, 1])?, [1, 10, 10, 2]);
    /// # Ok::<(), fft_onnx::Error>(())
    /// ```
    pub fn output_shape(&self, input: &[usize]) -> Result<Vec<usize>> {
        let output = self.infer_shape(&all_known(input))?;
        known("axis", self.axis_for(input.len())?)?;
        complete(output, "dft_length")
    }

    /// Transforms `input`, which has `shape`. `output` holds a tensor of the
    /// [`output_shape`](Self::output_shape).
    ///
    /// ```
    /// # use fft_onnx::{Dft, bf16};
    /// let (input, mut output) = ([3.0, 1.0].map(bf16::from_f32), [bf16::ZERO; 4]);
    /// Dft::new(20, [("inverse", 1)])?.execute(&input, &[2, 1], &mut output)?;
    /// assert_eq!(output.map(bf16::to_f32), [2.0, 0.0, 1.0, 0.0]);
    /// # Ok::<(), fft_onnx::Error>(())
    /// ```
    pub fn execute<T: Value>(&self, input: &[T], shape: &[usize], output: &mut [T]) -> Result<()> {
        let output_shape = self.output_shape(shape)?;
        check_len("input length", input.len(), shape)?;
        check_len("output length", output.len(), &output_shape)?;
        let axis = known("axis", self.axis_for(shape.len())?)?;
        let length = known("dft_length", self.length_for(Some(shape[axis]))?)?;
        let last = shape.len() - 1;
        let [outer, inner] = [&shape[..axis], &shape[axis + 1..last]].map(|it| it.iter().product());
        let lines = Lines::packed([outer, shape[axis], inner], 1, length, shape[last] == 2);
        T::fill(output, |output| self.method.run(&lines, &T::widen(input)?, output))
    }

    fn axis_for(&self, rank: usize) -> Result<Option<usize>> {
        let default = if self.opset < AXIS_INPUT_OPSET { 1 } else { -2 };
        let Some(axis) = self.axis.or(Some(default)) else { return Ok(None) };
        let last = rank as i64 - 1;
        match if axis < 0 { axis + rank as i64 } else { axis } {
            index if (0..last).contains(&index) => Ok(Some(index as usize)),
            index if index == last => Err(Error::invalid(
                "axis",
                axis,
                "is the last dimension, which holds a number's parts",
            )),
            _ => Err(Error::invalid("axis", axis, format!("is out of range for rank {rank}"))),
        }
    }

    /// The transform's length, if the axis has `dimension`.
    fn length_for(&self, dimension: Option<usize>) -> Result<Option<usize>> {
        let (default, rule) = match self.method.is_onesided && self.method.is_inverse {
            true => (
                dimension.map(|bins| bins.saturating_sub(1).saturating_mul(2)),
                "must be at least 1, and defaults to 2·(m - 1) for an axis of m",
            ),
            false => (dimension, "must be at least 1, and defaults to the axis's length"),
        };
        match self.length.or(default) {
            Some(0) => Err(Error::invalid("dft_length", 0, rule)),
            length => Ok(length),
        }
    }
}

fn too_few_dimensions(rank: usize) -> Error {
    Error::invalid("input rank", rank, "must be at least 2: an axis, and a number's parts")
}
