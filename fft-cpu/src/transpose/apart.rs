//! A transposition from one matrix to another, by the widest kernel that fits it.

use fft_kernels::{Planes, Routine, Transposition};

use crate::compiled::{Compiled, usable};
use crate::simd::Simd;

/// The kernels of one vector width, for elements of one size.
#[derive(Clone, Copy)]
struct Width {
    /// The name and the lanes of the set that they are from.
    set: (&'static str, usize),
    /// The elements of a vector.
    side: usize,
    square: Routine<Transposition>,
    /// From two rows, and to two rows.
    pairs: Option<[Routine<Planes>; 2]>,
}

const SETS: usize = f64::ALL_SETS.len();

/// They are picked out as it compiles, so that moving elements of a size links no more of that precision's kernels.
static WIDTHS: [[Width; SETS]; 3] =
    [widths::<f32>(false), widths::<f64>(false), widths::<f64>(true)];

const fn widths<T: Compiled>(is_complex: bool) -> [Width; SETS] {
    const fn of_set<T: Compiled>(index: usize, is_complex: bool) -> Width {
        let kernels = T::ALL_SETS[index];
        Width {
            set: (kernels.name, kernels.lanes),
            side: if is_complex { kernels.lanes } else { 2 * kernels.lanes },
            square: kernels.transpose[is_complex as usize],
            pairs: if is_complex { None } else { Some([kernels.interleave, kernels.deinterleave]) },
        }
    }
    let (mut widths, mut index) = ([of_set::<T>(0, is_complex); SETS], 1);
    while index < SETS {
        widths[index] = of_set::<T>(index, is_complex);
        index += 1;
    }
    widths
}

#[derive(Clone)]
pub struct Transposer {
    element_bytes: usize,
    /// Widest first.
    widths: &'static [Width],
}

impl Transposer {
    pub fn new(element_bytes: usize, simd: Simd) -> Self {
        let size = [4, 8, 16].iter().position(|&bytes| bytes == element_bytes);
        let widths = size.map(|size| usable(&WIDTHS[size], simd, |width| width.set));
        Self { element_bytes, widths: widths.unwrap_or_default() }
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
            for &Width { side, square, pairs, .. } in self.widths {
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
