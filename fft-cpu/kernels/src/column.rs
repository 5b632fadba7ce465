//! The column pass: twiddles, then a butterfly down each column of a few rows.
//!
//! The columns of a row share their twiddle, which is broadcast. Nothing crosses lanes.

use crate::butterfly::{Butterfly, Legs, Radix, Site, Strided};
use crate::kernel::{Borrowed, Kernel, Routine};
use crate::lookahead::{Lookahead, SharedLookahead};
use crate::optimiser::opaque;
use crate::scalar::Complex;
use crate::vector::{QuarterTurn, Vector};

/// One pass over rows of `count` bytes, which is at least a vector.
///
/// If a row is not a whole number of vectors, the last vector overlaps the one before it, except
/// on a side that is padded: there it has room of its own. A pass that runs in place must be padded.
#[derive(Clone, Copy)]
pub struct ColumnPass<T> {
    /// One for each row of butterflies.
    pub sites: Borrowed<Site>,
    /// For each site, one for each leg but the first.
    pub twiddles: Borrowed<Complex<T>>,
    /// From one leg to the next in the source, in bytes.
    pub source_stride: isize,
    /// The same in the target.
    pub target_stride: isize,
    /// Whether the source's rows are padded to whole vectors.
    pub source_is_padded: bool,
    /// The same for the target's.
    pub target_is_padded: bool,
    /// The direction.
    pub inverse: bool,
    /// A twiddled pass multiplies leg 0 by this, so that a scale can be folded into the twiddles.
    pub gain: T,
    /// The legs of each butterfly.
    pub radix: usize,
    /// The forward roots of a radix that has no butterfly; see [`matrix_powers`](crate::matrix_powers).
    pub matrix: Borrowed<Complex<T>>,
    /// What to prefetch meanwhile; see [`Lookahead::share`].
    pub lookahead: SharedLookahead,
}

impl<T> ColumnPass<T> {
    /// The last byte of a row at which a vector may start, in the source and in the target.
    #[inline(always)]
    pub(crate) fn last_starts<V: Vector>(&self, count: usize) -> [usize; 2] {
        // Hidden, or the optimiser would test the flags again for each vector.
        let last = |is_padded: bool| {
            opaque((count - if is_padded { 0 } else { V::BYTES }) as isize) as usize
        };
        [last(self.source_is_padded), last(self.target_is_padded)]
    }
}

pub(crate) fn routine<V: Vector>(
    radix: usize,
    twiddled: bool,
) -> Option<Routine<ColumnPass<V::Float>>> {
    with_radix!(radix, R => Some(
        if twiddled { V::enter::<Column<R, true>> } else { V::enter::<Column<R, false>> }
    ))
}

struct Column<const R: usize, const TWIDDLED: bool>;

impl<V: Vector, const R: usize, const TWIDDLED: bool> Kernel<V> for Column<R, TWIDDLED>
where
    Radix<R>: Butterfly,
{
    type Setup = ColumnPass<V::Float>;

    #[inline(always)]
    unsafe fn run(pass: &Self::Setup, source: *const u8, target: *mut u8, count: usize) {
        let [last_source, last_target] = pass.last_starts::<V>(count);
        // SAFETY: the caller vouches for the tables, and for a row at every leg of every site.
        unsafe {
            let i = QuarterTurn::new(pass.inverse);
            for site in pass.sites.get() {
                Lookahead::advance(pass.lookahead, R * count);
                let (source, target) = (source.offset(site.source), target.offset(site.target));
                let mut twiddles = pass.twiddles.start().add(site.twiddles);
                // The optimiser cannot tell that no store changes the table. From a copy, it keeps the
                // twiddles in registers along the row.
                let mut held = [Complex::ZERO; R];
                if const { TWIDDLED && 3 * R + 4 <= V::COUNT } {
                    held.as_mut_ptr().copy_from_nonoverlapping(twiddles, R - 1);
                    twiddles = held.as_ptr();
                }
                let mut column = 0;
                loop {
                    let mut legs = ColumnLegs::<_, TWIDDLED> {
                        source: Strided::new(
                            source.add(column.min(last_source)),
                            pass.source_stride,
                        ),
                        target: Strided::new(
                            target.add(column.min(last_target)),
                            pass.target_stride,
                        ),
                        twiddles,
                        gain: &pass.gain,
                    };
                    Radix::<R>::apply::<V>(&mut legs, i);
                    column += V::BYTES;
                    if column >= count {
                        break;
                    }
                }
            }
        }
    }
}

struct ColumnLegs<'a, T, const TWIDDLED: bool> {
    source: Strided,
    target: Strided,
    twiddles: *const Complex<T>,
    gain: &'a T,
}

impl<V: Vector, const TWIDDLED: bool> Legs<V> for ColumnLegs<'_, V::Float, TWIDDLED> {
    #[inline(always)]
    unsafe fn load(&mut self, leg: usize) -> V {
        // SAFETY: the kernel's caller vouches for the leg and its twiddle.
        unsafe {
            let source = self.source.at(leg);
            match (TWIDDLED, leg) {
                (false, _) => V::load(source),
                (true, 0) => V::load(source).scale(*self.gain),
                (true, _) => V::load_times_one(source, *self.twiddles.add(leg - 1)),
            }
        }
    }

    #[inline(always)]
    unsafe fn store(&mut self, leg: usize, value: V) {
        // SAFETY: the kernel's caller vouches for the leg.
        unsafe { value.store(self.target.at(leg)) }
    }
}
