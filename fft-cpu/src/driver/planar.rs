//! Contiguous planar lines. The first pass reads the planes and the last writes them, so nothing is converted
//! in a pass of its own.

use fft_core::{Loop, Result};
use fft_kernels::{
    ColumnPass, Complex, FromPlanes, Lookahead, PlanarLines, Routine, Rows, SharedLookahead,
    ShortLines, ToPlanes,
};

use super::stage::Stage;
use super::sweep::Sweep;
use super::view::{Corners, Cursor, Nest, advance, unit_stride};
use crate::compiled::{Compiled, Kernels};
use crate::grid::Grid;
use crate::line::short_lines;
use crate::machine::Machine;
use crate::passes::{Passes, PassesSpec};
use crate::recipe::{PlanarRecipe, Recipe};
use crate::table::Table;
use crate::task::Task;
use crate::threads::Team;
use crate::twiddles::{self, Twiddles};

/// Whether both sides of the sweep are contiguous planar lines in the working precision.
pub fn has_planar_lines<T>(sweep: &Sweep) -> bool {
    let sides =
        [(sweep.source.format, sweep.axis.source), (sweep.target.format, sweep.axis.target)];
    sides.into_iter().all(|(format, stride)| {
        format.array_type().is_planar()
            && [stride, unit_stride(format)] == [size_of::<T>() as isize; 2]
    })
}

/// Lines that are one kernel.
pub struct FusedPlanarStage<T> {
    routine: Routine<PlanarLines<T>>,
    setup: ShortLines<T>,
    /// What the setup borrows.
    twiddles: Twiddles<T>,
    /// The densest of the other axes, which the kernel walks.
    across: Loop,
    /// The lines along it that a thread takes at a time.
    bunch: usize,
    nest: Nest,
    team: Team,
    action: String,
}

impl<T: Compiled> FusedPlanarStage<T> {
    pub fn new(sweep: &Sweep, kernels: Kernels<T>, name: &Recipe<T>) -> Result<Self> {
        let (task, mut nest) = (sweep.task, Nest::new(sweep.others.clone()));
        let kernel = (kernels.fused_planar)(task.length).expect("the recipe found it");
        let twiddles = twiddles::spread((task.length, task.inverse), kernel.radices, kernel.lanes)?;
        let (lines, line_bytes) = (nest.count(), task.length * Complex::<T>::BYTES);
        let team = task.team.for_work(lines, lines.saturating_mul(line_bytes));
        let across = nest.take_least(Loop::least_step);
        let task = Task { source_distance: across.source, target_distance: across.target, ..task };
        Ok(Self {
            routine: kernel.routine,
            setup: short_lines(task, twiddles.borrowed()),
            twiddles,
            across,
            bunch: Machine::current().first_level_block().div_ceil(line_bytes),
            nest,
            team,
            action: format!("planar lines of {}, {name}{team}", task.length),
        })
    }

    /// # Safety
    /// The cursors start `count` lines of one run.
    #[inline(always)]
    unsafe fn run_lines(&self, (source, target): Corners, count: usize) {
        let setup = PlanarLines { lines: self.setup, imaginary: [source.im, target.im] };
        // SAFETY: the caller vouches for the lines, and the table was made for this routine.
        unsafe { (self.routine)(&setup, source.re, target.re, count) }
    }

    /// # Safety
    /// As for [`Stage::run`].
    #[inline(never)]
    unsafe fn share(&self, origins: Corners) {
        let (lines, bunch) = (self.across.length, self.bunch);
        let bunches = lines.div_ceil(bunch);
        // SAFETY: lines share no output element, and writing one disturbs no other's input.
        unsafe {
            self.team.split(self.nest.count() * bunches, |_, items| {
                self.nest.for_each_piece(origins, bunches, items, |corners, index| {
                    let start = index * bunch;
                    self.run_lines(advance(&self.across, corners, start), bunch.min(lines - start));
                });
            });
        }
    }
}

impl<T: Compiled> Stage for FusedPlanarStage<T> {
    unsafe fn run(&self, source: Cursor, target: Cursor, _: *mut u8) {
        // SAFETY: the caller vouches for all the lines.
        unsafe {
            match self.team.size() == 1 && self.nest.0.is_empty() {
                true => self.run_lines((source, target), self.across.length),
                false => self.share((source, target)),
            }
        }
    }

    fn table_bytes(&self) -> usize {
        self.twiddles.bytes()
    }

    fn action(&self) -> String {
        self.action.clone()
    }
}

/// Longer lines, by mixed radix.
pub struct PlanarStage<T> {
    first: Routine<FromPlanes<T>>,
    /// Their last is only there for its setup.
    columns: Passes<T>,
    last: Routine<ToPlanes<T>>,
    rows: Table<isize>,
    twiddles: Twiddles<T>,
    row_bytes: usize,
    gain: T,
    inverse: bool,
    streams: bool,
    lines: Nest,
    worker_bytes: usize,
    team: Team,
    action: String,
}

impl<T: Compiled> PlanarStage<T> {
    pub fn new(sweep: &Sweep, recipe: &PlanarRecipe<T>, name: &Recipe<T>) -> Result<Self> {
        let (&PlanarRecipe { kernels, first, ref rest }, task) = (recipe, sweep.task);
        assert!(name.is_sound(task.length), "{name}");
        let row_bytes = first * Complex::<T>::BYTES;
        let (work, worker_bytes) = Grid::scratch(rest, row_bytes);
        let plane = Grid::output(rest, row_bytes as isize / 2);
        let lines = Nest::new(sweep.others.clone());
        let team = task.team.for_work(lines.count(), lines.count().saturating_mul(worker_bytes));
        Ok(Self {
            first: (kernels.from_planes)(first).expect("the recipe found it"),
            columns: Passes::new(kernels, &PassesSpec::new([&work, &work, &plane], false))?,
            last: (kernels.to_planes)(rest[rest.len() - 1]).expect("the recipe found it"),
            rows: Table::collect(work.input_rows())?,
            twiddles: twiddles::planar(task.length, first, 2 * kernels.lanes)?,
            row_bytes,
            gain: T::from_f64(task.gain),
            inverse: task.inverse,
            streams: task.streams && lines.count() > 1,
            lines,
            worker_bytes,
            team,
            action: format!("planar lines of {}, {name}{team}", task.length),
        })
    }

    /// # Safety
    /// The cursors start a line each, and `scratch` is one worker's.
    #[inline(always)]
    unsafe fn run_line(&self, source: Cursor, target: Cursor, scratch: *mut u8) {
        let exchanged = |Cursor { re, im }| Cursor { re: im, im: re };
        let (source, target) =
            if self.inverse { (exchanged(source), exchanged(target)) } else { (source, target) };
        let (rows, twiddles) = (self.rows.borrowed(), self.twiddles.borrowed());
        // Each end pass fetches both planes of the next line on its own side.
        let step = self.lines.0.first().unwrap_or(&Loop::ONCE);
        let mut next_line =
            [(source, step.source), (target, step.target)].map(|(line, distance)| {
                let [re, im] =
                    [line.re, line.im].map(|plane| Rows::along(plane.wrapping_offset(distance)));
                Lookahead::new(re, Some(im), Rows::PIECE, 2)
            });
        let [reads, writes] = match self.streams {
            true => next_line.each_mut().map(Lookahead::share),
            false => [SharedLookahead::NONE; 2],
        };
        let first =
            FromPlanes { rows, twiddles, gain: self.gain, imaginary: source.im, lookahead: reads };
        // SAFETY: the scratch is the grid that all were set up for, and the source is read in full before the
        // target is written.
        unsafe {
            (self.first)(&first, source.re, scratch, self.rows.len());
            let last = self.columns.run_all_but_last(scratch, self.row_bytes);
            let last =
                ToPlanes { pass: ColumnPass { lookahead: writes, ..last }, imaginary: target.im };
            (self.last)(&last, scratch, target.re, self.row_bytes);
        }
    }
}

impl<T: Compiled> Stage for PlanarStage<T> {
    unsafe fn run(&self, source: Cursor, target: Cursor, scratch: *mut u8) {
        // SAFETY: lines share no output element, writing one disturbs no other's input, and each worker has
        // scratch of its own.
        unsafe {
            self.team.split(self.lines.count(), |worker, lines| {
                let scratch = scratch.add(worker * self.worker_bytes);
                for line in lines {
                    let (source, target) = self.lines.locate((source, target), line);
                    self.run_line(source, target, scratch);
                }
            });
        }
    }

    fn scratch_bytes(&self) -> usize {
        self.team.size() * self.worker_bytes
    }

    fn table_bytes(&self) -> usize {
        self.columns.table_bytes() + self.rows.bytes() + self.twiddles.bytes()
    }

    fn action(&self) -> String {
        self.action.clone()
    }
}
