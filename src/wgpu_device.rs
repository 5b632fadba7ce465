//! Plans on an application's own wgpu device, buffers and command encoders.

use std::fmt;

use bytemuck::Pod;
use fft_wgpu::wgpu;

use crate::allocation::Allocation;
use crate::{Buffer, Device, Queue, Result};

/// A `wgpu::Device` of yours on which plans run, on your buffers and with no copy. Clones are the same device.
///
/// anyfft keeps within the limits and features that you asked for, and leaves your error handlers alone. Its work and
/// yours go to the same `wgpu::Queue`, so they run in the order of their submission.
///
/// ```no_run
/// use anyfft::{Complex, Descriptor, WgpuDevice, wgpu};
///
/// # fn frame(device: &wgpu::Device, queue: &wgpu::Queue, samples: &wgpu::Buffer, bins: &wgpu::Buffer) -> anyfft::Result<()> {
/// let ffts = WgpuDevice::new(device, queue)?;
/// let plan = Descriptor::real_forward::<f32>([1024]).plan(ffts.device())?;
/// let (signal, mut spectrum) = (ffts.buffer::<f32>(samples)?, ffts.buffer::<Complex<f32>>(bins)?);
///
/// let mut encoder = device.create_command_encoder(&Default::default());
/// ffts.record(&mut encoder, |recorder| plan.on(recorder).execute(&signal, &mut spectrum))?;
/// queue.submit([encoder.finish()]);
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct WgpuDevice {
    device: Device,
    backend: fft_wgpu::WgpuDevice,
}

impl WgpuDevice {
    /// Adopts `device`, whose `queue` this is. It has double precision if you asked for `Features::SHADER_F64`.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let backend = fft_wgpu::WgpuDevice::new(0, device.clone(), queue.clone())?;
        Ok(Self { device: Device::from_backend(backend.clone())?, backend })
    }

    /// The device to plan on. It also makes buffers and queues, like any other.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The whole of `buffer` as an array of `E`, which keeps it alive. [Views](Buffer::view) give its parts.
    ///
    /// Its usage must include `STORAGE`, and its size must be a multiple of 4 bytes. To be read or written from the
    /// host it also needs `COPY_SRC` or `COPY_DST`.
    ///
    /// Two arrays of the same `buffer` are not known to overlap, so never give them to one call. To transform
    /// a buffer into itself, plan [`in_place`](crate::Descriptor::in_place).
    pub fn buffer<E: Pod>(&self, buffer: &wgpu::Buffer) -> Result<Buffer<E>> {
        self.device.context().check_process()?;
        let (memory, bytes) = (Box::new(self.backend.adopt(buffer)?), buffer.size() as usize);
        // SAFETY: wgpu initialises every buffer. Other work on it can spoil results, but no memory of the host's.
        Buffer::new(unsafe { Allocation::of_memory(self.device.default_queue(), memory, bytes) })
    }

    /// Writes to `encoder` all the plans, filters and arithmetic that `work` gives to its queue, as one compute pass.
    /// They run when you submit it, and may be dropped before that. If `work` fails, nothing is written.
    ///
    /// The queue takes only [`Buffer`]s, cannot be waited for, and ends with this call. A plan that needs a workspace
    /// gets a new one for each call, unless you have [reserved](crate::Plan::reserve_workspace) or
    /// [supplied](crate::Call::with_workspace) one.
    pub fn record<R>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        work: impl FnOnce(&Queue) -> Result<R>,
    ) -> Result<R> {
        self.device.context().check_process()?;
        let (queue, recording) = self.backend.start_recording();
        let outcome = work(&Queue::new(Box::new(queue), self.device.context().clone()));
        recording.end(outcome.is_ok().then_some(encoder));
        outcome
    }
}

impl fmt::Debug for WgpuDevice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "WgpuDevice({})", self.device)
    }
}
