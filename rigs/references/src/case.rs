//! A case as `cases.py` writes it, and the judgement of a result.

use std::collections::BTreeMap;
use std::fmt;

use anyfft::array::{Float, Scalar};
use anyfft::{Complex, Error};
use anyhow::{Result, bail, ensure};
use ndarray::{ArrayRef, ArrayViewD, Dimension, IxDyn, ShapeBuilder, StrideShape};
use num_traits::ToPrimitive;
use serde::Deserialize;

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Case {
    pub function: String,
    /// What it counts as in the summary, if not its function.
    pub group: Option<String>,
    pub precision: String,
    pub inputs: Vec<View>,
    /// An array to write to, if the result is not to be a new one.
    pub output: Option<View>,
    /// None if the reference refused the call.
    expected: Option<View>,
    /// The largest error, as a share of the peak, if not what the precision allows.
    tolerance: Option<f64>,
    /// If not that of the expected result.
    peak: Option<f64>,

    pub axes: Option<Vec<isize>>,
    pub lengths: Option<Vec<usize>>,
    pub norm: Option<String>,
    pub mode: Option<String>,
    pub kind: u8,
    pub spacing: f64,
    pub group_size: usize,
    pub framing: Framing,

    pub opset: i64,
    pub attributes: BTreeMap<String, i64>,
    pub integers: BTreeMap<String, Integer>,
}

/// The options of a short-time transform.
#[derive(Deserialize, Default, Debug)]
#[serde(default, deny_unknown_fields)]
pub struct Framing {
    /// As in a token.
    pub window: Option<String>,
    pub frame_length: Option<usize>,
    pub overlap: Option<usize>,
    pub fft_length: Option<usize>,
    /// The sample rate, if the scaling is that of a power density.
    pub rate: Option<f64>,
    pub boundary: String,
    pub padded: bool,
    pub two_sided: bool,
}

#[derive(Deserialize, Debug, Clone, Copy)]
#[serde(rename_all = "lowercase")]
pub enum Integer {
    Int32(i32),
    Int64(i64),
}

#[derive(Deserialize)]
pub struct View {
    pub shape: Vec<usize>,
    pub strides: Vec<isize>,
    pub is_complex: bool,
    /// From the lowest element to the highest, with complex numbers as two reals.
    pub memory: Vec<f64>,
}

/// A result, in row-major order.
pub struct Found {
    pub shape: Vec<usize>,
    pub reals: Vec<f64>,
}

impl Case {
    /// Gives the error as a share of what is allowed, or `None` if both sides refuse the call.
    pub fn judge(&self, found: Result<Found>) -> Result<Option<f64>> {
        let (found, expected) = match (found, &self.expected) {
            (Ok(found), Some(expected)) => (found, expected.elements()),
            (Ok(_), None) => bail!("the reference refuses it, and we do not"),
            (Err(error), None) if matches!(error.downcast_ref(), Some(Error::Invalid { .. })) => {
                return Ok(None);
            }
            (Err(error), _) => return Err(error),
        };
        ensure!(found.shape == expected.shape, "shape {:?}, not {:?}", found.shape, expected.shape);
        ensure!(found.reals.len() == expected.reals.len(), "real for complex, or the reverse");
        let peak = expected.reals.iter().fold(0.0, |peak, value| value.abs().max(peak));
        let allowed = self.tolerance() * self.peak.unwrap_or(peak);
        found.reals.iter().zip(&expected.reals).try_fold(Some(0.0), |worst, (found, expected)| {
            let error = (found - expected).abs();
            ensure!(error <= allowed, "{found:e}, not {expected:e} ± {allowed:e}");
            Ok(worst.map(|worst| (error / allowed).max(worst)))
        })
    }

    /// The narrow types are rounded once, by half of this at most.
    fn tolerance(&self) -> f64 {
        self.tolerance.unwrap_or(match self.precision.as_str() {
            "float16" => half::f16::EPSILON.to_f64(),
            "bfloat16" => half::bf16::EPSILON.to_f64(),
            "float32" => 16.0 * f64::from(f32::EPSILON),
            _ => 16.0 * f64::EPSILON,
        })
    }
}

impl View {
    fn elements(&self) -> Found {
        match self.is_complex {
            true => Found::from(&*self.of(&self.values::<Complex<f64>>())),
            false => Found::from(&*self.of(&self.values::<f64>())),
        }
    }

    pub fn values<A: Scalar>(&self) -> Vec<A> {
        let number = |parts: &[f64]| {
            let [re, im] = [0, 1].map(|it| A::Real::round_from(*parts.get(it).unwrap_or(&0.0)));
            A::from_complex(Complex::new(re, im))
        };
        self.memory.chunks(1 + usize::from(self.is_complex)).map(number).collect()
    }

    /// ndarray takes negative strides in two's complement.
    pub fn layout(&self) -> StrideShape<IxDyn> {
        let strides = Vec::from_iter(self.strides.iter().map(|&stride| stride as usize));
        IxDyn(&self.shape).strides(IxDyn(&strides))
    }

    pub fn of<'a, A>(&self, values: &'a [A]) -> ArrayViewD<'a, A> {
        ArrayViewD::from_shape(self.layout(), values).expect("NumPy has the same view")
    }
}

impl<A: Scalar, D: Dimension> From<&ArrayRef<A, D>> for Found {
    fn from(array: &ArrayRef<A, D>) -> Self {
        let parts =
            array.iter().map(|value| value.into_complex()).flat_map(|Complex { re, im }| {
                [re, im].into_iter().take(1 + usize::from(A::IS_COMPLEX))
            });
        Self { shape: array.shape().to_vec(), reals: parts.filter_map(|it| it.to_f64()).collect() }
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { function, precision, axes, lengths, norm, mode, kind, .. } = self;
        let views = self.inputs.iter().chain(&self.output);
        let layouts = Vec::from_iter(views.map(|view| (&view.shape, &view.strides)));
        write!(f, "{function} {precision} {layouts:?} ")?;
        match self.opset {
            0 if function.ends_with("stft") => write!(f, "{axes:?} {:?}", self.framing),
            0 => write!(f, "{axes:?} {lengths:?} {norm:?} {mode:?} {kind} {}", self.group_size),
            opset => write!(f, "opset {opset} {:?} {:?}", self.attributes, self.integers),
        }
    }
}
