//! The column pass: twiddles, then a butterfly down each column of a few rows.
//!
//! The columns of a row share their twiddle, which is broadcast. Nothing crosses lanes.

use num_complex::Complex;

use super::butterfly::{Butterfly, LegAddresses, LegSpacing, Legs, Radix, Site};
use super::prime::Prime;
use crate::lookahead::Lookahead;
use crate::primes::is_rough_pass;
use crate::simd::{Kernel, Routine, Vector};
use crate::table::Table;

/// One pass over `count ≥ LANES` columns. Each site's twiddles are one for each leg but the first.
///
/// If `count` is not a whole number of vectors, the last vector overlaps the one before it, except
/// on a side that is padded: there it has room of its own. A pass that runs in place must be padded.
pub struct ColumnSetup<T> {
    pub sites: Table<Site>,
    pub source_legs: LegSpacing,
    pub target_legs: LegSpacing,
    pub source_is_padded: bool,
    pub target_is_padded: bool,
    /// A twiddled pass multiplies leg 0 by this, so that a scale can be folded into the twiddles.
    pub gain: T,
    pub radix: usize,
    /// The forward roots of a radix that has no butterfly; see [`matrix_powers`](super::matrix_powers).
    pub matrix: Table<Complex<T>>,
}

impl<T> ColumnSetup<T> {
    /// The last column at which a vector may start, in the source and in the target.
    #[inline(always)]
    pub(super) fn last_columns(&self, count: usize, lanes: usize) -> [usize; 2] {
        let last_source = if self.source_is_padded { count } else { count - lanes };
        [last_source, if self.target_is_padded { count } else { count - lanes }]
    }
}

pub(super) fn routine<V: Vector>(
    radix: usize,
    twiddled: bool,
) -> Option<Routine<ColumnSetup<V::Float>, V::Float>> {
    if is_rough_pass(radix) {
        return Some(if twiddled { V::enter::<Prime<true>> } else { V::enter::<Prime<false>> });
    }
    with_radix!(radix, R => Some(
        if twiddled { V::enter::<Column<R, true>> } else { V::enter::<Column<R, false>> }
    ))
}

struct Column<const R: usize, const TWIDDLED: bool>;

impl<V: Vector, const R: usize, const TWIDDLED: bool> Kernel<V> for Column<R, TWIDDLED>
where
    Radix<R>: Butterfly,
{
    type Setup = ColumnSetup<V::Float>;

    #[inline(always)]
    unsafe fn run(
        setup: &Self::Setup,
        source: *const Complex<V::Float>,
        target: *mut Complex<V::Float>,
        count: usize,
        table: *const Complex<V::Float>,
        mut lookahead: Option<&mut Lookahead>,
    ) {
        let [last_source, last_target] = setup.last_columns(count, V::LANES);
        for site in setup.sites.iter() {
            if let Some(lookahead) = &mut lookahead {
                lookahead.advance(R * count);
            }
            // SAFETY: the caller vouches for `count` columns of every leg of every site.
            unsafe {
                let (source, target) = (source.offset(site.source), target.offset(site.target));
                let twiddles = table.add(site.twiddles);
                let mut column = 0;
                loop {
                    Radix::<R>::apply::<V>(&mut ColumnLegs::<_, TWIDDLED> {
                        source: setup.source_legs.from(source.add(column.min(last_source))),
                        target: setup
                            .target_legs
                            .forwards_from(target.add(column.min(last_target))),
                        twiddles,
                        gain: &setup.gain,
                    });
                    column += V::LANES;
                    if column >= count {
                        break;
                    }
                }
            }
        }
    }
}

struct ColumnLegs<'a, T, const TWIDDLED: bool> {
    source: LegAddresses<T>,
    target: LegAddresses<T>,
    twiddles: *const Complex<T>,
    gain: &'a T,
}

impl<V: Vector, const TWIDDLED: bool> Legs<V> for ColumnLegs<'_, V::Float, TWIDDLED> {
    #[inline(always)]
    unsafe fn load(&mut self, leg: usize) -> V {
        // SAFETY: the kernel's caller vouches for the leg and its twiddle.
        unsafe {
            let value = V::load(self.source.at(leg));
            match (TWIDDLED, leg) {
                (false, _) => value,
                (true, 0) => value.scale(*self.gain),
                (true, _) => value.times_one(*self.twiddles.add(leg - 1)),
            }
        }
    }

    #[inline(always)]
    unsafe fn store(&mut self, leg: usize, value: V) {
        // SAFETY: the kernel's caller vouches for the leg.
        unsafe { value.store(self.target.at(leg)) }
    }
}
