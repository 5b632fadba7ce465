//! The shapes of operands, and NumPy's rule for bringing them to the result's.

use fft_core::backend::{Arithmetic, Formula, Number, Walk};

use crate::data::sealed::{Array, ArrayMut};
use crate::data::{Argument, Plane};
use crate::{Complex, Error, Operand, OperandMut, Result};

/// An array with a shape, from [`shaped`].
#[derive(Debug, Clone, Copy)]
pub struct Shaped<A, S> {
    array: A,
    shape: S,
}

/// Gives a packed, row-major array a shape, by which it broadcasts in a [`Queue`](crate::Queue#arithmetic)'s arithmetic.
/// The shape must have as many elements as the array.
pub fn shaped<A: Operand, S: AsRef<[usize]>>(array: A, shape: S) -> Shaped<A, S> {
    Shaped { array, shape }
}

impl<A: Array, S: AsRef<[usize]>> Array for Shaped<A, S> {
    type Element = A::Element;

    fn plane(&self) -> Plane<'_> {
        self.array.plane()
    }

    fn given_shape(&self) -> Option<&[usize]> {
        Some(self.shape.as_ref())
    }
}

impl<A: ArrayMut, S: AsRef<[usize]>> ArrayMut for Shaped<A, S> {
    fn plane_mut(&mut self) -> Plane<'_> {
        self.array.plane_mut()
    }

    fn shaped_plane_mut(&mut self) -> (Plane<'_>, Option<&[usize]>) {
        (self.array.plane_mut(), Some(self.shape.as_ref()))
    }
}

/// One operand, without its type.
#[derive(Clone, Copy)]
pub(super) struct Term<'a> {
    pub plane: Plane<'a>,
    pub number: Number,
    len: usize,
    shape: Option<&'a [usize]>,
}

impl<'a> From<Argument<'a>> for Term<'a> {
    fn from(Argument { precision, is_complex, first, .. }: Argument<'a>) -> Self {
        Self::new(Number { precision, is_complex }, (first, None))
    }
}

impl<'a> Term<'a> {
    #[inline]
    pub fn of<A: Operand + ?Sized>(array: &'a A) -> Self {
        Self::new(Number::of::<A::Element>(), (array.plane(), array.given_shape()))
    }

    #[inline]
    pub fn of_mut<A: OperandMut + ?Sized>(array: &'a mut A) -> Self {
        Self::new(Number::of::<A::Element>(), array.shaped_plane_mut())
    }

    #[inline]
    fn new(number: Number, (plane, shape): (Plane<'a>, Option<&'a [usize]>)) -> Self {
        Self { plane, number, len: plane.bytes / number.bytes(), shape }
    }

    fn shape(&self) -> &[usize] {
        self.shape.unwrap_or(std::slice::from_ref(&self.len))
    }

    /// Its shape beside `result`, to which it must broadcast.
    fn shape_beside<'b>(&'b self, result: &'b Term<'_>) -> Result<&'b [usize]> {
        let whole = result.shape();
        let shape =
            if self.shape.is_none() && self.len == result.len { whole } else { self.shape() };
        let refuse = |rule: String| Err(Error::invalid("shape", format_args!("{shape:?}"), rule));
        if shape.iter().fold(1_usize, |len, &length| len.saturating_mul(length)) != self.len {
            return refuse(format!("must have the {} elements of its array", self.len));
        }
        let fits = |(&own, &length): (&usize, &usize)| own == length || own == 1;
        if shape.len() > whole.len() || !shape.iter().rev().zip(whole.iter().rev()).all(fits) {
            return refuse(format!("does not broadcast to the result's, {whole:?}"));
        }
        Ok(shape)
    }

    fn check_beside(&self, result: &Term<'_>) -> Result<()> {
        if self.number.precision != result.number.precision {
            let rule = format!("must be the result's, {}", result.number.precision);
            return Err(Error::invalid("operand's precision", self.number.precision, rule));
        }
        if self.number.is_complex && !result.number.is_complex {
            return Err(Error::invalid("operand", "complex", "must be real, since the result is"));
        }
        // Only wrapped buffers can do this.
        let [own, other] = [self, result]
            .map(|it| it.plane.address.addr()..it.plane.address.addr() + it.plane.bytes);
        let are_on_device = self.plane.allocation.is_some() && result.plane.allocation.is_some();
        let is_result = own == other && self.number == result.number;
        if are_on_device && !is_result && own.start.max(other.start) < own.end.min(other.end) {
            return Err(Error::invalid(
                "operand",
                format_args!("{:p}", self.plane.address),
                "overlaps the result",
            ));
        }
        Ok(())
    }
}

/// Checks `result = factor·x·y + z`, and gives it as a backend takes it, unless it has no elements.
pub(super) fn arithmetic(
    factor: Complex<f64>,
    operands: &[Option<Term<'_>>; 3],
    conjugates: bool,
    result: &Term<'_>,
) -> Result<Option<Arithmetic>> {
    if factor.im != 0.0 && !result.number.is_complex {
        return Err(Error::invalid("factor", factor, "must be real, since the result is"));
    }
    let mut shapes = [None, None, None, Some(result.shape_beside(result)?)];
    for (shape, term) in shapes.iter_mut().zip(operands) {
        let Some(term) = term else { continue };
        term.check_beside(result)?;
        *shape = Some(term.shape_beside(result)?);
    }
    let (mut lengths, mut steps) =
        (shapes.map(|shape| shape.unwrap_or_default().iter().rev()), [1; 4]);
    let axes = result.shape().iter().rev().map(|&length| {
        let strides = [0, 1, 2, 3].map(|operand| match lengths[operand].next() {
            None | Some(1) => 0,
            Some(&own) => {
                steps[operand] *= own as isize;
                steps[operand] / own as isize
            }
        });
        Walk { length, strides }
    });
    let operands = operands.map(|term| term.map(|term| term.number));
    let formula = Formula { factor, operands, conjugates, target: result.number };
    (result.len > 0).then(|| Arithmetic::new(formula, axes)).transpose()
}
