//! One trip over the whole array, not yet built.

use fft_core::{EmbeddedWork, Loop};

use super::view::View;
use crate::task::{Task, Transform};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Copy,
    /// Of packed matrices in place, with these rows and columns of elements of this size.
    Transpose {
        shape: [usize; 2],
        element_bytes: usize,
    },
    Transform,
}

#[derive(Clone)]
pub struct Sweep {
    pub operation: Operation,
    /// What is done to each line. Where the lines lie is still to be filled in.
    pub task: Task,
    pub source: View,
    pub target: View,
    /// The axis that it transforms. A real one has the complex side's length.
    pub axis: Loop,
    pub others: Vec<Loop>,
    /// Whether the lines along the densest of the other axes are interleaved in place, so that all of them
    /// must be read before any is written.
    pub is_interleaved: bool,
    /// The loops from one [slab](super::slabs) to the next, if it runs on one slab at a time.
    pub slab_loops: Vec<Loop>,
    pub reason: &'static str,
}

impl Sweep {
    pub fn embedded_work(&self) -> EmbeddedWork {
        match self.task {
            Task { transform: Transform::Real, length, inverse, .. }
                if length.is_multiple_of(2) =>
            {
                if inverse {
                    EmbeddedWork::RealInversePre
                } else {
                    EmbeddedWork::RealForwardPost
                }
            }
            _ => EmbeddedWork::None,
        }
    }

    /// The name of its kind of transform.
    pub fn kind(&self) -> &'static str {
        match self.task.transform {
            Transform::Complex => "complex",
            Transform::Real => "real",
            Transform::RealToReal(kind) => kind.as_str(),
        }
    }
}
