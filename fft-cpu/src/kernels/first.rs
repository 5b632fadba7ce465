//! The first pass of a contiguous line: a butterfly, twiddles, and a transposed store.
//!
//! It views the line as `R` rows, and turns each column into a row of `R` elements. What is left
//! to do is a transform down the columns of those rows, which needs no more shuffling; and since
//! each row may go anywhere, the digit reversal that lets it run in place comes free.

use num_complex::Complex;

use super::butterfly::{Butterfly, LegSpacing, Radix, Site, transposed_tile};
use crate::lookahead::Lookahead;
use crate::simd::{Kernel, MAX_LANES, Routine, Twice, Vector};
use crate::table::Table;

/// One pass over `count ≥ LANES` columns at each site. It cannot run in place.
///
/// The table has, for each vector of columns, a vector of twiddles for each leg but the first. A
/// last, partial vector overlaps the one before it, among the columns and within each row; the rows
/// are padded to whole vectors.
pub struct FirstSetup<T> {
    pub sites: Table<Site>,
    /// Where each column's row goes, from its site's target.
    pub rows: Table<isize>,
    pub source_legs: LegSpacing,
    /// A factored pass multiplies by these too, so that no table is as large as the data.
    pub site_twiddles: Table<Complex<T>>,
    /// Multiplies each leg as it is loaded, before any sum can overflow.
    pub gain: T,
    pub is_scaled: bool,
}

pub(super) fn routine<V: Vector>(
    radix: usize,
    factored: bool,
) -> Option<Routine<FirstSetup<V::Float>, V::Float>> {
    with_radix!(radix, R => if const { R < V::LANES || R == 1 } {
        None
    } else {
        Some(if factored { V::enter::<First<R, true>> } else { V::enter::<First<R, false>> })
    })
}

struct First<const R: usize, const FACTORED: bool>;

impl<V: Vector, const R: usize, const FACTORED: bool> Kernel<V> for First<R, FACTORED>
where
    Radix<R>: Butterfly,
{
    type Setup = FirstSetup<V::Float>;

    #[inline(always)]
    unsafe fn run(
        setup: &Self::Setup,
        source: *const Complex<V::Float>,
        target: *mut Complex<V::Float>,
        count: usize,
        table: *const Complex<V::Float>,
        mut lookahead: Option<&mut Lookahead>,
    ) {
        let rows = setup.rows.as_ptr();
        for site in setup.sites.iter() {
            // SAFETY: the caller vouches for `count` columns at every site, for their rows, and for
            // the tables.
            unsafe {
                let (source, target) = (source.offset(site.source), target.offset(site.target));
                let site_twiddles = setup.site_twiddles.as_ptr().add(site.twiddles);
                let gain = V::splat(setup.gain, setup.gain);
                let (mut next, mut twiddles) = (0, Twice::new(table));
                while next < count {
                    if let Some(lookahead) = &mut lookahead {
                        lookahead.advance(R * V::LANES);
                    }
                    let column = next.min(count - V::LANES);
                    let sources = setup.source_legs.from(source.add(column));
                    let mut legs = [gain; R];
                    unroll_legs!(leg in 0..R => { legs[leg] = V::load(sources.at(leg)); });
                    if setup.is_scaled {
                        unroll_legs!(leg in 0..R => { legs[leg] = legs[leg].mul(gain); });
                    }
                    Radix::<R>::apply(&mut legs);
                    // Read once: the optimiser cannot tell that no store changes them.
                    let mut row_starts = [target; MAX_LANES];
                    unroll!(lane in 0..V::LANES => {
                        row_starts[lane] = target.offset(*rows.add(column + lane));
                    });
                    unroll_legs!(tile in 0..R.div_ceil(V::LANES) => {
                        let site_twiddles = FACTORED.then_some(site_twiddles);
                        twiddle_tile(&mut legs, tile, twiddles, site_twiddles);
                        store_tile(&legs, tile, &row_starts);
                    });
                    next += V::LANES;
                    twiddles = twiddles.skip((R - 1) * V::LANES);
                }
            }
        }
    }
}

/// Twiddles the legs that tile `tile` is the first to cover.
///
/// # Safety
/// The tables have an entry for each leg but the first.
#[inline(always)]
pub(super) unsafe fn twiddle_tile<V: Vector, const R: usize>(
    legs: &mut [V; R],
    tile: usize,
    twiddles: Twice<V::Float>,
    site_twiddles: Option<*const Complex<V::Float>>,
) {
    unroll!(lane in 0..V::LANES => {
        let leg = tile * V::LANES + lane;
        if 0 < leg && leg < R {
            // SAFETY: the caller vouches for the tables.
            unsafe {
                legs[leg] = legs[leg].times(twiddles.skip((leg - 1) * V::LANES));
                if let Some(site_twiddles) = site_twiddles {
                    legs[leg] = legs[leg].times_one(*site_twiddles.add(leg - 1));
                }
            }
        }
    });
}

/// # Safety
/// The first `LANES` of `rows` each start a padded row.
#[inline(always)]
unsafe fn store_tile<V: Vector, const R: usize>(
    legs: &[V; R],
    tile: usize,
    rows: &[*mut Complex<V::Float>; MAX_LANES],
) {
    let runs = transposed_tile(legs, tile);
    unroll!(lane in 0..V::LANES => {
        // SAFETY: the caller vouches for the row.
        unsafe { runs[lane].store(rows[lane].add(tile * V::LANES)) };
    });
}
