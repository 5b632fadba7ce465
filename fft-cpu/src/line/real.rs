//! Real lines by way of complex ones, for the lengths that have no [real pass](super::real_mixed_radix):
//! the longest, and those with a large prime factor.
//!
//! Packing two lines into one complex line would serve any length, but would let one line's rounding errors
//! and NaNs into the other.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::slice;

use fft_core::Result;
use fft_kernels::{Complex, Float, Routine, Untangling};

use super::interface::Line;
use crate::compiled::Compiled;
use crate::grid::room_for;
use crate::machine::Machine;
use crate::task::Task;
use crate::twiddles::{self, Chunked};

/// An even line, read as half as many complex numbers. Their spectrum holds those of the even points and of
/// the odd ones, which untangling parts and combines.
pub struct Paired<T> {
    pairs: Box<dyn Line>,
    untangle: Routine<Untangling<T>>,
    /// The bins that share a chunk of twiddles.
    chunk: usize,
    twiddles: Chunked<T>,
    task: Task,
}

impl<T: Compiled> Paired<T> {
    /// `pairs` is for the inner task.
    pub fn new(pairs: Box<dyn Line>, task: Task) -> Result<Self> {
        let (kernels, bins) = (T::kernel_sets(task.simd)[0], task.length / 4);
        let is_long = task.length > Machine::current().cached_bytes() / size_of::<T>();
        let chunk = if is_long { 1024 } else { bins.max(1) };
        let root = (task.length, task.inverse);
        let first_chunk = twiddles::untangling(root, chunk, 1.0)?;
        // One turn serves a whole chunk, but it is stored often enough to be worth a call of the kernel.
        let repeats = chunk.min(128);
        let turns = twiddles::turns(root, bins.div_ceil(chunk), 1..2, chunk, repeats)?;
        let twiddles = Chunked::new(first_chunk, turns, repeats, kernels);
        Ok(Self { pairs, untangle: kernels.untangle, chunk, twiddles, task })
    }
}

impl<T: Float> Paired<T> {
    /// Writes every bin but the last, and gives that one's real part. The first has no imaginary part yet.
    ///
    /// # Safety
    /// As for [`Line::run`], with one line, whose target need only be as long as its source.
    #[inline(always)]
    pub unsafe fn forward(&self, source: *const u8, target: *mut u8, scratch: *mut u8) -> T {
        // SAFETY: the caller vouches for it all.
        unsafe {
            self.pairs.run(source, target, 1, scratch);
            self.untangle(target, target, 0.5, scratch);
            let Complex { re: evens, im: odds } = *target.cast::<Complex<T>>();
            *target.cast() = Complex::real(evens + odds);
            evens - odds
        }
    }

    /// The inverse, given the real part of the last bin.
    ///
    /// # Safety
    /// As for [`forward`](Self::forward).
    #[inline(always)]
    pub unsafe fn inverse(&self, source: *const u8, last: T, target: *mut u8, scratch: *mut u8) {
        let gain = T::from_f64(self.task.gain);
        // SAFETY: the caller vouches for it all.
        unsafe {
            let (first, last) = (*source.cast::<T>() * gain, last * gain);
            *target.cast() = Complex::new(first + last, first - last);
            self.untangle(source, target, self.task.gain, scratch);
            self.pairs.run(target, target, 1, scratch);
        }
    }

    /// # Safety
    /// Both sides have half a line of complex numbers, and the scratch has its size.
    #[inline(always)]
    unsafe fn untangle(&self, source: *const u8, target: *mut u8, gain: f64, scratch: *mut u8) {
        let (length, gain) = (self.task.length / 2, T::from_f64(gain));
        let (mut chunk, mut first) = (0, 1);
        while first <= length / 2 {
            // SAFETY: the chunks make up the bins from 1 to the middle one.
            unsafe {
                let setup = Untangling {
                    length,
                    first,
                    gain,
                    twiddles: self.twiddles.chunk(chunk, scratch),
                };
                (self.untangle)(&setup, source, target, self.chunk.min(length / 2 + 1 - first));
            }
            (chunk, first) = (chunk + 1, first + self.chunk);
        }
    }
}

impl<T: Float> Line for Paired<T> {
    unsafe fn run(&self, source: *const u8, target: *mut u8, count: usize, scratch: *mut u8) {
        let last = self.task.length * size_of::<T>();
        for (source, target) in self.task.each_line(source, target, count) {
            // SAFETY: the spectrum has one complex number more than the real side's worth.
            unsafe {
                if self.task.inverse {
                    self.inverse(source, *source.add(last).cast(), target, scratch);
                } else {
                    *target.add(last).cast() = Complex::real(self.forward(source, target, scratch));
                }
            }
        }
    }

    fn scratch_bytes(&self) -> usize {
        self.pairs.scratch_bytes().max(self.twiddles.scratch_bytes())
    }

    fn table_bytes(&self) -> usize {
        self.pairs.table_bytes() + self.twiddles.table_bytes()
    }
}

/// An odd line, as a complex one with no imaginary parts.
pub struct Widened<T> {
    complex: Box<dyn Line>,
    task: Task,
    precision: PhantomData<T>,
}

impl<T> Widened<T> {
    /// `complex` is for the inner task.
    pub fn new(complex: Box<dyn Line>, task: Task) -> Self {
        Self { complex, task, precision: PhantomData }
    }
}

impl<T: Float> Line for Widened<T> {
    unsafe fn run(&self, source: *const u8, target: *mut u8, count: usize, scratch: *mut u8) {
        let (length, bins) = (self.task.length, self.task.length / 2 + 1);
        let (wide, rest) =
            (scratch.cast::<Complex<T>>(), scratch.wrapping_add(room_for::<Complex<T>>(length)));
        for (source, target) in self.task.each_line(source, target, count) {
            // SAFETY: the scratch starts with `length` elements, the real side has as many reals,
            // and the other `bins` elements. The source is read in full before the target is written.
            unsafe {
                if self.task.inverse {
                    wide.copy_from_nonoverlapping(source.cast(), bins);
                    (*wide).im = T::ZERO;
                    let low = slice::from_raw_parts(wide, bins).iter().rev();
                    let high = wide.add(bins).cast::<MaybeUninit<Complex<T>>>();
                    for (to, from) in
                        slice::from_raw_parts_mut(high, length - bins).iter_mut().zip(low)
                    {
                        to.write(from.conj());
                    }
                    self.complex.run(scratch, scratch, 1, rest);
                    (0..length).for_each(|j| *target.cast::<T>().add(j) = (*wide.add(j)).re);
                } else {
                    (0..length)
                        .for_each(|j| *wide.add(j) = Complex::real(*source.cast::<T>().add(j)));
                    self.complex.run(scratch, scratch, 1, rest);
                    (*wide).im = T::ZERO;
                    target.cast::<Complex<T>>().copy_from_nonoverlapping(wide, bins);
                }
            }
        }
    }

    fn scratch_bytes(&self) -> usize {
        room_for::<Complex<T>>(self.task.length) + self.complex.scratch_bytes()
    }

    fn table_bytes(&self) -> usize {
        self.complex.table_bytes()
    }
}
