//! Host memory that a device copies to and from by itself.

use std::any::type_name;
use std::marker::PhantomData;
use std::{fmt, slice};

use bytemuck::Pod;

use crate::allocation::Allocation;
use crate::in_flight::{Access, Submission};
use crate::{Buffer, Error, Queue, Result};

/// An array of `E` on the host, from [`Device::pinned_zeros`](crate::Device::pinned_zeros).
///
/// [`Queue::start_upload`] and [`Queue::start_download`] copy it without waiting, so that transfers on one
/// queue overlap transforms on another. Its slices also serve as ordinary host arrays, and travel faster.
/// Like a [`Buffer`] it knows the work in flight on it, and waits as long as it must.
///
/// ```
/// use anyfft::{Complex, Descriptor, Device};
///
/// let device = Device::best()?;
/// let plan = Descriptor::complex_forward::<f32>([256]).in_place().plan(&device)?;
/// let (mut host, mut data) = (device.pinned_zeros(256)?, device.zeros(256)?);
/// host.as_mut_slice()?.fill(Complex::new(1.0_f32, 0.0));
///
/// let queue = device.create_queue()?;
/// queue.start_upload(&host, &mut data)?;
/// plan.on(&queue).execute_in_place(&mut data)?;
/// queue.start_download(&data, &mut host)?;
/// assert_eq!(host.as_slice()?[0].re, 256.0); // waits for all three
/// # Ok::<(), anyfft::Error>(())
/// ```
pub struct PinnedBuffer<E> {
    allocation: Allocation,
    element: PhantomData<E>,
}

impl<E: Pod> PinnedBuffer<E> {
    pub(crate) fn new(allocation: Allocation) -> Result<Self> {
        allocation.check_holds::<E>().map(|()| Self { allocation, element: PhantomData })
    }

    /// For [`Queue::start_raw_copy`].
    #[doc(hidden)]
    pub fn address(&mut self) -> *mut E {
        self.allocation.address.cast()
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.allocation.bytes / size_of::<E>()
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The elements, once any download into them has finished.
    pub fn as_slice(&self) -> Result<&[E]> {
        self.allocation.wait(Access::Read)?;
        // SAFETY: it is initialised, aligned host memory. The last write has ended, and `&self` bars more.
        Ok(unsafe { slice::from_raw_parts(self.allocation.address.cast(), self.len()) })
    }

    /// The elements, once every copy to or from them has finished.
    pub fn as_mut_slice(&mut self) -> Result<&mut [E]> {
        self.allocation.wait(Access::Write)?;
        // SAFETY: as above, and every use has ended.
        Ok(unsafe { slice::from_raw_parts_mut(self.allocation.address.cast(), self.len()) })
    }
}

/// Copies that need not be done when they return.
impl Queue {
    /// Submits a copy of `host` into `buffer`, which must be as long.
    pub fn start_upload<E: Pod>(
        &self,
        host: &PinnedBuffer<E>,
        buffer: &mut Buffer<E>,
    ) -> Result<()> {
        let lengths = [host.len(), buffer.len()];
        self.transfer::<E>(&host.allocation, &buffer.allocation, lengths, |from, to, bytes| {
            // SAFETY: `transfer` keeps both valid, and free of conflicting work, until the copy ends.
            unsafe { self.backend().start_upload(from, to, bytes) }
        })
    }

    /// Submits a copy of `buffer` into `host`, which must be as long.
    pub fn start_download<E: Pod>(
        &self,
        buffer: &Buffer<E>,
        host: &mut PinnedBuffer<E>,
    ) -> Result<()> {
        let lengths = [host.len(), buffer.len()];
        self.transfer::<E>(&buffer.allocation, &host.allocation, lengths, |from, to, bytes| {
            // SAFETY: as for the upload.
            unsafe { self.backend().start_download(from, to, bytes) }
        })
    }

    /// For fft-mpi, which orders its own work.
    ///
    /// # Safety
    /// `host` is in a [`PinnedBuffer`] of this device, and `device` is its memory. Both hold `bytes`, and until the copy
    /// has ended nothing else touches its target or writes its source.
    #[doc(hidden)]
    pub unsafe fn start_raw_copy(
        &self,
        host: *mut u8,
        device: *mut u8,
        bytes: usize,
        is_upload: bool,
    ) -> Result<()> {
        self.context().check_process()?;
        // SAFETY: the caller vouches for both.
        unsafe {
            match is_upload {
                true => self.backend().start_upload(host, device, bytes),
                false => self.backend().start_download(device, host, bytes),
            }
        }
    }

    /// Orders `start` after the work that it conflicts with, and notes it on both sides.
    fn transfer<E>(
        &self,
        source: &Allocation,
        target: &Allocation,
        [host_len, buffer_len]: [usize; 2],
        start: impl FnOnce(*const u8, *mut u8, usize) -> Result<()>,
    ) -> Result<()> {
        if host_len != buffer_len {
            let rule = format!("must equal the buffer's, {buffer_len}");
            return Err(Error::invalid("pinned buffer length", host_len, rule));
        }
        let uses = [(source, Access::Read), (target, Access::Write)];
        let context = self.context();
        context.check_process()?;
        uses.iter().try_for_each(|(it, _)| context.check_owns("buffer", it.queue.context()))?;
        let start = || start(source.address, target.address, host_len * size_of::<E>());
        if context.runs_on_host {
            return start();
        }
        let uses = uses.map(|(allocation, access)| (&allocation.in_flight, access));
        let submission = Submission::new(self, self.backend().capture()?);
        uses.iter().try_for_each(|(in_flight, access)| submission.order(in_flight, *access))?;
        start()?;
        submission.note(uses)
    }
}

impl<E: Pod> fmt::Debug for PinnedBuffer<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let device = &self.allocation.queue.context().info;
        write!(f, "PinnedBuffer<{}>({} for {device})", type_name::<E>(), self.len())
    }
}
