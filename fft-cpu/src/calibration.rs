//! Measures what each kernel costs on this processor, and prints that as source for `machine/costs.rs`.

use std::time::Instant;

use fft_core::Result;
use fft_kernels::{Complex, FirstKind, Product, RADICES, RealPass, Untangling};

use crate::compiled::{Compiled, Kernels};
use crate::grid::Grid;
use crate::line::{self, First};
use crate::order::sorted_by;
use crate::passes::{Passes, PassesSpec};
use crate::recipe::{Recipe, TwiddleLayout};
use crate::simd::Simd;
use crate::table::Table;
use crate::task::Task;
use crate::twiddles;

/// Each kernel is timed on about so many vectors, which fit any first-level cache with their twiddles.
const VECTORS: usize = 160;
const ROUNDS: usize = 301;
/// The cost of a column pass of radix 8, by which a table is scaled.
const UNIT: f64 = 1.35;

/// The tables in single and in double precision, for the instruction set that is selected.
pub fn calibrate() -> Result<String> {
    let simd = Simd::select()?;
    Ok(format!("[\n{}{}]", table::<f32>(simd)?, table::<f64>(simd)?))
}

fn table<T: Compiled>(simd: Simd) -> Result<String> {
    let mut memory = Table::<u8>::with_capacity(1 << 20)?;
    // The two sides do not start at the same place in a page, which would make loads wait for stores.
    let (source, target) =
        (memory.as_mut_bytes(), memory.as_mut_bytes().wrapping_add((1 << 19) + 2048));
    let bench = Bench { kernels: T::kernel_sets(simd)[0], simd, source, target };
    // A machine's slow spells last longer than one round, so each is scaled by itself.
    let rounds = (0..ROUNDS).map(|_| bench.all()).collect::<Result<Vec<_>>>()?;
    let median = |row: usize, place: usize| {
        let costs = rounds.iter().map(|round| UNIT * round[row][place] / round[1][0]);
        sorted_by(costs.collect(), |cost| cost.to_bits())[ROUNDS / 2]
    };
    let rows =
        Vec::from_iter((0..rounds[0].len()).map(|row| [0, 1, 2].map(|place| median(row, place))));
    let (&[[untwiddled, multiply, untangle], [_, one_lane, _]], radices) =
        rows.split_first_chunk().expect("two rows come first");
    let fields = [
        ("untwiddled_saving", UNIT - untwiddled),
        ("multiply", multiply),
        ("untangle", untangle),
        ("narrow", (one_lane / untwiddled).min(1.0)),
    ];
    let mut text = String::from("    Costs {\n");
    text.extend(fields.map(|(name, cost)| format!("        {name}: {cost:.2},\n")));
    text += "        radices: &[\n";
    for (radix, &[column, first, real]) in RADICES.iter().zip(radices) {
        // A radix that has no such pass in these vectors only runs on narrower ones.
        let first = if first.is_finite() { first } else { column + 0.5 };
        let real = if real.is_finite() { real } else { first + 0.5 };
        text += &format!("            cost({radix}, {column:.2}, {first:.2}, {real:.2}),\n");
    }
    Ok(text + "        ],\n    },\n")
}

/// Each method gives the seconds for one vector. Both sides are zeros, and far larger than any needs.
struct Bench<T: 'static> {
    kernels: Kernels<T>,
    simd: Simd,
    source: *mut u8,
    target: *mut u8,
}

impl<T: Compiled> Bench<T> {
    /// Two rows of single figures, and then the passes of each radix.
    fn all(&self) -> Result<Vec<[f64; 3]>> {
        let [multiply, untangle] = self.pointwise()?;
        let mut rows = vec![
            [self.column(8, false)?, multiply, untangle],
            [self.column(8, true)?, self.one_lane()?, 0.0],
        ];
        for &radix in RADICES {
            let [first, forward, inverse] =
                [self.first(radix)?, self.real(radix, false)?, self.real(radix, true)?]
                    .map(|it| it.unwrap_or(f64::INFINITY));
            rows.push([self.column(radix, true)?, first, forward.midpoint(inverse)]);
        }
        Ok(rows)
    }

    fn column(&self, radix: usize, twiddled: bool) -> Result<f64> {
        let (row_bytes, groups) = (4 * self.kernels.vector_bytes(), VECTORS.div_ceil(4 * radix));
        let grid =
            &Grid::scratch(&[radix], groups * row_bytes).0.with_group_stride(row_bytes as isize);
        let spec = PassesSpec {
            groups,
            bins: if twiddled { groups + 1 } else { 1 },
            ..PassesSpec::new([grid; 3], false)
        };
        let passes = Passes::new(self.kernels, &spec)?;
        // SAFETY: the grid lies within the source.
        Ok(least_seconds(4 * radix * groups, || unsafe { passes.run([self.source; 3], row_bytes) }))
    }

    fn first(&self, radix: usize) -> Result<Option<f64>> {
        if (self.kernels.first)(radix, FirstKind::General).is_none() {
            return Ok(None);
        }
        let (vectors, lanes) = (VECTORS.div_ceil(radix), self.kernels.lanes);
        let rows = Grid::output(
            &[vectors * lanes],
            (radix.next_multiple_of(lanes) * Complex::<T>::BYTES) as isize,
        );
        let task = Task::complex(radix * vectors * lanes, self.simd);
        let first = First::new(
            self.kernels,
            radix,
            TwiddleLayout::Compact,
            [0].into_iter(),
            rows.input_rows(),
            task,
        )?;
        // SAFETY: the line lies within the source, and its rows within the target.
        Ok(Some(least_seconds(radix * vectors, || unsafe { first.run(self.source, self.target) })))
    }

    fn real(&self, radix: usize, inverse: bool) -> Result<Option<f64>> {
        let Some(routine) = (self.kernels.real)(radix, inverse) else { return Ok(None) };
        let (vectors, lanes) = (VECTORS.div_ceil(radix), self.kernels.lanes);
        let (count, row_bytes) = (
            vectors * lanes,
            (radix * size_of::<T>()).next_multiple_of(self.kernels.vector_bytes()),
        );
        // It starts at row 2, since row 0 has a cost of its own.
        let rows =
            Table::collect(Grid::output(&[2 * count + 3], row_bytes as isize).output_rows())?;
        let table = twiddles::across_lanes::<T>(
            (radix * rows.len(), false),
            [2, count],
            &twiddles::ones(radix),
            lanes,
        )?;
        let pass =
            RealPass { rows: rows.borrowed(), first: 2, twiddles: table.borrowed(), gain: T::ONE };
        // SAFETY: either side has room for the rows or for the bins.
        Ok(Some(least_seconds(radix * vectors, || unsafe {
            routine(&pass, self.source, self.target, count)
        })))
    }

    /// Butterflies of 8 points, a line at a time.
    fn one_lane(&self) -> Result<f64> {
        let (kernels, distance) = (
            T::kernel_sets(self.simd).last().unwrap_or(&self.kernels),
            8 * Complex::<T>::BYTES as isize,
        );
        let task = Task {
            source_distance: distance,
            target_distance: distance,
            ..Task::complex(8, self.simd)
        };
        let lines = line::build(&Recipe::Butterfly { length: 8, kernels }, task)?;
        // SAFETY: the lines lie within each side, and need no scratch.
        Ok(least_seconds(VECTORS, || unsafe {
            lines.run(self.source, self.target, VECTORS / 8, self.target)
        }))
    }

    /// A product with a table, and untangling.
    fn pointwise(&self) -> Result<[f64; 2]> {
        let length = VECTORS * self.kernels.lanes;
        let table = twiddles::powers::<T>((length, false), [0, 1, length], Complex::real(1.0))?;
        let product = Product { factor: Complex::real(T::ONE), table: table.borrowed() };
        let untangling = Untangling { length, first: 1, gain: T::ONE, twiddles: table.borrowed() };
        // SAFETY: the line lies within the source, and the table is as long.
        Ok(unsafe {
            [
                least_seconds(VECTORS, || {
                    (self.kernels.multiply)(&product, self.source, self.source, length)
                }),
                least_seconds(VECTORS, || {
                    (self.kernels.untangle)(&untangling, self.source, self.source, length / 2)
                }),
            ]
        })
    }
}

fn least_seconds(vectors: usize, call: impl Fn()) -> f64 {
    const CALLS: usize = 50;
    let sample = |_| {
        let start = Instant::now();
        (0..CALLS).for_each(|_| call());
        start.elapsed().as_secs_f64()
    };
    (0..20).map(sample).fold(f64::INFINITY, f64::min) / (CALLS * vectors) as f64
}
