//! Where a rank keeps a block, and the local plans that lead from one such place to another.

use anyfft::Descriptor;

use crate::Block;
use crate::decomposition::{Axes, members};

/// A stretch of a rank's memory. Those with a number come in pairs, which take turns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Area {
    Input,
    Output,
    /// A block between two exchanges.
    Work(usize),
    /// A chunk that has just been transformed.
    Scratch(usize),
    Outbox(usize),
    Inbox(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Spot {
    pub area: Area,
    /// In bytes.
    pub offset: usize,
}

/// One call of a local plan.
pub(crate) struct Task {
    pub descriptor: Descriptor,
    pub from: Spot,
    pub to: Spot,
}

/// A block in memory. Here the batch is every block's first axis.
pub(super) struct Array {
    pub start: Spot,
    pub block: Block,
    pub element_bytes: usize,
}

impl Array {
    pub fn end(&self) -> usize {
        self.start.offset + self.block.len() * self.element_bytes
    }

    /// Where the first element of `part` is.
    pub fn spot(&self, part: &Block) -> Spot {
        let steps = part.ranges().iter().zip(self.block.ranges()).map(|(a, b)| a.start - b.start);
        let index: usize =
            steps.zip(self.block.strides()).map(|(steps, stride)| steps * stride).sum();
        Spot { offset: self.start.offset + index * self.element_bytes, ..self.start }
    }

    /// Whether `part` lies here just as it travels: packed and row-major.
    pub fn holds_packed(&self, part: &Block) -> bool {
        let strides = self.block.strides().into_iter().zip(part.strides());
        part.lengths().zip(strides).all(|(length, (own, packed))| length == 1 || own == packed)
    }

    /// Runs `operation` along the transform axes `axes` of `part`, which `target` holds too.
    pub fn task(&self, operation: Descriptor, axes: Axes, part: &Block, target: &Self) -> Task {
        let own = Vec::from_iter(members(axes).map(|axis| axis + 1));
        let is_batch = |axis: &usize| !own.contains(axis) && part.ranges()[*axis].len() > 1;
        let others = Vec::from_iter((0..part.ranges().len()).filter(is_batch));
        let [from, to] = [self, target].map(|array| array.block.strides());
        let along = |axes: &[usize], strides: &[usize]| {
            Vec::from_iter(axes.iter().map(|&axis| strides[axis] as isize))
        };
        let descriptor = operation
            .input_strides(along(&own, &from))
            .output_strides(along(&own, &to))
            .batch_axes(Vec::from_iter(others.iter().map(|&axis| part.ranges()[axis].len())))
            .input_distances(along(&others, &from))
            .output_distances(along(&others, &to));
        let (from, to) = (self.spot(part), target.spot(part));
        Task { descriptor: if from == to { descriptor.in_place() } else { descriptor }, from, to }
    }
}
