//! Any axis, a bunch of lines at a time. A side whose lines are contiguous and in the working format
//! is used where it lies; the other kind is gathered into scratch, or scattered from it.

use fft_core::backend::HostFunction;
use fft_core::lowering::Format;
use fft_core::{Loop, Result};
use fft_kernels::MAX_LANES;

use super::stage::Stage;
use super::sweep::Sweep;
use super::transfer::Transfer;
use super::view::{Corners, Cursor, Nest, advance, native, unit_stride};
use crate::compiled::Compiled;
use crate::grid::{room_for, uncritical};
use crate::line::{self, Line};
use crate::machine::Machine;
use crate::recipe::Recipe;
use crate::task::Task;
use crate::threads::Team;

/// Long lines still come this many together, to use each cache line that gathering fetches.
const LEAST_BUNCH: usize = 2 * MAX_LANES;

/// How a sweep's lines are bunched, staged, and shared among threads.
pub struct Bunching {
    /// The transform of a bunch, where it lies.
    pub task: Task,
    /// The densest of the other axes, along which lines are bunched.
    across: Loop,
    nest: Nest,
    /// Whether the source is gathered, and whether the target is scattered.
    is_staged: [bool; 2],
    /// The room for a line in scratch.
    line_bytes: usize,
    /// The threads that share the bunches.
    team: Team,
}

impl Bunching {
    pub fn new<T>(sweep: &Sweep) -> Self {
        let (machine, task, mut nest) =
            (Machine::current(), sweep.task, Nest::new(sweep.others.clone()));
        let lines = nest.count();
        let across = nest.take_least(|step| {
            if sweep.is_interleaved { step.target.unsigned_abs() } else { step.least_step() }
        });
        let is_staged =
            [(sweep.source.format, sweep.axis.source), (sweep.target.format, sweep.axis.target)]
                .map(|(format, stride)| {
                    sweep.is_interleaved || !format.is_native() || stride != unit_stride(format)
                });
        let line_bytes = uncritical(room_for::<T>(task.reals().into_iter().max().unwrap_or(0)));

        // Lines that are contiguous in the array gain nothing from being gathered together.
        let are_columns = sweep.axis.greatest_step() > across.least_step();
        let least = if are_columns {
            (machine.cached_bytes() / 2 / line_bytes).clamp(1, LEAST_BUNCH)
        } else {
            1
        };
        let fitting = machine.first_level_block() / line_bytes;
        let bunch =
            if fitting < LEAST_BUNCH { fitting } else { fitting / LEAST_BUNCH * LEAST_BUNCH }
                .max(least);
        // Few long lines are shared out one by one, or else each is shared within.
        let bunch = bunch.min(lines.div_ceil(task.team.size()).max(fitting));
        let bunch = if sweep.is_interleaved { across.length } else { bunch.min(across.length) };
        let bunches = nest.count() * across.length.div_ceil(bunch);
        let [team, line_team] =
            if bunches >= task.team.size() || line_bytes < machine.second_level.bytes {
                [task.team.for_work(bunches, lines.saturating_mul(line_bytes)), Team::SOLO]
            } else {
                [Team::SOLO, task.team]
            };
        let is_direct = is_staged == [false; 2];
        let task = Task {
            in_place: if is_direct { task.in_place } else { is_staged == [true; 2] },
            lines: if is_direct && team.size() == 1 { across.length } else { bunch },
            source_distance: if is_staged[0] { line_bytes as isize } else { across.source },
            target_distance: if is_staged[1] { line_bytes as isize } else { across.target },
            streams: task.streams && is_direct && lines > 1,
            team: line_team,
            ..task
        };
        Self { task, across, nest, is_staged, line_bytes, team }
    }
}

pub struct LineStage<T> {
    line: Box<dyn Line>,
    bunching: Bunching,
    gather: Option<Transfer<T>>,
    scatter: Option<Transfer<T>>,
    /// The elements of a source line and of a target line.
    lengths: [usize; 2],
    /// The bunches along the densest of the other axes.
    bunches: usize,
    /// The room for a bunch; 0 if neither side is staged.
    bunch_bytes: usize,
    worker_bytes: usize,
    action: String,
}

impl<T: Compiled> LineStage<T> {
    pub fn new(sweep: &Sweep, recipe: &Recipe<T>) -> Result<Self> {
        let bunching = Bunching::new::<T>(sweep);
        let Bunching { task, across, is_staged, line_bytes, team, .. } = bunching;
        let formats @ [source, target] = [sweep.source.format, sweep.target.format];
        let lengths =
            formats.map(|format| if format.is_complex() { sweep.axis.length } else { task.length });
        let as_native = |format: Format| native::<T>(format.is_complex());
        // Each side's copy, set up as a gather: across the lines, and along each.
        let gathering = |side: usize, stride: isize, distance: isize| {
            let along = Loop {
                length: lengths[side],
                source: stride,
                target: unit_stride(as_native(formats[side])),
            };
            [Loop { length: task.lines, source: distance, target: line_bytes as isize }, along]
        };
        let gather = is_staged[0].then(|| {
            Transfer::staging(
                [source, as_native(source)],
                gathering(0, sweep.axis.source, across.source),
                task.simd,
            )
        });
        let scatter = is_staged[1].then(|| {
            let loops = gathering(1, sweep.axis.target, across.target).map(Loop::backwards);
            Transfer::staging([as_native(target), target], loops, task.simd)
        });

        let line = line::build(recipe, task)?;
        let copies = match is_staged {
            [false, false] => "",
            [true, false] => ", gathered",
            [false, true] => ", scattered",
            [true, true] => ", gathered and scattered",
        };
        let bunch_bytes = if copies.is_empty() {
            0
        } else {
            room_for::<u8>(task.lines.saturating_mul(line_bytes))
        };
        Ok(Self {
            action: format!(
                "{} lines of {}{copies}, {recipe}{team}{}",
                sweep.kind(),
                task.length,
                task.team
            ),
            worker_bytes: bunch_bytes + line.scratch_bytes(),
            bunches: across.length.div_ceil(task.lines),
            line,
            bunching,
            gather,
            scatter,
            lengths,
            bunch_bytes,
        })
    }

    /// # Safety
    /// The corners start `count` lines, at most a bunch, and `scratch` is one worker's.
    #[inline(always)]
    unsafe fn run_bunch(&self, (source, target): Corners, count: usize, scratch: *mut u8) {
        let bunch = Cursor::interleaved::<T>(scratch);
        let from = if self.gather.is_some() { bunch } else { source };
        let to = if self.scatter.is_some() { bunch } else { target };
        // SAFETY: the line transform was told where each of these sides lies.
        unsafe {
            if let Some(gather) = &self.gather {
                gather.run((source, bunch), [count, self.lengths[0]]);
            }
            self.line.run(from.re, to.re, count, scratch.wrapping_add(self.bunch_bytes));
            if let Some(scatter) = &self.scatter {
                scatter.run((bunch, target), [count, self.lengths[1]]);
            }
        }
    }

    /// # Safety
    /// As for [`Stage::run`].
    #[inline(never)]
    unsafe fn run_bunches(&self, origins: Corners, scratch: *mut u8) {
        let Bunching { task, across, nest, team, .. } = &self.bunching;
        // SAFETY: the bunches share no output element, writing a bunch disturbs no other's input, and each
        // worker has scratch of its own.
        unsafe {
            team.split(nest.count() * self.bunches, |worker, items| {
                let scratch = scratch.wrapping_add(worker * self.worker_bytes);
                nest.for_each_piece(origins, self.bunches, items, |corners, bunch| {
                    let start = bunch * task.lines;
                    self.run_bunch(
                        advance(across, corners, start),
                        task.lines.min(across.length - start),
                        scratch,
                    );
                });
            });
        }
    }

    fn is_one_bunch(&self) -> bool {
        self.bunches == 1 && self.bunching.nest.0.is_empty()
    }
}

impl<T: Compiled> Stage for LineStage<T> {
    unsafe fn run(&self, source: Cursor, target: Cursor, scratch: *mut u8) {
        // SAFETY: the caller vouches for all the lines.
        unsafe {
            match (self.is_one_bunch(), self.bunch_bytes) {
                (true, 0) => self.line.run(source.re, target.re, self.bunching.task.lines, scratch),
                (true, _) => self.run_bunch((source, target), self.bunching.task.lines, scratch),
                _ => self.run_bunches((source, target), scratch),
            }
        }
    }

    fn as_function(&self) -> Option<HostFunction> {
        self.line
            .as_function(self.bunching.task.lines)
            .filter(|_| self.is_one_bunch() && self.bunch_bytes == 0)
    }

    fn scratch_bytes(&self) -> usize {
        self.bunching.team.size().saturating_mul(self.worker_bytes)
    }

    fn table_bytes(&self) -> usize {
        self.line.table_bytes()
    }

    fn action(&self) -> String {
        self.action.clone()
    }
}
