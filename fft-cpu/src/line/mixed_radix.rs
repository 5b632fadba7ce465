//! Cooley-Tukey for a length that fits the cache: a first pass, then column passes.
//!
//! Each pass reads and writes the line once, and only the first shuffles across lanes. Between
//! the first and the last the line lies in scratch, which unlike the target is aligned and padded.

use fft_core::Result;
use fft_kernels::{Complex, Float};

use super::first_pass::First;
use super::interface::Line;
use crate::grid::Grid;
use crate::passes::{Passes, PassesSpec};
use crate::recipe::{MixedRadixRecipe, TwiddleLayout};
use crate::task::Task;
use crate::threads::Team;

pub struct MixedRadix<T> {
    first: First<T>,
    rest: Passes<T>,
    row_bytes: usize,
    scratch_bytes: usize,
    team: Team,
    task: Task,
}

impl<T: Float> MixedRadix<T> {
    pub fn new(recipe: &MixedRadixRecipe<T>, task: Task) -> Result<Self> {
        let &MixedRadixRecipe { kernels, first: radix, ref rest, layout } = recipe;
        let row_bytes = radix * Complex::<T>::BYTES;
        let target = Grid::output(rest, row_bytes as isize);
        let (work, scratch_bytes) =
            Grid::scratch(rest, row_bytes.next_multiple_of(kernels.vector_bytes()));
        let (sites, columns) = work.split_digits(usize::from(layout == TwiddleLayout::Factored));
        let first =
            First::new(kernels, radix, layout, sites.input_rows(), columns.input_rows(), task)?;
        Ok(Self {
            team: task.team.for_work(first.vectors(), scratch_bytes),
            first,
            rest: Passes::new(kernels, &PassesSpec::new([&work, &work, &target], task.inverse))?,
            row_bytes,
            scratch_bytes,
            task,
        })
    }
}

impl<T: Float> Line for MixedRadix<T> {
    unsafe fn run(&self, source: *const u8, target: *mut u8, count: usize, scratch: *mut u8) {
        for (source, target) in self.task.each_line(source, target, count) {
            // SAFETY: the scratch is the grid that both were set up for, and the source is read in
            // full before the target is written.
            unsafe {
                if self.team.size() > 1 {
                    self.first.share(source, scratch, self.team);
                    self.rest.share([scratch, scratch, target], self.row_bytes, self.team);
                } else if self.task.streams {
                    let mut next_line = self.task.next_line(source, target, 1 + self.rest.count());
                    let lookahead = next_line.share();
                    self.first.stream(source, scratch, [0, self.first.columns()], lookahead);
                    self.rest.stream([scratch, scratch, target], self.row_bytes, 0, lookahead);
                } else {
                    self.first.run(source, scratch);
                    self.rest.run([scratch, scratch, target], self.row_bytes);
                }
            }
        }
    }

    fn scratch_bytes(&self) -> usize {
        self.scratch_bytes
    }

    fn table_bytes(&self) -> usize {
        self.first.table_bytes() + self.rest.table_bytes()
    }
}
