//! The column pass for a prime that has no butterfly: its DFT as two real matrices.
//!
//! Legs `j` and `p - j` meet the same cosines and opposite sines. Folding them into sums and
//! differences leaves `p/2` multiply-adds for each point.

use std::mem::MaybeUninit;

use num_complex::Complex;

use super::column::ColumnSetup;
use crate::lookahead::Lookahead;
use crate::primes::LARGEST_PASS;
use crate::simd::{Kernel, Vector};

/// The pairs of bins that are summed together. Their eight sums hide a multiply-add's latency.
const GROUP: usize = 4;

/// The powers of the radix's root that [`ColumnSetup::matrix`] holds, in their order.
pub fn matrix_powers(prime: usize) -> impl ExactSizeIterator<Item = usize> {
    let half = prime / 2;
    (0..half * half.next_multiple_of(GROUP)).map(move |index| {
        let (row, place) = (index / GROUP, index % GROUP);
        (1 + row % half) * (1 + row / half * GROUP + place) % prime
    })
}

pub(super) struct Prime<const TWIDDLED: bool>;

impl<V: Vector, const TWIDDLED: bool> Kernel<V> for Prime<TWIDDLED> {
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
        let mut room = MaybeUninit::<[[V; 2]; LARGEST_PASS / 2]>::uninit();
        let folded = room.as_mut_ptr().cast();
        for site in setup.sites.iter() {
            for column in (0..count).step_by(V::LANES) {
                if let Some(lookahead) = &mut lookahead {
                    lookahead.advance(setup.radix * V::LANES);
                }
                // SAFETY: the caller vouches for `count` columns of every leg of every site, and
                // the radix is at most `LARGEST_PASS`.
                unsafe {
                    let source = source.offset(site.source).add(column.min(last_source));
                    let target = target.offset(site.target).add(column.min(last_target));
                    let [first, total] =
                        Self::fold::<V>(setup, source, table.add(site.twiddles), folded);
                    total.store(target);
                    multiply(setup, first, folded, target);
                }
            }
        }
    }
}

impl<const TWIDDLED: bool> Prime<TWIDDLED> {
    /// Writes the sum and the difference of each pair of legs. Gives leg 0, and the sum of all.
    ///
    /// # Safety
    /// `source` starts a vector of columns with these twiddles, and `folded` has room for each pair.
    #[inline(always)]
    unsafe fn fold<V: Vector>(
        setup: &ColumnSetup<V::Float>,
        source: *const Complex<V::Float>,
        twiddles: *const Complex<V::Float>,
        folded: *mut [V; 2],
    ) -> [V; 2] {
        // SAFETY: the caller vouches for every leg.
        unsafe {
            let first = if TWIDDLED { V::load(source).scale(setup.gain) } else { V::load(source) };
            let mut total = first;
            for low in 1..=setup.radix / 2 {
                let high = setup.radix - low;
                let mut a = V::load(setup.source_legs.later_leg(source, low));
                let mut b = V::load(setup.source_legs.later_leg(source, high));
                if TWIDDLED {
                    a = a.times_one(*twiddles.add(low - 1));
                    b = b.times_one(*twiddles.add(high - 1));
                }
                folded.add(low - 1).write([a.add(b), a.sub(b)]);
                total = total.add(a.add(b));
            }
            [first, total]
        }
    }
}

/// Stores every bin but the first.
///
/// # Safety
/// `folded` holds each pair of legs, and `target` starts a vector of columns.
#[inline(always)]
unsafe fn multiply<V: Vector>(
    setup: &ColumnSetup<V::Float>,
    first: V,
    folded: *const [V; 2],
    target: *mut Complex<V::Float>,
) {
    let (half, mut roots) = (setup.radix / 2, setup.matrix.as_ptr());
    for start in (1..half + 1).step_by(GROUP) {
        let (mut cosines, mut sines) = ([first; GROUP], [first.constant(0.0, 0.0); GROUP]);
        // SAFETY: the matrix is padded to whole groups, and no bin beyond the radix is stored.
        unsafe {
            for pair in 0..half {
                let [sum, difference] = *folded.add(pair);
                unroll!(place in 0..GROUP => {
                    let Complex { re, im } = *roots.add(place);
                    cosines[place] = cosines[place].add_product(sum, V::splat(re, re));
                    sines[place] = sines[place].add_product(difference, V::splat(im, im));
                });
                roots = roots.add(GROUP);
            }
            unroll!(place in 0..GROUP => {
                let (bin, legs) = (start + place, setup.target_legs);
                if bin <= half {
                    cosines[place].add_i(sines[place]).store(legs.later_leg(target, bin));
                    let mirror = legs.later_leg(target, setup.radix - bin);
                    cosines[place].sub_i(sines[place]).store(mirror);
                }
            });
        }
    }
}
