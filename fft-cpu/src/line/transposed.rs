//! Cooley-Tukey around an explicit transposition, for the lines that passes alone cannot take well: one with a
//! large prime factor, and one far beyond the cache that must stay in place or has a large power of two.
//!
//! A line of `n = columns·rows` points is transposed to `rows` rows, so that row `j` holds every `rows`-th
//! point from `j`. Each row is then contiguous, and any algorithm can transform it: so only the large factor
//! pays for a convolution. Bin `k` of row `j` is multiplied by `ω^(j·k)`, and a transform down each column
//! leaves the bins in their natural order. This is the six-step algorithm of Bailey, "FFTs in external or
//! hierarchical memory" (1990), less the two transpositions that column passes make needless.

use fft_core::Result;
use fft_kernels::{Complex, Float, MAX_LANES, Product, Routine};

use super::interface::Line;
use crate::columns::{Columns, Matrix};
use crate::compiled::Compiled;
use crate::grid::room_for;
use crate::machine::Machine;
use crate::recipe::ColumnRecipe;
use crate::task::{Task, Transform};
use crate::threads::Team;
use crate::transpose::{InPlaceTransposition, Transposer};
use crate::twiddles::{self, Twiddles};

/// The rows, or gathered columns, that are handled together, so that they use whole cache lines.
const BUNCH: usize = 2 * MAX_LANES;

pub enum DownColumns<T> {
    Passes(Box<Columns<T>>),
    /// For a count of rows that is a large prime too.
    Gathered(Box<dyn Line>),
}

impl<T: Float> DownColumns<T> {
    pub fn passes(recipe: &ColumnRecipe<T>, task: Task) -> Result<Self> {
        let row_bytes =
            task.length / recipe.radices.iter().product::<usize>() * Complex::<T>::BYTES;
        let matrix = Matrix {
            row_bytes,
            row_strides: [row_bytes as isize; 2],
            groups: 1,
            group_strides: [0; 2],
            in_place: true,
            streams: task.length >= Machine::current().streaming_bytes() / Complex::<T>::BYTES,
        };
        Ok(Self::Passes(Box::new(Columns::new(recipe, matrix, task.inverse, 1.0)?)))
    }
}

pub struct Transposed<T> {
    rows: usize,
    columns: usize,
    transposer: Transposer,
    in_place: Option<InPlaceTransposition>,
    along_rows: Box<dyn Line>,
    down_columns: DownColumns<T>,
    /// A row's twiddles are factored into those within a chunk of its bins, and the turn of each chunk.
    chunk: usize,
    within_chunk: Twiddles<T>,
    of_chunks: Twiddles<T>,
    multiply: Routine<Product<T>>,
    worker_bytes: usize,
    team: Team,
    task: Task,
}

impl<T: Compiled> Transposed<T> {
    /// The transform of a row, and that of a gathered column.
    pub fn inner_tasks(rows: usize, task: Task) -> [Task; 2] {
        let row =
            Task { team: Team::SOLO, ..task.in_scratch(Transform::Complex, task.length / rows) };
        [row, Task { length: rows, gain: 1.0, ..row }]
    }

    pub fn new(
        rows: usize,
        along_rows: Box<dyn Line>,
        down_columns: DownColumns<T>,
        task: Task,
    ) -> Result<Self> {
        let (columns, element) = (task.length / rows, Complex::<T>::BYTES);
        let bytes = task.length.saturating_mul(element);
        let is_factored = bytes > Machine::current().second_level_block();
        let chunk = if is_factored {
            columns.isqrt().next_power_of_two().max(64).min(columns)
        } else {
            columns
        };
        let root = (task.length, task.inverse);
        let column_bytes = match &down_columns {
            DownColumns::Passes(columns) => columns.scratch_bytes,
            DownColumns::Gathered(line) => {
                room_for::<Complex<T>>(BUNCH * rows) + line.scratch_bytes()
            }
        };
        let in_place = || InPlaceTransposition::new([columns, rows], element, task.simd, task.team);
        Ok(Self {
            within_chunk: twiddles::turns(root, rows, 0..chunk, 1, 1)?,
            of_chunks: twiddles::turns(root, rows, 0..columns.div_ceil(chunk), chunk, 1)?,
            in_place: task.in_place.then(in_place).transpose()?,
            transposer: Transposer::new(element, task.simd),
            multiply: T::kernel_sets(task.simd)[0].multiply,
            worker_bytes: along_rows.scratch_bytes().max(column_bytes),
            team: task.team.for_work(rows, bytes),
            rows,
            columns,
            along_rows,
            down_columns,
            chunk,
            task,
        })
    }
}

impl<T: Float> Transposed<T> {
    fn row_bytes(&self) -> usize {
        self.columns * Complex::<T>::BYTES
    }

    /// Transforms and twiddles some rows. Out of place, it fetches them from the source first.
    ///
    /// # Safety
    /// Both are whole lines, the rows are among the target's, and `scratch` is one worker's.
    unsafe fn transform_rows(
        &self,
        rows: std::ops::Range<usize>,
        source: *const u8,
        target: *mut u8,
        scratch: *mut u8,
    ) {
        let (element, chunks) = (Complex::<T>::BYTES, self.columns.div_ceil(self.chunk));
        for row in rows.clone() {
            // SAFETY: the caller vouches for the rows, and the tables have entries for each.
            unsafe {
                let start = target.add(row * self.row_bytes());
                if !self.task.in_place && (row - rows.start).is_multiple_of(BUNCH) {
                    let from = (source.add(row * element), (self.rows * element) as isize);
                    let shape = [self.columns, BUNCH.min(rows.end - row)];
                    self.transposer.run(from, (start, self.row_bytes() as isize), shape);
                }
                self.along_rows.run(start, start, 1, scratch);
                let table = self.within_chunk.borrowed().skip(row * self.chunk);
                for (chunk, &factor) in
                    self.of_chunks[row * chunks..][..chunks].iter().enumerate().filter(|_| row > 0)
                {
                    let (bins, count) = (
                        start.add(chunk * self.chunk * element),
                        self.columns - chunk * self.chunk,
                    );
                    (self.multiply)(&Product { factor, table }, bins, bins, count.min(self.chunk));
                }
            }
        }
    }

    /// # Safety
    /// `matrix` is a whole line, the block is one of its columns', and `scratch` is one worker's.
    unsafe fn transform_columns(&self, block: usize, matrix: *mut u8, scratch: *mut u8) {
        // SAFETY: the caller vouches for the block, and the scratch starts with room for a bunch.
        unsafe {
            match &self.down_columns {
                DownColumns::Passes(columns) => {
                    let (start, bytes) = columns.blocks.at(block);
                    columns.run(matrix.add(start), matrix.add(start), bytes, scratch);
                }
                DownColumns::Gathered(line) => {
                    let (count, column_bytes) =
                        (BUNCH.min(self.columns - block * BUNCH), self.rows * Complex::<T>::BYTES);
                    let block = (
                        matrix.add(block * BUNCH * Complex::<T>::BYTES),
                        self.row_bytes() as isize,
                    );
                    self.transposer.run(
                        (block.0, block.1),
                        (scratch, column_bytes as isize),
                        [self.rows, count],
                    );
                    for column in (0..count).map(|column| scratch.add(column * column_bytes)) {
                        line.run(
                            column,
                            column,
                            1,
                            scratch.add(room_for::<Complex<T>>(BUNCH * self.rows)),
                        );
                    }
                    self.transposer.run(
                        (scratch, column_bytes as isize),
                        block,
                        [count, self.rows],
                    );
                }
            }
        }
    }
}

impl<T: Float> Line for Transposed<T> {
    unsafe fn run(&self, source: *const u8, target: *mut u8, count: usize, scratch: *mut u8) {
        let work = |worker: usize| scratch.wrapping_add(worker * self.worker_bytes);
        let blocks = match &self.down_columns {
            DownColumns::Passes(columns) => columns.blocks.count,
            DownColumns::Gathered(_) => self.columns.div_ceil(BUNCH),
        };
        for (source, target) in self.task.each_line(source, target, count) {
            // SAFETY: rows are apart, and so are blocks of columns. Each worker has scratch of its own, and
            // each step has ended before the next starts.
            unsafe {
                if let Some(transposition) = &self.in_place {
                    transposition.run(target, scratch);
                }
                self.team.split(self.rows, |worker, rows| {
                    self.transform_rows(rows, source, target, work(worker))
                });
                self.team.split(blocks, |worker, blocks| {
                    blocks.for_each(|block| self.transform_columns(block, target, work(worker)));
                });
            }
        }
    }

    fn scratch_bytes(&self) -> usize {
        let transposing = self.in_place.as_ref().map_or(0, InPlaceTransposition::scratch_bytes);
        transposing.max(self.team.size() * self.worker_bytes)
    }

    fn table_bytes(&self) -> usize {
        let columns = match &self.down_columns {
            DownColumns::Passes(columns) => columns.table_bytes(),
            DownColumns::Gathered(line) => line.table_bytes(),
        };
        let transposing = self.in_place.as_ref().map_or(0, InPlaceTransposition::table_bytes);
        self.along_rows.table_bytes()
            + columns
            + transposing
            + self.within_chunk.bytes()
            + self.of_chunks.bytes()
    }
}
