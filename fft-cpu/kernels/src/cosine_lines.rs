//! Short contiguous lines that are one cosine butterfly, such as the rows of an image's blocks. They are
//! transposed in registers, so that each real of a register is a line.

use crate::butterfly::{Dct2, Dct3, RealButterfly, Strided};
use crate::kernel::{Kernel, Routine};
use crate::real_columns::RealColumns;
use crate::vector::{MAX_LANES, Vector};

/// It takes `count` lines, a multiple of a register's reals, which may be transformed in place. Of the setup it
/// uses the weights, and the group strides as those from one line to the next.
pub(crate) fn routine<V: Vector>(
    length: usize,
    is_third: bool,
) -> Option<Routine<RealColumns<V::Float>>> {
    let routines = with_radix!(length, R => const {
        if V::LANES > 1 && (R == 4 || R == 8 || R == 16) && R >= V::REALS {
            Some([V::enter::<Cosines<Dct2<R>, R>>, V::enter::<Cosines<Dct3<R>, R>>] as [Routine<_>; 2])
        } else {
            None
        }
    });
    routines.map(|routines| routines[usize::from(is_third)])
}

struct Cosines<B, const R: usize>(B);

impl<V: Vector, B: RealButterfly, const R: usize> Kernel<V> for Cosines<B, R> {
    type Setup = RealColumns<V::Float>;

    #[inline(always)]
    unsafe fn run(setup: &Self::Setup, mut source: *const u8, mut target: *mut u8, count: usize) {
        let [source_distance, target_distance] = setup.group_strides;
        for _ in 0..count / V::REALS {
            // SAFETY: the caller vouches for the instruction set and the lines, which are whole vectors. All
            // are loaded before any is stored.
            unsafe {
                let mut legs = [V::splat(setup.source_weights[0]); R];
                let sources = halves::<V>(source, source_distance);
                unroll!(vector in 0..R / V::REALS => { load(&mut legs, vector, &sources); });
                unroll_legs!(leg in 0..R => { legs[leg] = legs[leg].scale(setup.source_weights[leg]); });
                B::apply(&mut legs);
                unroll_legs!(leg in 0..R => { legs[leg] = legs[leg].scale(setup.target_weights[leg]); });
                let targets = halves::<V>(target, target_distance);
                unroll!(vector in 0..R / V::REALS => { store(&legs, vector, &targets); });
            }
            source = source.wrapping_offset(source_distance.wrapping_mul(V::REALS as isize));
            target = target.wrapping_offset(target_distance.wrapping_mul(V::REALS as isize));
        }
    }
}

/// The first `LANES` lines, and the next as many.
type Halves = [[*mut u8; MAX_LANES]; 2];

#[inline(always)]
fn halves<V: Vector>(first: *const u8, distance: isize) -> Halves {
    let middle = first.wrapping_offset(distance.wrapping_mul(V::LANES as isize));
    [Strided::new(first, distance).rows::<V>(), Strided::new(middle, distance).rows::<V>()]
}

/// Transposes one vector of each line as pairs of reals, and then parts the pairs.
///
/// # Safety
/// Each line has that vector.
#[inline(always)]
unsafe fn load<V: Vector>(legs: &mut [V], vector: usize, lines: &Halves) {
    let (first, offset) = (vector * V::REALS, vector * V::BYTES);
    // SAFETY: the caller vouches for the lines.
    let (low, high) =
        unsafe { (V::load_transposed(&lines[0], offset), V::load_transposed(&lines[1], offset)) };
    unroll!(pair in 0..V::LANES => {
        legs[first + 2 * pair] = low[pair].unzip_real(high[pair]);
        legs[first + 2 * pair + 1] = low[pair].unzip_imaginary(high[pair]);
    });
}

/// Stores what [`load`] loads.
///
/// # Safety
/// The same.
#[inline(always)]
unsafe fn store<V: Vector>(legs: &[V], vector: usize, lines: &Halves) {
    let (mut low, mut high) = ([legs[0]; MAX_LANES], [legs[0]; MAX_LANES]);
    unroll!(pair in 0..V::LANES => {
        let (even, odd) = (legs[vector * V::REALS + 2 * pair], legs[vector * V::REALS + 2 * pair + 1]);
        (low[pair], high[pair]) = (even.zip_low(odd), even.zip_high(odd));
    });
    // SAFETY: the caller vouches for the lines.
    unsafe {
        V::store_transposed(low, &lines[0], vector * V::BYTES);
        V::store_transposed(high, &lines[1], vector * V::BYTES);
    }
}
