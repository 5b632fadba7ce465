//! A cyclic correlation with a fixed sequence, which is the heart of both Rader's and Bluestein's algorithms.
//!
//! Both of its transforms are the same forward plan, which halves the tables in the cache. That
//! leaves the result in reverse order, and each algorithm absorbs this in its indexing.

use fft_core::Result;
use fft_kernels::{Borrowed, Complex, Float, Product, Routine};

use super::interface::Line;
use crate::compiled::Compiled;
use crate::grid::room_for;
use crate::simd::Simd;
use crate::table::Table;

pub struct Convolution<T> {
    transform: Box<dyn Line>,
    pub length: usize,
    multiply: Routine<Product<T>>,
}

impl<T: Compiled> Convolution<T> {
    /// `transform` is a forward one of this length, in place.
    pub fn new(transform: Box<dyn Line>, length: usize, simd: Simd) -> Self {
        Self { transform, length, multiply: T::kernel_sets(simd)[0].multiply }
    }
}

impl<T: Float> Convolution<T> {
    /// Fills an empty table with the spectrum of `sequence`, divided by the length.
    pub fn prepare(
        &self,
        spectrum: &mut Table<Complex<T>>,
        sequence: impl Iterator<Item = Complex<f64>>,
    ) -> Result<()> {
        let mut scratch = Table::<u8>::with_capacity(self.transform.scratch_bytes())?;
        let length = self.length as f64;
        spectrum.extend(
            sequence.map(|value| Complex::new(value.re / length, value.im / length).cast()),
        );
        assert_eq!(spectrum.len(), self.length);
        let line = spectrum.as_mut_bytes();
        // SAFETY: the transform is in place, the table has its length, and the scratch its size.
        unsafe { self.transform.run(line, line, 1, scratch.as_mut_bytes()) };
        Ok(())
    }

    /// Replaces the signal `a` with `c[k] = offset + Σ a[j]·sequence[-k-j]`, and returns `Σ a[j]`.
    ///
    /// # Safety
    /// `scratch` has [`scratch_bytes`](Self::scratch_bytes), and starts with the signal. The spectrum was
    /// [prepared](Self::prepare) for this length.
    #[inline]
    pub unsafe fn run(
        &self,
        scratch: *mut u8,
        spectrum: Borrowed<Complex<T>>,
        offset: Complex<T>,
    ) -> Complex<T> {
        // SAFETY: the signal and the transform's own scratch lie one after the other.
        unsafe {
            let (first, rest) =
                (scratch.cast::<Complex<T>>(), scratch.add(room_for::<Complex<T>>(self.length)));
            self.transform.run(scratch, scratch, 1, rest);
            let sum = *first;
            self.multiply(scratch, scratch, self.length, spectrum, T::ONE);
            *first = *first + offset;
            self.transform.run(scratch, scratch, 1, rest);
            sum
        }
    }

    /// `target = gain·source·table`, element by element.
    ///
    /// # Safety
    /// All three have `count` elements.
    #[inline(always)]
    pub unsafe fn multiply(
        &self,
        source: *const u8,
        target: *mut u8,
        count: usize,
        table: Borrowed<Complex<T>>,
        gain: T,
    ) {
        // SAFETY: the caller vouches for them.
        unsafe {
            (self.multiply)(&Product { factor: Complex::real(gain), table }, source, target, count)
        }
    }

    pub fn scratch_bytes(&self) -> usize {
        room_for::<Complex<T>>(self.length) + self.transform.scratch_bytes()
    }

    pub fn table_bytes(&self) -> usize {
        self.transform.table_bytes()
    }
}
