//! A strided axis whose neighbouring lines are adjacent in memory, so that they are the lanes as they lie.

use fft_core::backend::HostFunction;
use fft_core::lowering::Format;
use fft_core::{Loop, Result};
use fft_kernels::{Complex, RealColumns, Routine};

use super::stage::Stage;
use super::sweep::Sweep;
use super::transfer::Transfer;
use super::view::{Cursor, Nest, advance, native, unit_stride};
use crate::columns::{Columns, Matrix};
use crate::compiled::{Compiled, Kernels};
use crate::grid::{room_for, uncritical};
use crate::line::real_columns;
use crate::machine::Machine;
use crate::primes::largest_divisor;
use crate::recipe::{ColumnRecipe, Recipe};
use crate::threads::Team;

/// The loop along a row and the loops around it, if the sweep's lines are adjacent columns.
pub fn rows(sweep: &Sweep) -> Option<(Loop, Nest)> {
    let mut nest = Nest::new(sweep.others.clone());
    let row = nest.take_least(|step| step.target.unsigned_abs());
    let elements = [sweep.source, sweep.target].map(|view| unit_stride(view.format));
    ([row.source, row.target] == elements).then_some((row, nest))
}

/// Takes out of the nest's innermost loop as many matrices of this size as fit the first-level cache.
fn take_groups(nest: &mut Nest, matrix_bytes: usize) -> Loop {
    let Some(innermost) = nest.0.first_mut() else { return Loop::ONCE };
    let fitting = Machine::current().first_level_block() / matrix_bytes;
    let groups = Loop { length: largest_divisor(innermost.length, fitting), ..*innermost };
    *innermost = groups.repeated(innermost.length / groups.length);
    groups
}

/// Complex columns, a block at a time. A side that is planar or half goes through a copy of the block.
pub struct ColumnStage<T> {
    columns: Columns<T>,
    length: usize,
    row: Loop,
    nest: Nest,
    gather: Option<Transfer<T>>,
    scatter: Option<Transfer<T>>,
    /// The room for that copy.
    copy_bytes: usize,
    team: Team,
    action: String,
}

impl<T: Compiled> ColumnStage<T> {
    pub fn new(sweep: &Sweep, recipe: &ColumnRecipe<T>, name: &Recipe<T>) -> Result<Self> {
        let ((row, mut nest), task) = (rows(sweep).expect("the recipe is for columns"), sweep.task);
        let (row_bytes, native) = (row.length * Complex::<T>::BYTES, native::<T>(true));
        let bytes = (nest.count() * task.length).saturating_mul(row_bytes);
        let [source, target] = [sweep.source.format, sweep.target.format];
        let is_direct = source.is_native() && target.is_native();
        let is_narrow = is_direct && row_bytes <= recipe.block_bytes;
        let groups =
            if is_narrow { take_groups(&mut nest, task.length * row_bytes) } else { Loop::ONCE };

        let copy_stride = uncritical(room_for::<u8>(
            row_bytes.min(recipe.block_bytes + recipe.kernels.vector_bytes()),
        ));
        // Each side's copy, set up as a gather.
        let gathering = |stride: isize, format: Format| {
            let down = Loop { length: task.length, source: stride, target: copy_stride as isize };
            [
                down,
                Loop {
                    length: row.length,
                    source: unit_stride(format),
                    target: unit_stride(native),
                },
            ]
        };
        let gather = (!source.is_native()).then(|| {
            Transfer::new([source, native], gathering(sweep.axis.source, source), 1.0, task.simd)
        });
        let scatter = (!target.is_native()).then(|| {
            Transfer::new(
                [native, target],
                gathering(sweep.axis.target, target).map(Loop::backwards),
                1.0,
                task.simd,
            )
        });
        let stride = |format: Format, own: isize| {
            if format.is_native() { own } else { copy_stride as isize }
        };
        let matrix = Matrix {
            row_bytes,
            row_strides: [stride(source, sweep.axis.source), stride(target, sweep.axis.target)],
            groups: groups.length,
            group_strides: [groups.source, groups.target],
            in_place: if is_direct { task.in_place } else { gather.is_some() && scatter.is_some() },
            streams: task.streams && is_direct,
        };
        let columns = Columns::new(recipe, matrix, task.inverse, task.gain)?;
        let team = task.team.for_work(nest.count() * columns.blocks.count, bytes);
        Ok(Self {
            action: format!(
                "columns of {}{}, {name}{team}",
                task.length,
                if is_direct { "" } else { ", converted" }
            ),
            copy_bytes: if is_direct { 0 } else { task.length * copy_stride },
            length: task.length,
            columns,
            row,
            nest,
            gather,
            scatter,
            team,
        })
    }

    fn worker_bytes(&self) -> usize {
        self.copy_bytes + self.columns.scratch_bytes
    }
}

impl<T: Compiled> Stage for ColumnStage<T> {
    unsafe fn run(&self, source: Cursor, target: Cursor, scratch: *mut u8) {
        let blocks = self.columns.blocks;
        // SAFETY: blocks share no column, and each worker has scratch of its own, which starts with room for
        // the widest block's copy.
        unsafe {
            self.team.split(self.nest.count() * blocks.count, |worker, items| {
                let copy =
                    Cursor::interleaved::<T>(scratch.wrapping_add(worker * self.worker_bytes()));
                self.nest.for_each_piece(
                    (source, target),
                    blocks.count,
                    items,
                    |corners, block| {
                        let (start, bytes) = blocks.at(block);
                        let (source, target) =
                            advance(&self.row, corners, start / Complex::<T>::BYTES);
                        let lengths = [self.length, bytes / Complex::<T>::BYTES];
                        if let Some(gather) = &self.gather {
                            gather.run((source, copy), lengths);
                        }
                        let from = if self.gather.is_some() { copy } else { source };
                        let to = if self.scatter.is_some() { copy } else { target };
                        self.columns.run(
                            from.re,
                            to.re,
                            bytes,
                            copy.re.wrapping_add(self.copy_bytes),
                        );
                        if let Some(scatter) = &self.scatter {
                            scatter.run((copy, target), lengths);
                        }
                    },
                );
            });
        }
    }

    fn as_function(&self) -> Option<HostFunction> {
        self.columns.as_function().filter(|_| self.nest.count() == 1 && self.copy_bytes == 0)
    }

    fn scratch_bytes(&self) -> usize {
        self.team.size() * self.worker_bytes()
    }

    fn table_bytes(&self) -> usize {
        self.columns.table_bytes()
    }

    fn action(&self) -> String {
        self.action.clone()
    }
}

/// Real-to-real columns that are one real butterfly.
pub struct RealColumnStage<T> {
    /// The kernel for whole vectors, and then the one for each column that is left over.
    kernels: [(Routine<RealColumns<T>>, RealColumns<T>); 2],
    vector_bytes: usize,
    row_bytes: usize,
    nest: Nest,
    team: Team,
    action: String,
}

impl<T: Compiled> RealColumnStage<T> {
    /// The bytes of a row that threads take at a time.
    const PIECE: usize = 4096;

    pub fn new(sweep: &Sweep, kernels: Kernels<T>, name: &Recipe<T>) -> Self {
        let ((row, mut nest), task) = (rows(sweep).expect("the recipe is for columns"), sweep.task);
        let row_bytes = row.length * size_of::<T>();
        let bytes = (nest.count() * task.length).saturating_mul(row_bytes);
        let groups = take_groups(&mut nest, task.length.saturating_mul(row_bytes));
        let kernel = |kernels| {
            let (routine, setup) =
                real_columns(kernels, task, [sweep.axis.source, sweep.axis.target]);
            (
                routine,
                RealColumns {
                    groups: groups.length,
                    group_strides: [groups.source, groups.target],
                    ..setup
                },
            )
        };
        let team = task.team.for_work(nest.count() * row_bytes.div_ceil(Self::PIECE), bytes);
        Self {
            kernels: [kernels, T::kernel_sets(task.simd).last().unwrap_or(&kernels)].map(kernel),
            vector_bytes: kernels.real_width() * size_of::<T>(),
            row_bytes,
            nest,
            team,
            action: format!("{} columns of {}, {name}{team}", sweep.kind(), task.length),
        }
    }
}

impl<T: Compiled> Stage for RealColumnStage<T> {
    unsafe fn run(&self, source: Cursor, target: Cursor, _: *mut u8) {
        let (pieces, [(wide, wide_setup), (scalar, scalar_setup)]) =
            (self.row_bytes.div_ceil(Self::PIECE), &self.kernels);
        // SAFETY: the pieces share no column, and the two calls share out each piece.
        unsafe {
            self.team.split(self.nest.count() * pieces, |_, items| {
                self.nest.for_each_piece(
                    (source, target),
                    pieces,
                    items,
                    |(source, target), piece| {
                        let start = piece * Self::PIECE;
                        let bytes = Self::PIECE.min(self.row_bytes - start);
                        let whole = bytes & !(self.vector_bytes - 1);
                        wide(wide_setup, source.re.add(start), target.re.add(start), whole);
                        if whole < bytes {
                            scalar(
                                scalar_setup,
                                source.re.add(start + whole),
                                target.re.add(start + whole),
                                bytes - whole,
                            );
                        }
                    },
                );
            });
        }
    }

    fn action(&self) -> String {
        self.action.clone()
    }
}
