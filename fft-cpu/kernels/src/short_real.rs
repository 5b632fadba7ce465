//! Real lines of even length whose pairs are a single butterfly. `LANES` lines are transposed into the
//! lanes, so each bin and its mirror image are two registers, and untangling needs no shuffle.

use crate::butterfly::{Butterfly, Radix};
use crate::kernel::{Kernel, Routine};
use crate::scalar::Complex;
use crate::short::{LineVectors, ShortLines, load_lines, store_lines};
use crate::vector::{QuarterTurn, Vector};

/// The most pairs of a line.
const LONGEST: usize = 16;

/// For lines of `2·pairs` reals. Their table has the twiddles of bins 1 to `pairs/2`, as for
/// [`Untangling`](crate::Untangling), and halved for a forward transform.
pub(crate) fn routine<V: Vector>(
    pairs: usize,
    inverse: bool,
) -> Option<Routine<ShortLines<V::Float>>> {
    let routines = with_radix!(pairs, R => const {
        if V::LANES <= R && R <= LONGEST && R != 11 && R != 13 {
            Some([V::enter::<ShortReal<R, false>>, V::enter::<ShortReal<R, true>>] as [Routine<_>; 2])
        } else {
            None
        }
    });
    routines.map(|routines| routines[usize::from(inverse)])
}

struct ShortReal<const R: usize, const INVERSE: bool>;

impl<V: Vector, const R: usize, const INVERSE: bool> Kernel<V> for ShortReal<R, INVERSE>
where
    Radix<R>: Butterfly,
{
    type Setup = ShortLines<V::Float>;

    #[inline(always)]
    unsafe fn run(lines: &Self::Setup, source: *const u8, target: *mut u8, count: usize) {
        let mut vectors = LineVectors::new::<V>(lines, [source, target], count);
        while let Some([sources, targets]) = vectors.next::<V>() {
            // SAFETY: the caller vouches for the instruction set, the table and `count` lines, whose real
            // side has `R` pairs and whose other side has one more. All are loaded before any is stored.
            unsafe {
                let (mut legs, i) = ([V::splat(lines.gain); R], QuarterTurn::new(INVERSE));
                let (zero, conjugator) = (legs[0].constant(0.0), legs[0].conjugator());
                if INVERSE {
                    let mut last = [zero];
                    load_lines::<V, R, 1>(&mut legs, &mut last, &sources);
                    lines.scale(&mut legs);
                    legs[0] = legs[0]
                        .real_parts()
                        .add_product(last[0].scale(lines.gain).real_parts(), conjugator);
                    Self::untangle(&mut legs, lines.table.start());
                    Radix::<R>::apply(&mut legs, i);
                    store_lines(&legs, &[], &targets);
                } else {
                    load_lines::<V, R, 0>(&mut legs, &mut [], &sources);
                    lines.scale(&mut legs);
                    Radix::<R>::apply(&mut legs, i);
                    // The sum and the difference of bin 0's parts. Their imaginary parts are set to zero, since
                    // a product with zero would make NaN of an infinity.
                    let (sum, difference) =
                        (legs[0].add(legs[0].swap_parts()), legs[0].sub(legs[0].swap_parts()));
                    legs[0] = sum.unzip_real(sum).zip_low(zero);
                    Self::untangle(&mut legs, lines.table.start());
                    store_lines(
                        &legs,
                        &[difference.unzip_real(difference).zip_low(zero)],
                        &targets,
                    );
                }
            }
        }
    }
}

impl<const R: usize, const INVERSE: bool> ShortReal<R, INVERSE> {
    /// Every bin but the first.
    ///
    /// # Safety
    /// The table has the twiddles.
    #[inline(always)]
    unsafe fn untangle<V: Vector>(bins: &mut [V; R], twiddles: *const Complex<V::Float>) {
        let (conjugator, half) = (bins[0].conjugator(), if INVERSE { 1.0 } else { 0.5 });
        unroll!(index in 0..(R - 1) / 2 => {
            let (a, b) = (bins[1 + index], bins[R - 1 - index]);
            // SAFETY: the caller vouches for the twiddle.
            let odd = a.sub_product(b, conjugator).times_one(unsafe { *twiddles.add(index) });
            let even = a.add_product(b, conjugator);
            bins[1 + index] = if INVERSE { odd.add(even) } else { odd.add_times(even, half) };
            bins[R - 1 - index] = odd.sub_times(even, half).mul(conjugator.mul(even.constant(-1.0)));
        });
        if R.is_multiple_of(2) {
            bins[R / 2] = bins[R / 2].mul(conjugator.mul(conjugator.constant(2.0 * half)));
        }
    }
}
