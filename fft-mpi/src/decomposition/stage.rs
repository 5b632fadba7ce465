//! One stop of the data, at which each rank transforms some of the axes that it holds whole.

use std::sync::Arc;

use super::spread::Spread;
use super::whole::Axes;

#[derive(Debug, Clone)]
pub(crate) struct Stage {
    /// The blocks before and after its transform. They differ only if that transform is real, and so
    /// changes the last axis's length.
    pub before: Arc<Spread>,
    pub after: Arc<Spread>,
    /// The axes that earlier stages have transformed.
    pub done: Axes,
    /// The axes that this stage transforms.
    pub axes: Axes,
}
