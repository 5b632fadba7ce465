//! The canonical form of a valid description.

mod composite;
mod loops;
mod overlap;
mod validate;

pub use loops::Loop;

use crate::{ArrayType, Error, Hints, Placement, PlanKind, Precision, R2rKind, Result};

/// The most transform axes, and the most batch axes, that a descriptor may have.
pub const MAX_AXES: usize = 64;

/// A transform that is known to be valid, in the one form that backends see.
///
/// It comes only from [`Descriptor::validate`](crate::Descriptor::validate), which guarantees:
/// - No axis has length 1, except a real transform's halved axis, which is the last transform axis.
/// - Batch axes are ordered by falling output stride, and merged wherever both sides allow.
/// - A problem without transform axes has the kind [`PlanKind::Copy`], and a copy has none.
/// - Array types are set and suit the kind.
/// - No element lies before the start of its plane, and no plane exceeds `isize::MAX` bytes.
/// - No two output elements of a plane coincide. Input elements may.
#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    kind: PlanKind,
    precision: Precision,
    placement: Placement,
    axes: Vec<Axis>,
    batch_axes: Vec<Axis>,
    input: Side,
    output: Side,
    scale: f64,
    has_weighted_ends: bool,
    is_composite: bool,
    disposable_input: bool,
    hermitian_input: bool,
    hints: Hints,
}

/// A length, and the step that it takes on each side.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Axis {
    steps: Loop,
    r2r_kind: Option<R2rKind>,
}

/// The storage of a problem's input or output.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Side {
    array_type: ArrayType,
    offsets: [usize; 2],
    plane_lengths: [usize; 2],
    distinct: bool,
    has_gaps: bool,
}

impl Problem {
    /// What is computed.
    pub fn kind(&self) -> PlanKind {
        self.kind
    }

    /// The format of the data.
    pub fn precision(&self) -> Precision {
        self.precision
    }

    /// Whether the output replaces the input. If so the two sides share their planes, and a side
    /// that has only one lives in the first.
    pub fn placement(&self) -> Placement {
        self.placement
    }

    /// The axes along which to transform, in the descriptor's order.
    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// The axes along which to repeat the transform.
    pub fn batch_axes(&self) -> &[Axis] {
        &self.batch_axes
    }

    /// The input's storage.
    pub fn input(&self) -> &Side {
        &self.input
    }

    /// The output's storage.
    pub fn output(&self) -> &Side {
        &self.output
    }

    /// The factor on the result, with the norm and what real-to-real axes of length 1 contribute.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// Whether the [halved ends](R2rKind::halved_ends) of some axis are weighted, to make it orthonormal.
    #[doc(hidden)]
    pub fn has_weighted_ends(&self) -> bool {
        self.has_weighted_ends
    }

    /// The same problem, for a caller that applies those weights itself.
    #[doc(hidden)]
    #[must_use]
    pub fn with_plain_ends(self) -> Self {
        Self { has_weighted_ends: false, ..self }
    }

    /// Whether its descriptor has extents or a window, or is a filter. Then only its sides mean anything, and no
    /// backend is asked to build it: its plan is composed of plainer problems.
    pub fn is_composite(&self) -> bool {
        self.is_composite
    }

    /// Refuses one that [is composite](Self::is_composite), on behalf of `taker`.
    #[doc(hidden)]
    pub fn require_plain(&self, taker: &str) -> Result<()> {
        match self.is_composite {
            true => Err(Error::unsupported(format!("{taker} takes no extents, window or filter"))),
            false => Ok(()),
        }
    }

    /// Whether a backend may overwrite the input's elements. True for every in-place problem.
    pub fn is_input_disposable(&self) -> bool {
        self.disposable_input
    }

    /// Whether a real inverse's input is promised to be the spectrum of a real signal.
    pub fn is_input_hermitian(&self) -> bool {
        self.hermitian_input
    }

    /// The advice to the planner.
    pub fn hints(&self) -> Hints {
        self.hints
    }

    /// The points of one transform: for a real one, those of its real side.
    pub fn points(&self) -> usize {
        self.axes.iter().map(Axis::length).product()
    }

    /// The number of transforms in one call.
    pub fn batch_count(&self) -> usize {
        self.batch_axes.iter().map(Axis::length).product()
    }

    /// Whether the batch is zero, so that there is nothing to do.
    pub fn is_empty(&self) -> bool {
        self.batch_count() == 0
    }

    /// The bytes that each plane of the input and of the output must hold. In place, both are what
    /// the two sides need together.
    pub fn plane_bytes(&self) -> [[usize; 2]; 2] {
        let [input, output] = [self.input, self.output].map(|side| {
            side.plane_lengths.map(|length| length * side.array_type.element_bytes(self.precision))
        });
        match self.placement {
            Placement::InPlace => [[0, 1].map(|plane| input[plane].max(output[plane])); 2],
            Placement::OutOfPlace => [input, output],
        }
    }

    /// The first `length` indices of one batch axis. Its planes keep their lengths.
    pub(crate) fn with_batch_cut(&self, axis: usize, length: usize) -> Self {
        let mut part = self.clone();
        part.batch_axes[axis].steps.length = length;
        part.batch_axes.retain(|axis| axis.length() > 1);
        part
    }
}

impl Axis {
    pub(crate) fn new(length: usize, input_stride: isize, output_stride: isize) -> Self {
        Self { steps: Loop { length, source: input_stride, target: output_stride }, r2r_kind: None }
    }

    /// The length. On a real transform's halved axis this is the real side's, `n`; the complex side
    /// has `n/2 + 1` elements.
    pub fn length(&self) -> usize {
        self.steps.length
    }

    /// The step between neighbours, in input elements.
    pub fn input_stride(&self) -> isize {
        self.steps.source
    }

    /// The step between neighbours, in output elements.
    pub fn output_stride(&self) -> isize {
        self.steps.target
    }

    /// What is done along it, if it is a transform axis of a real-to-real problem.
    pub fn r2r_kind(&self) -> Option<R2rKind> {
        self.r2r_kind
    }
}

impl Side {
    /// How the numbers are stored; never [`ArrayType::Unset`].
    pub fn array_type(&self) -> ArrayType {
        self.array_type
    }

    /// Where the element with all indices zero lies in each plane; 0 for a plane that is not there.
    pub fn offsets(&self) -> [usize; 2] {
        self.offsets
    }

    /// The elements from the start of each plane to its last one in use; 0 for a plane that is not
    /// there.
    pub fn plane_lengths(&self) -> [usize; 2] {
        self.plane_lengths
    }

    /// Whether the elements are known not to coincide. Always so for the output; an input must be
    /// before it can serve as workspace.
    pub fn has_distinct_elements(&self) -> bool {
        self.distinct
    }

    /// Whether anything but its elements may lie between its first and its last.
    pub fn has_gaps(&self) -> bool {
        self.has_gaps
    }
}

/// [Merges](Loop::merge) axes along which nothing is transformed.
pub(crate) fn merge_axes(axes: Vec<Axis>) -> Vec<Axis> {
    let merged = Loop::merge(axes.into_iter().map(|axis| axis.steps).collect());
    merged.into_iter().map(|steps| Axis { steps, r2r_kind: None }).collect()
}
