//! A call's own arrays, which lie where its other arrays do.

use std::borrow::Cow;
use std::ops::{Deref, DerefMut};

use ndarray::{Array, ArrayRef, ArrayViewMut, Dimension};

use super::Scalar;
use super::resources::Resources;
use super::storage::{elements, packed, zeros};
use crate::data::{Plane, sealed};
use crate::{Buffer, Queue, Result};

/// A row-major array.
pub(super) enum Temporary<'a, A, D: Dimension> {
    Host(Array<A, D>),
    Device { view: ArrayViewMut<'a, A, D>, queue: &'a Queue, _buffer: Buffer<A> },
}

/// The elements of an array in row-major order, as a filter takes its kernel.
pub enum Packed<'a, A: Clone> {
    /// Where they lie, if that is their order already.
    Host(Cow<'a, [A]>),
    /// A copy.
    Device(Buffer<A>),
}

impl<'a> Resources<'a> {
    pub(super) fn zeros<A: Scalar, D: Dimension>(self, shape: D) -> Result<Temporary<'a, A, D>> {
        let Some(queue) = self.queue else { return zeros(shape).map(Temporary::Host) };
        Ok(Temporary::over(self.device()?.zeros(elements::<A>(&shape)?)?, shape, queue))
    }

    /// `array` is on the host.
    pub(super) fn upload<A: Scalar, D: Dimension>(
        self,
        array: Array<A, D>,
    ) -> Result<Temporary<'a, A, D>> {
        let Some(queue) = self.queue else { return Ok(Temporary::Host(array)) };
        let buffer = self.device()?.upload(array.as_slice().expect("it is row-major"))?;
        Ok(Temporary::over(buffer, array.raw_dim(), queue))
    }

    /// On a device it waits for the queue, so that any other may read the result.
    pub fn packed<'b, A: Scalar, D: Dimension>(
        self,
        array: &'b ArrayRef<A, D>,
    ) -> Result<Packed<'b, A>> {
        let Some(queue) = self.queue else {
            let copy = || packed(array).map(|copy| copy.into_raw_vec_and_offset().0.into());
            return array.as_slice().map_or_else(copy, |all| Ok(all.into())).map(Packed::Host);
        };
        let buffer = self.device()?.zeros(array.len())?;
        // SAFETY: the buffer has these elements, and outlives the view, which gives only their addresses.
        let mut view = unsafe { ArrayViewMut::from_shape_ptr(array.raw_dim(), buffer.address()) };
        self.copy(array, &mut view).and(queue.synchronize()).map(|()| Packed::Device(buffer))
    }
}

impl<'a, A: Scalar, D: Dimension> Temporary<'a, A, D> {
    fn over(buffer: Buffer<A>, shape: D, queue: &'a Queue) -> Self {
        // SAFETY: the buffer has these elements, and lives as long as the view, which gives only their addresses.
        let view = unsafe { ArrayViewMut::from_shape_ptr(shape, buffer.address()) };
        Self::Device { view, queue, _buffer: buffer }
    }
}

impl<A, D: Dimension> Deref for Temporary<'_, A, D> {
    type Target = ArrayRef<A, D>;

    fn deref(&self) -> &ArrayRef<A, D> {
        match self {
            Self::Host(array) => array,
            Self::Device { view, .. } => view,
        }
    }
}

impl<A, D: Dimension> DerefMut for Temporary<'_, A, D> {
    fn deref_mut(&mut self) -> &mut ArrayRef<A, D> {
        match self {
            Self::Host(array) => array,
            Self::Device { view, .. } => view,
        }
    }
}

impl<A, D: Dimension> Drop for Temporary<'_, A, D> {
    fn drop(&mut self) {
        // The buffer does not know of work that was given its addresses. A failure stays with the stream.
        if let Self::Device { queue, .. } = self {
            _ = queue.synchronize();
        }
    }
}

impl<A: Scalar> sealed::Array for Packed<'_, A> {
    type Element = A;

    fn plane(&self) -> Plane<'_> {
        match self {
            Self::Host(elements) => elements.plane(),
            Self::Device(buffer) => buffer.plane(),
        }
    }
}
