//! The passes that transform one axis.
//!
//! An axis that fits in workgroup memory takes one. A longer one is split by the four-step algorithm, which is the
//! decimation of [a pass's own stages](crate::pass) with whole passes for butterflies (Bailey, "FFTs in external or
//! hierarchical memory", 1990). A length with a prime factor above 13 becomes a convolution of smooth length, because
//! `2jk = j² + k² - (k - j)²` (Bluestein, 1970). A convolution goes down through the digits and up again, and its last
//! pass down is also its first pass up.

use fft_core::backend::job::Held;
use fft_core::{Precision, Result};

use super::array::Array;
use crate::pass::lengths::{bluestein_period, factors, is_smooth};
use crate::pass::{Affine, Core, Factor, Pass, Port};
use crate::shader::Limits;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Inverse,
    /// Forward, the product with the spectrum, and the inverse.
    Filter,
}

pub struct Sweep {
    /// Its place among the array's axes.
    pub axis: usize,
    /// What its source and its target hold of it.
    pub held: [Held; 2],
    pub window: Option<Array>,
    /// With whether it is conjugated. A forward sweep multiplies by it as it stores.
    pub spectrum: Option<(Array, bool)>,
    pub scale: f64,
    length: usize,
    direction: Direction,
    /// Whether the signal is real, so that half of its spectrum is stored.
    is_real: bool,
    /// Whether its reals are taken in pairs, as a complex line of half the length.
    pairs_reals: bool,
    precision: Precision,
    /// The points of each pass down, whose product is the period.
    digits: Vec<usize>,
}

impl Sweep {
    pub fn new(
        axis: usize,
        length: usize,
        direction: Direction,
        is_real: bool,
        held: [Held; 2],
        precision: Precision,
        limits: Limits,
    ) -> Result<Self> {
        let point_bytes = 2 * precision.bytes();
        limits.check_binding(length.saturating_mul(point_bytes))?;
        let fitting = limits.workgroup_bytes / point_bytes / 16 * 16;
        let pairs_reals =
            is_real && length.is_multiple_of(2) && is_smooth(length) && length / 2 <= fitting;
        let period = match is_smooth(length) {
            true if pairs_reals => length / 2,
            true => length,
            false => {
                // Its tables take a long time to make, so they must be known to fit before they are begun.
                let period = bluestein_period(length);
                limits.check_binding((length + period) * point_bytes).map(|()| period)?
            }
        };
        // The passes of a long axis are strided, so each should leave room for a sector's worth of lanes.
        let longest = if period <= fitting {
            fitting
        } else {
            (limits.workgroup_bytes / 32).max(1024).min(fitting)
        };
        let digits = factors(period, longest);
        let (window, spectrum, scale) = (None, None, 1.0);
        Ok(Self {
            axis,
            held,
            window,
            spectrum,
            scale,
            length,
            direction,
            is_real,
            pairs_reals,
            precision,
            digits,
        })
    }

    /// One that only moves each element of an array with the lengths of `target`.
    pub fn copy(target: &Array, precision: Precision) -> Self {
        Self {
            axis: target.lengths.len() - 1,
            held: [0, 1].map(|_| Held::range(1, 0..1)),
            window: None,
            spectrum: None,
            scale: 1.0,
            length: 1,
            direction: Direction::Forward,
            is_real: false,
            pairs_reals: false,
            precision,
            digits: vec![1],
        }
    }

    /// Whether it takes several passes, and so a scratch array of its [`period`](Self::period).
    pub fn is_long(&self) -> bool {
        self.digits.len() > 1
    }

    pub fn period(&self) -> usize {
        self.digits.iter().product()
    }

    pub fn writes_reals(&self) -> bool {
        self.is_real && self.direction != Direction::Forward
    }

    fn is_bluestein(&self) -> bool {
        !is_smooth(self.length)
    }

    fn convolves(&self) -> bool {
        self.is_bluestein() || self.direction == Direction::Filter
    }

    pub fn passes(&self, source: &Array, scratch: Option<&Array>, target: &Array) -> Vec<Pass> {
        let bottom = self.digits.len() - 1;
        let climbed = if self.convolves() { bottom } else { 0 };
        let turns = Vec::from_iter((0..=bottom).chain((0..climbed).rev()));
        let pass = |(number, &digit): (usize, &usize)| {
            let mut pass =
                self.on_scratch(digit, number > bottom, source, scratch.unwrap_or(source));
            if number == 0 {
                self.load(&mut pass, source);
            }
            if number + 1 == turns.len() {
                self.store(&mut pass, digit, target);
            }
            pass.reason = match turns.len() {
                1 if self.length == 1 => "each element is moved to its place".into(),
                1 => format!("an axis of {} fits in workgroup memory", self.length),
                count => format!("pass {} of {count} over an axis of {}", number + 1, self.length),
            };
            pass
        };
        turns.iter().enumerate().map(pass).collect()
    }

    /// The index along the axis, in a pass over one digit of it: as a place, or else as a bin.
    fn index(&self, axes: usize, own: usize, is_bin: bool) -> Affine {
        let weight = |digit: usize| {
            let lower = if is_bin { &self.digits[..digit] } else { &self.digits[digit + 1..] };
            lower.iter().product::<usize>() as isize
        };
        let loops = vec![0; axes].into_iter().chain((0..self.digits.len()).map(weight));
        Affine { loops: loops.collect(), point: weight(own) }
    }

    /// A pass over one digit that leaves the data where it lies in the scratch array.
    fn on_scratch(&self, digit: usize, climbs: bool, source: &Array, scratch: &Array) -> Pass {
        let (axes, period) = (source.lengths.len(), self.period());
        let mut loops = [&source.lengths[..], &self.digits].concat();
        (loops[self.axis], loops[axes + digit]) = (1, 1);
        let places = self.index(axes, digit, false);
        let port = scratch.port(self.axis, &places, period, &Held::range(period, 0..period));
        let is_bottom = digit + 1 == self.digits.len();
        let core = match (self.pairs_reals, self.direction) {
            (true, Direction::Forward) => Core::RealForward,
            (true, Direction::Inverse) => Core::RealInverse,
            (true, Direction::Filter) => Core::RealConvolution,
            _ if is_bottom && self.convolves() => Core::Convolution,
            _ => Core::Transform,
        };
        let mut pass = Pass {
            precision: self.precision,
            core,
            points: self.digits[digit],
            loops,
            source: port.clone(),
            target: port,
            before: Vec::new(),
            between: Vec::new(),
            after: Vec::new(),
            reason: String::new(),
        };
        if !is_bottom {
            let mut rest = places.loops;
            rest[..=axes + digit].fill(0);
            let twiddle = Factor::Twiddle { period: self.digits[digit..].iter().product(), rest };
            if climbs { pass.before.push(twiddle) } else { pass.after.push(twiddle) }
        } else if self.convolves() {
            let index = self.index(axes, digit, true);
            let product = match self.is_bluestein() {
                true => Some(Factor::ChirpSpectrum { length: self.length, period, index }),
                false => self.product(&index),
            };
            pass.between = product.into_iter().chain([Factor::Conjugate]).collect();
        }
        pass
    }

    fn signal_port(&self, array: &Array, index: &Affine, held: &Held) -> Port {
        match self.pairs_reals {
            true => array.port(self.axis, index, self.length, held).pairing_reals(),
            false => array.port(self.axis, index, self.period(), held),
        }
    }

    /// Where its reals are not paired, a real signal is transformed as a complex one, and its spectrum is read whole.
    fn spectrum_port(&self, array: &Array, index: &Affine, held: &Held, is_read: bool) -> Port {
        let port =
            array.port(self.axis, index, self.period() + usize::from(self.pairs_reals), held);
        let mirrors = is_read && self.is_real && !self.pairs_reals;
        Port { hermitian_length: mirrors.then_some(self.length), ..port }
    }

    fn product(&self, index: &Affine) -> Option<Factor> {
        let (spectrum, conjugates) = self.spectrum.as_ref()?;
        let bins = spectrum.lengths[self.axis];
        let port = self.spectrum_port(spectrum, index, &Held::range(bins, 0..bins), true);
        Some(Factor::Spectrum { port, conjugates: *conjugates })
    }

    /// Makes `pass` the first.
    fn load(&self, pass: &mut Pass, source: &Array) {
        let (index, held) = (self.index(source.lengths.len(), 0, false), &self.held[0]);
        let is_inverse = self.direction == Direction::Inverse;
        let port = |array: &Array| match is_inverse {
            true => self.spectrum_port(array, &index, held, true),
            false => self.signal_port(array, &index, held),
        };
        pass.source = port(source);
        pass.before.extend(self.window.iter().map(|window| Factor::Window(port(window))));
        pass.before.extend(is_inverse.then_some(Factor::Conjugate));
        pass.before
            .extend(self.is_bluestein().then_some(Factor::Chirp { length: self.length, index }));
    }

    /// Makes `pass`, which is over `digit`, the last.
    fn store(&self, pass: &mut Pass, digit: usize, target: &Array) {
        let index = self.index(target.lengths.len(), digit, !self.convolves());
        pass.target = match self.direction {
            Direction::Forward => self.spectrum_port(target, &index, &self.held[1], false),
            _ => self.signal_port(target, &index, &self.held[1]),
        };
        if self.is_bluestein() {
            pass.after.extend([
                Factor::Conjugate,
                Factor::Chirp { length: self.length, index: index.clone() },
            ]);
        }
        match self.direction {
            Direction::Forward => pass.after.extend(self.product(&index)),
            _ => pass.after.push(Factor::Conjugate),
        }
        pass.after.extend((self.scale != 1.0).then_some(Factor::Scale(self.scale)));
    }
}
