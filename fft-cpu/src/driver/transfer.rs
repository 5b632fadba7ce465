//! Strided copies that convert between formats: a bunch of lines, or a whole array.

use fft_core::{Precision, f16};
use num_complex::Complex;

use super::Stage;
use super::route::Leg;
use super::view::{Cursor, Format, Loop, Nest};
use crate::float::Float;
use crate::threads::Team;

/// A format in memory, for a transform that computes in `T`.
trait Stored<T>: Copy {
    fn widen(self) -> T;
    fn narrow(value: T) -> Self;
}

impl<T: Float> Stored<T> for T {
    #[inline(always)]
    fn widen(self) -> T {
        self
    }

    #[inline(always)]
    fn narrow(value: T) -> T {
        value
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Half(f16);

impl<T: Float> Stored<T> for Half {
    #[inline(always)]
    fn widen(self) -> T {
        T::from_f64(self.0.to_f32().into())
    }

    #[inline(always)]
    fn narrow(value: T) -> Self {
        Self(f16::from_f32(value.into_f64() as f32))
    }
}

/// Copies a rectangle of elements, times a gain.
#[derive(Clone, Copy)]
pub struct Transfer<T> {
    routine: unsafe fn(&(Cursor, Cursor), &Loop, &Loop, T),
    gain: T,
}

impl<T: Float> Transfer<T> {
    /// The formats are both real or both complex.
    pub fn new(source: Format, target: Format, gain: f64) -> Self {
        let is_half = |format: Format| format.precision == Precision::Half;
        let is_plain = source.is_native() && target.is_native() && gain == 1.0;
        if is_plain && source.is_complex() {
            return Self { routine: copy::<T, Same<Complex<T>>, false>, gain: T::one() };
        }
        let between = match (is_half(source), is_half(target), gain == 1.0) {
            (false, false, true) => Self::between::<Same<T>>,
            (true, true, true) => Self::between::<Same<Half>>,
            (false, false, _) => Self::between::<(T, T)>,
            (false, true, _) => Self::between::<(T, Half)>,
            (true, false, _) => Self::between::<(Half, T)>,
            (true, true, _) => Self::between::<(Half, Half)>,
        };
        between(source, T::from_f64(gain))
    }

    fn between<C: Conversion<T>>(format: Format, gain: T) -> Self {
        let routine = if format.is_complex() { copy::<T, C, true> } else { copy::<T, C, false> };
        Self { routine, gain }
    }

    /// # Safety
    /// The loops stay within both arrays, and no element is written before it has been read.
    #[inline(always)]
    pub unsafe fn run(&self, corners: (Cursor, Cursor), outer: &Loop, inner: &Loop) {
        // SAFETY: the caller keeps the same contract.
        unsafe { (self.routine)(&corners, outer, inner, self.gain) }
    }
}

trait Conversion<T> {
    type From: Copy;
    type To;
    fn convert(value: Self::From, gain: T) -> Self::To;
}

impl<T: Float, S: Stored<T>, D: Stored<T>> Conversion<T> for (S, D) {
    type From = S;
    type To = D;

    #[inline(always)]
    fn convert(value: S, gain: T) -> D {
        D::narrow(value.widen() * gain)
    }
}

/// No arithmetic, so that every bit survives.
struct Same<S>(S);

impl<T, S: Copy> Conversion<T> for Same<S> {
    type From = S;
    type To = S;

    #[inline(always)]
    fn convert(value: S, _: T) -> S {
        value
    }
}

/// The side of a square that is transposed in registers.
const TILE: usize = 4;

/// # Safety
/// Each cursor starts `TILE` rows of as many elements, so many bytes apart.
#[inline(always)]
unsafe fn transpose_tile<T: Float, C: Conversion<T>>(
    (source, target): (Cursor, Cursor),
    source_stride: isize,
    target_stride: isize,
    gain: T,
) {
    // SAFETY: the caller vouches for the rows, which are aligned as their elements are.
    unsafe {
        let rows: [[C::From; TILE]; TILE] = std::array::from_fn(|row| {
            source.re.offset(row as isize * source_stride).cast::<[_; TILE]>().read()
        });
        for column in 0..TILE {
            let converted = rows.map(|row| C::convert(row[column], gain));
            target.re.offset(column as isize * target_stride).cast::<[_; TILE]>().write(converted);
        }
    }
}

unsafe fn copy<T: Float, C: Conversion<T>, const COMPLEX: bool>(
    &corners: &(Cursor, Cursor),
    &outer: &Loop,
    &inner: &Loop,
    gain: T,
) {
    let sizes = (size_of::<C::From>() as isize, size_of::<C::To>() as isize);
    if !COMPLEX && (inner.source, inner.target) == sizes {
        // With steps that it can see, the compiler copies whole vectors.
        for (source, target) in (0..outer.length).map(|row| outer.advance(corners, row)) {
            let (source, target) = (source.re.cast::<C::From>(), target.re.cast::<C::To>());
            for column in 0..inner.length {
                // SAFETY: the caller vouches for every element.
                unsafe { target.add(column).write(C::convert(*source.add(column), gain)) };
            }
        }
        return;
    }
    let transposition = [(inner, outer), (outer, inner)]
        .into_iter()
        .find(|(reads, writes)| !COMPLEX && sizes.0 <= 8 && (reads.source, writes.target) == sizes);
    let [rows, columns] =
        [outer, inner].map(|it| transposition.map_or(0, |_| it.length / TILE * TILE));
    if let Some((reads, writes)) = transposition {
        for row in (0..rows).step_by(TILE) {
            for column in (0..columns).step_by(TILE) {
                let corners = inner.advance(outer.advance(corners, row), column);
                // SAFETY: the tile lies within the loops, and each side's rows have no gaps.
                unsafe { transpose_tile::<T, C>(corners, writes.source, reads.target, gain) };
            }
        }
    }
    for row in if columns == inner.length { rows } else { 0 }..outer.length {
        let (first, row) = (if row < rows { columns } else { 0 }, outer.advance(corners, row));
        for column in first..inner.length {
            let (source, target) = inner.advance(row, column);
            // SAFETY: the caller vouches for every element.
            unsafe {
                *target.re.cast() = C::convert(*source.re.cast(), gain);
                if COMPLEX {
                    *target.im.cast() = C::convert(*source.im.cast(), gain);
                }
            }
        }
    }
}

/// A copy of a whole array, in strips narrow enough that a transpose reuses each cache line.
pub struct CopyStage<T> {
    transfer: Transfer<T>,
    /// The target's densest axis.
    along: Loop,
    /// Of the others, the source's densest.
    across: Loop,
    strip: usize,
    nest: Nest,
    team: Team,
}

impl<T: Float> CopyStage<T> {
    pub fn new(leg: &Leg, team: Team) -> Self {
        let mut nest = Nest::new(leg.others.clone());
        let bytes = nest.count().saturating_mul(leg.target.format.element_bytes() as usize);
        let along = nest.take_least(|step| step.target.unsigned_abs());
        let across = nest.take_least(|step| step.source.unsigned_abs());
        let transposes =
            across.length > 1 && across.source.unsigned_abs() < along.source.unsigned_abs();
        let strip = if transposes { 16 } else { 4096 };
        Self {
            transfer: Transfer::new(leg.source.format, leg.target.format, leg.gain),
            team: team.for_work(nest.count() * along.length.div_ceil(strip), bytes),
            along,
            across,
            strip,
            nest,
        }
    }
}

impl<T: Float> Stage<T> for CopyStage<T> {
    unsafe fn run(&self, source: Cursor, target: Cursor, _: *mut Complex<T>) {
        let strips = self.along.length.div_ceil(self.strip);
        // SAFETY: the strips tile the array, and a target element is at most its own source.
        unsafe {
            self.team.split(self.nest.count() * strips, |_, items| {
                self.nest.for_each_piece((source, target), strips, items, |corners, strip| {
                    let start = strip * self.strip;
                    let along =
                        Loop { length: self.strip.min(self.along.length - start), ..self.along };
                    self.transfer.run(along.advance(corners, start), &self.across, &along);
                });
            });
        }
    }

    fn scratch_len(&self) -> usize {
        0
    }

    fn table_bytes(&self) -> usize {
        0
    }

    fn action(&self) -> String {
        format!("copy {} elements", self.nest.count() * self.along.length * self.across.length)
    }
}
