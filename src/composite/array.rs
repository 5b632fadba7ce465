//! A strided array in one of a call's buffers, with the batch's axes first.

use std::ops::Range;

use fft_core::backend::Number;

use crate::{ArrayType, Descriptor, Error, Layout, Precision, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Input,
    Output,
    Spectrum,
    /// A window's weights, which the plan keeps.
    Weights,
    /// So many bytes into the workspace that lasts from one phase to the next.
    Shared(usize),
    /// So many bytes into the workspace that one worker has for one phase.
    Local(usize),
}

/// Offsets, strides and steps count its elements.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Array {
    pub home: Home,
    pub precision: Precision,
    /// Real, complex interleaved or complex planar.
    pub array_type: ArrayType,
    pub offsets: [usize; 2],
    pub lengths: Vec<usize>,
    pub strides: Vec<isize>,
    /// From one slab to the next, for each loop of its phase. There are none if it serves every slab.
    pub steps: Vec<isize>,
}

impl Array {
    pub fn of_user(home: Home, descriptor: &Descriptor, layout: &Layout) -> Self {
        let lengths = [descriptor.batch_lengths(), layout.lengths()].concat();
        // The stride of a lone element may be anything, even too large to step by.
        let strides = layout.distances().iter().chain(layout.strides()).zip(&lengths);
        Self {
            home,
            precision: descriptor.precision(),
            array_type: match layout.array_type() {
                it if it.is_planar() => ArrayType::ComplexPlanar,
                it if it.is_interleaved() => ArrayType::ComplexInterleaved,
                real => real,
            },
            offsets: layout.offsets(),
            strides: strides
                .map(|(&stride, &length)| if length > 1 { stride } else { 0 })
                .collect(),
            lengths,
            steps: Vec::new(),
        }
    }

    /// One without gaps, whose axes lie in `order`, the slowest first; and its bytes.
    pub fn packed(
        home: Home,
        number: Number,
        lengths: &[usize],
        order: &[usize],
    ) -> Result<(Self, usize)> {
        let (mut strides, mut bytes) = (vec![0; lengths.len()], number.bytes());
        for &axis in order.iter().rev() {
            strides[axis] = (bytes / number.bytes()) as isize;
            bytes = bytes.saturating_mul(lengths[axis]);
            isize::try_from(bytes).map_err(|_| Error::out_of_memory(bytes))?;
        }
        let array_type =
            if number.is_complex { ArrayType::ComplexInterleaved } else { ArrayType::Real };
        let (precision, lengths) = (number.precision, lengths.to_vec());
        Ok((
            Self {
                home,
                precision,
                array_type,
                offsets: [0; 2],
                lengths,
                strides,
                steps: Vec::new(),
            },
            bytes,
        ))
    }

    /// The same, in row-major order.
    pub fn row_major(home: Home, number: Number, lengths: &[usize]) -> Result<(Self, usize)> {
        Self::packed(home, number, lengths, &Vec::from_iter(0..lengths.len()))
    }

    pub fn number(&self) -> Number {
        Number { precision: self.precision, is_complex: self.array_type != ArrayType::Real }
    }

    pub fn element_bytes(&self) -> usize {
        self.array_type.element_bytes(self.precision)
    }

    pub fn is_local(&self) -> bool {
        matches!(self.home, Home::Local(_))
    }

    /// Where its planes start, for a plan that adds the offsets itself.
    pub fn unshifted(&self) -> Self {
        Self { offsets: [0; 2], ..self.clone() }
    }

    pub fn with_precision(&self, precision: Precision) -> Self {
        Self { precision, ..self.clone() }
    }

    /// Whether the axes from `first` on lie in row-major order, with no gaps.
    pub fn is_packed_from(&self, first: usize) -> bool {
        let mut axes = self.lengths[first..].iter().zip(&self.strides[first..]).rev();
        let step_over = |step: isize, (&length, &stride): (&usize, &isize)| {
            (length == 1 || stride == step).then_some(step * length as isize)
        };
        !self.array_type.is_planar() && axes.try_fold(1, step_over).is_some()
    }

    pub fn sliced(mut self, axis: usize, range: Range<usize>) -> Self {
        let shift = range.start as isize * self.strides[axis];
        self.offsets = self.offsets.map(|offset| offset.wrapping_add_signed(shift));
        self.lengths[axis] = range.len();
        self
    }

    pub fn with_axis(mut self, place: usize, length: usize, stride: isize) -> Self {
        self.lengths.insert(place, length);
        self.strides.insert(place, if length > 1 { stride } else { 0 });
        self
    }

    /// Repeats its lone elements along the leading axes, to give them these lengths.
    pub fn broadcast(mut self, lengths: &[usize]) -> Self {
        for (axis, &length) in lengths.iter().enumerate() {
            if std::mem::replace(&mut self.lengths[axis], length) == 1 {
                self.strides[axis] = 0;
            }
        }
        self
    }
}
