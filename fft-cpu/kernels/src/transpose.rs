//! Transposes a matrix of reals or of complex numbers, a square of registers at a time. No bit changes.

use crate::butterfly::Strided;
use crate::kernel::Kernel;
use crate::vector::{MAX_LANES, Vector, zipped_real};

/// From `rows` rows of `count` elements, to a separate `count` rows of `rows`. Both are at least as many
/// as a register holds, and the last squares overlap those before them.
#[derive(Clone, Copy)]
pub struct Transposition {
    /// The source's rows.
    pub rows: usize,
    /// From one row to the next in the source, in bytes.
    pub source_stride: isize,
    /// The same in the target.
    pub target_stride: isize,
}

pub(crate) struct Transpose<const COMPLEX: bool>;

impl<V: Vector, const COMPLEX: bool> Kernel<V> for Transpose<COMPLEX> {
    type Setup = Transposition;

    #[inline(always)]
    unsafe fn run(setup: &Transposition, source: *const u8, target: *mut u8, columns: usize) {
        let side = if COMPLEX { V::LANES } else { V::REALS };
        let element = (V::BYTES / side) as isize;
        // Each loop has a length, and a step in the source and in the target. The inner one follows the
        // rows of the side whose rows lie further apart, so that it uses each cache line whole.
        let down = (setup.rows, setup.source_stride, element);
        let along = (columns, element, setup.target_stride);
        let follows_source =
            setup.source_stride.unsigned_abs() > setup.target_stride.unsigned_abs();
        let (outer, inner) = if follows_source { (down, along) } else { (along, down) };
        let mut i = 0;
        while i < outer.0 {
            let (first, mut j) = (i.min(outer.0 - side) as isize, 0);
            while j < inner.0 {
                let second = j.min(inner.0 - side) as isize;
                // SAFETY: the square lies within the matrix, which the caller vouches for.
                unsafe {
                    let from = source.offset(first * outer.1 + second * inner.1);
                    let to = target.offset(first * outer.2 + second * inner.2);
                    let from = Strided::new(from, setup.source_stride);
                    let to = Strided::new(to, setup.target_stride);
                    if COMPLEX {
                        let square = V::load_transposed(&from.rows::<V>(), 0);
                        unroll!(row in 0..V::LANES => { square[row].store(to.at(row)); });
                    } else {
                        real_square::<V>(&from, &to);
                    }
                }
                j += side;
            }
            i += side;
        }
    }
}

/// Zips each two rows, so that the reals of a column pair up, and transposes the pairs as complex numbers.
///
/// # Safety
/// Each side has as many rows as a register has reals.
#[inline(always)]
unsafe fn real_square<V: Vector>(source: &Strided, target: &Strided) {
    // SAFETY: the caller vouches for the rows.
    unsafe {
        unroll!(half in 0..2 => {
            let mut pairs = [V::load(source.at(0)); MAX_LANES];
            let mut rows = [target.at(0); MAX_LANES];
            unroll!(lane in 0..V::LANES => {
                let (a, b) = (V::load(source.at(2 * lane)), V::load(source.at(2 * lane + 1)));
                pairs[lane] = if half == 0 { a.zip_low(b) } else { a.zip_high(b) };
                rows[lane] = target.at(zipped_real::<V>(half, lane));
            });
            V::store_transposed(pairs, &rows, 0);
        });
    }
}
