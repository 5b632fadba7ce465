//! The first and the last pass of a real filter.
//!
//! A real butterfly down each column of `R` real rows gives the complex rows of its bins. From there the filter is a complex
//! one, with nothing to untangle. Bins 0 and `R/2` are real. Their sum and their difference are the *remainder*: the data
//! folded to two rows, which is a shorter real filter.

use super::split::Split;
use crate::butterfly::{Legs, RealButterfly, RealForward, RealInverse, Site, Strided};
use crate::kernel::{Borrowed, Kernel, Routine};
use crate::scalar::Float;
use crate::vector::Vector;

/// One pass over real rows of `count` bytes, a whole number of registers. It cannot run in place.
#[derive(Clone, Copy)]
pub struct RealEnd {
    /// One for each row of butterflies. In either direction its source is among the reals, and its target is bin 0. In place
    /// of twiddles it has the bytes from there to its remainder.
    pub sites: Borrowed<Site>,
    /// From one real row to the next, in bytes.
    pub real_stride: isize,
    /// From one row of bins to the next.
    pub bin_stride: isize,
    /// From the remainder's first row to its second. With none, the two real bins are stored like the others.
    pub remainder_stride: Option<isize>,
}

pub(super) fn routines<V: Vector>(radix: usize) -> Option<[Routine<RealEnd>; 2]> {
    with_radix!(radix, R => const {
        if matches!(R, 6 | 8 | 10 | 12 | 16) { Some([V::enter::<End<R, false>> as Routine<_>, V::enter::<End<R, true>>]) } else { None }
    })
}

struct End<const R: usize, const BACK: bool>;

impl<V: Vector, const R: usize, const BACK: bool> Kernel<V> for End<R, BACK>
where
    RealForward<R>: RealButterfly,
    RealInverse<R>: RealButterfly,
{
    type Setup = RealEnd;

    #[inline(always)]
    unsafe fn run(pass: &RealEnd, source: *const u8, target: *mut u8, count: usize) {
        let RealEnd { sites, real_stride, bin_stride, remainder_stride } = *pass;
        let (reals, bins) =
            if BACK { (target.cast_const(), source) } else { (source, target.cast_const()) };
        // SAFETY: the caller vouches for a real row at every leg of every site and at its remainder, and for one twice as
        // long at every bin that is stored.
        unsafe {
            for site in sites.get() {
                let (reals, bins) = (reals.offset(site.source), bins.wrapping_offset(site.target));
                let (remainder, mut column) = (bins.wrapping_add(site.twiddles).cast_mut(), 0);
                while column < count {
                    let mut rows = Rows::<V, R, BACK> {
                        reals: Strided::new(reals.add(column), real_stride),
                        bins: Strided::new(bins.wrapping_add(2 * column), bin_stride),
                        real_bins: [V::splat(V::Float::ZERO); 2],
                    };
                    let first = remainder.wrapping_add(column);
                    if BACK {
                        rows.real_bins = match remainder_stride {
                            Some(stride) => {
                                sum_and_difference([V::load(first), V::load(first.offset(stride))])
                            }
                            None => [V::load(rows.bins.at(0)), V::load(rows.bins.at(R / 2))],
                        };
                        RealInverse::<R>::apply(&mut rows);
                    } else {
                        RealForward::<R>::apply(&mut rows);
                        if let Some(stride) = remainder_stride {
                            let [sum, difference] = sum_and_difference(rows.real_bins);
                            sum.store(first);
                            difference.store(first.offset(stride));
                        } else {
                            unroll!(end in 0..2 => {
                                Split { re: rows.real_bins[end], im: V::splat(V::Float::ZERO) }.store(rows.bins.at(end * R / 2));
                            });
                        }
                    }
                    column += V::BYTES;
                }
            }
        }
    }
}

#[inline(always)]
fn sum_and_difference<V: Vector>([a, b]: [V; 2]) -> [V; 2] {
    [a.add(b), a.sub(b)]
}

struct Rows<V, const R: usize, const BACK: bool> {
    reals: Strided,
    bins: Strided,
    real_bins: [V; 2],
}

impl<V: Vector, const R: usize, const BACK: bool> Rows<V, R, BACK> {
    /// The butterfly has a bin's real part at leg `k`, and its imaginary part at leg `R - k`.
    #[inline(always)]
    fn part(&self, leg: usize) -> *mut u8 {
        if 2 * leg < R { self.bins.at(leg) } else { self.bins.at(R - leg).wrapping_add(V::BYTES) }
    }
}

impl<V: Vector, const R: usize, const BACK: bool> Legs<V> for Rows<V, R, BACK>
where
    RealForward<R>: RealButterfly,
    RealInverse<R>: RealButterfly,
{
    #[inline(always)]
    unsafe fn load(&mut self, leg: usize) -> V {
        if BACK && leg.is_multiple_of(R / 2) {
            return self.real_bins[2 * leg / R];
        }
        // SAFETY: the kernel's caller vouches for the rows.
        unsafe { V::load(if BACK { self.part(leg) } else { self.reals.at(leg) }) }
    }

    #[inline(always)]
    unsafe fn store(&mut self, leg: usize, value: V) {
        let factor = if BACK { RealInverse::<R>::FACTORS } else { RealForward::<R>::FACTORS }[leg];
        let value = if factor == 1.0 { value } else { value.mul(value.constant(factor)) };
        if !BACK && leg.is_multiple_of(R / 2) {
            return self.real_bins[2 * leg / R] = value;
        }
        // SAFETY: the kernel's caller vouches for the rows.
        unsafe { value.store(if BACK { self.reals.at(leg) } else { self.part(leg) }) }
    }
}
