//! What a vendor's crate supplies for the runtime beneath its FFT library.

use std::ffi::{c_int, c_void};

use fft_core::backend::{DeviceInfo, DeviceKind, Location};
use fft_core::{Error, Result};

use crate::ffi::{Compiler, Pinning, Program, Runtime, Stream};
use crate::{RuntimeCompiler, Text};

/// How a device's name starts if it is software in a GPU's place.
const STAND_IN: &str = "CPU stand-in";

/// The functions that CUDA and HIP have in common, loaded.
pub struct Api {
    /// The backend's name.
    pub backend: &'static str,
    /// Devices, memory, streams, events and modules.
    pub runtime: Runtime,
    /// Or why there is none. Nothing but pinned buffers needs it.
    pub pinning: Result<Pinning, String>,
    /// Or why there is none, and what to install. Nothing but lowering's kernels needs it.
    pub compiler: Result<RuntimeCompiler, String>,
    /// As [`DeviceInfo::software`].
    pub software: Vec<(&'static str, String)>,
}

impl Api {
    /// Starts the runtime and lists its devices, each named by `describe` from its model, its kind and the
    /// runtime's handle. If it does not start, or has none, the error ends with `advice`.
    pub fn devices(
        &self,
        advice: &str,
        describe: impl Fn(String, DeviceKind, c_int) -> Result<String>,
    ) -> Result<Vec<DeviceInfo>> {
        let mut count = 0;
        // SAFETY: they take no flags, and a place for the count.
        let started = unsafe {
            (self.runtime.initialize(0).check())
                .and_then(|()| self.runtime.count_devices(&mut count).check())
        };
        if count == 0 {
            let cause = started.map_or_else(|error| error.to_string(), |()| "no device".into());
            return Err(Error::unavailable(self.backend, format!("{cause}: {advice}")));
        }
        let info = |index| {
            let (device, mut name) = (self.device(index)?, [0_u8; 256]);
            // SAFETY: the name has the capacity given.
            unsafe { self.runtime.device_name(name.as_mut_ptr().cast(), 256, device) }.check()?;
            let Text(name) = Text::within(&name);
            let kind = if name.starts_with(STAND_IN) { DeviceKind::Cpu } else { DeviceKind::Gpu };
            let info = DeviceInfo::new(self.backend, index, kind, describe(name, kind, device)?);
            Ok(self
                .software
                .iter()
                .fold(info, |info, (name, version)| info.with_software(name, version)))
        };
        started.and_then(|()| (0..count as usize).map(info).collect())
    }

    /// The runtime's handle for the device at `index` of its list.
    pub fn device(&self, index: usize) -> Result<c_int> {
        let mut device = 0;
        // SAFETY: it takes a place for the handle.
        unsafe { self.runtime.device(&mut device, index as c_int) }.check().map(|()| device)
    }
}

/// The calls on one opened device whose shapes differ between CUDA and HIP.
///
/// # Safety
/// Each method does what it says, on the device that the rest of its [`Api`] then works on.
pub unsafe trait Driver: Send + Sync + 'static {
    /// Makes this the calling thread's device. The result is for [`leave`](Self::leave).
    fn enter(&self) -> Result<c_int>;

    /// Gives the thread back the device that it had.
    fn leave(&self, entered: c_int);

    /// Submits a copy, from or to the host or within the device.
    ///
    /// # Safety
    /// The device is entered, and both are valid for `bytes` until the copy has ended.
    unsafe fn copy(
        &self,
        source: *const c_void,
        target: *mut c_void,
        bytes: usize,
        stream: Stream,
    ) -> Result<()>;

    /// Submits the zeroing of device memory.
    ///
    /// # Safety
    /// As for [`copy`](Self::copy).
    unsafe fn zero(&self, target: *mut c_void, bytes: usize, stream: Stream) -> Result<()>;

    /// As [`Device::locate`](fft_core::backend::Device::locate), with the device entered.
    fn locate(&self, address: *const c_void) -> Result<Location>;

    /// Whether an event can still be waited for once its stream has been destroyed.
    fn events_outlive_streams(&self) -> bool;

    /// What to compile for, as the compiler's `--gpu-architecture` takes it.
    fn architecture(&self) -> Result<String>;

    /// What a program compiled to, ready to be loaded as a module.
    ///
    /// # Safety
    /// `program` has compiled, by `compiler`.
    unsafe fn code(&self, compiler: &Compiler, program: Program) -> Result<Vec<u8>> {
        // SAFETY: the caller vouches for it.
        unsafe { compiler.machine_code(program) }
    }
}
