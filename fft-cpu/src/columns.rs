//! The complex columns of a matrix, a block of them at a time. Adjacent columns are the lanes as they
//! lie, so they are transformed with no gathering and no shuffles.

use fft_core::Result;
use fft_core::backend::HostFunction;
use fft_kernels::{Float, Lookahead, Rows};

use crate::grid::{Blocks, Grid};
use crate::passes::{Passes, PassesSpec, safe_in_place};
use crate::recipe::ColumnRecipe;

/// Where the columns lie. Each pair is for the source and the target, and everything is in bytes.
#[derive(Clone, Copy)]
pub struct Matrix {
    /// At least a vector.
    pub row_bytes: usize,
    pub row_strides: [isize; 2],
    /// How many such matrices one call takes, so that narrow ones do not cost a call each.
    pub groups: usize,
    pub group_strides: [isize; 2],
    pub in_place: bool,
    /// Whether it comes from beyond the cache, so that each block should fetch the next.
    pub streams: bool,
}

pub struct Columns<T> {
    passes: Passes<T>,
    /// A single pass in place cannot overlap its last vector with one that it has already written. So
    /// these transform that vector into scratch beforehand, and copy it back afterwards.
    last_vector: Option<Box<[Passes<T>; 2]>>,
    vector_bytes: usize,
    pub blocks: Blocks,
    matrix: Matrix,
    pub scratch_bytes: usize,
}

impl<T: Float> Columns<T> {
    pub fn new(recipe: &ColumnRecipe<T>, matrix: Matrix, inverse: bool, gain: f64) -> Result<Self> {
        let &ColumnRecipe { kernels, ref radices, block_bytes } = recipe;
        let Matrix { row_bytes, row_strides, groups, group_strides, .. } = matrix;
        let vector_bytes = kernels.vector_bytes();
        let blocks = Blocks::new(row_bytes, block_bytes, vector_bytes);
        let overlaps_in_place =
            matrix.in_place && safe_in_place(radices, row_bytes, vector_bytes) != *radices;
        let width = if overlaps_in_place { vector_bytes } else { blocks.padded_width };
        let (work, work_bytes) = Grid::scratch(radices, groups * width);
        let work = &work.with_group_stride(width as isize);
        let source = &Grid::input(radices, row_strides[0]).with_group_stride(group_strides[0]);
        let target = &Grid::output(radices, row_strides[1]).with_group_stride(group_strides[1]);
        let passes = |grids| {
            Passes::new(kernels, &PassesSpec { groups, gain, ..PassesSpec::new(grids, inverse) })
        };
        let last_vector = || {
            let copy = Passes::copy(kernels, work, target, groups)?;
            Result::Ok(Box::new([passes([source, work, work])?, copy]))
        };
        Ok(Self {
            passes: passes([source, work, target])?,
            last_vector: overlaps_in_place.then(last_vector).transpose()?,
            vector_bytes,
            blocks,
            matrix,
            scratch_bytes: if radices.len() > 1 || overlaps_in_place { work_bytes } else { 0 },
        })
    }

    /// Transforms one block of columns, which starts at `source` and `target` and is `row_bytes` wide.
    ///
    /// # Safety
    /// The pointers are to a block of the matrix, and `scratch` has [`scratch_bytes`](Self::scratch_bytes).
    #[inline]
    pub unsafe fn run(&self, source: *mut u8, target: *mut u8, row_bytes: usize, scratch: *mut u8) {
        let partial = row_bytes & (self.vector_bytes - 1);
        // SAFETY: the caller vouches for the block. No single pass in place meets a partial vector.
        unsafe {
            match &self.last_vector {
                Some(last) if partial > 0 => {
                    let last_vector = target.add(row_bytes - self.vector_bytes);
                    last[0].run([last_vector, scratch, scratch], self.vector_bytes);
                    self.passes.run([source, scratch, target], row_bytes - partial);
                    last[1].run([scratch, scratch, last_vector], self.vector_bytes);
                }
                _ if self.matrix.streams && self.blocks.count > 1 => {
                    let next = |block: *mut u8, stride| Rows {
                        next: block.wrapping_add(row_bytes),
                        stride,
                    };
                    let [reads, writes] = self.matrix.row_strides;
                    let writes = (!self.matrix.in_place).then(|| next(target, writes));
                    let mut lookahead =
                        Lookahead::new(next(source, reads), writes, row_bytes, self.passes.count());
                    self.passes.stream([source, scratch, target], row_bytes, 0, lookahead.share());
                }
                _ => self.passes.run([source, scratch, target], row_bytes),
            }
        }
    }

    /// The whole matrix as a bare call of a kernel, if it is no more than that.
    pub fn as_function(&self) -> Option<HostFunction> {
        let is_plain = self.blocks.count == 1 && self.last_vector.is_none();
        self.passes.as_function(self.matrix.row_bytes).filter(|_| is_plain)
    }

    pub fn table_bytes(&self) -> usize {
        let last_vector = self.last_vector.iter().flat_map(|passes| passes.iter());
        last_vector.chain([&self.passes]).map(Passes::table_bytes).sum()
    }
}
