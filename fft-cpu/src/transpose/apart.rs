//! A transposition from one matrix to another, by the widest kernel that fits it.

use fft_kernels::{Planes, Routine, Transposition};

use crate::compiled::{Compiled, Kernels};
use crate::simd::Simd;

/// The kernels of one vector width, for elements of one size.
#[derive(Clone, Copy)]
struct Width {
    /// The elements of a vector.
    side: usize,
    square: Routine<Transposition>,
    /// From two rows, and to two rows.
    pairs: Option<[Routine<Planes>; 2]>,
}

#[derive(Clone)]
pub struct Transposer {
    element_bytes: usize,
    /// Widest first.
    widths: Vec<Width>,
}

impl Transposer {
    pub fn new(element_bytes: usize, simd: Simd) -> Self {
        fn reals<T>(kernels: &Kernels<T>) -> Width {
            let pairs = Some([kernels.interleave, kernels.deinterleave]);
            Width { side: 2 * kernels.lanes, square: kernels.transpose[0], pairs }
        }
        let complex =
            |set: &Kernels<f64>| Width { side: set.lanes, square: set.transpose[1], pairs: None };
        let widths = match element_bytes {
            4 => f32::kernel_sets(simd).iter().map(reals).collect(),
            8 => f64::kernel_sets(simd).iter().map(reals).collect(),
            16 => f64::kernel_sets(simd).iter().map(complex).collect(),
            _ => Vec::new(),
        };
        Self { element_bytes, widths }
    }

    /// From `rows` rows of `columns` elements to `columns` rows of `rows`. Each side is its start and the
    /// stride of its rows, in bytes.
    ///
    /// # Safety
    /// Both matrices are there, and are apart.
    #[inline]
    pub unsafe fn run(
        &self,
        (source, source_stride): (*const u8, isize),
        (target, target_stride): (*mut u8, isize),
        [rows, columns]: [usize; 2],
    ) {
        let element = self.element_bytes as isize;
        let planes = |second| Planes { second, rows: 1, source_stride: 0, target_stride: 0 };
        // SAFETY: each kernel gets at least the vector that it needs, and the caller vouches for the rest.
        unsafe {
            for &Width { side, square, pairs } in &self.widths {
                match pairs {
                    _ if side <= rows.min(columns) => {
                        let setup = Transposition { rows, source_stride, target_stride };
                        return square(&setup, source, target, columns);
                    }
                    Some([interleave, _])
                        if rows == 2 && side <= columns && target_stride == 2 * element =>
                    {
                        let second = source.offset(source_stride).cast_mut();
                        return interleave(&planes(second), source, target, columns);
                    }
                    Some([_, deinterleave])
                        if columns == 2 && side <= rows && source_stride == 2 * element =>
                    {
                        return deinterleave(
                            &planes(target.offset(target_stride)),
                            source,
                            target,
                            rows,
                        );
                    }
                    _ => {}
                }
            }
            for row in 0..rows as isize {
                for column in 0..columns as isize {
                    let from = source.offset(row * source_stride + column * element);
                    let to = target.offset(column * target_stride + row * element);
                    // With a size that it knows, the compiler makes the copy one move.
                    match self.element_bytes {
                        4 => to.copy_from_nonoverlapping(from, 4),
                        8 => to.copy_from_nonoverlapping(from, 8),
                        bytes => to.copy_from_nonoverlapping(from, bytes),
                    }
                }
            }
        }
    }
}
