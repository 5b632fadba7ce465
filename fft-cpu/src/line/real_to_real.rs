//! Cosine, sine, Hartley and half-complex lines: one FFT in scratch, between two reorderings.
//!
//! | Kinds | The FFT |
//! |---|---|
//! | Half-complex, Hartley | Real, of the same length |
//! | II and III | The same, on the even points and then the odd ones backwards (Makhoul, 1980) |
//! | IV, even | Complex, of half the length, between twiddles |
//! | IV, odd | Real, of the same length, between permutations (Chan and Ho, 1990) |
//! | I | Real, of the whole symmetric signal. The shorter way loses accuracy as the length grows |
//!
//! Sine transforms II to IV are the cosine ones, with one side reversed and the other's signs alternated.

use fft_core::{R2rKind, Result};
use fft_kernels::{Complex, Float, Product, ReorderKind, Reordering, Routine};

use super::interface::Line;
use crate::compiled::Compiled;
use crate::grid::room_for;
use crate::table::Table;
use crate::task::{Task, Transform};
use crate::twiddles::{self, Twiddles};

pub struct RealToReal<T> {
    inner: Box<dyn Line>,
    /// The complex numbers that the FFT runs in.
    work_len: usize,
    reorder: [Routine<Reordering<T>>; 2],
    setup: Reordering<T>,
    multiply: Routine<Product<T>>,
    /// Before the FFT and after it. A side without twiddles has an empty table.
    twiddles: [Twiddles<T>; 2],
    task: Task,
}

impl<T: Compiled> RealToReal<T> {
    /// `inner` is for the inner task.
    pub fn new(kind: R2rKind, inner: Box<dyn Line>, task: Task) -> Result<Self> {
        use R2rKind::*;
        let (length, fft) = (task.length, task.inner());
        let work_len =
            if fft.transform == Transform::Complex { fft.length } else { fft.length / 2 + 1 };
        let reordering = match kind {
            R2hc => ReorderKind::ToHalfComplex,
            Hc2r => ReorderKind::FromHalfComplex,
            Dct1 | Dst1 => ReorderKind::Type1,
            Dct2 | Dst2 => ReorderKind::Type2,
            Dct3 | Dst3 => ReorderKind::Type3,
            Dct4 | Dst4 if length.is_multiple_of(2) => ReorderKind::EvenType4,
            Dct4 | Dst4 => ReorderKind::OddType4,
            _ => ReorderKind::Hartley,
        };
        let root = (length.saturating_mul(8), fft.inverse);
        let powers = |first, step, factor| {
            twiddles::powers(root, [first, step, work_len], Complex::real(factor))
        };
        let none = || Table::with_capacity(0).map(Twiddles::new);
        let twiddles = match reordering {
            ReorderKind::Type2 => [none()?, powers(0, 2, 2.0)?],
            ReorderKind::Type3 => [powers(0, 2, task.gain)?, none()?],
            ReorderKind::EvenType4 => [powers(0, 4, task.gain)?, powers(1, 4, 2.0)?],
            _ => [none()?, none()?],
        };
        let setup = Reordering {
            kind: reordering,
            is_sine: task.is_sine(),
            length,
            before: twiddles[0].borrowed(),
            after: twiddles[1].borrowed(),
            end_weights: [task.end_weight(), task.end_weight().recip()].map(T::from_f64),
        };
        let kernels = T::kernel_sets(task.simd)[0];
        Ok(Self {
            inner,
            work_len,
            reorder: kernels.reorder,
            setup,
            multiply: kernels.multiply,
            twiddles,
            task,
        })
    }
}

impl<T: Float> Line for RealToReal<T> {
    unsafe fn run(&self, source: *const u8, target: *mut u8, count: usize, scratch: *mut u8) {
        let ([fill, drain], work_len) = (self.reorder, self.work_len);
        for (source, target) in self.task.each_line(source, target, count) {
            // SAFETY: a line is `length` reals with no gap, and the scratch starts with the FFT's room.
            unsafe {
                let twiddle = |table| {
                    if self.setup.kind == ReorderKind::EvenType4 {
                        (self.multiply)(
                            &Product { factor: Complex::real(T::ONE), table },
                            scratch,
                            scratch,
                            work_len,
                        );
                    }
                };
                fill(&self.setup, source, scratch, work_len);
                twiddle(self.setup.before);
                self.inner.run(scratch, scratch, 1, scratch.add(room_for::<Complex<T>>(work_len)));
                twiddle(self.setup.after);
                drain(&self.setup, scratch, target, work_len);
            }
        }
    }

    fn scratch_bytes(&self) -> usize {
        room_for::<Complex<T>>(self.work_len) + self.inner.scratch_bytes()
    }

    fn table_bytes(&self) -> usize {
        self.inner.table_bytes() + self.twiddles[0].bytes() + self.twiddles[1].bytes()
    }
}
