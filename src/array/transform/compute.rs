//! Each family of transforms as one plan, and what goes before and after it.

use ndarray::{ArrayRef, Axis, Dimension, Slice};

use super::{Direction, Family, Shapes, Transform};
use crate::array::Scalar;
use crate::array::job::Job;
use crate::array::request::Operation;
use crate::array::storage::truncated;
use crate::{Error, Norm, PlanKind, R2rKind, Result};

impl<A: Scalar, B: Scalar<Real = A::Real>, D: Dimension> Transform<'_, A, B, D> {
    #[inline]
    pub(super) fn compute(&self, shapes: &Shapes<D>, output: &mut ArrayRef<B, D>) -> Result<()> {
        let (kind, axes) = (self.real_to_real_kind()?, &shapes.axes[..]);
        if output.is_empty() {
            return Ok(());
        }
        let Some(&last) = axes.last() else {
            let is_in_place = self.input.as_ptr().addr() == output.as_ptr().addr();
            return if is_in_place { Ok(()) } else { self.resources.copy(self.input, output) };
        };
        let is_inverse = self.direction == Direction::Inverse;
        match (kind, self.family) {
            (Some(kind), _) => {
                let orthogonalizes = self.orthogonalizes.unwrap_or(self.norm == Norm::Ortho);
                let operation = Operation::RealToReal { kind, orthogonalizes };
                self.feed(&self.job(operation, false, shapes), shapes, output)
            }
            (_, Family::HermitianToReal) => {
                self.fourier(PlanKind::RealInverse, shapes, output)?;
                self.resources.negate_indices(output, if is_inverse { &[] } else { axes })
            }
            (_, Family::RealToHermitian) => self.half_spectrum(shapes, output),
            _ if !A::IS_COMPLEX => {
                let bins = Slice::from(..=shapes.output[last] / 2);
                self.half_spectrum(shapes, &mut output.slice_axis_mut(Axis(last), bins))?;
                self.resources.complete_spectrum(output, axes)
            }
            _ if is_inverse => self.fourier(PlanKind::ComplexInverse, shapes, output),
            _ => self.fourier(PlanKind::ComplexForward, shapes, output),
        }
    }

    #[inline]
    fn half_spectrum(&self, shapes: &Shapes<D>, output: &mut ArrayRef<B, D>) -> Result<()> {
        self.fourier(PlanKind::RealForward, shapes, output)?;
        if self.direction == Direction::Inverse {
            self.resources.conjugate(output)?;
        }
        Ok(())
    }

    #[inline]
    fn fourier(
        &self,
        kind: PlanKind,
        shapes: &Shapes<D>,
        output: &mut ArrayRef<B, D>,
    ) -> Result<()> {
        self.feed(&self.job(Operation::Fourier(kind), kind.is_inverse(), shapes), shapes, output)
    }

    /// Runs `job` on the input, cut short or padded.
    #[inline]
    fn feed(&self, job: &Job<'_>, shapes: &Shapes<D>, output: &mut ArrayRef<B, D>) -> Result<()> {
        let lengths = || self.input.shape().iter().zip(shapes.input.slice());
        if lengths().all(|(given, needed)| given == needed) {
            job.run(self.input, output)
        } else if self.input.is_empty() {
            self.resources.fill_with_zeros(output)
        } else {
            job.run(&truncated(self.input, shapes.input.slice()), output)
        }
    }

    /// A plan whose direction is not the call's scales as the other direction would.
    #[inline]
    fn job<'a>(&'a self, operation: Operation, is_inverse: bool, shapes: &'a Shapes<D>) -> Job<'a> {
        let agrees = is_inverse == (self.direction == Direction::Inverse);
        let norm = if agrees { self.norm } else { self.norm.reversed() };
        let lengths =
            (operation == Operation::Fourier(PlanKind::RealForward)).then(|| shapes.input.slice());
        Job { operation, axes: &shapes.axes, lengths, norm, resources: self.resources }
    }

    #[inline]
    fn real_to_real_kind(&self) -> Result<Option<R2rKind>> {
        use R2rKind::*;
        let (number, kinds) = match self.family {
            Family::Cosine(number) => (number, [Dct1, Dct2, Dct3, Dct4]),
            Family::Sine(number) => (number, [Dst1, Dst2, Dst3, Dst4]),
            _ => return Ok(None),
        };
        let kind = *(kinds.get(usize::from(number).wrapping_sub(1)))
            .ok_or_else(|| Error::invalid("type", number, "must be 1, 2, 3 or 4"))?;
        Ok(Some(if self.direction == Direction::Inverse { kind.inverse() } else { kind }))
    }
}
