//! The weights that multiply a transform's input.

use std::f64::consts::{PI, TAU};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use crate::{Error, Result};

/// Real weights that multiply a transform's input as it is read.
///
/// A named window is the periodic one that `scipy.signal.get_window` gives. It spans the input's elements
/// along every axis.
///
/// ```
/// use fft_core::Window;
///
/// assert_eq!(Window::Bartlett.weights(&[4])?, [0.0, 0.5, 1.0, 0.5]);
/// assert_eq!(Window::from(&[1.0_f32, 2.0]).weights(&[2])?, [1.0, 2.0]);
/// assert!(Window::from(&vec![1.0, f64::NAN]).weights(&[2]).is_err());
/// # Ok::<(), fft_core::Error>(())
/// ```
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Window {
    /// All ones.
    Boxcar,
    /// A triangle that starts at zero.
    Bartlett,
    /// Half a period of a sine.
    Cosine,
    /// A raised cosine that starts at zero.
    Hann,
    /// A raised cosine that starts at 0.08.
    Hamming,
    /// Blackman's three terms.
    Blackman,
    /// Harris's four terms.
    BlackmanHarris,
    /// Nuttall's four terms.
    Nuttall,
    /// Five terms, for measuring amplitudes.
    FlatTop,
    /// With this standard deviation, in samples.
    Gaussian(f64),
    /// With this β.
    Kaiser(f64),
    /// Flat, but for this share of it, which tapers as Hann's does.
    Tukey(f64),
    /// A weight for each element of one transform's input, in row-major order.
    Weights(Arc<[f64]>),
}

/// Beyond this β, the Bessel function of a Kaiser window overflows.
const LARGEST_BETA: f64 = 700.0;

impl Window {
    /// The one that is spelled so.
    pub(crate) fn named(name: &str, numbers: &[f64]) -> Result<Self> {
        use Window::*;
        let first = numbers.first().copied().unwrap_or(f64::NAN);
        let plain =
            [Boxcar, Bartlett, Cosine, Hann, Hamming, Blackman, BlackmanHarris, Nuttall, FlatTop];
        let kinds =
            [&plain[..], &[Gaussian(first), Kaiser(first), Tukey(first), Weights(numbers.into())]]
                .concat();
        let Some(window) =
            kinds.iter().find(|window| window.spelling().0.eq_ignore_ascii_case(name))
        else {
            let names = Vec::from_iter(kinds.iter().map(|window| window.spelling().0)).join(", ");
            return Err(Error::invalid("window", name, format!("must be one of: {names}")));
        };
        match window.spelling().1.len() {
            count if count == numbers.len() => Ok(window.clone()),
            count => Err(Error::invalid(
                "window",
                name,
                format!("takes {count} numbers, not {}", numbers.len()),
            )),
        }
    }

    fn identity(&self) -> (&'static str, &[u64]) {
        let (name, numbers) = self.spelling();
        (name, bytemuck::cast_slice(numbers))
    }

    /// Its name in a token, and the numbers that follow that.
    fn spelling(&self) -> (&'static str, &[f64]) {
        match self {
            Self::Boxcar => ("boxcar", &[]),
            Self::Bartlett => ("bartlett", &[]),
            Self::Cosine => ("cosine", &[]),
            Self::Hann => ("hann", &[]),
            Self::Hamming => ("hamming", &[]),
            Self::Blackman => ("blackman", &[]),
            Self::BlackmanHarris => ("blackmanharris", &[]),
            Self::Nuttall => ("nuttall", &[]),
            Self::FlatTop => ("flattop", &[]),
            Self::Gaussian(deviation) => ("gaussian", std::slice::from_ref(deviation)),
            Self::Kaiser(beta) => ("kaiser", std::slice::from_ref(beta)),
            Self::Tukey(share) => ("tukey", std::slice::from_ref(share)),
            Self::Weights(weights) => ("weights", weights),
        }
    }

    pub(crate) fn check(&self, shape: &[usize]) -> Result<()> {
        let points = shape.iter().fold(1_usize, |points, &length| points.saturating_mul(length));
        let rule: String = match *self {
            Self::Gaussian(deviation) if !(deviation > 0.0 && deviation.is_finite()) => {
                "needs a positive standard deviation".into()
            }
            Self::Kaiser(beta) if !(-LARGEST_BETA..=LARGEST_BETA).contains(&beta) => {
                format!("needs a β of at most {LARGEST_BETA}")
            }
            Self::Tukey(share) if !(0.0..=1.0).contains(&share) => {
                "needs a share from 0 to 1".into()
            }
            Self::Weights(ref weights) if weights.len() != points => {
                let rule =
                    format!("must be {points}, one for each element of an input of {shape:?}");
                return Err(Error::invalid("window length", weights.len(), rule));
            }
            Self::Weights(ref weights) => {
                let bad = weights.iter().find(|weight| !weight.is_finite());
                let refuse =
                    |weight| Err(Error::invalid("window", weight, "weights must be finite"));
                return bad.map_or(Ok(()), refuse);
            }
            _ => return Ok(()),
        };
        Err(Error::invalid("window", self, rule))
    }

    /// The weights of an input of this shape, in row-major order.
    pub fn weights(&self, shape: &[usize]) -> Result<Vec<f64>> {
        self.check(shape)?;
        let points = shape.iter().fold(1_usize, |points, &length| points.saturating_mul(length));
        let mut weights = Vec::new();
        weights
            .try_reserve_exact(points)
            .map_err(|_| Error::out_of_memory(points.saturating_mul(8)))?;
        if let Self::Weights(given) = self {
            weights.extend_from_slice(given);
            return Ok(weights);
        }
        weights.resize(points, 1.0);
        let mut stride = points;
        for &length in shape.iter().filter(|&&length| length > 1 && points > 0) {
            stride /= length;
            for index in 0..length {
                let weight = self.at(index as f64, length as f64);
                let runs = weights[index * stride..].chunks_mut(stride).step_by(length);
                runs.flatten().for_each(|product| *product *= weight);
            }
        }
        Ok(weights)
    }

    /// A named window's weight at one of `length` points.
    fn at(&self, index: f64, length: f64) -> f64 {
        // From 0 at the middle to 1 at either end.
        let distance = (2.0 * index / length - 1.0).abs();
        let cosines = |terms: &[f64]| {
            let term = |(k, weight): (u8, &f64)| weight * (f64::from(k) * PI * distance).cos();
            (0..).zip(terms).map(term).sum()
        };
        match *self {
            Self::Bartlett => 1.0 - distance,
            Self::Cosine => (PI * (index + 0.5) / (length + 1.0)).sin(),
            Self::Hann => cosines(&[0.5, 0.5]),
            Self::Hamming => cosines(&[0.54, 0.46]),
            Self::Blackman => cosines(&[0.42, 0.5, 0.08]),
            Self::BlackmanHarris => cosines(&[0.35875, 0.48829, 0.14128, 0.01168]),
            Self::Nuttall => cosines(&[0.3635819, 0.4891775, 0.1365995, 0.0106411]),
            Self::FlatTop => {
                cosines(&[0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368])
            }
            Self::Gaussian(deviation) => {
                (-0.5 * ((index - length / 2.0) / deviation).powi(2)).exp()
            }
            Self::Kaiser(beta) => {
                bessel_i0(beta * (1.0 - distance * distance).sqrt()) / bessel_i0(beta)
            }
            Self::Tukey(share) if 1.0 - distance < share => {
                0.5 - 0.5 * (TAU * (1.0 - distance) / (2.0 * share)).cos()
            }
            Self::Boxcar | Self::Tukey(_) | Self::Weights(_) => 1.0,
        }
    }
}

/// The modified Bessel function of order 0, by its power series. No term is negative, so nothing cancels.
fn bessel_i0(x: f64) -> f64 {
    let (mut sum, mut term, mut k) = (1.0, 1.0, 1.0);
    while term > sum * f64::EPSILON {
        term *= (x / (2.0 * k)).powi(2);
        (sum, k) = (sum + term, k + 1.0);
    }
    sum
}

impl<T: Copy + Into<f64>> From<&Vec<T>> for Window {
    fn from(weights: &Vec<T>) -> Self {
        weights.as_slice().into()
    }
}

impl<T: Copy + Into<f64>, const N: usize> From<&[T; N]> for Window {
    fn from(weights: &[T; N]) -> Self {
        weights.as_slice().into()
    }
}

impl<T: Copy + Into<f64>> From<&[T]> for Window {
    fn from(weights: &[T]) -> Self {
        Self::Weights(weights.iter().map(|&weight| weight.into()).collect())
    }
}

/// As in a token: `hann`, `kaiser_8.6` or `weights_0.5_1.0`.
impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, numbers) = self.spelling();
        f.write_str(name)?;
        numbers.iter().try_for_each(|number| write!(f, "_{number:?}"))
    }
}

impl FromStr for Window {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut words = text.trim().split('_');
        let name = words.next().unwrap_or_default();
        let number = |word: &str| {
            word.parse()
                .map_err(|_| Error::invalid("window", text, "has only numbers after its name"))
        };
        Self::named(name, &words.map(number).collect::<Result<Vec<_>>>()?)
    }
}

impl PartialEq for Window {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Window {}

impl Hash for Window {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}
