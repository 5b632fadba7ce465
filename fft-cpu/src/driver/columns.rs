//! A strided axis whose neighbouring lines are adjacent in memory: they are the lanes as they lie,
//! so it is transformed with no gathering and no shuffles, a block of columns at a time.

use std::fmt;

use fft_core::Result;
use num_complex::Complex;

use super::Stage;
use super::route::{Leg, Operation};
use super::view::{Cursor, Loop, Nest};
use crate::float::Float;
use crate::grid::{Blocks, Grid};
use crate::kernels::KernelSet;
use crate::lookahead::{Lookahead, Rows, STREAMING_BYTES};
use crate::passes::{Passes, PassesSpec, safe_in_place};
use crate::primes::has_passes;
use crate::recipe::{Heuristic, Product};
use crate::threads::Team;

/// A block is as wide as fits this, which is within any second-level cache...
const BLOCK_BYTES: usize = 256 << 10;
/// ...but from two cache lines, to make fetching a row worth it, to a quarter of a page.
const ROW_BYTES: [usize; 2] = [128, 1024];
/// Longer columns are better gathered, and swept twice.
const LONGEST: usize = 1 << 15;

pub struct ColumnStage<T> {
    passes: Passes<T>,
    radices: Vec<usize>,
    kernels: &'static str,
    row_bytes: usize,
    blocks: Blocks,
    nest: Nest,
    /// From one row to the next, in the source and in a target that is apart from it.
    row_strides: (isize, Option<isize>),
    streams: bool,
    worker_len: usize,
    team: Team,
}

pub struct ColumnRecipe<T: 'static> {
    kernels: &'static KernelSet<T>,
    radices: Vec<usize>,
    /// The width of a block: a whole number of cache lines.
    row_bytes: usize,
}

/// The loop along a row, and the loops around it.
fn rows(leg: &Leg) -> (Loop, Nest) {
    let mut nest = Nest::new(leg.others.clone());
    (nest.take_least(|step| step.target.unsigned_abs()), nest)
}

impl<T: Float> ColumnRecipe<T> {
    /// `None` if the leg is not of this shape.
    pub fn estimated(leg: &Leg, heuristic: &mut Heuristic<T>) -> Option<Self> {
        let (length, (row, _)) = (leg.axis.length, rows(leg));
        let suits = matches!(leg.operation, Operation::Complex { .. })
            && leg.source.format.is_native()
            && leg.target.format.is_native()
            && [row.source, row.target] == [size_of::<Complex<T>>() as isize; 2]
            && length <= LONGEST
            && has_passes(length);
        let kernels = heuristic.sets.iter().find(|kernels| suits && kernels.lanes <= row.length)?;
        let radices = heuristic.column_radices(length, leg.axis.target.unsigned_abs());
        let row_bytes =
            (BLOCK_BYTES / length).next_power_of_two().clamp(ROW_BYTES[0], ROW_BYTES[1]);
        Some(Self { kernels, radices, row_bytes })
    }

    /// Other radices, each with narrower and wider blocks too.
    pub fn candidates(leg: &Leg, heuristic: &mut Heuristic<T>) -> Vec<Self> {
        let Some(Self { kernels, row_bytes, .. }) = Self::estimated(leg, heuristic) else {
            return Vec::new();
        };
        let whole_row = rows(leg).0.length.saturating_mul(size_of::<Complex<T>>());
        let mut widths = vec![row_bytes];
        widths.extend((row_bytes / 2 < whole_row).then_some(row_bytes / 2));
        widths.extend((row_bytes < whole_row).then_some(2 * row_bytes));
        let each_width = |radices: Vec<usize>| {
            widths.iter().map(move |&row_bytes| Self {
                kernels,
                radices: radices.clone(),
                row_bytes,
            })
        };
        let radices = heuristic.column_candidates(leg.axis.length, leg.axis.target.unsigned_abs());
        radices.into_iter().flat_map(each_width).collect()
    }
}

impl<T> fmt::Display for ColumnRecipe<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kernels, radices, row_bytes } = self;
        write!(f, "radices {} in blocks of {row_bytes} bytes on {}", Product(radices), kernels.name)
    }
}

impl<T: Float> ColumnStage<T> {
    pub fn new(leg: &Leg, recipe: &ColumnRecipe<T>, team: Team) -> Result<Self> {
        let (&ColumnRecipe { kernels, row_bytes, .. }, (row, nest)) = (recipe, rows(leg));
        let element = size_of::<Complex<T>>();
        let bytes = (nest.count() * row.length * leg.axis.length).saturating_mul(element);
        let radices = match leg.in_place {
            true => safe_in_place(&recipe.radices, row.length, kernels.lanes),
            false => recipe.radices.clone(),
        };
        let blocks = Blocks::new(row.length, row_bytes / element, kernels.lanes);
        let (work, work_len) = Grid::scratch::<T>(&radices, blocks.padded_width);
        let [source_stride, target_stride] =
            [leg.axis.source, leg.axis.target].map(|bytes| bytes / element as isize);
        let spec = PassesSpec {
            source: &Grid::input(&radices, source_stride),
            work: &work,
            target: &Grid::output(&radices, target_stride),
            bins: 1,
            groups: 1,
            inverse: leg.operation == Operation::Complex { inverse: true },
            gain: leg.gain,
        };
        Ok(Self {
            passes: Passes::new(kernels, &spec)?,
            worker_len: if radices.len() > 1 { work_len } else { 0 },
            row_strides: (source_stride, (!leg.in_place).then_some(target_stride)),
            streams: bytes >= STREAMING_BYTES && blocks.count > 1,
            radices,
            kernels: kernels.name,
            row_bytes,
            team: team.for_work(nest.count() * blocks.count, bytes),
            blocks,
            nest,
        })
    }

    fn next_block(
        &self,
        source: *const Complex<T>,
        target: *const Complex<T>,
        columns: usize,
    ) -> Lookahead {
        let reads = Rows::new(source.wrapping_add(columns), self.row_strides.0);
        let writes =
            self.row_strides.1.map(|stride| Rows::new(target.wrapping_add(columns), stride));
        Lookahead::new::<Complex<T>>(reads, writes, columns, self.passes.count())
    }
}

impl<T: Float> Stage<T> for ColumnStage<T> {
    unsafe fn run(&self, source: Cursor, target: Cursor, scratch: *mut Complex<T>) {
        // SAFETY: blocks share no column, each worker has scratch of its own, and `safe_in_place`
        // has ruled out the one case in which the passes cannot write where they read.
        unsafe {
            self.team.split(self.nest.count() * self.blocks.count, |worker, items| {
                let work = scratch.wrapping_add(worker * self.worker_len);
                self.nest.for_each_piece(
                    (source, target),
                    self.blocks.count,
                    items,
                    |(source, target), block| {
                        let (start, columns) = self.blocks.at(block);
                        let [source, target] =
                            [source, target].map(|row| row.re.cast::<Complex<T>>().add(start));
                        let mut lookahead =
                            self.streams.then(|| self.next_block(source, target, columns));
                        self.passes.run(source, work, target, columns, 0, lookahead.as_mut());
                    },
                );
            });
        }
    }

    fn scratch_len(&self) -> usize {
        self.team.size() * self.worker_len
    }

    fn table_bytes(&self) -> usize {
        self.passes.table_bytes()
    }

    fn action(&self) -> String {
        let length: usize = self.radices.iter().product();
        format!(
            "columns of {length}, radices {} in blocks of {} bytes on {}{}",
            Product(&self.radices),
            self.row_bytes,
            self.kernels,
            self.team
        )
    }
}
