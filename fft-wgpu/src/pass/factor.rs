//! What a pass does to each point, beside transforming it.

use fft_core::Result;

use super::port::{Affine, Lines, Parts, Port};
use super::tables::{Table, Tables};

#[derive(Debug, Clone)]
pub enum Factor {
    /// Butterflies only run forward. An inverse transform is a forward one between two conjugations.
    Conjugate,
    Scale(f64),
    Window(Port),
    Spectrum {
        port: Port,
        conjugates: bool,
    },
    /// `exp(-2πi·point·rest/period)`, which lies between two steps of the four-step algorithm. `rest` has a weight
    /// for each loop.
    Twiddle {
        period: usize,
        rest: Vec<isize>,
    },
    /// Bluestein's `exp(-πi·index²/length)`. Past that length, the point is zero or unwanted.
    Chirp {
        length: usize,
        index: Affine,
    },
    /// The spectrum of the conjugate chirp, which Bluestein's algorithm convolves with.
    ChirpSpectrum {
        length: usize,
        period: usize,
        index: Affine,
    },
}

impl Factor {
    pub(super) fn port(&self) -> Option<&Port> {
        match self {
            Self::Window(port) | Self::Spectrum { port, .. } => Some(port),
            _ => None,
        }
    }

    /// What it makes of `value`, at `line` and `point`. A port is read by the function `reader`.
    pub(super) fn wgsl(&self, lines: &Lines, tables: &mut Tables, reader: &str) -> Result<String> {
        let read = format!("{reader}(line, point)");
        Ok(match *self {
            Self::Conjugate => "conjugate(value)".into(),
            Self::Scale(scale) => format!("value * Real({scale:?})"),
            Self::Window(ref port) if port.pairs_reals || port.parts == Parts::Adjacent => {
                format!("value * {read}")
            }
            Self::Window(_) => format!("value * {read}.x"),
            Self::Spectrum { conjugates: true, .. } => format!("times(value, conjugate({read}))"),
            Self::Spectrum { .. } => format!("times(value, {read})"),
            Self::Twiddle { period, ref rest } => {
                // A table of every root would be as large as the data, so each is the product of two.
                let step = period.isqrt().next_power_of_two();
                let fine = tables.start(Table::Roots { period, step: 1, count: step })?;
                let coarse =
                    tables.start(Table::Roots { period, step, count: period.div_ceil(step) })?;
                let power = format!("point * ({})", lines.index(rest).wgsl("line"));
                format!(
                    "times(value, times(table[{fine}u + {power} % {step}u], table[{coarse}u + {power} / {step}u]))"
                )
            }
            Self::Chirp { length, ref index } => {
                let (start, index) = (tables.start(Table::Chirp(length))?, lines.wgsl(index));
                format!("times(value, table[{start}u + min({index}, {}u)])", length - 1)
            }
            Self::ChirpSpectrum { length, period, ref index } => {
                let start = tables.start(Table::ChirpSpectrum { length, period })?;
                format!("times(value, table[{start}u + {}])", lines.wgsl(index))
            }
        })
    }

    /// For a plan's explanation, if it is worth a word.
    pub(super) fn name(&self) -> Option<&'static str> {
        match self {
            Self::Scale(_) => Some("the scale"),
            Self::Window(_) => Some("the window"),
            Self::Spectrum { .. } => Some("the filter's spectrum"),
            Self::Twiddle { .. } => Some("four-step twiddles"),
            Self::Chirp { .. } => Some("Bluestein's chirp"),
            Self::Conjugate | Self::ChirpSpectrum { .. } => None,
        }
    }
}
