//! The arrays in which a problem's data could rest between steps.

use super::Format;
use super::place::{Buffer, Place};
use crate::backend::ALIGNMENT;
use crate::{ArrayType, Axis, Error, Placement, PlanKind, Problem, R2rKind, Result, Side};

pub(super) const INPUT: usize = 0;
pub(super) const OUTPUT: usize = 1;

#[derive(Clone)]
pub(super) struct Array {
    pub place: Place,
    pub format: Format,
    /// In elements, along each of the [`Arrays`]' axes.
    pub strides: Vec<isize>,
    /// Whether steps may overwrite its elements.
    pub is_writable: bool,
    /// For a temporary array, the axis that varies fastest.
    pub fastest: Option<usize>,
}

/// A problem's axes and its candidate arrays. The transform axes come first, fastest first, so that
/// a real transform's halved axis is axis 0.
pub(super) struct Arrays {
    pub kind: PlanKind,
    pub rank: usize,
    /// For each transform axis of a real-to-real problem.
    pub r2r_kinds: Vec<R2rKind>,
    /// The length of each axis. For a real transform they are those of the real side.
    lengths: Vec<usize>,
    pub all: Vec<Array>,
    /// The size of either temporary buffer.
    pub temporary_bytes: usize,
    is_in_place: bool,
}

impl Arrays {
    pub fn new(problem: &Problem) -> Result<Self> {
        let (kind, rank) = (problem.kind(), problem.axes().len());
        let mut axes: Vec<Axis> = problem.axes().iter().rev().copied().collect();
        let halved = usize::from(matches!(kind, PlanKind::RealForward | PlanKind::RealInverse));
        // Complex axes commute, and libraries want strides that rise.
        axes[halved..].sort_by_key(|axis| axis.output_stride().unsigned_abs());
        axes.extend(problem.batch_axes().iter().rev());

        let user = |buffer, side: &Side, stride: fn(&Axis) -> isize, is_writable| {
            let format = Format::new(problem.precision(), side.array_type());
            let offsets = side.offsets().map(|offset| (offset * format.element_bytes()) as isize);
            let strides = axes.iter().map(stride).collect();
            Array { place: Place { buffer, offsets }, format, strides, is_writable, fastest: None }
        };
        let is_given_up = problem.is_input_disposable() && problem.input().has_distinct_elements();
        let mut arrays = Self {
            kind,
            rank,
            r2r_kinds: axes.iter().filter_map(Axis::r2r_kind).collect(),
            lengths: axes.iter().map(Axis::length).collect(),
            all: vec![
                user(Buffer::Input, problem.input(), Axis::input_stride, is_given_up),
                user(Buffer::Output, problem.output(), Axis::output_stride, true),
            ],
            temporary_bytes: 0,
            is_in_place: problem.placement() == Placement::InPlace,
        };
        arrays.turn_reversed_batches();
        arrays.add_temporaries()?;
        if halved == 1 {
            let views: Vec<_> = arrays.all.iter().filter_map(Array::as_padded_reals).collect();
            arrays.all.extend(views);
        }
        Ok(arrays)
    }

    /// The elements along each axis of an array of this format.
    pub fn lengths(&self, format: Format) -> Vec<usize> {
        let mut lengths = self.lengths.clone();
        if self.is_real_kind() && format.is_complex() {
            lengths[0] = lengths[0] / 2 + 1;
        }
        lengths
    }

    pub fn real_length(&self) -> usize {
        self.lengths[0]
    }

    pub fn is_real_kind(&self) -> bool {
        matches!(self.kind, PlanKind::RealForward | PlanKind::RealInverse)
    }

    pub fn share_memory(&self, a: &Array, b: &Array) -> bool {
        let is_users = |array: &Array| array.fastest.is_none();
        a.place.buffer == b.place.buffer || (self.is_in_place && is_users(a) && is_users(b))
    }

    /// Whether no member of the batch has its output on another's input.
    pub fn keep_members_apart(&self) -> bool {
        let (input, output) = (&self.all[INPUT], &self.all[OUTPUT]);
        let pads = |spectrum: &Array, reals| {
            spectrum.as_padded_reals().is_some_and(|padded| padded.coincides_with(reals))
        };
        !self.is_in_place
            || input.coincides_with(output)
            || pads(input, output)
            || pads(output, input)
    }

    /// Walks each batch axis that runs backwards on both sides from its other end, since libraries
    /// want positive strides.
    fn turn_reversed_batches(&mut self) {
        for axis in self.rank..self.lengths.len() {
            if self.all.iter().all(|array| array.strides[axis] <= 0) {
                for Array { place, format, strides, .. } in &mut self.all {
                    let reach = (self.lengths[axis] - 1) as isize * strides[axis];
                    place.offsets =
                        place.offsets.map(|at| at + reach * format.element_bytes() as isize);
                    strides[axis] = -strides[axis];
                }
            }
        }
    }

    /// Adds a packed array for each of the two temporary buffers and each rotation of the axes. With
    /// the axes to transform next rotated to the front, all the others merge into one batch axis.
    fn add_temporaries(&mut self) -> Result<()> {
        let precision = self.all[INPUT].format.widened().precision();
        let [real, complex] =
            [ArrayType::Real, ArrayType::ComplexInterleaved].map(|to| Format::new(precision, to));
        let has = |is_complex| self.all.iter().any(|user| user.format.is_complex() == is_complex);
        let rotations =
            (0..self.rank.max(1)).map(|fastest| (complex, fastest)).filter(|_| has(true));
        let forms: Vec<_> = rotations.chain(has(false).then_some((real, 0))).collect();
        for (format, fastest) in forms {
            for buffer in [0, 1] {
                let (array, bytes) = Array::packed(buffer, format, &self.lengths(format), fastest)?;
                self.temporary_bytes = self.temporary_bytes.max(bytes);
                self.all.push(array);
            }
        }
        Ok(())
    }
}

impl Array {
    /// An array in a temporary buffer, with the axes rotated to start at `fastest`; and its size.
    pub fn packed(
        buffer: usize,
        format: Format,
        lengths: &[usize],
        fastest: usize,
    ) -> Result<(Self, usize)> {
        let (mut strides, mut elements) = (vec![0; lengths.len()], 1_usize);
        for axis in (fastest..lengths.len()).chain(0..fastest) {
            strides[axis] = elements as isize;
            elements = elements.saturating_mul(lengths[axis]);
        }
        let bytes = elements.saturating_mul(format.element_bytes());
        if bytes > isize::MAX as usize / 4 {
            return Err(Error::out_of_memory(bytes));
        }
        let place = Place { buffer: Buffer::Temporary(buffer), offsets: [0; 2] };
        let array = Self { place, format, strides, is_writable: true, fastest: Some(fastest) };
        // Libraries like their pointers as aligned as an allocation.
        Ok((array, bytes.next_multiple_of(4 * ALIGNMENT)))
    }

    /// The reals that an in-place transform has in the same memory as this spectrum.
    fn as_padded_reals(&self) -> Option<Self> {
        let fits = self.format.array_type().is_interleaved() && self.strides.first() == Some(&1);
        (fits && self.is_writable).then(|| Self {
            format: Format::new(self.format.precision(), ArrayType::Real),
            strides: [1].into_iter().chain(self.strides[1..].iter().map(|s| 2 * s)).collect(),
            ..self.clone()
        })
    }

    /// Whether each element lies where the other array's does, given that they share memory.
    pub fn coincides_with(&self, other: &Self) -> bool {
        let planes = self.format.array_type().planes();
        (self.format, &self.strides) == (other.format, &other.strides)
            && self.place.offsets[..planes] == other.place.offsets[..planes]
    }
}
