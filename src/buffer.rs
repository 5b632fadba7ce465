//! Typed memory on a device.

use std::any::type_name;
use std::borrow::Cow;
use std::marker::PhantomData;
use std::{fmt, slice};

use bytemuck::Pod;

use crate::allocation::Allocation;
use crate::in_flight::Access;
use crate::{DeviceInfo, Result};

/// An array of `E` in a device's memory, from [`Device::zeros`](crate::Device::zeros) or
/// [`Device::upload`](crate::Device::upload).
///
/// It knows the work that is in flight on it: reading it, using it on another queue and dropping it
/// each wait as long as they must. A [`Queue`](crate::Queue#arithmetic) fills, copies, multiplies and adds buffers.
pub struct Buffer<E> {
    pub(crate) allocation: Allocation,
    element: PhantomData<E>,
}

impl<E: Pod> Buffer<E> {
    pub(crate) fn new(allocation: Allocation) -> Result<Self> {
        allocation.check_holds::<E>().map(|()| Self { allocation, element: PhantomData })
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.allocation.bytes / size_of::<E>()
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The device that it is on.
    pub fn device_info(&self) -> &DeviceInfo {
        &self.allocation.queue.context().info
    }

    /// Its address on the device, for your own kernels. The buffer does not know of their work:
    /// order it yourself, and let it end before the buffer is dropped.
    pub fn address(&self) -> *mut E {
        self.allocation.address.cast()
    }

    /// Blocks until the work in flight on it has ended, so that your own can follow.
    pub fn wait(&self) -> Result<()> {
        self.allocation.wait(Access::Write)
    }

    /// Replaces the contents with `data`, which must be as long.
    pub fn write(&mut self, data: &[E]) -> Result<()> {
        self.view_mut(..)?.write(data)
    }

    /// Copies the contents into `data`, which must be as long.
    pub fn read(&self, data: &mut [E]) -> Result<()> {
        self.whole().read(data)
    }

    /// Copies the contents to the host.
    pub fn to_vec(&self) -> Result<Vec<E>> {
        self.whole().to_vec()
    }

    /// The contents on the host: borrowed if they are there already, and else copied.
    pub fn contents(&self) -> Result<Cow<'_, [E]>> {
        self.as_slice()
            .map_or_else(|| self.to_vec().map(Cow::Owned), |slice| Ok(Cow::Borrowed(slice)))
    }

    /// The elements themselves, if the device [runs on the host](crate::Device::runs_on_host).
    pub fn as_slice(&self) -> Option<&[E]> {
        // SAFETY: it is initialised, aligned host memory with no work in flight, and `&self` bars writing.
        self.is_on_host().then(|| unsafe { slice::from_raw_parts(self.address(), self.len()) })
    }

    /// The same, for writing.
    pub fn as_mut_slice(&mut self) -> Option<&mut [E]> {
        // SAFETY: as above, and `&mut self` bars any other use.
        self.is_on_host().then(|| unsafe { slice::from_raw_parts_mut(self.address(), self.len()) })
    }

    fn is_on_host(&self) -> bool {
        self.allocation.queue.context().runs_on_host
    }

    /// Views the same memory as another type, as the two sides of an in-place real transform need.
    /// Bytes that do not fill a last element are out of view, but are kept.
    ///
    /// It does not compile if `F` needs a stricter alignment than `E`.
    pub fn cast<F: Pod>(self) -> Buffer<F> {
        const { assert!(size_of::<F>() > 0 && align_of::<F>() <= align_of::<E>()) };
        Buffer { allocation: self.allocation, element: PhantomData }
    }
}

impl<E: Pod> fmt::Debug for Buffer<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Buffer<{}>({} on {})", type_name::<E>(), self.len(), self.device_info())
    }
}
