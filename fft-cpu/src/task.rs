//! What is asked of a transform of contiguous lines.

use fft_core::R2rKind;
use fft_kernels::{Lookahead, RealKind, Rows};

use crate::simd::Simd;
use crate::threads::Team;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transform {
    Complex,
    /// Between `length` reals and `length/2 + 1` bins. An inverse ignores the imaginary parts of the
    /// bins in which a real signal's spectrum has none.
    Real,
    RealToReal(R2rKind),
}

#[derive(Clone, Copy)]
pub struct Task {
    pub transform: Transform,
    pub length: usize,
    /// The direction of a complex or real transform.
    pub inverse: bool,
    /// The scale. It is applied before any sum is formed, so that none overflows needlessly.
    pub gain: f64,
    /// Whether a cosine or sine transform weights its end points, to be orthonormal.
    pub has_weighted_ends: bool,
    /// Whether each target line starts where its source line does. If not, the two do not overlap.
    pub in_place: bool,
    /// The lines that most calls have. Any count is right, but this one is planned for.
    pub lines: usize,
    /// From one line to the next, in bytes.
    pub source_distance: isize,
    pub target_distance: isize,
    /// Whether the lines come from beyond the cache, so that each should fetch the next.
    pub streams: bool,
    /// The threads that may share one line.
    pub team: Team,
    pub simd: Simd,
}

impl Task {
    /// One line of the plainest kind, out of place.
    pub fn complex(length: usize, simd: Simd) -> Self {
        Self {
            transform: Transform::Complex,
            length,
            inverse: false,
            gain: 1.0,
            has_weighted_ends: false,
            in_place: false,
            lines: 1,
            source_distance: 0,
            target_distance: 0,
            streams: false,
            team: Team::SOLO,
            simd,
        }
    }

    /// A transform of one line in scratch, on this task's behalf.
    pub fn in_scratch(self, transform: Transform, length: usize) -> Self {
        Self { transform, length, in_place: true, lines: 1, streams: false, ..self }
    }

    /// The transform around which a real or real-to-real line can be built.
    pub fn inner(self) -> Self {
        use R2rKind::*;
        let (length, is_even) = (self.length, self.length.is_multiple_of(2));
        let Transform::RealToReal(kind) = self.transform else {
            let half = Self { transform: Transform::Complex, length: length / 2, lines: 1, ..self };
            return match (is_even, self.inverse) {
                (false, _) => self.in_scratch(Transform::Complex, length),
                (true, false) => half,
                // Untangling comes first, and applies the scale.
                (true, true) => Self { gain: 1.0, in_place: true, streams: false, ..half },
            };
        };
        // The twiddles of these form sums before the FFT does, so they carry the scale.
        let has_twiddles_before =
            matches!(kind, Dct3 | Dst3) || matches!(kind, Dct4 | Dst4) && is_even;
        let gain = if has_twiddles_before { 1.0 } else { self.gain };
        let task = Self { inverse: matches!(kind, Hc2r | Dct3 | Dst3), gain, ..self };
        match kind {
            Dct1 | Dst1 => task.in_scratch(Transform::Real, kind.logical_length(length)),
            Dct4 | Dst4 if is_even => task.in_scratch(Transform::Complex, length / 2),
            _ => task.in_scratch(Transform::Real, length),
        }
    }

    /// The reals of a source line and of a target line.
    pub fn reals(&self) -> [usize; 2] {
        let bins = self.length / 2 * 2 + 2;
        match self.transform {
            Transform::Complex => [2 * self.length; 2],
            Transform::Real if self.inverse => [bins, self.length],
            Transform::Real => [self.length, bins],
            Transform::RealToReal(_) => [self.length; 2],
        }
    }

    pub fn is_sine(&self) -> bool {
        use R2rKind::*;
        matches!(self.transform, Transform::RealToReal(Dst1 | Dst2 | Dst3 | Dst4))
    }

    /// What an end point of a cosine or sine transform is multiplied by on the way in, or divided by on the way out.
    pub fn end_weight(&self) -> f64 {
        if self.has_weighted_ends { std::f64::consts::SQRT_2 } else { 1.0 }
    }

    /// The kind of real butterfly that computes it, if there is one.
    pub fn real_kind(&self) -> Option<RealKind> {
        use R2rKind::*;
        match self.transform {
            Transform::Real if self.inverse => Some(RealKind::Inverse),
            Transform::Real | Transform::RealToReal(R2hc) => Some(RealKind::Forward),
            Transform::RealToReal(Hc2r) => Some(RealKind::Inverse),
            Transform::RealToReal(Dct2 | Dst2) => Some(RealKind::Dct2),
            Transform::RealToReal(Dct3 | Dst3) => Some(RealKind::Dct3),
            _ => None,
        }
    }

    /// Prefetches the line after this one, in the course of so many passes.
    #[inline(always)]
    pub fn next_line(&self, source: *const u8, target: *const u8, passes: usize) -> Lookahead {
        let next = |line: *const u8, distance| Rows::along(line.wrapping_offset(distance));
        let writes = (!self.in_place).then(|| next(target, self.target_distance));
        Lookahead::new(next(source, self.source_distance), writes, Rows::PIECE, passes)
    }

    /// The source and target of each of `count` lines.
    #[inline(always)]
    pub fn each_line(
        &self,
        source: *const u8,
        target: *mut u8,
        count: usize,
    ) -> impl Iterator<Item = (*const u8, *mut u8)> {
        (0..count as isize).map(move |line| {
            let source = source.wrapping_offset(line * self.source_distance);
            (source, target.wrapping_offset(line * self.target_distance))
        })
    }
}
