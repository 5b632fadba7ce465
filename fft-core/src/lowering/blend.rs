//! A real-to-real transform of one axis, as an FFT between two [blends](super::Operation::Blend).
//!
//! A line of complex numbers is counted here in reals, so that part `p` of bin `k` is at `2k + p`.

use std::f64::consts::{FRAC_1_SQRT_2, PI, SQRT_2};
use std::ops::Range;

use crate::{Error, PlanKind, Precision, R2rKind, Result};

/// Two places in a source line, and the weight of each.
type Terms = [(usize, f64); 2];

const ZERO: Terms = [(0, 0.0); 2];

fn one(place: usize, weight: f64) -> Terms {
    [(place, weight), (place, 0.0)]
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Reduction {
    pub kind: R2rKind,
    pub length: usize,
    /// Whether the end points are weighted so that the matrix is orthogonal.
    pub has_weighted_ends: bool,
}

/// One of a reduction's two blends.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Blend {
    pub reduction: Reduction,
    pub is_before_fft: bool,
    pub source_stride: isize,
    pub scale: f64,
}

impl Reduction {
    /// The FFT's kind and length.
    pub fn fft(self) -> (PlanKind, usize) {
        use R2rKind::*;
        let Self { kind, length, .. } = self;
        match kind {
            R2hc | Dht | Dct2 | Dst2 => (PlanKind::RealForward, length),
            Hc2r | Dct3 | Dst3 => (PlanKind::RealInverse, length),
            Dct1 | Dst1 => (PlanKind::RealForward, kind.logical_length(length)),
            Dct4 | Dst4 if length.is_multiple_of(2) => (PlanKind::ComplexForward, length / 2),
            Dct4 | Dst4 => (PlanKind::ComplexForward, length),
        }
    }

    /// The reals of a line that the FFT reads, and the room that it needs to run in place.
    pub fn reals(self) -> [usize; 2] {
        match self.fft() {
            (PlanKind::RealForward, length) => [length, 2 * (length / 2 + 1)],
            (PlanKind::RealInverse, length) => [2 * (length / 2 + 1); 2],
            (_, length) => [2 * length; 2],
        }
    }

    /// Real `place` of the FFT's input, from the line.
    fn before(self, place: usize) -> Terms {
        use R2rKind::*;
        let (n, bin, is_imaginary) = (self.length, place / 2, place % 2 == 1);
        let is_real_bin = bin == 0 || 2 * bin == n;
        let turned = |numbers, angle| product(numbers, self.angle(angle), is_imaginary);
        match self.kind {
            R2hc | Dht => one(place, 1.0),
            Hc2r | Dct3 if is_imaginary && is_real_bin => ZERO,
            Hc2r => one(if is_imaginary { n - bin } else { bin }, 1.0),
            Dct1 => one(place.min(2 * (n - 1) - place), 1.0),
            Dst1 if place.is_multiple_of(n + 1) => ZERO,
            Dst1 if place <= n => one(place - 1, 1.0),
            Dst1 => one(2 * n + 1 - place, -1.0),
            Dct2 => one(self.evens_then_odds(place), 1.0),
            Dct3 if bin == 0 => one(0, 1.0),
            Dct3 => turned([(bin, 1.0), (n - bin, -1.0)], 2.0 * bin as f64),
            Dct4 if n.is_multiple_of(2) => {
                turned([(2 * bin, 1.0), (n - 1 - 2 * bin, 1.0)], -4.0 * bin as f64)
            }
            Dct4 => {
                let from = self.evens_then_odds(bin);
                turned(one(from, alternating(from)), -4.0 * bin as f64)
            }
            Dst2 => self.cosine().before(place).map(|(j, weight)| (j, weight * alternating(j))),
            Dst3 | Dst4 => self.cosine().before(place).map(|(j, weight)| (n - 1 - j, weight)),
        }
    }

    /// Point `k` of the result, from the FFT's output.
    fn after(self, k: usize) -> Terms {
        use R2rKind::*;
        let n = self.length;
        let (bin, is_mirrored) = (k.min(n - k), 2 * k > n);
        let twice = |bin: usize, angle, is_imaginary| {
            let sign = if is_imaginary { -2.0 } else { 2.0 };
            product([(2 * bin, sign), (2 * bin + 1, sign)], self.angle(angle), is_imaginary)
        };
        match self.kind {
            R2hc => one(2 * bin + usize::from(is_mirrored), 1.0),
            Hc2r => one(k, 1.0),
            Dht => [(2 * bin, 1.0), (2 * bin + 1, if is_mirrored { 1.0 } else { -1.0 })],
            Dct1 => one(2 * k, 1.0),
            Dst1 => one(2 * k + 3, -1.0),
            Dct2 => twice(bin, -2.0 * bin as f64, is_mirrored),
            Dct3 => one(if k.is_multiple_of(2) { k / 2 } else { n - 1 - k / 2 }, 1.0),
            Dct4 if n.is_multiple_of(2) => {
                let bin = if k.is_multiple_of(2) { k / 2 } else { (n - 1 - k) / 2 };
                twice(bin, -(4.0 * bin as f64 + 1.0), k % 2 == 1)
            }
            Dct4 => twice(k, -(2.0 * k as f64 + 1.0), false),
            Dst2 => self.cosine().after(n - 1 - k),
            Dst3 | Dst4 => self.cosine().after(k).map(|(j, weight)| (j, weight * alternating(k))),
        }
    }

    /// [`before`](Self::before), with the weights of the line's end points.
    fn weighted_before(self, place: usize) -> Terms {
        self.before(place).map(|(j, weight)| (j, weight * self.end_weight(self.kind, j, SQRT_2)))
    }

    /// [`after`](Self::after), with the weights of the result's end points.
    fn weighted_after(self, k: usize) -> Terms {
        let end_weight = self.end_weight(self.kind.inverse(), k, FRAC_1_SQRT_2);
        self.after(k).map(|(place, weight)| (place, weight * end_weight))
    }

    /// `weight` if the ends are weighted and `kind` halves the point at `index`, and else 1.
    fn end_weight(self, kind: R2rKind, index: usize, weight: f64) -> f64 {
        let is_end =
            self.has_weighted_ends && kind.halved_ends(self.length).any(|end| end == index);
        if is_end { weight } else { 1.0 }
    }

    /// Sine transforms II to IV are the cosine ones, with one side reversed and the other's signs
    /// alternated.
    fn cosine(self) -> Self {
        let kind = match self.kind {
            R2rKind::Dst2 => R2rKind::Dct2,
            R2rKind::Dst3 => R2rKind::Dct3,
            _ => R2rKind::Dct4,
        };
        Self { kind, ..self }
    }

    /// Makhoul's order: the even points, and then the odd ones backwards.
    fn evens_then_odds(self, place: usize) -> usize {
        if 2 * place < self.length { 2 * place } else { 2 * (self.length - place) - 1 }
    }

    fn angle(self, steps: f64) -> f64 {
        PI * (steps / (4.0 * self.length as f64))
    }
}

fn alternating(index: usize) -> f64 {
    if index.is_multiple_of(2) { 1.0 } else { -1.0 }
}

/// One part of `(re + i·im)·exp(i·angle)`.
fn product([re, im]: Terms, angle: f64, is_imaginary: bool) -> Terms {
    let (sin, cos) = angle.sin_cos();
    let [a, b] = if is_imaginary { [sin, cos] } else { [cos, -sin] };
    [(re.0, re.1 * a), (im.0, im.1 * b)]
}

impl Blend {
    /// The reals of a target line.
    pub fn rows(&self) -> usize {
        if self.is_before_fft { self.reduction.reals()[0] } else { self.reduction.length }
    }

    /// The offsets that a source line has.
    pub fn reach(&self) -> Range<isize> {
        let reals =
            if self.is_before_fft { self.reduction.length } else { self.reduction.reals()[1] };
        let last = (reals as isize - 1) * self.source_stride;
        last.min(0)..last.max(0) + 1
    }

    /// The table that the kernel reads, for data of this precision.
    pub fn table(&self, precision: Precision) -> Result<Vec<u8>> {
        let bytes = self.rows().saturating_mul(super::kernel::blend_row_bytes(precision));
        let mut table = Vec::new();
        table.try_reserve_exact(bytes).map_err(|_| Error::out_of_memory(bytes))?;
        let terms =
            if self.is_before_fft { Reduction::weighted_before } else { Reduction::weighted_after };
        for terms in (0..self.rows()).map(|row| terms(self.reduction, row)) {
            for (place, _) in terms {
                table.extend((place as i64 * self.source_stride as i64).to_ne_bytes());
            }
            for weight in terms.map(|(_, weight)| weight * self.scale) {
                match precision {
                    Precision::Double => table.extend(weight.to_ne_bytes()),
                    _ => table.extend((weight as f32).to_ne_bytes()),
                }
            }
        }
        Ok(table)
    }
}
