//! A transform down columns: Cooley-Tukey by decimation in time, one column pass for each radix.
//!
//! It is the whole of a strided axis, and all of a contiguous line but one pass. The early passes only
//! combine nearby rows, so they run depth first, on a part that fits the first-level cache.

use std::ops::Range;

use fft_core::Result;
use fft_core::backend::HostFunction;
use fft_kernels::{ColumnPass, Complex, Float, Routine, SharedLookahead, Site, matrix_powers};

use crate::compiled::{Kernels, kernel_call};
use crate::grid::Grid;
use crate::machine::Machine;
use crate::primes::is_prime_pass;
use crate::roots::Roots;
use crate::table::Table;
use crate::threads::Team;
use crate::twiddles::Twiddles;

pub struct PassesSpec<'a> {
    /// What the first pass reads. All three grids have the same radices.
    pub source: &'a Grid,
    /// Where the passes between run in place. It is padded, or a whole number of vectors wide.
    pub work: &'a Grid,
    /// What the last pass writes.
    pub target: &'a Grid,
    /// The length of the transforms that earlier passes have already made; 1 if there were none.
    /// Each of their bins is a group of columns with twiddles of its own.
    pub bins: usize,
    /// How many groups of columns one call takes.
    pub groups: usize,
    pub inverse: bool,
    pub gain: f64,
}

impl<'a> PassesSpec<'a> {
    /// One group of columns, with no scale.
    pub fn new([source, work, target]: [&'a Grid; 3], inverse: bool) -> Self {
        Self { source, work, target, bins: 1, groups: 1, inverse, gain: 1.0 }
    }
}

/// One call of a kernel: a pass, on some or all of its sites.
#[derive(Clone, Copy)]
struct Call<T> {
    routine: Routine<ColumnPass<T>>,
    setup: ColumnPass<T>,
    is_first: bool,
    is_last: bool,
}

/// A pass's sites, and its matrix if it has no butterfly.
type PassTables<T> = (Table<Site>, Option<Table<Complex<T>>>);

pub struct Passes<T> {
    /// Each pass whole, and the same work in depth-first order.
    whole_passes: Vec<Call<T>>,
    calls: Table<Call<T>>,
    /// What the calls borrow: the tables of each pass, and the twiddles of all.
    tables: Vec<PassTables<T>>,
    twiddles: Twiddles<T>,
    twiddles_per_bin: usize,
}

impl<T: Float> Passes<T> {
    pub fn new(kernels: Kernels<T>, spec: &PassesSpec<'_>) -> Result<Self> {
        let radices = spec.work.radices();
        let rows: usize = radices.iter().product();
        let twiddles = twiddles(&radices, spec)?;
        let twiddles_per_bin = if spec.bins > 1 { rows - 1 } else { 0 };

        let (mut tables, mut whole_passes) = (Vec::new(), Vec::new());
        let mut done = 1;
        for (pass, &radix) in radices.iter().enumerate() {
            let (is_first, is_last) = (pass == 0, pass + 1 == radices.len());
            let source = if is_first { spec.source } else { spec.work };
            let target = if is_last { spec.target } else { spec.work };
            let places =
                source.butterflies(pass, spec.groups).zip(target.butterflies(pass, spec.groups));
            let first_twiddles = (0..done).cycle().flat_map(|bin| {
                (0..spec.groups)
                    .map(move |group| group * twiddles_per_bin + done - 1 + bin * (radix - 1))
            });
            let mut sites = Table::with_capacity(places.len())?;
            let site = |((source, target), twiddles)| Site { source, target, twiddles };
            sites.extend(places.zip(first_twiddles).map(site));

            let gain = if is_first { spec.gain } else { 1.0 };
            let twiddled = (spec.bins * done > 1 && radix > 1) || gain != 1.0;
            let matrix = is_prime_pass(radix).then(|| matrix(radix)).transpose()?;
            let setup = ColumnPass {
                sites: sites.borrowed(),
                twiddles: twiddles.borrowed(),
                source_stride: source.digits[pass].1,
                target_stride: target.digits[pass].1,
                source_is_padded: source.is_padded,
                target_is_padded: target.is_padded,
                inverse: spec.inverse,
                gain: T::from_f64(gain),
                radix,
                matrix: matrix.as_ref().unwrap_or(&twiddles).borrowed(),
                lookahead: SharedLookahead::NONE,
            };
            let routine = (kernels.column)(radix, twiddled);
            let routine = routine.unwrap_or(kernels.prime_column[usize::from(twiddled)]);
            whole_passes.push(Call { routine, setup, is_first, is_last });
            tables.push((sites, matrix));
            done *= radix;
        }

        let mut count = 0;
        depth_first(&spec.work.digits, 0..rows, &mut |_, _| count += 1);
        let mut calls = Table::with_capacity(count)?;
        depth_first(&spec.work.digits, 0..rows, &mut |pass, rows| {
            let [start, end] = [rows.start, rows.end].map(|row| row / radices[pass] * spec.groups);
            let whole = whole_passes[pass];
            let sites = whole.setup.sites.take(end).skip(start);
            calls.extend([Call { setup: ColumnPass { sites, ..whole.setup }, ..whole }]);
        });
        Ok(Self { calls, whole_passes, tables, twiddles, twiddles_per_bin })
    }

    /// A plain copy of the rows of one grid to those of another, as a pass of radix 1.
    pub fn copy(kernels: Kernels<T>, source: &Grid, target: &Grid, groups: usize) -> Result<Self> {
        let [source, target] = [source, target]
            .map(|grid| Grid { digits: [&grid.digits[..], &[(1, 0)]].concat(), ..grid.clone() });
        let spec = PassesSpec { groups, ..PassesSpec::new([&source, &source, &target], false) };
        let passes = Self::new(kernels, &spec)?;
        let last = passes.whole_passes.last().copied();
        Ok(Self { calls: Table::collect(last.into_iter())?, ..passes })
    }

    /// Transforms `row_bytes` of the rows of each group.
    ///
    /// # Safety
    /// The pointers are to the spec's grids, and a row is at least a vector. The source and the
    /// target may be one, unless there is a single pass and a partial vector.
    #[inline]
    pub unsafe fn run(&self, grids: [*mut u8; 3], row_bytes: usize) {
        for call in self.calls.iter() {
            // SAFETY: the caller keeps the same contract.
            unsafe { call.run(&call.setup, grids, row_bytes) };
        }
    }

    /// Runs in `work` every pass but the last, and gives that one's setup.
    ///
    /// # Safety
    /// As for [`run`](Self::run). The spec's source is its work.
    #[inline]
    pub unsafe fn run_all_but_last(&self, work: *mut u8, row_bytes: usize) -> ColumnPass<T> {
        let (last, others) = self.calls.split_last().expect("there is a pass");
        for call in others {
            // SAFETY: the caller keeps the same contract.
            unsafe { call.run(&call.setup, [work; 3], row_bytes) };
        }
        last.setup
    }

    /// [`run`](Self::run), with prefetch, and for groups that start at bin `first_bin`.
    ///
    /// # Safety
    /// As for [`run`](Self::run), and the lookahead is lent to this thread.
    #[inline]
    pub unsafe fn stream(
        &self,
        grids: [*mut u8; 3],
        row_bytes: usize,
        first_bin: usize,
        lookahead: SharedLookahead,
    ) {
        let twiddles = self.twiddles.borrowed().skip(first_bin * self.twiddles_per_bin);
        for call in self.calls.iter() {
            // SAFETY: the caller keeps the same contract.
            unsafe {
                call.run(&ColumnPass { twiddles, lookahead, ..call.setup }, grids, row_bytes)
            };
        }
    }

    /// [`run`](Self::run), with the sites of each pass shared among threads.
    ///
    /// # Safety
    /// As for [`run`](Self::run).
    pub unsafe fn share(&self, grids: [*mut u8; 3], row_bytes: usize, team: Team) {
        for (pass, (sites, _)) in self.whole_passes.iter().zip(&self.tables) {
            // SAFETY: the sites of a pass share no row, and each pass has ended before the next starts.
            unsafe {
                team.split(sites.len(), |_, part| {
                    let sites = pass.setup.sites.take(part.end).skip(part.start);
                    pass.run(&ColumnPass { sites, ..pass.setup }, grids, row_bytes);
                });
            }
        }
    }

    /// The transform as a bare call of a kernel, if it is one pass.
    pub fn as_function(&self, row_bytes: usize) -> Option<HostFunction> {
        let [only] = &self.calls[..] else { return None };
        Some(kernel_call(only.routine, &only.setup, row_bytes))
    }

    pub fn count(&self) -> usize {
        self.tables.len()
    }

    pub fn table_bytes(&self) -> usize {
        let own = self
            .tables
            .iter()
            .map(|(sites, matrix)| sites.bytes() + matrix.as_ref().map_or(0, Table::bytes));
        self.twiddles.bytes() + own.sum::<usize>()
    }
}

impl<T> Call<T> {
    /// # Safety
    /// As for [`Passes::run`].
    #[inline(always)]
    unsafe fn run(
        &self,
        setup: &ColumnPass<T>,
        [source, work, target]: [*mut u8; 3],
        row_bytes: usize,
    ) {
        let source = if self.is_first { source } else { work };
        // SAFETY: the pass was set up for the two grids that it is given.
        unsafe {
            (self.routine)(setup, source, if self.is_last { target } else { work }, row_bytes)
        }
    }
}

/// Visits the passes over `digits` that transform `rows`, each with the rows that it takes at a time.
fn depth_first(
    digits: &[(usize, isize)],
    rows: Range<usize>,
    visit: &mut dyn FnMut(usize, Range<usize>),
) {
    let Some((&(radix, stride), earlier)) = digits.split_last() else { return };
    if earlier.len() < 2 || radix * stride.unsigned_abs() <= Machine::current().first_level.bytes {
        return (0..digits.len()).for_each(|pass| visit(pass, rows.clone()));
    }
    let part = rows.len() / radix;
    rows.clone().step_by(part).for_each(|start| depth_first(earlier, start..start + part, visit));
    visit(earlier.len(), rows);
}

fn matrix<T: Float>(prime: usize) -> Result<Table<Complex<T>>> {
    let roots = Roots::new(prime, false)?;
    Table::collect(matrix_powers(prime).map(|power| roots.power(power).cast()))
}

/// For each bin and each pass, the twiddles of each butterfly.
fn twiddles<T: Float>(radices: &[usize], spec: &PassesSpec<'_>) -> Result<Twiddles<T>> {
    let (rows, &PassesSpec { bins, inverse, gain, .. }) = (radices.iter().product::<usize>(), spec);
    let name = format_args!("columns {radices:?} {bins} {inverse} {gain}");
    Table::shared(name, bins * (rows - 1), &|table| {
        let roots = Roots::new(bins * rows, inverse)?;
        // A bin's twiddles are the first bin's, turned. Only in the first pass is that turn a wide one.
        let mut of_first_bin = Table::with_capacity(if bins > 1 { rows } else { 0 })?;
        let mut turns = Vec::new();
        for bin in 0..bins {
            let mut done = 1;
            for (pass, &radix) in radices.iter().enumerate().filter(|&(_, &radix)| radix > 1) {
                let to_come = rows / (done * radix);
                let steps = (1..radix).map(|leg| to_come * leg);
                let butterflies = (0..done).map(|butterfly| bin + bins * butterfly);
                let exact = butterflies.flat_map(|it| steps.clone().map(move |step| it * step));
                let exact = exact.map(|power| roots.power(power));
                if bin == 0 && bins > 1 {
                    of_first_bin.extend(exact.clone());
                }
                if bin == 0 || pass == 0 {
                    table.extend(
                        exact.map(|root| (root * if pass == 0 { gain } else { 1.0 }).cast()),
                    );
                } else {
                    turns.clear();
                    turns.extend(steps.clone().map(|step| roots.turn(step * bin)));
                    for butterfly in of_first_bin[done - 1..done * radix - 1].chunks(radix - 1) {
                        table.extend(
                            butterfly.iter().zip(&turns).map(|(&root, turn)| turn.of(root).cast()),
                        );
                    }
                }
                done *= radix;
            }
        }
        Ok(())
    })
}

/// `radices`, with a copy after them if one pass over a partial vector would otherwise run in place.
pub fn safe_in_place(radices: &[usize], row_bytes: usize, vector_bytes: usize) -> Vec<usize> {
    let needs_copy = radices.len() == 1 && !row_bytes.is_multiple_of(vector_bytes);
    radices.iter().copied().chain(needs_copy.then_some(1)).collect()
}
