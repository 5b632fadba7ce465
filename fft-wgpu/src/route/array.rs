//! An array that a sweep reads or writes.

use fft_core::backend::job::{Held, Job, Strided};
use fft_core::lowering::Format;
use fft_core::{ArrayType, Precision};

use crate::pass::{Affine, Parts, Port, Role};

/// It has the batch's axes, the job's, and then one of length 1 for a copy to run along. Offsets and strides count reals.
#[derive(Debug, Clone)]
pub struct Array {
    pub role: Role,
    pub format: Format,
    pub origins: [isize; 2],
    pub lengths: Vec<usize>,
    pub strides: Vec<isize>,
}

impl Array {
    /// `lengths` are those of the job's own axes.
    pub fn new(
        role: Role,
        job: &Job,
        array: &Strided,
        lengths: impl Iterator<Item = usize>,
    ) -> Self {
        let lengths = Vec::from_iter(job.batch.iter().copied().chain(lengths).chain([1]));
        let reals = if array.array_type.is_interleaved() { 2 } else { 1 };
        // The stride of a lone element may be anything, even too large to step by.
        let stride = |(axis, &length): (usize, &usize)| {
            if length > 1 { array.strides[axis] * reals } else { 0 }
        };
        Self {
            role,
            format: Format::new(array.precision, array.array_type),
            origins: array.offsets.map(|offset| (offset as isize).wrapping_mul(reals)),
            strides: lengths.iter().enumerate().map(stride).collect(),
            lengths,
        }
    }

    /// The input and the output.
    pub fn sides(job: &Job) -> [Self; 2] {
        [(0, Role::Input, &job.input), (1, Role::Output, &job.output)].map(|(side, role, array)| {
            Self::new(role, job, array, job.axes.iter().map(|axis| axis.held[side].len))
        })
    }

    /// From its first element to its last, in one plane.
    pub fn span_bytes(&self) -> usize {
        let reach = |(length, stride): (&usize, &isize)| (length - 1) * stride.unsigned_abs();
        let reals: usize = self.lengths.iter().zip(&self.strides).map(reach).sum();
        reals * self.format.precision().bytes() + self.format.element_bytes()
    }

    /// One without gaps whose axes lie in the same order as these, and its bytes.
    pub fn packed_like(
        &self,
        role: Role,
        precision: Precision,
        is_complex: bool,
        lengths: Vec<usize>,
    ) -> (Self, usize) {
        let mut order = Vec::from_iter((0..lengths.len()).rev());
        order.sort_by_key(|&axis| self.strides[axis].unsigned_abs());
        let (mut strides, mut reals) = (vec![0; lengths.len()], 1 + usize::from(is_complex));
        for axis in order.into_iter().filter(|&axis| lengths[axis] > 1) {
            strides[axis] = reals as isize;
            reals = reals.saturating_mul(lengths[axis]);
        }
        let format = Format::new(
            precision,
            if is_complex { ArrayType::ComplexInterleaved } else { ArrayType::Real },
        );
        (
            Self { role, format, origins: [0; 2], lengths, strides },
            reals.saturating_mul(precision.bytes()),
        )
    }

    /// Whether no line along `axis` of an `output` in the same planes is known to touch another line of this array.
    pub fn keeps_lines_apart(&self, output: &Self, axis: usize) -> bool {
        let mut loops = Vec::from_iter(
            (0..self.lengths.len()).filter(|&it| it != axis && self.lengths[it] > 1),
        );
        let are_alike = |it: usize| {
            (self.lengths[it], self.strides[it]) == (output.lengths[it], output.strides[it])
        };
        if loops.is_empty() || !loops.iter().copied().all(are_alike) {
            return loops.is_empty();
        }
        if (self.format, self.origins) == (output.format, output.origins) && are_alike(axis) {
            return true;
        }
        // Otherwise each line's points and results must lie in a block of their own, as a padded real row does.
        let ends = [self, output].into_iter().flat_map(|array| {
            let last = array.origins[0] + (array.lengths[axis] as isize - 1) * array.strides[axis];
            let part = isize::from(array.format.is_complex());
            [array.origins[0], last].into_iter().flat_map(move |end| [end, end + part])
        });
        let block =
            ends.clone().max().zip(ends.min()).map_or(0, |(high, low)| high.abs_diff(low) + 1);
        loops.sort_by_key(|&it| self.strides[it].unsigned_abs());
        let nest = |block: usize, it: usize| {
            let step = self.strides[it].unsigned_abs();
            (step >= block).then(|| block + (self.lengths[it] - 1) * step)
        };
        let is_planar = [self, output].iter().any(|array| array.format.array_type().is_planar());
        !is_planar && loops.into_iter().try_fold(block, nest).is_some()
    }

    /// For a pass whose loops are the array's axes, and then the digits of `axis`. `index` is in terms of those digits.
    pub fn port(&self, axis: usize, index: &Affine, indices: usize, held: &Held) -> Port {
        let mut line_strides = self.strides.clone();
        let stride = std::mem::take(&mut line_strides[axis]);
        line_strides.resize(index.loops.len(), 0);
        Port {
            role: self.role,
            precision: self.format.precision(),
            parts: match self.format.array_type() {
                ArrayType::Real => Parts::Real,
                ArrayType::ComplexPlanar => Parts::Planar,
                _ => Parts::Adjacent,
            },
            origins: self.origins,
            line_strides,
            stride,
            index: index.clone(),
            indices,
            held: held.clone(),
            hermitian_length: None,
            pairs_reals: false,
        }
    }
}
