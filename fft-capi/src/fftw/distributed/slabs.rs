//! FFTW's data distribution. One axis is cut into blocks of one size, which go to the ranks in order, and
//! the members of a batch are interleaved.

use std::ops::Range;

use anyfft::{Error, Result};
use fft_mpi::Block;

/// The block size that stands for the most even one.
pub const EVEN: usize = 0;

/// A process among `size`.
#[derive(Clone, Copy)]
pub struct Place {
    pub rank: usize,
    pub size: usize,
}

/// How one side of a transform lies.
#[derive(Clone, Copy)]
pub struct Slabs {
    /// The axis that is cut, 0 or 1.
    pub axis: usize,
    pub block: usize,
    /// Whether axis 1 is slower than axis 0 in memory.
    pub is_swapped: bool,
}

impl Place {
    /// A rank that has none starts at 0.
    pub fn indices(self, length: usize, block: usize) -> Range<usize> {
        let block = if block == EVEN { length.div_ceil(self.size) } else { block };
        match block.saturating_mul(self.rank) {
            start if start < length => start..length.min(start.saturating_add(block)),
            _ => 0..0,
        }
    }

    pub fn block(self, shape: &[usize], slabs: Slabs) -> Block {
        let mut ranges = Vec::from_iter(shape.iter().map(|&length| 0..length));
        ranges[slabs.axis] = self.indices(shape[slabs.axis], slabs.block);
        let mut order = Vec::from_iter(0..shape.len());
        order.swap(0, slabs.is_swapped.into());
        Block::new(ranges).with_order(order)
    }
}

impl Slabs {
    /// The cut axis is the slowest.
    pub fn along(axis: usize, block: usize) -> Self {
        Self { axis, block, is_swapped: axis == 1 }
    }
}

/// The distribution of a transform with one axis.
pub struct Line {
    /// The input's, and the output's, before any scrambling.
    pub blocks: [usize; 2],
    /// The rows and columns of the input, if it is transformed as a matrix.
    pub matrix: Option<[usize; 2]>,
}

impl Line {
    /// If it is `by_members`, each rank transforms whole members of the batch.
    pub fn new(length: usize, ranks: usize, by_members: bool, is_forward: bool) -> Result<Self> {
        // The search for a factor must end soon.
        if length > 1 << 52 {
            return Err(Error::out_of_memory(length));
        }
        let is_factor = |factor: &usize| length.is_multiple_of(*factor);
        if !(2..=length.isqrt()).any(|factor| is_factor(&factor)) {
            return Ok(Self { blocks: [length; 2], matrix: None });
        }
        if by_members || ranks == 1 {
            return Ok(Self { blocks: [length.div_ceil(ranks); 2], matrix: None });
        }
        let rows = match (2..=length.isqrt()).rfind(is_factor).unwrap_or(1) {
            _ if is_factor(&ranks) && length / ranks >= ranks => ranks,
            below if below == length.isqrt() => length / below,
            below => below,
        };
        // An inverse starts from where a forward transform ends.
        let [rows, columns] =
            if is_forward { [rows, length / rows] } else { [length / rows, rows] };
        let blocks = [rows.div_ceil(ranks) * columns, columns.div_ceil(ranks) * rows];
        Ok(Self { blocks, matrix: Some([rows, columns]) })
    }
}
