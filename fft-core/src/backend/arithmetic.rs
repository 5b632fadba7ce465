//! The one element-wise operation, of which products, sums, copies and fills are all cases.

use crate::{Complex, Element, Error, Precision, Result};

/// The type of an operand's elements. Complex ones are interleaved.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Number {
    /// The format of each part.
    pub precision: Precision,
    /// Whether it has two parts.
    pub is_complex: bool,
}

impl Number {
    /// That of `E`.
    pub const fn of<E: Element>() -> Self {
        Self { precision: E::PRECISION, is_complex: E::IS_COMPLEX }
    }

    /// The size of an element.
    pub const fn bytes(self) -> usize {
        self.precision.bytes() << self.is_complex as usize
    }
}

/// `target = factor·x·y + z`, at each index. An operand that is absent is left out.
///
/// The operands are all double, or each is half or single and the result is computed in single. If the target is
/// real, so is all else. A real operand or factor scales each part of a complex one, and a factor of 1 is not applied.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Formula {
    /// A constant.
    pub factor: Complex<f64>,
    /// `x`, `y` and `z`. There is no `y` without an `x`.
    pub operands: [Option<Number>; 3],
    /// Whether `y` is conjugated first.
    pub conjugates: bool,
    /// The result.
    pub target: Number,
}

impl Formula {
    /// The types of `x`, `y`, `z` and the target.
    #[inline]
    pub fn numbers(&self) -> [Option<Number>; 4] {
        let [x, y, z] = self.operands;
        [x, y, z, Some(self.target)]
    }

    /// The precision that it is computed in.
    #[doc(hidden)]
    pub fn precision(&self) -> Precision {
        if self.target.precision == Precision::Double {
            Precision::Double
        } else {
            Precision::Single
        }
    }
}

/// One axis of an [`Arithmetic`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Walk {
    /// Its indices.
    pub length: usize,
    /// The step of `x`, `y`, `z` and the target, each in its own elements. It is 0 for one that is broadcast or absent.
    pub strides: [isize; 4],
}

/// A [`Formula`] over strided arrays. Each operand is the target itself, or is apart from it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Arithmetic {
    formula: Formula,
    rank: usize,
    axes: [Walk; Self::MAX_AXES],
}

impl Arithmetic {
    /// The most axes that one has.
    pub const MAX_AXES: usize = 8;

    /// `axes` start with the fastest, and none is empty. Those that continue one another are joined.
    #[doc(hidden)]
    #[inline]
    pub fn new(formula: Formula, axes: impl IntoIterator<Item = Walk>) -> Result<Self> {
        let point = Walk { length: 1, strides: [0, 0, 0, 1] };
        let mut all = Self { formula, rank: 1, axes: [point; Self::MAX_AXES] };
        for axis in axes.into_iter().filter(|axis| axis.length > 1) {
            let is_row =
                axis.strides[3] == 1 && axis.strides.iter().all(|stride| (0..=1).contains(stride));
            let last = &mut all.axes[all.rank - 1];
            if last.length == 1 && is_row {
                *last = axis;
            } else if last.strides.map(|stride| stride.wrapping_mul(last.length as isize))
                == axis.strides
            {
                last.length *= axis.length;
            } else if all.rank < Self::MAX_AXES {
                all.axes[all.rank] = axis;
                all.rank += 1;
            } else {
                let reason = format!("broadcasting that leaves more than {} axes", Self::MAX_AXES);
                return Err(Error::unsupported(reason));
            }
        }
        Ok(all)
    }

    /// What is computed.
    #[inline]
    pub fn formula(&self) -> &Formula {
        &self.formula
    }

    /// Its axes, the fastest first. That one is always there, and its lines are the *rows*: along it the target's
    /// stride is 1, and each operand's is 1 or 0.
    #[inline]
    pub fn axes(&self) -> &[Walk] {
        &self.axes[..self.rank]
    }

    /// The number of indices.
    pub fn elements(&self) -> usize {
        self.axes().iter().map(|axis| axis.length).product()
    }

    /// If it only copies one run of `x` to the target, the bytes of that run.
    pub fn contiguous_bytes(&self) -> Option<usize> {
        let (Formula { factor, operands, target, .. }, row) = (self.formula, self.axes[0]);
        let is_copy = factor == Complex::ONE && operands == [Some(target), None, None];
        (is_copy && self.rank == 1 && (row.strides[0] == 1 || row.length == 1))
            .then(|| row.length * target.bytes())
    }

    /// Visits the start of each row of `x`, `y`, `z` and the target, given that of the first.
    #[inline]
    pub fn for_each_row<E>(
        &self,
        mut starts: [*mut u8; 4],
        mut visit: impl FnMut([*mut u8; 4]) -> Result<(), E>,
    ) -> Result<(), E> {
        let sizes = self.formula.numbers().map(|number| number.map_or(0, Number::bytes) as isize);
        let mut indices = [0; Self::MAX_AXES];
        'rows: loop {
            visit(starts)?;
            for (axis, index) in self.axes()[1..].iter().zip(&mut indices) {
                *index += 1;
                let has_ended = *index == axis.length;
                let steps = if has_ended { 1 - std::mem::take(index) as isize } else { 1 };
                for operand in 0..4 {
                    starts[operand] = starts[operand]
                        .wrapping_offset(steps * axis.strides[operand] * sizes[operand]);
                }
                if !has_ended {
                    continue 'rows;
                }
            }
            return Ok(());
        }
    }
}
