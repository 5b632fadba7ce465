//! The four-step algorithm, for a length beyond the cache: the passes of mixed radix, reordered so that
//! memory is swept twice however many passes there are. See Bailey, "FFTs in external or hierarchical
//! memory" (1990). Its twiddling and its transposition happen within the passes here.
//!
//! The first sweep takes a block of columns at a time, and makes each into a contiguous *chunk*:
//! the transform of every `chunks`-th point. The second takes a block of bins at a time, and
//! combines them across all chunks. Blocks are independent, so threads share them out.
//!
//! Out of place the chunks lie in the target. In place they lie in scratch.

use fft_core::Result;
use fft_kernels::{Complex, Float, Lookahead, Rows};

use super::first_pass::First;
use super::interface::Line;
use crate::grid::{Blocks, Grid, room_for, uncritical};
use crate::passes::{Passes, PassesSpec, safe_in_place};
use crate::recipe::{FourStepRecipe, TwiddleLayout};
use crate::task::Task;
use crate::threads::Team;

pub struct FourStep<T> {
    first: First<T>,
    within_chunk: Passes<T>,
    across_chunks: Passes<T>,
    /// One butterfly of the first pass.
    row_bytes: usize,
    column_blocks: Blocks,
    /// The scratch that one column takes in the first sweep.
    column_bytes: usize,
    bin_blocks: usize,
    bins_per_block: usize,
    chunks: usize,
    chunk_bytes: usize,
    chunk_stride: usize,
    /// The room for the chunks; 0 if they lie in the target.
    middle_bytes: usize,
    worker_bytes: usize,
    team: Team,
    task: Task,
}

impl<T: Float> FourStep<T> {
    pub fn new(recipe: &FourStepRecipe<T>, task: Task) -> Result<Self> {
        let &FourStepRecipe {
            kernels, first: radix, ref within, ref across, bins_per_block, ..
        } = recipe;
        let (bins, chunks): (usize, usize) = (within.iter().product(), across.iter().product());
        let row_bytes = radix * Complex::<T>::BYTES;
        let (chunk_bytes, padded_row) =
            (row_bytes * bins, row_bytes.next_multiple_of(kernels.vector_bytes()));
        let chunk_stride = if task.in_place { uncritical(chunk_bytes) } else { chunk_bytes };

        // The second sweep comes first here: its table is the largest, and the likeliest to fail.
        let across = safe_in_place(across, row_bytes, kernels.vector_bytes());
        let (block, block_bytes) = Grid::scratch(&across, bins_per_block * padded_row);
        let grids = [
            &Grid::input(&across, chunk_stride as isize).with_group_stride(row_bytes as isize),
            &block.with_group_stride(padded_row as isize),
            &Grid::output(&across, chunk_bytes as isize).with_group_stride(row_bytes as isize),
        ];
        let spec =
            PassesSpec { bins, groups: bins_per_block, ..PassesSpec::new(grids, task.inverse) };
        let across_chunks = Passes::new(kernels, &spec)?;

        let (column, column_bytes) = Grid::scratch(within, padded_row);
        let column_bytes = uncritical(column_bytes);
        let chunk = Grid::output(within, row_bytes as isize);
        let column_blocks = Blocks::new(chunks, recipe.columns_per_block, kernels.lanes);
        let column_rows = (0..column_blocks.padded_width).map(|x| (x * column_bytes) as isize);
        Ok(Self {
            first: First::new(
                kernels,
                radix,
                TwiddleLayout::Factored,
                column.input_rows(),
                column_rows,
                task,
            )?,
            within_chunk: Passes::new(
                kernels,
                &PassesSpec::new([&column, &column, &chunk], task.inverse),
            )?,
            across_chunks,
            row_bytes,
            column_blocks,
            column_bytes,
            bin_blocks: bins / bins_per_block,
            bins_per_block,
            chunks,
            chunk_bytes,
            chunk_stride,
            middle_bytes: if task.in_place {
                room_for::<u8>(chunks.saturating_mul(chunk_stride))
            } else {
                0
            },
            worker_bytes: block_bytes.max(column_blocks.padded_width * column_bytes),
            team: task.team.for_work(column_blocks.count, chunks.saturating_mul(chunk_bytes)),
            task,
        })
    }

    /// # Safety
    /// `source` is a line, `middle` has room for the chunks, and `work` is one worker's scratch.
    unsafe fn make_chunks(&self, block: usize, source: *const u8, middle: *mut u8, work: *mut u8) {
        let ((start, columns), element) = (self.column_blocks.at(block), Complex::<T>::BYTES);
        // The next block's columns, and this block's chunks, which are written last.
        let reads = Rows {
            next: source.wrapping_add((start + columns) * element),
            stride: (self.chunks * element) as isize,
        };
        let writes = Rows {
            next: middle.wrapping_add(start * self.chunk_stride),
            stride: (columns * element) as isize,
        };
        let mut lookahead =
            Lookahead::new(reads, Some(writes), columns * element, 1 + self.within_chunk.count());
        let lookahead = lookahead.share();
        // SAFETY: the scratch has room for the widest block, and each column has a chunk.
        unsafe {
            self.first.stream(source, work, [start, columns], lookahead);
            for x in 0..columns {
                let (column, chunk) =
                    (work.add(x * self.column_bytes), middle.add((start + x) * self.chunk_stride));
                self.within_chunk.stream([column, column, chunk], self.row_bytes, 0, lookahead);
            }
        }
    }

    /// # Safety
    /// `middle` holds the chunks, `target` is a line, and `work` is one worker's scratch.
    unsafe fn combine_chunks(&self, block: usize, middle: *mut u8, target: *mut u8, work: *mut u8) {
        let (bin, bytes) = (block * self.bins_per_block, self.bins_per_block * self.row_bytes);
        let (source, target) =
            (middle.wrapping_add(block * bytes), target.wrapping_add(block * bytes));
        let reads = Rows { next: source.wrapping_add(bytes), stride: self.chunk_stride as isize };
        let writes = Rows { next: target.wrapping_add(bytes), stride: self.chunk_bytes as isize };
        let writes = (self.middle_bytes > 0).then_some(writes);
        let mut lookahead = Lookahead::new(reads, writes, bytes, self.across_chunks.count());
        // SAFETY: the block's bins lie within every chunk, and it writes only where it has read.
        unsafe {
            self.across_chunks.stream(
                [source, work, target],
                self.row_bytes,
                bin,
                lookahead.share(),
            )
        }
    }
}

impl<T: Float> Line for FourStep<T> {
    unsafe fn run(&self, source: *const u8, target: *mut u8, count: usize, scratch: *mut u8) {
        let work =
            |worker: usize| scratch.wrapping_add(self.middle_bytes + worker * self.worker_bytes);
        for (source, target) in self.task.each_line(source, target, count) {
            let middle = if self.middle_bytes == 0 { target } else { scratch };
            // SAFETY: the blocks of a sweep write disjoint elements, each worker has scratch of its
            // own, and each step has ended before the next starts.
            unsafe {
                self.team.split(self.column_blocks.count, |worker, blocks| {
                    blocks.for_each(|block| self.make_chunks(block, source, middle, work(worker)));
                });
                self.team.split(self.bin_blocks, |worker, blocks| {
                    blocks
                        .for_each(|block| self.combine_chunks(block, middle, target, work(worker)));
                });
            }
        }
    }

    fn scratch_bytes(&self) -> usize {
        self.middle_bytes + self.team.size() * self.worker_bytes
    }

    fn table_bytes(&self) -> usize {
        self.first.table_bytes()
            + self.within_chunk.table_bytes()
            + self.across_chunks.table_bytes()
    }
}
