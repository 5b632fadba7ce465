//! The tables of a first pass.
//!
//! A line of `radix·m` points is `radix` rows of `m` columns, and leg `k` of column `j` needs the
//! twiddle `ω^(j·k)`. Cutting the columns into sites of `width` factors that into a vector table for
//! the place within a site and a broadcast table for the site, and both are small.

use fft_core::Result;
use num_complex::Complex;

use super::Task;
use crate::float::Float;
use crate::kernels::{FirstSetup, KernelSet, LegSpacing, Site};
use crate::lookahead::Lookahead;
use crate::roots::Roots;
use crate::simd::Routine;
use crate::table::Table;

pub struct FirstPass<T> {
    routine: Routine<FirstSetup<T>, T>,
    setup: FirstSetup<T>,
    twiddles: Table<Complex<T>>,
    twiddles_per_column: usize,
}

impl<T: Float> FirstPass<T> {
    /// The row of a call's `x`-th column at site `s` goes to `site_rows[s] + column_rows[x]`.
    pub fn new(
        kernels: &KernelSet<T>,
        radix: usize,
        width: usize,
        site_rows: impl ExactSizeIterator<Item = isize>,
        column_rows: impl ExactSizeIterator<Item = isize>,
        task: Task,
    ) -> Result<Self> {
        let (sites, factored) = (site_rows.len(), site_rows.len() > 1);
        let roots = Roots::new(radix * sites * width, task.inverse)?;
        let mut site_twiddles = Table::with_capacity(sites * (radix - 1))?;
        for site in 0..sites {
            site_twiddles
                .extend((1..radix).map(|leg| T::round_complex(roots.power(site * width * leg))));
        }
        let site = |(site, target)| Site {
            source: (site * width) as isize,
            target,
            twiddles: site * (radix - 1),
        };
        Ok(Self {
            routine: (kernels.first)(radix, factored).expect("the recipe found it"),
            setup: FirstSetup {
                sites: Table::collect(site_rows.enumerate().map(site))?,
                rows: Table::collect(column_rows)?,
                source_legs: LegSpacing::new::<T>(radix, (sites * width) as isize, task.inverse),
                site_twiddles,
                gain: T::from_f64(task.gain),
                is_scaled: task.gain != 1.0,
            },
            twiddles: column_twiddles(&roots, radix, width, kernels.lanes)?,
            twiddles_per_column: radix - 1,
        })
    }

    /// Runs `columns` columns of every site, from column `start`.
    ///
    /// # Safety
    /// `line` is a whole line, and `rows` has room for the rows. The columns are at least a vector,
    /// start on one, and end on one or at the end of the site.
    #[inline]
    pub unsafe fn run(
        &self,
        line: *const Complex<T>,
        rows: *mut Complex<T>,
        start: usize,
        columns: usize,
        lookahead: Option<&mut Lookahead>,
    ) {
        // SAFETY: the caller vouches for the columns, whose twiddles start here.
        unsafe {
            let twiddles = self.twiddles.as_ptr().add(start * self.twiddles_per_column);
            (self.routine)(&self.setup, line.add(start), rows, columns, twiddles, lookahead);
        }
    }

    pub fn table_bytes(&self) -> usize {
        let FirstSetup { sites, rows, site_twiddles, .. } = &self.setup;
        self.twiddles.bytes() + sites.bytes() + rows.bytes() + site_twiddles.bytes()
    }
}

/// For each vector of `width` columns, and each leg but the first, a vector of twiddles.
pub fn column_twiddles<T: Float>(
    roots: &Roots,
    radix: usize,
    width: usize,
    lanes: usize,
) -> Result<Table<Complex<T>>> {
    let mut table = Table::with_capacity(width.next_multiple_of(lanes) * (radix - 1))?;
    let is_fine = width >= 16 * lanes;
    let places = (1..radix).flat_map(|leg| (0..lanes).map(move |lane| leg * lane));
    let turns: Vec<_> = places.filter(|_| is_fine).map(|power| roots.turn(power)).collect();
    for start in (0..width).step_by(lanes).map(|start| start.min(width - lanes)) {
        for leg in 1..radix {
            if is_fine {
                let (first, turns) =
                    (roots.power(start * leg), &turns[(leg - 1) * lanes..][..lanes]);
                table.extend(turns.iter().map(|turn| T::round_complex(turn.of(first))));
            } else {
                table
                    .extend((start..start + lanes).map(|j| T::round_complex(roots.power(j * leg))));
            }
        }
    }
    Ok(table)
}
