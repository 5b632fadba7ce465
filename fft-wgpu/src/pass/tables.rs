//! A plan's constants, in one array. WGSL's sine is too coarse for the contract, so the host makes them, in double.

use std::collections::HashMap;
use std::f64::consts::FRAC_PI_2;

use fft_core::{Error, Precision, Result};

type Complex = fft_core::Complex<f64>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Table {
    /// A stage's: for each leg but the first, a row of `span`.
    Twiddles {
        radix: usize,
        span: usize,
    },
    /// `-i·exp(-2πi·k/length)`, for the first quarter of a real line's bins.
    Untangling(usize),
    /// Every `step`th root of unity.
    Roots {
        period: usize,
        step: usize,
        count: usize,
    },
    Chirp(usize),
    /// With the `1/period` of the convolution's inverse transform.
    ChirpSpectrum {
        length: usize,
        period: usize,
    },
}

#[derive(Default)]
pub struct Tables {
    entries: Vec<Complex>,
    starts: HashMap<Table, usize>,
}

impl Tables {
    /// Where it lies. It is added if it is new.
    pub fn start(&mut self, table: Table) -> Result<usize> {
        if let Some(&start) = self.starts.get(&table) {
            return Ok(start);
        }
        let (start, entries) = (self.entries.len(), table.entries()?);
        extend(&mut self.entries, entries.len(), |index| entries[index])?;
        self.starts.insert(table, start);
        Ok(start)
    }

    pub fn into_bytes(self, precision: Precision) -> Result<Vec<u8>> {
        let (mut bytes, count) = (Vec::new(), 2 * self.entries.len() * precision.bytes());
        bytes.try_reserve_exact(count).map_err(|_| Error::out_of_memory(count))?;
        for part in self.entries.iter().flat_map(|entry| [entry.re, entry.im]) {
            match precision {
                Precision::Double => bytes.extend(part.to_le_bytes()),
                _ => bytes.extend((part as f32).to_le_bytes()),
            }
        }
        Ok(bytes)
    }
}

fn extend(
    entries: &mut Vec<Complex>,
    count: usize,
    entry: impl Fn(usize) -> Complex,
) -> Result<()> {
    entries.try_reserve(count).map_err(|_| Error::out_of_memory(count * size_of::<Complex>()))?;
    entries.extend((0..count).map(entry));
    Ok(())
}

fn tabulate(count: usize, entry: impl Fn(usize) -> Complex) -> Result<Vec<Complex>> {
    let mut entries = Vec::new();
    extend(&mut entries, count, entry).map(|()| entries)
}

impl Table {
    fn entries(self) -> Result<Vec<Complex>> {
        let chirp = |index: usize, length: usize| root(index * index, 2 * length);
        match self {
            Self::Twiddles { radix, span } => {
                tabulate((radix - 1) * span, |at| root((at / span + 1) * (at % span), radix * span))
            }
            Self::Untangling(length) => {
                tabulate(length / 4 + 1, |bin| root(4 * bin + length, 4 * length))
            }
            Self::Roots { period, step, count } => tabulate(count, |at| root(at * step, period)),
            Self::Chirp(length) => tabulate(length, |index| chirp(index, length)),
            Self::ChirpSpectrum { length, period } => {
                let taps = tabulate(period, |at| match at.min(period - at) {
                    lag if lag < length => chirp(lag, length).conj(),
                    _ => Complex::ZERO,
                })?;
                let mut spectrum = tabulate(period, |_| Complex::ZERO)?;
                transform(&taps, &mut spectrum, &tabulate(period, |at| root(at, period))?);
                spectrum.iter_mut().for_each(|bin| *bin /= period as f64);
                Ok(spectrum)
            }
        }
    }
}

/// `exp(-2πi·power/period)`. Whole quarter turns are taken out first, so that the angle's rounding stays small.
fn root(power: usize, period: usize) -> Complex {
    let quarters = 4 * (power % period);
    let turns = (quarters + period / 2) / period;
    let rest = (quarters as f64 - (turns * period) as f64) / period as f64;
    let (sin, cos) = (rest * FRAC_PI_2).sin_cos();
    let (re, im) = [(cos, -sin), (-sin, -cos), (-cos, sin), (sin, cos)][turns % 4];
    Complex::new(re, im)
}

/// Plain Cooley-Tukey for factors up to 5, of every `roots.len() / bins.len()`th point.
fn transform(points: &[Complex], bins: &mut [Complex], roots: &[Complex]) {
    let Some(radix) = [4, 2, 3, 5].into_iter().find(|&radix| bins.len().is_multiple_of(radix))
    else {
        bins[0] = points[0];
        return;
    };
    let (stride, span) = (roots.len() / bins.len(), bins.len() / radix);
    for (leg, part) in bins.chunks_mut(span).enumerate() {
        transform(&points[leg * stride..], part, roots);
    }
    let mut legs = [Complex::ZERO; 5];
    for bin in 0..span {
        (0..radix).for_each(|leg| legs[leg] = bins[leg * span + bin] * roots[leg * bin * stride]);
        for output in 0..radix {
            let term = |leg: usize| legs[leg] * roots[leg * output % radix * span * stride];
            bins[output * span + bin] = (0..radix).map(term).sum();
        }
    }
}
