//! Cooley-Tukey for a smooth length beyond the cache: the passes of mixed radix, reordered so that
//! memory is swept twice however many passes there are.
//!
//! The first sweep takes a block of columns at a time, and makes each into a contiguous *chunk*:
//! the transform of every `chunks`-th point. The second takes a block of bins at a time, and
//! combines them across all chunks. Blocks are independent, so threads share them out.
//!
//! Out of place the chunks lie in the target. In place they go through [`Tiles`], or else lie in scratch.

use fft_core::Result;
use num_complex::Complex;

use super::first_pass::FirstPass;
use super::tiles::Tiles;
use super::{Line, Task};
use crate::float::Float;
use crate::grid::{Blocks, Grid, uncritical, whole_lines};
use crate::lookahead::{Lookahead, Rows};
use crate::passes::{Passes, PassesSpec, safe_in_place};
use crate::recipe::TwoSweepsRecipe;
use crate::threads::Team;

pub struct TwoSweeps<T> {
    first: FirstPass<T>,
    within_chunk: Passes<T>,
    across_chunks: Passes<T>,
    radix: usize,
    column_blocks: Blocks,
    /// The scratch that one column takes in the first sweep.
    column_len: usize,
    bin_blocks: usize,
    bins_per_block: usize,
    chunks: usize,
    chunk_len: usize,
    chunk_stride: usize,
    /// The room for the chunks; 0 if they lie in the target.
    middle_len: usize,
    tiles: Option<Tiles>,
    worker_len: usize,
    team: Team,
    task: Task,
}

impl<T: Float> TwoSweeps<T> {
    pub fn new(recipe: &TwoSweepsRecipe<T>, task: Task) -> Result<Self> {
        let &TwoSweepsRecipe {
            kernels,
            first: radix,
            ref within,
            ref across,
            columns_per_block,
            bins_per_block,
            is_tiled,
        } = recipe;
        let (bins, chunks): (usize, usize) = (within.iter().product(), across.iter().product());
        let (chunk_len, padded_radix) = (radix * bins, radix.next_multiple_of(kernels.lanes));
        let tiles =
            (is_tiled && task.in_place).then(|| Tiles::new::<T>(radix, chunks, chunk_len / chunks));
        let has_middle = task.in_place && tiles.is_none();
        let chunk_stride = if has_middle { uncritical::<T>(chunk_len) } else { chunk_len };

        // The second sweep comes first here: its table is the largest, and the likeliest to fail.
        let across = safe_in_place(across, radix, kernels.lanes);
        let (block, block_len) = Grid::scratch::<T>(&across, bins_per_block * padded_radix);
        let spec = PassesSpec {
            source: &Grid::input(&across, chunk_stride as isize).with_group_stride(radix),
            work: &block.with_group_stride(padded_radix),
            target: &Grid::output(&across, chunk_len as isize).with_group_stride(radix),
            bins,
            groups: bins_per_block,
            inverse: task.inverse,
            gain: 1.0,
        };
        let across_chunks = Passes::new(kernels, &spec)?;

        let (column, column_len) = Grid::scratch::<T>(within, padded_radix);
        let column_len = uncritical::<T>(column_len);
        let target = &match &tiles {
            Some(tiles) => tiles.chunk_grid(within),
            None => Grid::output(within, radix as isize),
        };
        let spec =
            PassesSpec { source: &column, work: &column, target, bins: 1, groups: 1, ..spec };
        let column_blocks = Blocks::new(chunks, columns_per_block, kernels.lanes);
        let column_rows = (0..column_blocks.padded_width).map(|x| (x * column_len) as isize);
        let bytes = chunks * chunk_len * size_of::<Complex<T>>();
        Ok(Self {
            first: FirstPass::new(kernels, radix, chunks, column.input_rows(), column_rows, task)?,
            within_chunk: Passes::new(kernels, &spec)?,
            across_chunks,
            radix,
            column_blocks,
            column_len,
            bin_blocks: bins / bins_per_block,
            bins_per_block,
            chunks,
            chunk_len,
            chunk_stride,
            middle_len: if has_middle { whole_lines::<T>(chunks * chunk_stride) } else { 0 },
            tiles,
            worker_len: block_len.max(column_blocks.padded_width * column_len),
            team: task.team.for_work(column_blocks.count, bytes),
            task,
        })
    }

    fn chunk_start(&self, chunk: usize) -> usize {
        self.tiles.as_ref().map_or(chunk * self.chunk_stride, |tiles| tiles.chunk_start(chunk))
    }

    /// # Safety
    /// `source` is a line, `middle` has room for the chunks, and `work` is one worker's scratch.
    unsafe fn make_chunks(
        &self,
        block: usize,
        source: *const Complex<T>,
        middle: *mut Complex<T>,
        work: *mut Complex<T>,
    ) {
        let (start, columns) = self.column_blocks.at(block);
        // The next block's columns, and this block's chunks, which are written last.
        let reads = Rows::new(source.wrapping_add(start + columns), self.chunks as isize);
        let writes = Rows::new(middle.wrapping_add(start * self.chunk_stride), columns as isize);
        let writes = self.tiles.is_none().then_some(writes);
        let passes = 1 + self.within_chunk.count();
        let mut lookahead = Lookahead::new::<Complex<T>>(reads, writes, columns, passes);
        // SAFETY: the scratch has room for the widest block, and each column has a chunk.
        unsafe {
            self.first.run(source, work, start, columns, Some(&mut lookahead));
            for x in 0..columns {
                let (column, chunk) =
                    (work.add(x * self.column_len), middle.add(self.chunk_start(start + x)));
                self.within_chunk.run(column, column, chunk, self.radix, 0, Some(&mut lookahead));
            }
        }
    }

    /// # Safety
    /// `middle` holds the chunks, `target` is a line, and `work` is one worker's scratch.
    unsafe fn combine_chunks(
        &self,
        block: usize,
        middle: *const Complex<T>,
        target: *mut Complex<T>,
        work: *mut Complex<T>,
    ) {
        let bin = block * self.bins_per_block;
        let start = bin * self.radix;
        let columns = self.bins_per_block * self.radix;
        let reads = Rows::new(middle.wrapping_add(start + columns), self.chunk_stride as isize);
        let writes = Rows::new(target.wrapping_add(start + columns), self.chunk_len as isize);
        let writes = (self.middle_len > 0).then_some(writes);
        let mut lookahead =
            Lookahead::new::<Complex<T>>(reads, writes, columns, self.across_chunks.count());
        // SAFETY: the block's bins lie within every chunk, and it writes only where it has read.
        unsafe {
            self.across_chunks.run(
                middle.add(start),
                work,
                target.add(start),
                self.radix,
                bin,
                Some(&mut lookahead),
            )
        }
    }
}

impl<T: Float> Line<T> for TwoSweeps<T> {
    unsafe fn run(
        &self,
        source: *const Complex<T>,
        target: *mut Complex<T>,
        count: usize,
        scratch: *mut Complex<T>,
    ) {
        let work = |worker: usize| scratch.wrapping_add(self.middle_len + worker * self.worker_len);
        for (source, target) in self.task.lines(source, target, count) {
            let middle = if self.middle_len == 0 { target } else { scratch };
            // SAFETY: the blocks of a sweep write disjoint elements, each worker has scratch of its
            // own, and each step has ended before the next starts. A tiled block is whole runs wide.
            unsafe {
                self.team.split(self.column_blocks.count, |worker, blocks| {
                    blocks.for_each(|block| self.make_chunks(block, source, middle, work(worker)));
                });
                if let Some(tiles) = &self.tiles {
                    self.team.split(tiles.pieces(), |_, pieces| {
                        pieces.for_each(|piece| tiles.transpose(piece, target));
                    });
                }
                self.team.split(self.bin_blocks, |worker, blocks| {
                    blocks
                        .for_each(|block| self.combine_chunks(block, middle, target, work(worker)));
                });
            }
        }
    }

    fn scratch_len(&self) -> usize {
        self.middle_len + self.team.size() * self.worker_len
    }

    fn table_bytes(&self) -> usize {
        self.first.table_bytes()
            + self.within_chunk.table_bytes()
            + self.across_chunks.table_bytes()
    }
}
