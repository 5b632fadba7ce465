//! The element-wise steps that a vendor runs for lowering.

use std::fmt;
use std::ops::Range;

use crate::{ArrayType, Axis, Precision};

/// How the numbers of an array are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Format {
    precision: Precision,
    array_type: ArrayType,
}

impl Format {
    #[doc(hidden)]
    pub fn new(precision: Precision, array_type: ArrayType) -> Self {
        let array_type = match array_type {
            ArrayType::HermitianInterleaved => ArrayType::ComplexInterleaved,
            ArrayType::HermitianPlanar => ArrayType::ComplexPlanar,
            other => other,
        };
        Self { precision, array_type }
    }

    /// Real or interleaved, in single or double: what the CPU's kernels compute on.
    #[doc(hidden)]
    pub fn is_native(self) -> bool {
        self.precision != Precision::Half && !self.array_type.is_planar()
    }

    /// The format in which it is computed.
    #[doc(hidden)]
    #[must_use]
    pub fn widened(self) -> Self {
        let is_half = self.precision == Precision::Half;
        Self { precision: if is_half { Precision::Single } else { self.precision }, ..self }
    }

    /// The format of each real number.
    pub fn precision(self) -> Precision {
        self.precision
    }

    /// Real, complex interleaved or complex planar.
    pub fn array_type(self) -> ArrayType {
        self.array_type
    }

    /// Whether an element has an imaginary part.
    pub fn is_complex(self) -> bool {
        self.array_type != ArrayType::Real
    }

    /// The unit in which strides count.
    pub fn element_bytes(self) -> usize {
        self.array_type.element_bytes(self.precision)
    }

    /// Where the real and the imaginary part of the first element lie, given an operand's planes.
    pub fn parts(self, [first, second]: [*mut u8; 2]) -> [*mut u8; 2] {
        let beside = first.wrapping_add(self.precision.bytes());
        [first, if self.array_type.is_planar() { second } else { beside }]
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.precision, self.array_type)
    }
}

/// What a [`Kernel`] does at each index.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Operation {
    /// `target[i] = scale·source[i]`, rounded once. The precisions are equal, or half and single.
    /// Each target element is apart from the source, or is its own source element.
    Copy {
        /// A real factor.
        scale: f64,
    },
    /// `x[i] = (x[i] + conj(x[-i])) / 2`, in place, in single or double precision.
    ///
    /// `-i` negates the index, modulo the length, along the first `mirrored` axes, and keeps the
    /// rest. One work item should write both of a pair, and halve each term before it adds them.
    /// The source and the target have the same addresses and strides.
    Symmetrize {
        /// How many of the axes are mirrored.
        mirrored: usize,
    },
    /// `target[i] = w₀·source[i + o₀] + w₁·source[i + o₁]`, on reals, with the precisions of a copy.
    /// The two arrays are apart.
    ///
    /// The operands' workspace is a table with a row for each index of the first axis, which it always
    /// has, and whose source stride is 0. A row is `o₀` and `o₁`, in source elements, as `i64`; then `w₀`
    /// and `w₁`, as `f64` for double and else as `f32`. Both terms may be read, whatever their weights.
    Blend,
}

pub(super) fn blend_row_bytes(precision: Precision) -> usize {
    2 * (size_of::<i64>() + precision.bytes().max(size_of::<f32>()))
}

/// An operation on each element of a strided array.
#[derive(Debug, Clone, PartialEq)]
pub struct Kernel {
    pub(super) operation: Operation,
    pub(super) source: Format,
    pub(super) target: Format,
    pub(super) axes: Vec<Axis>,
    pub(super) blend_reach: Range<isize>,
}

impl Kernel {
    /// What it does.
    pub fn operation(&self) -> Operation {
        self.operation
    }

    /// The format that it reads. Both formats are real, or both complex.
    pub fn source(&self) -> Format {
        self.source
    }

    /// The format that it writes.
    pub fn target(&self) -> Format {
        self.target
    }

    /// The axes that it walks, the one that should vary fastest first. With none it does one element.
    /// An input stride is the source's, and an output stride the target's.
    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// Each axis's length, source stride and target stride, for a kernel that walks the
    /// [`parts`](Format::parts) of an element apart.
    pub fn axes_in_reals(&self) -> impl Iterator<Item = [i64; 3]> {
        let [source, target] = [self.source, self.target]
            .map(|format| if format.array_type.is_interleaved() { 2 } else { 1 });
        self.axes.iter().map(move |axis| {
            [axis.length() as isize, axis.input_stride() * source, axis.output_stride() * target]
                .map(|value| value as i64)
        })
    }

    /// If it only moves one gap-free run of bytes in each plane to another array, the length of that
    /// run. A device can then use its plain copy, which needs no compiler.
    pub fn contiguous_bytes(&self) -> Option<usize> {
        let is_contiguous = match self.axes[..] {
            [] => true,
            [axis] => (axis.input_stride(), axis.output_stride()) == (1, 1),
            _ => false,
        };
        let is_plain =
            self.operation == Operation::Copy { scale: 1.0 } && self.source == self.target;
        (is_plain && is_contiguous).then(|| self.elements() * self.source.element_bytes())
    }

    /// The size of a row of a [blend's](Operation::Blend) table.
    pub fn table_row_bytes(&self) -> usize {
        blend_row_bytes(self.source.precision)
    }

    /// The range in which the offsets of a blend's table lie, for a device that must be told what a kernel reads.
    #[doc(hidden)]
    pub fn blend_reach(&self) -> Range<isize> {
        self.blend_reach.clone()
    }

    /// The number of indices.
    pub fn elements(&self) -> usize {
        self.axes.iter().map(Axis::length).product()
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { source, target, .. } = self;
        let (verb, scale) = match self.operation {
            Operation::Copy { scale } => ("copy", scale),
            Operation::Blend => ("blend", 1.0),
            Operation::Symmetrize { .. } => {
                return write!(f, "make {} elements Hermitian", self.elements());
            }
        };
        write!(f, "{verb} {} elements", self.elements())?;
        if source != target {
            write!(f, " from {source} to {target}")?;
        }
        if scale != 1.0 { write!(f, ", times {scale:?}") } else { Ok(()) }
    }
}
