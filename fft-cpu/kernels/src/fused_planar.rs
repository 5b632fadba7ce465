//! A [fused](crate::fused) line whose real and imaginary parts lie in two planes. They are paired as they are
//! loaded and parted as they are stored, since a pass for each would double a small line's time.

use std::mem::MaybeUninit;

use crate::butterfly::{Butterfly, Radix, Strided, tile_of};
use crate::fused::{FusedKernel, Room, best_shape};
use crate::kernel::{Kernel, Routine};
use crate::optimiser::opaque;
use crate::planar_pass::PlanarLegs;
use crate::scalar::Complex;
use crate::short::ShortLines;
use crate::twiddles::Twiddles;
use crate::vector::{QuarterTurn, Vector};

/// `count` contiguous planar lines, in place or not. The kernel's source and target are the real parts.
pub struct PlanarLines<T> {
    /// Their distances hold for both planes.
    pub lines: ShortLines<T>,
    /// The imaginary parts of the source and of the target.
    pub imaginary: [*mut u8; 2],
}

/// Only powers of two are common enough to be compiled.
pub(crate) fn kernel<V: Vector>(length: usize) -> Option<FusedKernel<PlanarLines<V::Float>>> {
    let [first, second] = best_shape::<V>(length)?;
    // As a constant, so that the compiler never looks at a kernel that is left out.
    let routine = with_radix!(first, A => with_radix!(second, B => const {
        let suits = V::LANES > 1 && A * B >= 16 && (A * B).is_power_of_two();
        match best_shape::<V>(A * B) {
            Some([first, _]) if suits && first == A => Some(V::enter::<Fused<A, B>> as Routine<_>),
            _ => None,
        }
    }))?;
    Some(FusedKernel::new::<V>(routine, [first, second]))
}

/// A line of `A` rows of `B`, which are both whole vectors.
struct Fused<const A: usize, const B: usize>;

impl<V: Vector, const A: usize, const B: usize> Kernel<V> for Fused<A, B>
where
    Radix<A>: Butterfly,
    Radix<B>: Butterfly,
{
    type Setup = PlanarLines<V::Float>;

    #[inline(always)]
    unsafe fn run(planar: &Self::Setup, mut source: *const u8, mut target: *mut u8, count: usize) {
        let PlanarLines { lines, imaginary } = planar;
        let (real, row_bytes) = (size_of::<V::Float>(), A * Complex::<V::Float>::BYTES);
        let mut room = MaybeUninit::<Room<V, B>>::uninit();
        let middle = room.as_mut_ptr().cast::<u8>().wrapping_offset(opaque(0));
        let [mut source_im, mut target_im] = *imaginary;
        for _ in 0..count {
            // SAFETY: the caller vouches for the instruction set, the table, and lines of `A·B` in each plane. The
            // first loop reads the whole line and writes each of the `B` rows.
            unsafe {
                let (i, mut twiddles) = (
                    QuarterTurn::new(lines.inverse),
                    Twiddles::<_, true>::new(lines.table.start()),
                );
                for vector in 0..opaque((B / V::LANES) as isize) as usize {
                    let (column, mut legs) = (vector * V::LANES, [V::splat(lines.gain); A]);
                    unroll_legs!(leg in 0..A => {
                        let at = (leg * B + column) * real;
                        legs[leg] = V::load_planes([source.add(at), source_im.add(at)]);
                    });
                    lines.scale(&mut legs);
                    Radix::<A>::apply(&mut legs, i);
                    unroll_legs!(leg in 0..A - 1 => { legs[leg + 1] = twiddles.skip(leg * V::LANES).times(legs[leg + 1]); });
                    let rows =
                        Strided::constant(middle.add(column * row_bytes), row_bytes as isize);
                    unroll!(tile in 0..A / V::LANES => {
                        V::store_transposed(tile_of(&legs, tile), &rows.rows::<V>(), tile * V::BYTES);
                    });
                    twiddles = twiddles.skip(V::LANES * (A - 1));
                }
                for tile in 0..opaque((A / V::LANES) as isize) as usize {
                    let (at, stride) = (tile * V::LANES * real, (A * real) as isize);
                    let mut legs = PlanarLegs {
                        source: Strided::constant(middle.add(tile * V::BYTES), row_bytes as isize),
                        planes: [
                            Strided::constant(target.add(at), stride),
                            Strided::constant(target_im.add(at), stride),
                        ],
                        twiddles: None,
                    };
                    Radix::<B>::apply::<V>(&mut legs, i);
                }
            }
            source = source.wrapping_offset(lines.source_distance);
            source_im = source_im.wrapping_offset(lines.source_distance);
            target = target.wrapping_offset(lines.target_distance);
            target_im = target_im.wrapping_offset(lines.target_distance);
        }
    }
}
