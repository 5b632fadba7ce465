//! CUDA devices, as a backend.

use std::ffi::{c_int, c_void};
use std::ptr;

use fft_core::backend::{Backend, DeviceInfo, DeviceKind, Location};
use fft_core::{Error, Result};
use fft_gpu::ffi::{Compiler, Program, Stream};
use fft_gpu::{Driver, GpuDevice, Status, fetch};

use crate::ffi::{self, Nvrtc};
use crate::library::{Toolkit, toolkit};
use crate::transform::CufftTransform;

/// The cuFFT backend. It lists devices in CUDA's order.
#[derive(Debug)]
#[non_exhaustive]
pub struct Cufft;

impl Backend for Cufft {
    const NAME: &'static str = crate::NAME;
    type Device = GpuDevice<CufftTransform>;

    fn devices() -> Result<Vec<DeviceInfo>> {
        let Toolkit { api, version, .. } = toolkit()?;
        api.devices("it needs an NVIDIA GPU with its kernel driver loaded", |model, kind, _| {
            // What stands in for the driver stands in for cuFFT too, and must not take its name.
            Ok(if kind == DeviceKind::Gpu { format!("{model}, cuFFT {version}") } else { model })
        })
    }

    fn open(index: usize) -> Result<Self::Device> {
        let toolkit = toolkit()?;
        GpuDevice::open(&toolkit.api, Self::devices()?, index, |device| {
            let mut context = ptr::null_mut();
            // SAFETY: it takes a place for the context, which the driver's drop releases.
            unsafe { toolkit.cuda.retain_context(&mut context, device) }.check()?;
            Ok(CudaDriver { toolkit, device, context })
        })
    }
}

/// What NVRTC compiles to, with the compute capability as in `sm_90`.
#[derive(Clone, Copy)]
enum Target {
    /// It loads on any driver of the same major version, which PTX from a newer NVRTC does not.
    MachineCode(c_int),
    /// For a GPU that is newer than NVRTC.
    Ptx(c_int),
}

struct CudaDriver {
    toolkit: &'static Toolkit,
    device: c_int,
    /// The device's primary context.
    context: ffi::Context,
}

impl CudaDriver {
    fn nvrtc(&self) -> Result<&Nvrtc> {
        self.toolkit.nvrtc.as_ref().ok_or_else(|| Error::unsupported("NVRTC is absent"))
    }

    fn target(&self) -> Result<Target> {
        let own = self.toolkit.cuda.capability(self.device).map_err(Status::into_error)?;
        let (nvrtc, mut count) = (self.nvrtc()?, 0);
        // SAFETY: the first takes a place for the count, and the list has as many as were counted.
        let known = unsafe {
            nvrtc.count_architectures(&mut count).check()?;
            let mut known = vec![0; count as usize];
            nvrtc.architectures(known.as_mut_ptr()).check().map(|()| known)?
        };
        match known.into_iter().filter(|&known| known <= own).max() {
            Some(older) if older < own => Ok(Target::Ptx(older)),
            Some(_) => Ok(Target::MachineCode(own)),
            None => Err(Error::unsupported(format!(
                "this NVRTC is too new for a GPU of sm_{own}: install that of CUDA 12"
            ))),
        }
    }
}

// SAFETY: a context may be current on any number of threads.
unsafe impl Send for CudaDriver {}
// SAFETY: as above.
unsafe impl Sync for CudaDriver {}

// SAFETY: each method is the one driver call that does as it says.
unsafe impl Driver for CudaDriver {
    fn enter(&self) -> Result<c_int> {
        // SAFETY: the context is retained.
        unsafe { self.toolkit.cuda.push_context(self.context) }.check().map(|()| 0)
    }

    fn leave(&self, _: c_int) {
        // SAFETY: it takes a place for the context, which is the one that `enter` pushed.
        let _ = unsafe { self.toolkit.cuda.pop_context(&mut ptr::null_mut()) };
    }

    unsafe fn copy(
        &self,
        source: *const c_void,
        target: *mut c_void,
        bytes: usize,
        stream: Stream,
    ) -> Result<()> {
        // SAFETY: the caller vouches for both, and the driver tells them apart by their addresses.
        unsafe { self.toolkit.cuda.copy(target, source.cast_mut(), bytes, stream) }.check()
    }

    unsafe fn zero(&self, target: *mut c_void, bytes: usize, stream: Stream) -> Result<()> {
        // SAFETY: the caller vouches for it.
        unsafe { self.toolkit.cuda.fill(target, 0, bytes, stream) }.check()
    }

    fn locate(&self, address: *const c_void) -> Result<Location> {
        let mut attributes = [ffi::MEMORY_TYPE, ffi::IS_MANAGED, ffi::DEVICE_ORDINAL];
        // An address that CUDA does not know leaves these zero.
        let mut values = [0_u32; 3];
        let mut places = values.each_mut().map(|value| ptr::from_mut(value).cast());
        // SAFETY: each attribute has a place, and none takes more than 32 bits.
        unsafe {
            self.toolkit.cuda.locate(
                3,
                attributes.as_mut_ptr(),
                places.as_mut_ptr(),
                address.cast_mut(),
            )
        }
        .check()?;
        Ok(match values {
            [_, 1..=u32::MAX, index] => Location::Managed(index as usize),
            [ffi::DEVICE_MEMORY, _, index]
                if self.toolkit.api.device(index as usize)? == self.device =>
            {
                Location::Own
            }
            [ffi::DEVICE_MEMORY, _, index] => Location::Sibling(index as usize),
            _ => Location::Host,
        })
    }

    fn events_outlive_streams(&self) -> bool {
        true
    }

    fn architecture(&self) -> Result<String> {
        Ok(match self.target()? {
            Target::MachineCode(capability) => format!("sm_{capability}"),
            Target::Ptx(capability) => format!("compute_{capability}"),
        })
    }

    unsafe fn code(&self, compiler: &Compiler, program: Program) -> Result<Vec<u8>> {
        let nvrtc = self.nvrtc()?;
        // SAFETY: the caller vouches for the program, which was compiled to this target.
        unsafe {
            match self.target()? {
                Target::MachineCode(_) => compiler.machine_code(program),
                Target::Ptx(_) => {
                    fetch(|it| nvrtc.ptx_size(program, it), |it| nvrtc.ptx(program, it))
                }
            }
        }
    }
}

impl Drop for CudaDriver {
    fn drop(&mut self) {
        // SAFETY: it was retained once, and all that was made in it has gone.
        let _ = unsafe { self.toolkit.cuda.release_context(self.device) };
    }
}
