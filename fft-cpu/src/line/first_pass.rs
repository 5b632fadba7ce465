//! The tables of a first pass.
//!
//! A line of `radix·m` points is `radix` rows of `m` columns, and leg `k` of column `j` needs the
//! twiddle `ω^(j·k)`. Cutting the columns into sites of `width` factors that into a vector table for
//! the place within a site and a broadcast table for the site, and both are small.

use fft_core::Result;
use fft_kernels::{Complex, FirstPass, Float, Routine, SharedLookahead, Site};

use crate::compiled::Kernels;
use crate::table::Table;
use crate::task::Task;
use crate::twiddles::{self, Twiddles};

pub struct First<T> {
    routine: Routine<FirstPass<T>>,
    setup: FirstPass<T>,
    radix: usize,
    /// What the setup borrows.
    sites: Table<Site>,
    rows: Table<isize>,
    twiddles: [Twiddles<T>; 2],
}

impl<T: Float> First<T> {
    /// The row of a call's `x`-th column at site `s` goes to `site_rows[s] + column_rows[x]`.
    pub fn new(
        kernels: Kernels<T>,
        radix: usize,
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
        let of_columns =
            twiddles::across_lanes(root, [0, width], &twiddles::ones(radix), kernels.lanes)?;
        let of_sites = twiddles::turns(root, site_count, 1..radix, width, 1)?;
        Ok(Self {
            routine: (kernels.first)(radix, site_count == 1 && task.gain == 1.0)
                .expect("the recipe found it"),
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
            radix,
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
        let twiddles = self.setup.twiddles.skip(start * (self.radix - 1));
        // SAFETY: the caller vouches for the columns, whose twiddles start here.
        unsafe {
            let source = line.add(start * Complex::<T>::BYTES);
            (self.routine)(&FirstPass { twiddles, lookahead, ..self.setup }, source, rows, columns);
        }
    }

    /// The columns that it has rows for.
    pub fn columns(&self) -> usize {
        self.rows.len()
    }

    pub fn table_bytes(&self) -> usize {
        self.sites.bytes() + self.rows.bytes() + self.twiddles[0].bytes() + self.twiddles[1].bytes()
    }
}
