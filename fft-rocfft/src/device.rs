//! HIP devices, as a backend.

use std::ffi::{c_int, c_void};

use fft_core::Result;
use fft_core::backend::{Backend, DeviceInfo, Location};
use fft_gpu::ffi::Stream;
use fft_gpu::{Driver, GpuDevice};
use once_cell::sync::OnceCell;

use crate::ffi::{self, BY_ADDRESS, Hip};
use crate::installation::INSTALLATION;
use crate::library::{Rocm, rocm};
use crate::properties::Properties;
use crate::transform::RocfftTransform;

/// The rocFFT backend. It lists devices in HIP's order.
#[derive(Debug)]
#[non_exhaustive]
pub struct Rocfft;

impl Backend for Rocfft {
    const NAME: &'static str = crate::NAME;
    type Device = GpuDevice<RocfftTransform>;

    fn devices() -> Result<Vec<DeviceInfo>> {
        let Rocm { api, properties, version, .. } = rocm()?;
        api.devices(INSTALLATION.needs, |model, _, device| {
            Ok(format!("{model}, {}, rocFFT {version}", properties.architecture(device)?))
        })
    }

    fn open(index: usize) -> Result<Self::Device> {
        static SET_UP: OnceCell<()> = OnceCell::new();
        let Rocm { api, hip, properties, fft, .. } = rocm()?;
        GpuDevice::open(api, Self::devices()?, index, |device| {
            // SAFETY: there is a device, without which 1.0.27 aborts. There is no clean-up to match,
            // since that would pull rocFFT from under a program that also calls it directly.
            SET_UP.get_or_try_init(|| unsafe { fft.set_up() }.check())?;
            Ok(HipDriver { hip, properties, device })
        })
    }
}

struct HipDriver {
    hip: &'static Hip,
    properties: &'static Properties,
    device: c_int,
}

// SAFETY: each method is the one HIP call that does as it says.
unsafe impl Driver for HipDriver {
    fn enter(&self) -> Result<c_int> {
        let mut previous = 0;
        // SAFETY: it takes a place for the device.
        unsafe { self.hip.current_device(&mut previous) }.check()?;
        if previous != self.device {
            // SAFETY: it takes any number.
            unsafe { self.hip.set_device(self.device) }.check()?;
        }
        Ok(previous)
    }

    fn leave(&self, previous: c_int) {
        if previous != self.device {
            // SAFETY: it takes any number. The device was the thread's a moment ago.
            let _ = unsafe { self.hip.set_device(previous) };
        }
    }

    unsafe fn copy(
        &self,
        source: *const c_void,
        target: *mut c_void,
        bytes: usize,
        stream: Stream,
    ) -> Result<()> {
        // SAFETY: the caller vouches for both.
        unsafe { self.hip.copy(target, source, bytes, BY_ADDRESS, stream) }.check()
    }

    unsafe fn zero(&self, target: *mut c_void, bytes: usize, stream: Stream) -> Result<()> {
        // SAFETY: the caller vouches for it.
        unsafe { self.hip.fill(target, 0, bytes, stream) }.check()
    }

    /// The numbers of the kinds of memory changed in ROCm 6, so this goes by which addresses the memory has.
    fn locate(&self, address: *const c_void) -> Result<Location> {
        let mut attributes = [0_u64; ffi::ATTRIBUTES_BYTES / 8];
        // SAFETY: there is room for the attributes.
        let status = unsafe { self.hip.locate(attributes.as_mut_ptr().cast(), address) };
        // ROCm 5 refuses an address that it does not know. Checking also clears HIP's last error.
        let is_unknown = status.code() == ffi::INVALID_VALUE;
        status.check().or_else(|error| if is_unknown { Ok(()) } else { Err(error) })?;
        let integer = |at: usize| (attributes[at / 8] >> (at % 8 * 8)) as c_int;
        let has = |address_at: usize| attributes[address_at / 8] != 0;
        let is_on_device =
            has(ffi::DEVICE_ADDRESS_IN_ATTRIBUTES) && !has(ffi::HOST_ADDRESS_IN_ATTRIBUTES);
        Ok(match integer(ffi::DEVICE_IN_ATTRIBUTES) {
            device if integer(ffi::IS_MANAGED_IN_ATTRIBUTES) != 0 => {
                Location::Managed(device as usize)
            }
            _ if !is_on_device => Location::Host,
            device if device == self.device => Location::Own,
            device => Location::Sibling(device as usize),
        })
    }

    fn events_outlive_streams(&self) -> bool {
        false
    }

    /// hipRTC can ask HIP itself, but from 5.6 to 6.3 it looks for a link that only development packages have.
    fn architecture(&self) -> Result<String> {
        self.properties.architecture(self.device)
    }
}
