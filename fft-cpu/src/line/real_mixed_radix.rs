//! Cooley-Tukey for a real line, of odd length or even: column passes on its reals as they lie, and then
//! one [real pass](fft_kernels::RealPass). An inverse takes the two in the other order.
//!
//! It has as many passes as a complex line of half the length, and none to untangle or widen.

use fft_core::Result;
use fft_kernels::{Float, RealPass, Routine};

use super::interface::Line;
use crate::grid::{Blocks, Grid};
use crate::machine::Machine;
use crate::passes::{Passes, PassesSpec};
use crate::recipe::RealMixedRadixRecipe;
use crate::table::{Table, check_room};
use crate::task::Task;
use crate::threads::Team;
use crate::twiddles::{self, Chunked, Twiddles};

/// The butterflies of the real pass that share one chunk of twiddles, in a line too long for a whole table.
const CHUNK: usize = 64;

pub struct RealMixedRadix<T> {
    columns: Passes<T>,
    real: Routine<RealPass<T>>,
    /// Where each row lies in scratch.
    rows: Table<isize>,
    row_bytes: usize,
    chunks: Blocks,
    twiddles: Chunked<T>,
    /// Those of the last chunk, which has its own length. A short line has no other.
    last_twiddles: Twiddles<T>,
    grid_bytes: usize,
    team: Team,
    task: Task,
}

impl<T: Float> RealMixedRadix<T> {
    pub fn new(recipe: &RealMixedRadixRecipe<T>, task: Task) -> Result<Self> {
        check_room(task.length.saturating_mul(size_of::<T>()))?;
        let &RealMixedRadixRecipe { kernels, real: radix, ref columns } = recipe;
        let (row_bytes, butterflies, lanes) =
            (radix * size_of::<T>(), task.length / radix / 2, kernels.lanes);
        let (work, grid_bytes) =
            Grid::scratch(columns, row_bytes.next_multiple_of(kernels.vector_bytes()));
        let (line, rows) = match task.inverse {
            true => (Grid::output(columns, row_bytes as isize), work.input_rows()),
            false => (Grid::input(columns, row_bytes as isize), work.output_rows()),
        };
        let spec = match task.inverse {
            true => PassesSpec::new([&work, &work, &line], true),
            false => {
                PassesSpec { gain: task.gain, ..PassesSpec::new([&line, &work, &work], false) }
            }
        };

        let is_long = task.length > Machine::current().cached_bytes() / size_of::<T>();
        let chunks = Blocks::new(
            butterflies,
            if is_long { CHUNK } else { butterflies.next_multiple_of(lanes) },
            lanes,
        );
        let root = (task.length, task.inverse);
        let factor = |leg| RealPass::<T>::leg_factor(radix, leg, 2 * lanes, task.inverse);
        let factors = Vec::from_iter((0..radix).map(factor));
        let of_chunk = |(start, count): (usize, usize)| {
            twiddles::across_lanes(root, [1 + start, count], &factors, lanes)
        };
        let last_twiddles = of_chunk(chunks.at(chunks.count - 1))?;
        let first_twiddles =
            if chunks.count > 1 { of_chunk(chunks.at(0))? } else { last_twiddles.clone() };
        let turns = twiddles::turns(root, chunks.count - 1, 1..radix, CHUNK, lanes)?;
        Ok(Self {
            columns: Passes::new(kernels, &spec)?,
            real: (kernels.real)(radix, task.inverse).expect("the recipe found it"),
            rows: Table::collect(rows)?,
            row_bytes,
            chunks,
            twiddles: Chunked::new(first_twiddles, turns, lanes * (radix - 1), kernels),
            last_twiddles,
            grid_bytes,
            team: task.team.for_work(butterflies, grid_bytes),
            task,
        })
    }

    /// # Safety
    /// One side is the grid in scratch, and the other a spectrum. `spare` is the scratch after the grid.
    #[inline(always)]
    unsafe fn real_pass(&self, source: *const u8, target: *mut u8, spare: *mut u8) {
        let gain = T::from_f64(self.task.gain);
        let run = |worker: usize, chunk: usize| {
            let (start, count) = self.chunks.at(chunk);
            // SAFETY: the chunk's rows lie from 1 to half of them, and it gets its own twiddles.
            unsafe {
                let twiddles = match chunk + 1 == self.chunks.count {
                    true => self.last_twiddles.borrowed(),
                    false => self
                        .twiddles
                        .chunk(chunk, spare.add(worker * self.twiddles.scratch_bytes())),
                };
                let pass =
                    RealPass { rows: self.rows.borrowed(), first: 1 + start, twiddles, gain };
                (self.real)(&pass, source, target, count);
            }
        };
        if self.chunks.count == 1 {
            return run(0, 0);
        }
        // SAFETY: chunks share no row and no bin, and each worker has room of its own for twiddles.
        unsafe {
            self.team.split(self.chunks.count, |worker, chunks| {
                chunks.for_each(|chunk| run(worker, chunk))
            })
        }
    }

    /// # Safety
    /// As for [`Passes::run`]. The lines are those being transformed.
    #[inline(always)]
    unsafe fn column_passes(&self, grids: [*mut u8; 3], (source, target): (*const u8, *mut u8)) {
        // SAFETY: the caller keeps the same contract.
        unsafe {
            if self.team.size() > 1 {
                self.columns.share(grids, self.row_bytes, self.team);
            } else if self.task.streams {
                let mut next_line = self.task.next_line(source, target, self.columns.count());
                self.columns.stream(grids, self.row_bytes, 0, next_line.share());
            } else {
                self.columns.run(grids, self.row_bytes);
            }
        }
    }
}

impl<T: Float> Line for RealMixedRadix<T> {
    unsafe fn run(&self, source: *const u8, target: *mut u8, count: usize, scratch: *mut u8) {
        let spare = scratch.wrapping_add(self.grid_bytes);
        for line @ (source, target) in self.task.each_line(source, target, count) {
            // SAFETY: the scratch starts with the grid, and the source is read in full before the target
            // is written.
            unsafe {
                if self.task.inverse {
                    self.real_pass(source, scratch, spare);
                    self.column_passes([scratch, scratch, target], line);
                } else {
                    self.column_passes([source.cast_mut(), scratch, scratch], line);
                    self.real_pass(scratch, target, spare);
                }
            }
        }
    }

    fn scratch_bytes(&self) -> usize {
        self.grid_bytes + self.team.size() * self.twiddles.scratch_bytes()
    }

    fn table_bytes(&self) -> usize {
        let last_chunk = if self.chunks.count > 1 { self.last_twiddles.bytes() } else { 0 };
        self.columns.table_bytes() + self.rows.bytes() + self.twiddles.table_bytes() + last_chunk
    }
}
