//! Between two planes of reals and interleaved pairs of them. No bit changes.
//!
//! The planes are the parts of planar complex data, or the two channels of a stereo signal.

use crate::kernel::Kernel;
use crate::vector::Vector;

/// `rows` rows of `count` pairs, which is at least as many as a register has reals. The two sides are apart.
#[derive(Clone, Copy)]
pub struct Planes {
    /// The second plane. The first is the kernel's source or target.
    pub second: *mut u8,
    /// How many rows there are.
    pub rows: usize,
    /// From one row to the next in the source, in bytes.
    pub source_stride: isize,
    /// The same in the target.
    pub target_stride: isize,
}

/// From the planes, or to them.
pub(crate) struct Interleave<const GATHERS: bool>;

impl<V: Vector, const GATHERS: bool> Kernel<V> for Interleave<GATHERS> {
    type Setup = Planes;

    #[inline(always)]
    unsafe fn run(planes: &Planes, mut source: *const u8, mut target: *mut u8, count: usize) {
        let (bytes, mut second) = (count * size_of::<V::Float>(), planes.second);
        for _ in 0..planes.rows {
            let mut next = 0;
            while next < bytes {
                let at = next.min(bytes - V::BYTES);
                // SAFETY: the caller vouches for the rows, and the last vector overlaps the one before it.
                unsafe {
                    if GATHERS {
                        let (re, im) = (V::load(source.add(at)), V::load(second.add(at)));
                        re.zip_low(im)
                            .store_alternating_blocks(re.zip_high(im), target.add(2 * at));
                    } else {
                        let [low, high] = V::load_alternating_blocks(source.add(2 * at));
                        low.unzip_real(high).store(target.add(at));
                        low.unzip_imaginary(high).store(second.add(at));
                    }
                }
                next += V::BYTES;
            }
            source = source.wrapping_offset(planes.source_stride);
            target = target.wrapping_offset(planes.target_stride);
            second = second.wrapping_offset(if GATHERS {
                planes.source_stride
            } else {
                planes.target_stride
            });
        }
    }
}
