//! The element-wise passes around a plan: loops for arrays on the host, and a device's arithmetic for those in its memory.
//!
//! An operand broadcasts to the shape of its target.

use fft_core::backend::{Arithmetic, Formula, Number, Walk};
use ndarray::{ArrayRef, ArrayView, Axis, Dimension, Slice, Zip};

use super::Scalar;
use super::axes::PerAxis;
use super::job::Job;
use super::request::Operation;
use super::resources::{Resources, View};
use crate::{Complex, Norm, Queue, Result};

impl Resources<'_> {
    pub(super) fn fill_with_zeros<A: Scalar, D: Dimension>(
        self,
        target: &mut ArrayRef<A, D>,
    ) -> Result<()> {
        let Some(queue) = self.queue else {
            target.fill(A::zero());
            return Ok(());
        };
        submit(queue, 0.0, [None, None, None], &Term::of(target))
    }

    /// `target = x`. The target is complex if `x` is.
    pub fn copy<A: Scalar, B: Scalar<Real = A::Real>, D: Dimension>(
        self,
        x: &ArrayRef<A, D>,
        target: &mut ArrayRef<B, D>,
    ) -> Result<()> {
        let Some(queue) = self.queue else {
            target.zip_mut_with(x, |to, from| *to = B::from_complex(from.into_complex()));
            return Ok(());
        };
        submit(queue, 1.0, [Some(&Term::beside(x, target)), None, None], &Term::of(target))
    }

    /// `target = conj(x)`
    pub(super) fn copy_conjugate<A: Scalar, D: Dimension>(
        self,
        x: &ArrayRef<A, D>,
        target: &mut ArrayRef<A, D>,
    ) -> Result<()> {
        if self.queue.is_some() {
            return self.copy(x, target).and_then(|()| self.conjugate(target));
        }
        target.zip_mut_with(x, |to, &from| *to = conjugate_of(from));
        Ok(())
    }

    pub(super) fn conjugate<A: Scalar, D: Dimension>(
        self,
        target: &mut ArrayRef<A, D>,
    ) -> Result<()> {
        let Some(queue) = self.queue.filter(|_| A::IS_COMPLEX) else {
            A::IS_COMPLEX.then(|| target.mapv_inplace(conjugate_of));
            return Ok(());
        };
        let parts = Term::of(target).imaginary_parts();
        submit(queue, -1.0, [Some(&parts), None, None], &parts)
    }

    /// `target *= x`. The target is complex if `x` is.
    pub(super) fn multiply<A: Scalar, B: Scalar<Real = A::Real>, D: Dimension>(
        self,
        x: &ArrayRef<A, D>,
        target: &mut ArrayRef<B, D>,
    ) -> Result<()> {
        let Some(queue) = self.queue else {
            target.zip_mut_with(x, |to, from| *to *= B::from_complex(from.into_complex()));
            return Ok(());
        };
        let (x, target) = (Term::beside(x, target), Term::of(target));
        submit(queue, 1.0, [Some(&x), Some(&target), None], &target)
    }

    /// `target += factor·x`
    pub(super) fn add_scaled<A: Scalar, D: Dimension>(
        self,
        factor: f64,
        x: &ArrayRef<A, D>,
        target: &mut ArrayRef<A, D>,
    ) -> Result<()> {
        let Some(queue) = self.queue else {
            let factor = super::Float::round_from(factor);
            target.zip_mut_with(x, |to, x| *to += A::from_complex(x.into_complex().scale(factor)));
            return Ok(());
        };
        let (x, target) = (Term::beside(x, target), Term::of(target));
        submit(queue, factor, [Some(&x), None, Some(&target)], &target)
    }

    /// Turns `target` end for end along `axis`.
    pub(super) fn reverse<A: Scalar, D: Dimension>(
        self,
        target: &mut ArrayRef<A, D>,
        axis: Axis,
    ) -> Result<()> {
        let pairs = target.len_of(axis) / 2;
        if self.queue.is_none() || pairs == 0 {
            let (low, mut high) = target.view_mut().split_at(axis, pairs);
            high.invert_axis(axis);
            Zip::from(low)
                .and(high.slice_axis_mut(axis, Slice::from(..pairs)))
                .for_each(std::mem::swap);
            return Ok(());
        }
        // Arithmetic cannot exchange elements, but a copy in place can.
        let reversed = target.slice_axis(axis, Slice::new(0, None, -1));
        let views = [&*reversed, &*target]
            .map(|it| View::new(it.as_ptr().cast_mut(), it.shape(), it.strides()));
        let operation = Operation::Copy { is_complex: A::IS_COMPLEX };
        Job { operation, axes: &[axis.index()], lengths: None, norm: Norm::None, resources: self }
            .execute(self.device()?, views)
    }
}

/// `target += x·y`, for arrays in the memory of the queue's device.
pub(super) fn multiply_add<A: Scalar, D: Dimension>(
    queue: &Queue,
    x: &ArrayRef<A, D>,
    y: &ArrayRef<A::Real, impl Dimension>,
    target: &mut ArrayRef<A, D>,
) -> Result<()> {
    let (x, y, target) = (Term::beside(x, target), Term::beside(y, target), Term::of(target));
    submit(queue, 1.0, [Some(&x), Some(&y), Some(&target)], &target)
}

fn conjugate_of<A: Scalar>(number: A) -> A {
    A::from_complex(number.into_complex().conj())
}

/// An array in a device's memory.
struct Term {
    origin: *mut u8,
    number: Number,
    /// The length and the stride of each axis.
    axes: PerAxis<(usize, isize)>,
}

impl Term {
    fn of<A: Scalar>(array: &ArrayRef<A, impl Dimension>) -> Self {
        let axes = array.shape().iter().copied().zip(array.strides().iter().copied()).collect();
        Self { origin: array.as_ptr().cast_mut().cast(), number: Number::of::<A>(), axes }
    }

    fn beside<A: Scalar, B, D: Dimension>(
        array: &ArrayRef<A, impl Dimension>,
        target: &ArrayRef<B, D>,
    ) -> Self {
        let array: ArrayView<'_, A, D> =
            array.broadcast(target.raw_dim()).expect("an operand broadcasts to its target");
        Self::of(&array)
    }

    fn imaginary_parts(self) -> Self {
        let number = Number { is_complex: false, ..self.number };
        let axes = self.axes.iter().map(|&(length, stride)| (length, 2 * stride)).collect();
        Self { origin: self.origin.wrapping_add(number.bytes()), number, axes }
    }
}

/// `target = factor·x·y + z`
fn submit(queue: &Queue, factor: f64, operands: [Option<&Term>; 3], target: &Term) -> Result<()> {
    if target.axes.iter().any(|&(length, _)| length == 0) {
        return Ok(());
    }
    let terms = [operands[0], operands[1], operands[2], Some(target)];
    let mut walks = Vec::from_iter(target.axes.iter().enumerate().map(|(axis, &(length, _))| {
        Walk { length, strides: terms.map(|term| term.map_or(0, |term| term.axes[axis].1)) }
    }));
    walks.sort_by_key(|walk| walk.strides[3].unsigned_abs());
    let formula = Formula {
        factor: Complex::from(factor),
        operands: operands.map(|term| term.map(|term| term.number)),
        conjugates: false,
        target: target.number,
    };
    let origins = terms.map(|term| term.map_or(std::ptr::null_mut(), |term| term.origin));
    queue.context().check_process()?;
    crate::device::link_engine(target.number.precision);
    // SAFETY: it touches only the arrays' elements, which are in the device's memory and are ordered by this queue.
    unsafe {
        queue.context().backend.compute(queue.backend(), &Arithmetic::new(formula, walks)?, origins)
    }
}
