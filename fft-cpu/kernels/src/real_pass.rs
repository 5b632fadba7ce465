//! The pass that finishes the transform of a real line, or starts its inverse.
//!
//! A line of `n = R·m` reals is `m` rows of `R`. Column passes transform its columns two at a time, as
//! the real and imaginary parts of one complex column `Z`. The columns' own spectra are untangled from
//! that: `Z[c] + conj Z[m-c]` is twice the first's, and `Z[c] - conj Z[m-c]` is `2i` times the second's.
//! Twiddles and a butterfly of radix `R` then give bins `c, c + m, c + 2m, …`, of which those beyond
//! `n/2` are stored as the conjugates of their mirror images. So rows `c` up to `m/2` yield every bin.
//!
//! This one pass transposes, untangles and does a radix's worth of work, for odd `n` as well as even.

use crate::butterfly::{
    Butterfly, Radix, RealButterfly, RealForward, RealInverse, Strided, listed_rows,
};
use crate::kernel::{Borrowed, Kernel, Routine};
use crate::portable::Scalar;
use crate::scalar::{Complex, Float};
use crate::twiddles::Twiddles;
use crate::vector::{MAX_LANES, QuarterTurn, Vector};

/// A pass between the rows, in scratch, and the `n/2 + 1` bins. It takes `count ≥ LANES` rows from
/// `first`, which stop at `m/2`. If `R` is odd, so is `m`.
///
/// The rows are padded to whole vectors. In the line, the last vector of a row overlaps the one before it.
#[derive(Clone, Copy)]
pub struct RealPass<T> {
    /// Where each of the `m` rows lies in scratch, in bytes.
    pub rows: Borrowed<isize>,
    /// At least 1. The call that starts at 1 takes row 0 too, whose columns are real already.
    pub first: usize,
    /// For each vector of rows, a vector for each leg but the first. They carry the constant factors of
    /// untangling: see [`RealPass::leg_factor`].
    pub twiddles: Borrowed<Complex<T>>,
    /// The scale of an inverse.
    pub gain: T,
}

impl<T> RealPass<T> {
    /// What the twiddles of a leg are multiplied by, given the reals of a vector.
    pub fn leg_factor(radix: usize, leg: usize, reals: usize, inverse: bool) -> Complex<f64> {
        // The leg belongs to the first vector that has it, and is a real or an imaginary part there.
        let is_imaginary = (leg - (leg / reals * reals).min(radix - reals)) % 2 == 1;
        match (is_imaginary, inverse) {
            (false, false) => Complex::real(0.5),
            (true, false) => Complex::new(0.0, -0.5),
            (false, true) => Complex::real(1.0),
            (true, true) => Complex::new(0.0, 1.0),
        }
    }
}

/// Whether rows of `radix` reals fill their vectors well enough, and two smaller radices would not do as well. An
/// odd radix has no alternative.
const fn is_worthwhile<V: Vector>(radix: usize) -> bool {
    let is_full = 4 * radix >= 3 * radix.next_multiple_of(V::REALS);
    let is_wanted = match radix {
        // One lane only serves lines that are too short for wider vectors.
        _ if V::LANES == 1 => radix <= 8,
        14 | 20 => false,
        _ => radix % 2 == 1 || is_full && (radix <= 16 || V::COUNT > 16),
    };
    radix >= V::REALS && is_wanted
}

pub(crate) fn routine<V: Vector>(
    radix: usize,
    inverse: bool,
) -> Option<Routine<RealPass<V::Float>>> {
    // As a constant, so that the compiler never looks at a kernel that is left out.
    let routines = with_radix!(radix, R => const {
        if is_worthwhile::<V>(R) { Some([V::enter::<Forward<R>>, V::enter::<Inverse<R>>] as [Routine<_>; 2]) } else { None }
    });
    routines.map(|routines| routines[usize::from(inverse)])
}

/// The column that starts vector `vector` of a row of `R` reals.
#[inline(always)]
const fn first_column<V: Vector, const R: usize>(vector: usize) -> usize {
    if (vector + 1) * V::REALS <= R { vector * V::REALS } else { R - V::REALS }
}

/// The rows `c` of one vector of butterflies, and their mirror images `m - c` in the same order.
///
/// # Safety
/// The table has `m` rows, and the vector's lie from 1 to `m/2`.
#[inline(always)]
unsafe fn row_pairs<V: Vector>(
    scratch: *const u8,
    rows: &[isize],
    c: usize,
) -> [[*mut u8; MAX_LANES]; 2] {
    // SAFETY: the caller vouches for both runs of offsets.
    unsafe {
        let rising = listed_rows::<V>(scratch, rows.as_ptr().add(rows.len() + 1 - c - V::LANES));
        let mut mirrors = rising;
        unroll!(lane in 0..V::LANES => { mirrors[lane] = rising[V::LANES - 1 - lane]; });
        [listed_rows::<V>(scratch, rows.as_ptr().add(c)), mirrors]
    }
}

/// The bins `c + m·q` of one vector of butterflies, and the start of their mirror images.
#[inline(always)]
fn bins<V: Vector>(spectrum: *const u8, m: usize, c: usize) -> [Strided; 2] {
    let element = Complex::<V::Float>::BYTES;
    let mirror = spectrum.wrapping_add((m + 1 - c - V::LANES) * element);
    let stride = (m * element) as isize;
    [Strided::new(spectrum.wrapping_add(c * element), stride), Strided::new(mirror, stride)]
}

struct Forward<const R: usize>;

impl<V: Vector, const R: usize> Kernel<V> for Forward<R>
where
    Radix<R>: Butterfly,
    RealForward<R>: RealButterfly,
{
    type Setup = RealPass<V::Float>;

    #[inline(always)]
    unsafe fn run(pass: &Self::Setup, scratch: *const u8, spectrum: *mut u8, count: usize) {
        // SAFETY: the caller vouches for the tables, the rows and the bins.
        unsafe {
            let (rows, i) = (pass.rows.get(), QuarterTurn::new(false));
            if pass.first == 1 {
                Self::first_row::<V>(scratch.offset(rows[0]).cast(), spectrum.cast(), rows.len());
            }
            let (mut next, mut twiddles) = (0, Twiddles::new(pass.twiddles.start()));
            while next < count {
                let c = pass.first + next.min(count - V::LANES);
                let pairs = row_pairs::<V>(scratch, rows, c);
                let mut legs = [V::splat(pass.gain); R];
                unroll!(vector in 0..R.div_ceil(V::REALS) => { Self::untangle(&mut legs, vector, &pairs, twiddles); });
                Radix::<R>::apply(&mut legs, i);
                let [low, high] = bins::<V>(spectrum, rows.len(), c);
                unroll_legs!(q in 0..R.div_ceil(2) => {
                    legs[q].store(low.at(q));
                    if 2 * q + 1 < R {
                        legs[R - 1 - q].mul(legs[0].conjugator()).reverse_lanes().store(high.at(q));
                    }
                });
                next += V::LANES;
                twiddles = twiddles.skip((R - 1) * V::LANES);
            }
        }
    }
}

impl<const R: usize> Forward<R>
where
    RealForward<R>: RealButterfly,
{
    /// Fills the legs of the columns in one vector of the rows.
    ///
    /// # Safety
    /// The rows have that vector, and the twiddles are these butterflies'.
    #[inline(always)]
    unsafe fn untangle<V: Vector>(
        legs: &mut [V; R],
        vector: usize,
        [rows, mirrors]: &[[*mut u8; MAX_LANES]; 2],
        twiddles: Twiddles<V::Float>,
    ) {
        // SAFETY: the caller vouches for it all.
        unsafe {
            let a = V::load_transposed(rows, vector * V::BYTES);
            let b = V::load_transposed(mirrors, vector * V::BYTES);
            let conjugator = a[0].conjugator();
            unroll!(lane in 0..V::LANES => {
                let leg = first_column::<V, R>(vector) + 2 * lane;
                // A leg that an earlier vector has covered is left as it is.
                if leg >= vector * V::REALS {
                    let sum = a[lane].add_product(b[lane], conjugator);
                    legs[leg] = match leg {
                        0 => sum.mul(sum.constant(0.5)),
                        _ => twiddles.skip((leg - 1) * V::LANES).times(sum),
                    };
                }
                if leg + 1 >= vector * V::REALS {
                    let difference = a[lane].sub_product(b[lane], conjugator);
                    legs[leg + 1] = twiddles.skip(leg * V::LANES).times(difference);
                }
            });
        }
    }

    /// Bins `0, m, 2m, …`, by a real butterfly.
    ///
    /// # Safety
    /// `row` is a row, and `spectrum` has every bin.
    #[inline(always)]
    unsafe fn first_row<V: Vector>(
        row: *const V::Float,
        spectrum: *mut Complex<V::Float>,
        m: usize,
    ) {
        let mut legs = [Scalar(V::Float::ZERO); R];
        // SAFETY: the caller vouches for both.
        unsafe {
            unroll_legs!(leg in 0..R => {
                let vector = leg / V::REALS;
                legs[leg].0 = *row.add(vector * V::REALS + leg - first_column::<V, R>(vector));
            });
            RealForward::<R>::apply(&mut legs);
            unroll_legs!(leg in 0..R => {
                legs[leg].0 = legs[leg].0 * V::Float::from_f64(RealForward::<R>::FACTORS[leg]);
            });
            unroll_legs!(q in 0..R / 2 + 1 => {
                let im = if 0 < q && 2 * q < R { legs[R - q].0 } else { V::Float::ZERO };
                *spectrum.add(q * m) = Complex::new(legs[q].0, im);
            });
        }
    }
}

struct Inverse<const R: usize>;

impl<V: Vector, const R: usize> Kernel<V> for Inverse<R>
where
    Radix<R>: Butterfly,
    RealInverse<R>: RealButterfly,
{
    type Setup = RealPass<V::Float>;

    #[inline(always)]
    unsafe fn run(pass: &Self::Setup, spectrum: *const u8, scratch: *mut u8, count: usize) {
        // SAFETY: the caller vouches for the tables, the rows and the bins.
        unsafe {
            let (rows, i) = (pass.rows.get(), QuarterTurn::new(true));
            let gain = V::splat(pass.gain);
            let conjugated_gain = gain.mul(gain.conjugator());
            if pass.first == 1 {
                Self::first_row::<V>(
                    spectrum.cast(),
                    scratch.offset(rows[0]).cast(),
                    rows.len(),
                    pass.gain,
                );
            }
            let (mut next, mut twiddles) = (0, Twiddles::new(pass.twiddles.start()));
            while next < count {
                let c = pass.first + next.min(count - V::LANES);
                let [low, high] = bins::<V>(spectrum, rows.len(), c);
                let mut legs = [conjugated_gain; R];
                unroll_legs!(q in 0..R.div_ceil(2) => {
                    legs[q] = V::load(low.at(q)).mul(gain);
                    if 2 * q + 1 < R {
                        legs[R - 1 - q] = V::load(high.at(q)).reverse_lanes().mul(conjugated_gain);
                    }
                });
                Radix::<R>::apply(&mut legs, i);
                let pairs = row_pairs::<V>(scratch, rows, c);
                unroll!(vector in 0..R.div_ceil(V::REALS) => { Self::tangle(&legs, vector, &pairs, twiddles); });
                next += V::LANES;
                twiddles = twiddles.skip((R - 1) * V::LANES);
            }
        }
    }
}

impl<const R: usize> Inverse<R>
where
    RealInverse<R>: RealButterfly,
{
    /// Stores one vector of the rows.
    ///
    /// # Safety
    /// The rows have that vector, and the twiddles are these butterflies'.
    #[inline(always)]
    unsafe fn tangle<V: Vector>(
        legs: &[V; R],
        vector: usize,
        [rows, mirrors]: &[[*mut u8; MAX_LANES]; 2],
        twiddles: Twiddles<V::Float>,
    ) {
        let (mut a, mut b) = ([legs[0]; MAX_LANES], [legs[0]; MAX_LANES]);
        // SAFETY: the caller vouches for it all.
        unsafe {
            unroll!(lane in 0..V::LANES => {
                let leg = first_column::<V, R>(vector) + 2 * lane;
                let first = match leg {
                    0 => legs[0],
                    _ => twiddles.skip((leg - 1) * V::LANES).times(legs[leg]),
                };
                let second = twiddles.skip(leg * V::LANES).times(legs[leg + 1]);
                // In the last vector of an odd radix, a leg that an earlier one has too changes from real
                // part to imaginary or back, and its twiddle is off by a quarter turn.
                let is_turned = R % 2 == 1 && (vector + 1) * V::REALS > R;
                let (zero, i) = (first.constant(0.0), QuarterTurn::new(false));
                let first = if is_turned && leg < vector * V::REALS { zero.sub_i(first, i) } else { first };
                let second =
                    if is_turned && leg + 1 < vector * V::REALS { zero.add_i(second, i) } else { second };
                a[lane] = first.add(second);
                b[lane] = first.sub(second).mul(first.conjugator());
            });
            V::store_transposed(a, rows, vector * V::BYTES);
            V::store_transposed(b, mirrors, vector * V::BYTES);
        }
    }

    /// Row 0, from bins `0, m, 2m, …`.
    ///
    /// # Safety
    /// `spectrum` has every bin, and `row` is a row.
    #[inline(always)]
    unsafe fn first_row<V: Vector>(
        spectrum: *const Complex<V::Float>,
        row: *mut V::Float,
        m: usize,
        gain: V::Float,
    ) {
        let mut legs = [Scalar(gain); R];
        // SAFETY: the caller vouches for both.
        unsafe {
            unroll_legs!(q in 0..R / 2 + 1 => {
                let bin = *spectrum.add(q * m) * gain;
                legs[q].0 = bin.re;
                if 0 < q && 2 * q < R {
                    legs[R - q].0 = bin.im;
                }
            });
            RealInverse::<R>::apply(&mut legs);
            unroll_legs!(place in 0..R.next_multiple_of(V::REALS) => {
                let leg = first_column::<V, R>(place / V::REALS) + place % V::REALS;
                *row.add(place) = legs[leg].0 * V::Float::from_f64(RealInverse::<R>::FACTORS[leg]);
            });
        }
    }
}
