//! A transform down columns: decimation in time, one column pass for each radix.
//!
//! It is the whole of a strided axis, and all of a contiguous line but its first pass.

use fft_core::Result;
use num_complex::Complex;

use crate::float::Float;
use crate::grid::Grid;
use crate::kernels::{ColumnSetup, KernelSet, LegSpacing, Site, matrix_powers};
use crate::lookahead::Lookahead;
use crate::primes::is_rough_pass;
use crate::roots::Roots;
use crate::simd::Routine;
use crate::table::Table;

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
    /// How many consecutive bins one call takes.
    pub groups: usize,
    pub inverse: bool,
    pub gain: f64,
}

type Pass<T> = (Routine<ColumnSetup<T>, T>, ColumnSetup<T>);

pub struct Passes<T> {
    passes: Vec<Pass<T>>,
    twiddles: Table<Complex<T>>,
    twiddles_per_bin: usize,
}

impl<T: Float> Passes<T> {
    pub fn new(kernels: &KernelSet<T>, spec: &PassesSpec<'_>) -> Result<Self> {
        let radices: Vec<_> = spec.work.digits.iter().map(|&(radix, _)| radix).collect();
        let twiddles_per_bin = radices.iter().product::<usize>() - 1;
        let twiddles = twiddles(&radices, spec)?;

        let mut passes = Vec::new();
        let mut done = 1;
        for (pass, &radix) in radices.iter().enumerate() {
            let source = if pass == 0 { spec.source } else { spec.work };
            let target = if pass + 1 == radices.len() { spec.target } else { spec.work };
            let places =
                source.butterflies(pass, spec.groups).zip(target.butterflies(pass, spec.groups));
            let first_twiddles = (0..done).cycle().flat_map(|bin| {
                (0..spec.groups)
                    .map(move |group| group * twiddles_per_bin + done - 1 + bin * (radix - 1))
            });
            let mut sites = Table::with_capacity(places.len())?;
            sites.extend(places.zip(first_twiddles).map(|((source, target), twiddles)| Site {
                source,
                target,
                twiddles,
            }));

            let gain = if pass == 0 { spec.gain } else { 1.0 };
            let twiddled = (spec.bins * done > 1 && radix > 1) || gain != 1.0;
            let setup = ColumnSetup {
                sites,
                source_legs: LegSpacing::new::<T>(radix, source.digits[pass].1, spec.inverse),
                target_legs: LegSpacing::new::<T>(radix, target.digits[pass].1, false),
                source_is_padded: source.is_padded,
                target_is_padded: target.is_padded,
                gain: T::from_f64(gain),
                radix,
                matrix: matrix(radix)?,
            };
            passes.push((
                (kernels.column)(radix, twiddled).expect("each radix of a recipe has a pass"),
                setup,
            ));
            done *= radix;
        }
        Ok(Self { passes, twiddles, twiddles_per_bin })
    }

    /// Transforms `columns` columns of each group, the first of which is bin `first_bin`.
    ///
    /// # Safety
    /// The pointers are to the spec's grids, and `columns` is at least a vector. The source and the
    /// target may be one, unless there is a single pass and a partial vector.
    #[inline]
    pub unsafe fn run(
        &self,
        mut source: *const Complex<T>,
        work: *mut Complex<T>,
        target: *mut Complex<T>,
        columns: usize,
        first_bin: usize,
        mut lookahead: Option<&mut Lookahead>,
    ) {
        let twiddles = self.twiddles.as_ptr().wrapping_add(first_bin * self.twiddles_per_bin);
        for (pass, (routine, setup)) in self.passes.iter().enumerate() {
            let target = if pass + 1 == self.passes.len() { target } else { work };
            // SAFETY: each pass was set up for the two grids that it is given.
            unsafe { routine(setup, source, target, columns, twiddles, lookahead.as_deref_mut()) };
            source = work;
        }
    }

    pub fn count(&self) -> usize {
        self.passes.len()
    }

    pub fn table_bytes(&self) -> usize {
        let of_pass = |(_, setup): &Pass<T>| setup.sites.bytes() + setup.matrix.bytes();
        self.twiddles.bytes() + self.passes.iter().map(of_pass).sum::<usize>()
    }
}

/// It is empty for a radix that has a butterfly.
fn matrix<T: Float>(radix: usize) -> Result<Table<Complex<T>>> {
    if !is_rough_pass(radix) {
        return Table::with_capacity(0);
    }
    let roots = Roots::new(radix, false)?;
    Table::collect(matrix_powers(radix).map(|power| T::round_complex(roots.power(power))))
}

/// For each bin and each pass, the twiddles of each butterfly in the order in which it loads legs.
fn twiddles<T: Float>(radices: &[usize], spec: &PassesSpec<'_>) -> Result<Table<Complex<T>>> {
    let rows: usize = radices.iter().product();
    let mut table = Table::with_capacity(spec.bins * (rows - 1))?;
    let roots = Roots::new(spec.bins * rows, spec.inverse)?;
    // A bin's twiddles are the first bin's, turned. Only in the first pass is that turn a wide one.
    let mut of_first_bin = Table::with_capacity(if spec.bins > 1 { rows } else { 0 })?;
    let mut turns = Vec::new();
    for bin in 0..spec.bins {
        let mut done = 1;
        for (pass, &radix) in radices.iter().enumerate().filter(|&(_, &radix)| radix > 1) {
            let to_come = rows / (done * radix);
            let steps =
                (1..radix).map(|leg| to_come * if spec.inverse { radix - leg } else { leg });
            let butterflies = (0..done).map(|butterfly| bin + spec.bins * butterfly);
            let exact = butterflies.flat_map(|it| steps.clone().map(move |step| it * step));
            let exact = exact.map(|power| roots.power(power));
            if bin == 0 && spec.bins > 1 {
                of_first_bin.extend(exact.clone());
            }
            if bin == 0 || pass == 0 {
                let gain = if pass == 0 { spec.gain } else { 1.0 };
                table.extend(exact.map(|root| T::round_complex(root * gain)));
            } else {
                turns.clear();
                turns.extend(steps.clone().map(|step| roots.turn(step * bin)));
                for butterfly in of_first_bin[done - 1..done * radix - 1].chunks(radix - 1) {
                    let turned = butterfly.iter().zip(&turns).map(|(&root, turn)| turn.of(root));
                    table.extend(turned.map(T::round_complex));
                }
            }
            done *= radix;
        }
    }
    Ok(table)
}

/// `radices`, with a copy after them if one pass over a partial vector would otherwise run in place.
pub fn safe_in_place(radices: &[usize], columns: usize, lanes: usize) -> Vec<usize> {
    let needs_copy = radices.len() == 1 && !columns.is_multiple_of(lanes);
    radices.iter().copied().chain(needs_copy.then_some(1)).collect()
}
