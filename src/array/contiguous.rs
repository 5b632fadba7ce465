//! Contiguous arrays as the data of a plan.

use ndarray::{ArrayBase, ArrayRef, Data, DataMut, Dimension};

use crate::data::sealed::{Describe, DescribeMut};
use crate::data::{Argument, Plane};
use crate::{Element, Error, Result};

impl<E: Element, D: Dimension> Describe for ArrayRef<E, D> {
    /// One that `check_strides` refuses has no elements.
    #[inline]
    fn argument(&self) -> Argument<'_> {
        let elements = self.as_slice_memory_order().unwrap_or_default();
        Argument::new::<E>(
            Plane::host(elements.as_ptr().cast_mut().cast(), size_of_val(elements)),
            None,
        )
    }

    /// A plan sees only memory, so an array that lacks its strides would be silently scrambled.
    fn check_strides(&self, name: &'static str, planned: &[isize]) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        let axes = self.shape().iter().zip(self.strides());
        let strides = axes.filter(|(length, _)| **length > 1).map(|(_, stride)| stride);
        let rule = if self.as_slice_memory_order().is_none() || strides.clone().any(|&it| it < 0) {
            "must be contiguous, with no axis reversed; the functions of `anyfft::array` take any array".into()
        } else if self.is_standard_layout() {
            // Any other axes of the array are parts of the plan's.
            let is_an_axis =
                |step: &isize| *step == 0 || strides.clone().any(|it| *it == step.abs());
            if self.ndim() < 2 || planned.iter().all(is_an_axis) {
                return Ok(());
            }
            format!("must include the plan's, {planned:?}; a slice has no shape to agree with")
        } else if strides.eq(planned) {
            return Ok(());
        } else {
            format!("must be row-major, or else the plan's, {planned:?}")
        };
        let value = format!("{:?} of an array of shape {:?}", self.strides(), self.shape());
        Err(Error::invalid(name, value, rule))
    }
}

impl<E: Element, D: Dimension> DescribeMut for ArrayRef<E, D> {
    #[inline]
    fn argument_mut(&mut self) -> Argument<'_> {
        let elements = self.as_slice_memory_order_mut().unwrap_or_default();
        Argument::new::<E>(Plane::host(elements.as_mut_ptr().cast(), size_of_val(elements)), None)
    }
}

impl<S: Data<Elem: Element>, D: Dimension> Describe for ArrayBase<S, D> {
    #[inline]
    fn argument(&self) -> Argument<'_> {
        (**self).argument()
    }

    fn check_strides(&self, name: &'static str, planned: &[isize]) -> Result<()> {
        (**self).check_strides(name, planned)
    }
}

impl<S: DataMut<Elem: Element>, D: Dimension> DescribeMut for ArrayBase<S, D> {
    #[inline]
    fn argument_mut(&mut self) -> Argument<'_> {
        (**self).argument_mut()
    }

    /// Writing to a shared array first copies it, which may change its strides.
    fn make_unique(&mut self) {
        let _: &mut ArrayRef<_, _> = self;
    }
}
