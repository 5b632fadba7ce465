//! The column pass for a prime that has no butterfly: its DFT as two real matrices.
//!
//! Legs `j` and `p - j` meet the same cosines and opposite sines. Folding them into sums and
//! differences leaves `p/2` multiply-adds for each point.

use std::mem::MaybeUninit;

use crate::column::ColumnPass;
use crate::kernel::Kernel;
use crate::lookahead::Lookahead;
use crate::scalar::Complex;
use crate::vector::{QuarterTurn, Vector};

/// The largest prime that has a column pass. From about here a convolution is faster.
pub const LARGEST_PRIME_PASS: usize = 127;

/// The pairs of bins that are summed together. Their eight sums hide a multiply-add's latency.
const GROUP: usize = 4;

/// The powers of the radix's root that [`ColumnPass::matrix`] holds, in their order.
pub fn matrix_powers(prime: usize) -> impl ExactSizeIterator<Item = usize> {
    let half = prime / 2;
    (0..half * half.next_multiple_of(GROUP)).map(move |index| {
        let (row, place) = (index / GROUP, index % GROUP);
        (1 + row % half) * (1 + row / half * GROUP + place) % prime
    })
}

pub(crate) struct Prime<const TWIDDLED: bool>;

impl<V: Vector, const TWIDDLED: bool> Kernel<V> for Prime<TWIDDLED> {
    type Setup = ColumnPass<V::Float>;

    #[inline(always)]
    unsafe fn run(pass: &Self::Setup, source: *const u8, target: *mut u8, count: usize) {
        let [last_source, last_target] = pass.last_starts::<V>(count);
        let mut room = MaybeUninit::<[[V; 2]; LARGEST_PRIME_PASS / 2]>::uninit();
        let folded = room.as_mut_ptr().cast();
        // SAFETY: the caller vouches for the tables and for a row at every leg of every site, and the
        // radix is at most `LARGEST_PRIME_PASS`.
        unsafe {
            for site in pass.sites.get() {
                for column in (0..count).step_by(V::BYTES) {
                    Lookahead::advance(pass.lookahead, pass.radix * V::BYTES);
                    let source = source.offset(site.source).add(column.min(last_source));
                    let target = target.offset(site.target).add(column.min(last_target));
                    let twiddles = pass.twiddles.start().add(site.twiddles);
                    let [first, total] = Self::fold::<V>(pass, source, twiddles, folded);
                    total.store(target);
                    multiply(pass, first, folded, target);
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
        pass: &ColumnPass<V::Float>,
        source: *const u8,
        twiddles: *const Complex<V::Float>,
        folded: *mut [V; 2],
    ) -> [V; 2] {
        // SAFETY: the caller vouches for every leg.
        unsafe {
            let first = if TWIDDLED { V::load(source).scale(pass.gain) } else { V::load(source) };
            let mut total = first;
            for low in 1..=pass.radix / 2 {
                let high = pass.radix - low;
                let mut a = V::load(source.offset(low as isize * pass.source_stride));
                let mut b = V::load(source.offset(high as isize * pass.source_stride));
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
    pass: &ColumnPass<V::Float>,
    first: V,
    folded: *const [V; 2],
    target: *mut u8,
) {
    let (half, mut roots) = (pass.radix / 2, pass.matrix.start());
    for start in (1..half + 1).step_by(GROUP) {
        let (mut cosines, mut sines) = ([first; GROUP], [first.constant(0.0); GROUP]);
        // SAFETY: the matrix is padded to whole groups, and no bin beyond the radix is stored.
        unsafe {
            for pair in 0..half {
                let [sum, difference] = *folded.add(pair);
                unroll!(place in 0..GROUP => {
                    let Complex { re, im } = *roots.add(place);
                    cosines[place] = cosines[place].add_product(sum, V::splat(re));
                    sines[place] = sines[place].add_product(difference, V::splat(im));
                });
                roots = roots.add(GROUP);
            }
            let i = QuarterTurn::new(pass.inverse);
            unroll!(place in 0..GROUP => {
                let bin = start + place;
                if bin <= half {
                    let low = target.offset(bin as isize * pass.target_stride);
                    let high = target.offset((pass.radix - bin) as isize * pass.target_stride);
                    cosines[place].add_i(sines[place], i).store(low);
                    cosines[place].sub_i(sines[place], i).store(high);
                }
            });
        }
    }
}
