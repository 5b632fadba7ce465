//! The sweeps that only move data: a copy of a whole array, and a transposition in place.

use fft_core::{Loop, Result};

use super::stage::Stage;
use super::sweep::Sweep;
use super::transfer::Transfer;
use super::view::{Cursor, Nest, advance};
use crate::compiled::Compiled;
use crate::threads::Team;
use crate::transpose::InPlaceTransposition;

/// A copy in strips narrow enough that a transposition reuses each cache line.
pub struct CopyStage<T> {
    transfer: Transfer<T>,
    /// The target's densest axis.
    along: Loop,
    /// Of the others, the source's densest.
    across: Loop,
    strip: usize,
    /// The strips of each iteration of the nest. There are none if each element already is its copy.
    strips: usize,
    nest: Nest,
    team: Team,
}

impl<T: Compiled> CopyStage<T> {
    pub fn new(sweep: &Sweep) -> Self {
        let (mut nest, task) = (Nest::new(sweep.others.clone()), sweep.task);
        let bytes = nest.count().saturating_mul(sweep.target.format.element_bytes());
        let along = nest.take_least(|step| step.target.unsigned_abs());
        let across = nest.take_least(|step| step.source.unsigned_abs());
        let transposes =
            across.length > 1 && across.source.unsigned_abs() < along.source.unsigned_abs();
        let strip = if transposes { 16 } else { 4096 };
        let strips =
            if task.in_place && task.gain == 1.0 { 0 } else { along.length.div_ceil(strip) };
        Self {
            transfer: Transfer::new(
                [sweep.source.format, sweep.target.format],
                [across, along],
                task.gain,
                task.simd,
            ),
            team: task.team.for_work(nest.count() * strips, bytes),
            along,
            across,
            strip,
            strips,
            nest,
        }
    }
}

impl<T: Compiled> Stage for CopyStage<T> {
    unsafe fn run(&self, source: Cursor, target: Cursor, _: *mut u8) {
        // SAFETY: the strips tile the array, and a target element is at most its own source.
        unsafe {
            self.team.split(self.nest.count() * self.strips, |_, items| {
                self.nest.for_each_piece((source, target), self.strips, items, |corners, strip| {
                    let start = strip * self.strip;
                    let lengths = [self.across.length, self.strip.min(self.along.length - start)];
                    self.transfer.run(advance(&self.along, corners, start), lengths);
                });
            });
        }
    }

    fn action(&self) -> String {
        let verb = if self.strips == 0 { "keep" } else { "copy" };
        format!("{verb} {} elements", self.nest.count() * self.along.length * self.across.length)
    }
}

pub struct TransposeStage {
    transposition: InPlaceTransposition,
    shape: [usize; 2],
    /// From one matrix to the next.
    repeats: Loop,
}

impl TransposeStage {
    pub fn new(sweep: &Sweep, shape: [usize; 2], element_bytes: usize) -> Result<Self> {
        let transposition =
            InPlaceTransposition::new(shape, element_bytes, sweep.task.simd, sweep.task.team)?;
        Ok(Self { transposition, shape, repeats: sweep.others[0] })
    }
}

impl Stage for TransposeStage {
    unsafe fn run(&self, source: Cursor, target: Cursor, scratch: *mut u8) {
        for (_, matrix) in
            (0..self.repeats.length).map(|index| advance(&self.repeats, (source, target), index))
        {
            // SAFETY: the caller vouches for each matrix, and for the scratch.
            unsafe { self.transposition.run(matrix.re, scratch) };
        }
    }

    fn scratch_bytes(&self) -> usize {
        self.transposition.scratch_bytes()
    }

    fn table_bytes(&self) -> usize {
        self.transposition.table_bytes()
    }

    fn action(&self) -> String {
        format!("transpose {} x {} in place", self.shape[0], self.shape[1])
    }
}
