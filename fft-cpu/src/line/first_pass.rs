//! The tables of a first pass.
//!
//! A line of `radix·m` points is `radix` rows of `m` columns, and leg `k` of column `j` needs the
//! twiddle `ω^(j·k)`. Cutting the columns into sites of `width` factors that into a vector table for
//! the place within a site and a broadcast table for the site, and both are small.

use fft_core::Result;
use fft_kernels::{Complex, FirstKind, FirstPass, Float, Routine, SharedLookahead, Site};

use crate::compiled::Kernels;
use crate::recipe::TwiddleLayout;
use crate::table::Table;
use crate::task::Task;
use crate::threads::Team;
use crate::twiddles::{self, Twiddles};

pub struct First<T> {
    routine: Routine<FirstPass<T>>,
    setup: FirstPass<T>,
    lanes: usize,
    twiddles_per_column: usize,
    /// What the setup borrows.
    sites: Table<Site>,
    rows: Table<isize>,
    twiddles: [Twiddles<T>; 2],
}

impl<T: Float> First<T> {
    /// The row of a call's `x`-th column at site `s` goes to `site_rows[s] + column_rows[x]`.
    /// Several sites factor the twiddles. A `layout` that is spread is followed if the radix has that kernel.
    pub fn new(
        kernels: Kernels<T>,
        radix: usize,
        layout: TwiddleLayout,
        site_rows: impl ExactSizeIterator<Item = isize>,
        column_rows: impl ExactSizeIterator<Item = isize>,
        task: Task,
    ) -> Result<Self> {
        let (root, site_count) = ((task.length, task.inverse), site_rows.len());
        let width = task.length / radix / site_count;
        let site = |(site, target)| Site {
            source: (site * width * Complex::<T>::BYTES) as isize,
            target,
            twiddles: site * (radix - 1),
        };
        let (sites, rows) =
            (Table::collect(site_rows.enumerate().map(site))?, Table::collect(column_rows)?);
        let is_plain = site_count == 1 && task.gain == 1.0;
        let mut kinds = [FirstKind::Spread, FirstKind::Plain, FirstKind::General].into_iter();
        let suits = |kind| match kind {
            FirstKind::Spread => is_plain && layout == TwiddleLayout::Spread,
            FirstKind::Plain => is_plain,
            FirstKind::General => true,
        };
        let (kind, routine) = kinds
            .find_map(|kind| Some((kind, (kernels.first)(radix, kind).filter(|_| suits(kind))?)))
            .expect("the recipe found it");
        let of_columns = match kind {
            FirstKind::Spread => twiddles::spread(root, [radix, width], kernels.lanes)?,
            _ => twiddles::across_lanes(root, [0, width], &twiddles::ones(radix), kernels.lanes)?,
        };
        let of_sites = twiddles::turns(root, site_count, 1..radix, width, 1)?;
        Ok(Self {
            routine,
            setup: FirstPass {
                sites: sites.borrowed(),
                rows: rows.borrowed(),
                source_stride: (site_count * width * Complex::<T>::BYTES) as isize,
                twiddles: of_columns.borrowed(),
                site_twiddles: of_sites.borrowed(),
                gain: T::from_f64(task.gain),
                inverse: task.inverse,
                lookahead: SharedLookahead::NONE,
            },
            lanes: kernels.lanes,
            twiddles_per_column: (radix - 1) * if kind == FirstKind::Spread { 2 } else { 1 },
            sites,
            rows,
            twiddles: [of_columns, of_sites],
        })
    }

    /// Runs every column of every site.
    ///
    /// # Safety
    /// `line` is a whole line, and `rows` has room for the rows.
    #[inline]
    pub unsafe fn run(&self, line: *const u8, rows: *mut u8) {
        // SAFETY: the caller vouches for both.
        unsafe { (self.routine)(&self.setup, line, rows, self.rows.len()) }
    }

    /// Runs `columns` columns of every site, from column `start`, with prefetch.
    ///
    /// # Safety
    /// As for [`run`](Self::run). The columns are at least a vector, start on one, and end on one or at the
    /// end of the site. The lookahead is lent to this thread.
    #[inline]
    pub unsafe fn stream(
        &self,
        line: *const u8,
        rows: *mut u8,
        [start, columns]: [usize; 2],
        lookahead: SharedLookahead,
    ) {
        // SAFETY: the caller vouches for the columns, whose twiddles start here.
        unsafe {
            let source = line.add(start * Complex::<T>::BYTES);
            (self.routine)(
                &FirstPass { lookahead, ..self.setup_from(start) },
                source,
                rows,
                columns,
            );
        }
    }

    /// [`run`](Self::run), with the columns shared among threads.
    ///
    /// # Safety
    /// The same, and the team is no larger than [`vectors`](Self::vectors).
    pub unsafe fn share(&self, line: *const u8, rows: *mut u8, team: Team) {
        let (lanes, vectors) = (self.lanes, self.vectors());
        // SAFETY: each column has a row of its own. A last, partial vector goes with the one that it overlaps.
        unsafe {
            team.split(vectors, |_, part| {
                let end = if part.end == vectors { self.rows.len() } else { part.end * lanes };
                let start = part.start * lanes;
                let rows_of_part = self.setup.rows.skip(start);
                let setup = FirstPass { rows: rows_of_part, ..self.setup_from(start) };
                (self.routine)(&setup, line.add(start * Complex::<T>::BYTES), rows, end - start);
            });
        }
    }

    /// The setup with the twiddles of the columns from `start`, which is on a vector.
    #[inline]
    fn setup_from(&self, start: usize) -> FirstPass<T> {
        FirstPass {
            twiddles: self.setup.twiddles.skip(start * self.twiddles_per_column),
            ..self.setup
        }
    }

    /// The columns that it has rows for.
    pub fn columns(&self) -> usize {
        self.rows.len()
    }

    /// The whole vectors of those.
    pub fn vectors(&self) -> usize {
        self.rows.len() / self.lanes
    }

    pub fn table_bytes(&self) -> usize {
        self.sites.bytes() + self.rows.bytes() + self.twiddles[0].bytes() + self.twiddles[1].bytes()
    }
}
