//! One rank's part of a filter. The product does not care where a bin lies, so the spectrum is never transposed back.

use anyfft::{
    Buffer, Complex, Descriptor, Device, Error, Norm, Operand, Placement, PlanKind, Precision,
    Queue, Real, Response, Result, shaped,
};

use super::group::Group;
use super::transform::{Array, Part};
use crate::Block;
use crate::decomposition::{Whole, with_hints};

/// Each call that takes a group is collective, and gives every rank the same error.
pub struct FilterPart {
    /// The forward transform, and the inverse.
    pub parts: [Part; 2],
    queue: Queue,
    /// The transform of the input.
    bins: Buffer<u8>,
    /// A complex factor for each bin of one member.
    factors: Buffer<u8>,
    has_factors: bool,
}

impl FilterPart {
    /// As [`Part::new`], for a filter's descriptor.
    pub fn new(
        group: &Group,
        device: &Device,
        filter: &Descriptor,
        [input, output]: [&Block; 2],
    ) -> Result<Self> {
        let [forward, inverse] = group.agree(transforms(filter))?;
        let forward = Part::new(group, device, forward, (input, None))?;
        let spectrum = forward.blocks()[1];
        let inverse = forward.followed_by(group, inverse, output)?;
        let bytes = [
            forward.array_bytes()[1],
            spectrum.len().saturating_mul(2 * filter.precision().bytes()),
        ];
        let own = || Ok((device.create_queue()?, device.zeros(bytes[0])?, device.zeros(bytes[1])?));
        let (queue, bins, factors) = group.agree(own())?;
        Ok(Self { parts: [forward, inverse], queue, bins, factors, has_factors: false })
    }

    /// As [`Part::prepare`]. The spectrum has an array of its own, so one preparation serves either placement.
    pub fn prepare(&mut self) -> Result<()> {
        self.parts.iter_mut().try_for_each(|part| part.prepare(Placement::OutOfPlace))
    }

    /// The bins that this rank multiplies. They are row-major.
    pub fn spectrum_block(&self) -> &Block {
        self.parts[0].blocks()[1]
    }

    /// Its arrays, message buffers and workspace.
    pub fn workspace_bytes(&self) -> usize {
        self.parts[0].workspace_bytes() + self.bins.len() + self.factors.len()
    }

    /// Copies a real or complex factor for each bin of the spectrum's block. It is not collective.
    pub fn set_factors(&mut self, factors: &(impl Operand + ?Sized)) -> Result<()> {
        let factors = shaped(factors, [self.spectrum_block().len()]);
        let device = &self.parts[0].device;
        // SAFETY: the view is dropped at once, and this borrows the buffer exclusively.
        unsafe {
            match self.precision() {
                Precision::Double => {
                    self.queue.copy(&factors, &mut complex::<f64>(device, &self.factors)?)
                }
                _ => self.queue.copy(&factors, &mut complex::<f32>(device, &self.factors)?),
            }
        }?;
        self.queue.synchronize().map(|()| self.has_factors = true)
    }

    /// # Safety
    /// As for [`Part::run`].
    pub unsafe fn run(
        &mut self,
        group: &mut Group,
        ready: Result<()>,
        [input, output]: [Array; 2],
    ) -> Result<()> {
        let unset =
            || Error::invalid("spectrum", "not set", "set it before the filter's first call");
        let ready = ready.and_then(|()| self.has_factors.then_some(()).ok_or_else(unset));
        let bins = Array { address: self.bins.address(), is_resident: true };
        let multiply =
            if self.precision() == Precision::Double { multiply::<f64> } else { multiply::<f32> };
        let Self { parts: [forward, inverse], queue, bins: all, factors, .. } = self;
        let device = &forward.device.clone();
        // SAFETY: the caller vouches for its arrays, and the bins are ours alone.
        unsafe {
            forward.run(group, ready, [input, bins], |_| multiply(device, queue, factors, all))?;
            inverse.run(group, Ok(()), [bins, output], |_| Ok(()))
        }
    }

    fn precision(&self) -> Precision {
        self.parts[0].decomposition.whole.descriptor.precision()
    }
}

/// # Safety
/// The result is dropped before `bytes` is used again.
unsafe fn complex<T: Real>(device: &Device, bytes: &Buffer<u8>) -> Result<Buffer<Complex<T>>> {
    // SAFETY: it is the device's memory, and the caller keeps other uses away.
    unsafe { device.wrap_buffer(bytes.address().cast(), bytes.len() / size_of::<Complex<T>>()) }
}

fn multiply<T: Real>(
    device: &Device,
    queue: &Queue,
    factors: &Buffer<u8>,
    bins: &mut Buffer<u8>,
) -> Result<()> {
    if bins.is_empty() {
        return Ok(());
    }
    // SAFETY: both are dropped here, and only the one that is borrowed exclusively is written.
    let (factors, mut bins) =
        unsafe { (complex::<T>(device, factors)?, complex::<T>(device, bins)?) };
    let shape = [bins.len() / factors.len(), factors.len()];
    queue.multiply_in_place(&factors, &mut shaped(&mut bins, shape))?;
    queue.synchronize()
}

/// The forward transform and the inverse of which `filter` is made.
fn transforms(filter: &Descriptor) -> Result<[Whole; 2]> {
    let filter = filter.clone().out_of_place();
    filter.validate()?;
    let kind = match filter.kind() {
        PlanKind::ComplexFilter => PlanKind::ComplexForward,
        PlanKind::RealFilter => PlanKind::RealForward,
        other => return Err(Error::invalid("kind", other, "must be that of a filter")),
    };
    let plain = |kind| {
        Descriptor::new(kind, filter.precision(), filter.lengths())
            .batch_axes(filter.batch_lengths())
    };
    let layouts = |it: &Descriptor| [it.input_layout(), it.output_layout()];
    let is_plain = *filter.response() == Response::Spectrum
        && filter.input_window().is_none()
        && filter.kernel_batch_lengths().iter().all(|&kernels| kernels == 1)
        && layouts(&filter) == layouts(&plain(filter.kind()));
    if !is_plain {
        let reason = "a distributed filter has one spectrum, and no taps, extents, window or layout of its own";
        return Err(Error::unsupported(reason));
    }
    let forward = with_hints(plain(kind).norm(Norm::Backward), filter.hints());
    Ok([Whole::new(&forward)?, Whole::new(&forward.inverse().scale(filter.scale_factor()))?])
}
