//! Where the elements of each side lie, and the defaults for what the user leaves unsaid.

use super::fields::{Descriptor, LayoutRequest};
use crate::{ArrayType, Extent, Placement, PlanKind};

/// One side of a [`Descriptor`], with the defaults filled in.
///
/// The element at index `i` of batch member `b` lies at `offset + Σ i·stride + Σ b·distance`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Layout {
    array_type: ArrayType,
    extents: Vec<Extent>,
    lengths: Vec<usize>,
    strides: Vec<isize>,
    distances: Vec<isize>,
    offsets: [usize; 2],
}

impl Layout {
    /// How the numbers are stored; never [`ArrayType::Unset`].
    pub fn array_type(&self) -> ArrayType {
        self.array_type
    }

    /// The part of each axis that it holds. There are none if it holds every axis whole.
    pub fn extents(&self) -> &[Extent] {
        &self.extents
    }

    /// The elements that it holds along each axis: without extents, `n/2 + 1` along a spectrum's halved axis.
    pub fn lengths(&self) -> &[usize] {
        &self.lengths
    }

    /// The step between neighbours along each transform axis.
    pub fn strides(&self) -> &[isize] {
        &self.strides
    }

    /// The step between neighbours along each batch axis.
    pub fn distances(&self) -> &[isize] {
        &self.distances
    }

    /// Where the first element lies in each plane. Only planar data uses the second.
    pub fn offsets(&self) -> [usize; 2] {
        self.offsets
    }
}

/// Layouts.
impl Descriptor {
    /// How the input stores its numbers.
    #[inline]
    pub fn input_type(mut self, array_type: ArrayType) -> Self {
        self.input.array_type = array_type;
        self
    }

    /// How the output stores its numbers.
    #[inline]
    pub fn output_type(mut self, array_type: ArrayType) -> Self {
        self.output.array_type = array_type;
        self
    }

    /// The input's stride along each transform axis. Any may be negative or zero.
    #[inline]
    pub fn input_strides(mut self, strides: impl AsRef<[isize]>) -> Self {
        self.input.strides = Some(strides.as_ref().to_vec());
        self
    }

    /// The output's stride along each transform axis. No two output elements may coincide.
    #[inline]
    pub fn output_strides(mut self, strides: impl AsRef<[isize]>) -> Self {
        self.output.strides = Some(strides.as_ref().to_vec());
        self
    }

    /// The step from one input of a batch to the next. By default they follow one another.
    #[inline]
    pub fn input_distance(self, distance: isize) -> Self {
        self.input_distances([distance])
    }

    /// The step from one output of a batch to the next. By default they follow one another.
    #[inline]
    pub fn output_distance(self, distance: isize) -> Self {
        self.output_distances([distance])
    }

    /// The input's step along each of several batch axes.
    #[inline]
    pub fn input_distances(mut self, distances: impl AsRef<[isize]>) -> Self {
        self.input.distances = Some(distances.as_ref().to_vec());
        self
    }

    /// The output's step along each of several batch axes.
    #[inline]
    pub fn output_distances(mut self, distances: impl AsRef<[isize]>) -> Self {
        self.output.distances = Some(distances.as_ref().to_vec());
        self
    }

    /// Where the input's first element lies. The default is 0, or with negative strides the least
    /// that keeps every element inside the buffer.
    #[inline]
    pub fn input_offset(self, offset: usize) -> Self {
        self.input_offsets([offset; 2])
    }

    /// Where the output's first element lies, with the same default as the input's.
    #[inline]
    pub fn output_offset(self, offset: usize) -> Self {
        self.output_offsets([offset; 2])
    }

    /// Gives each side the strides, distances and offsets of a layout. The array types stay.
    #[doc(hidden)]
    pub fn between(self, input: &Layout, output: &Layout) -> Self {
        self.input_strides(input.strides())
            .input_distances(input.distances())
            .input_offsets(input.offsets())
            .output_strides(output.strides())
            .output_distances(output.distances())
            .output_offsets(output.offsets())
    }

    /// Separate offsets for a planar input's real and imaginary planes.
    pub fn input_offsets(mut self, offsets: [usize; 2]) -> Self {
        self.input.offsets = Some(offsets);
        self
    }

    /// Separate offsets for a planar output's real and imaginary planes.
    pub fn output_offsets(mut self, offsets: [usize; 2]) -> Self {
        self.output.offsets = Some(offsets);
        self
    }

    /// The input's layout, with the defaults filled in.
    pub fn input_layout(&self) -> Layout {
        let [types, _] = self.kind.array_types();
        self.resolve(&self.input, types[0])
    }

    /// The output's layout, with the defaults filled in.
    pub fn output_layout(&self) -> Layout {
        let [_, types] = self.kind.array_types();
        self.resolve(&self.output, types[0])
    }

    /// An equal descriptor in which no stride, distance or offset is left to its default, so that
    /// later changes to it, such as [`in_place`](Self::in_place), move no element.
    pub fn with_explicit_layouts(&self) -> Self {
        let explicit = |request: &LayoutRequest, layout: Layout| LayoutRequest {
            array_type: request.array_type,
            extents: layout.extents,
            strides: Some(layout.strides),
            distances: Some(layout.distances),
            offsets: Some(layout.offsets),
        };
        let input = explicit(&self.input, self.input_layout());
        let output = explicit(&self.output, self.output_layout());
        Self { input, output, ..self.clone() }
    }

    /// The arithmetic saturates, so that even a descriptor that validation refuses can be printed.
    fn resolve(&self, request: &LayoutRequest, default_type: ArrayType) -> Layout {
        let is_real_kind = matches!(self.kind, PlanKind::RealForward | PlanKind::RealInverse);
        let held = |(axis, &length): (usize, &usize)| {
            let is_halved =
                default_type == ArrayType::HermitianInterleaved && axis + 1 == self.lengths.len();
            request.extents.get(axis).unwrap_or(&Extent::Whole).held(length, is_halved)
        };
        let lengths = Vec::from_iter(self.lengths.iter().enumerate().map(held));
        let mut room = lengths.clone();
        let is_whole = self.input.extents.is_empty() && self.output.extents.is_empty();
        if let Some(row) = room.last_mut()
            && is_real_kind
            && is_whole
            && default_type == ArrayType::Real
            && self.placement == Placement::InPlace
        {
            *row = (*row / 2 + 1).saturating_mul(2);
        }
        let strides = request.strides.clone().unwrap_or_else(|| packed_strides(&room, 1));
        let distances = (request.distances.clone())
            .unwrap_or_else(|| packed_strides(&self.batch, footprint(&room, &strides)));
        let offsets = request.offsets.unwrap_or_else(|| {
            let axes = lengths.iter().zip(&strides).chain(self.batch.iter().zip(&distances));
            [reach(axes.filter(|&(_, &stride)| stride < 0)); 2]
        });
        let array_type = match request.array_type {
            ArrayType::Unset => default_type,
            given => given,
        };
        Layout {
            array_type,
            extents: request.extents.clone(),
            lengths,
            strides,
            distances,
            offsets,
        }
    }
}

/// Row-major strides whose fastest axis steps by `unit`.
pub(super) fn packed_strides(lengths: &[usize], unit: usize) -> Vec<isize> {
    let mut strides = vec![0; lengths.len()];
    let mut step = unit;
    for (stride, &length) in strides.iter_mut().zip(lengths).rev() {
        *stride = step.try_into().unwrap_or(isize::MAX);
        step = step.saturating_mul(length);
    }
    strides
}

/// The room that one transform takes, the gap after its last element included.
fn footprint(lengths: &[usize], strides: &[isize]) -> usize {
    let axes = || lengths.iter().zip(strides);
    let longest = axes().map(|(length, stride)| length.saturating_mul(stride.unsigned_abs()));
    // Strides that do not nest reach further than their longest axis.
    longest.fold(reach(axes()).saturating_add(1), usize::max)
}

/// How far apart the two outermost elements are.
fn reach<'a>(axes: impl Iterator<Item = (&'a usize, &'a isize)>) -> usize {
    axes.map(|(length, stride)| length.saturating_sub(1).saturating_mul(stride.unsigned_abs()))
        .fold(0, usize::saturating_add)
}
