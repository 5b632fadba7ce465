//! Where a task finds its data, and how a loop on the host moves through it.

use super::Format;
use crate::Axis;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Buffer {
    Input,
    Output,
    /// Numbered from 0.
    Temporary(usize),
}

impl Buffer {
    /// How far it moves from one slice of the batch to the next. Temporaries serve every slice.
    pub fn step(self, slices: Repeat) -> isize {
        match self {
            Self::Input => slices.source,
            Self::Output => slices.target,
            Self::Temporary(_) => 0,
        }
    }
}

/// A pointer into each plane of a buffer.
#[derive(Debug, Clone, Copy)]
pub(super) struct Place {
    pub buffer: Buffer,
    /// In bytes.
    pub offsets: [isize; 2],
}

impl Place {
    pub fn within(self, planes: [*mut u8; 2]) -> [*mut u8; 2] {
        [0, 1].map(|plane| planes[plane].wrapping_offset(self.offsets[plane]))
    }
}

/// A loop on the host, with its steps in bytes.
#[derive(Debug, Clone, Copy)]
pub(super) struct Repeat {
    pub count: usize,
    pub source: isize,
    pub target: isize,
}

impl Repeat {
    pub const ONCE: Self = Self { count: 1, source: 0, target: 0 };

    pub fn along(axis: &Axis, source: Format, target: Format) -> Self {
        Self {
            count: axis.length(),
            source: axis.input_stride() * source.element_bytes() as isize,
            target: axis.output_stride() * target.element_bytes() as isize,
        }
    }
}
