//! SYCL devices, as a backend.

use std::ffi::c_void;
use std::sync::Arc;

use fft_core::backend::{Arithmetic, Backend, Device, DeviceInfo, DeviceKind, Formula, Location};
use fft_core::lowering::needs::Verdict;
use fft_core::lowering::{Action, Activity, Kernel, Limits, Lowered, Vendor};
use fft_core::{Error, Problem, Result};

use crate::arithmetic;
use crate::compiler::{Kernels, Route};
use crate::ffi::{Handle, Shim};
use crate::kernel::{self, OneMklKernel};
use crate::listing::SyclDevice;
use crate::memory::OneMklMemory;
use crate::queue::OneMklQueue;
use crate::transform::OneMklTransform;
use crate::{NAME, library, listing, support};

/// The oneMKL backend. It lists each Intel GPU once, and then the SYCL CPU device.
#[derive(Debug)]
#[non_exhaustive]
pub struct OneMkl;

impl Backend for OneMkl {
    const NAME: &'static str = NAME;
    type Device = OneMklDevice;

    fn devices() -> Result<Vec<DeviceInfo>> {
        let shim = library::shim()?;
        Ok(listed(shim)?.iter().enumerate().map(|(index, it)| it.info(shim, index)).collect())
    }

    fn open(index: usize) -> Result<OneMklDevice> {
        open(index, Route::of)
    }
}

impl OneMkl {
    /// Opens a device that gets its kernels as Level Zero's do, so that tests can follow that route
    /// without a GPU.
    #[doc(hidden)]
    pub fn open_with_ocloc(index: usize) -> Result<OneMklDevice> {
        open(index, |_| Route::Ocloc)
    }
}

fn open(index: usize, route: fn(&SyclDevice) -> Route) -> Result<OneMklDevice> {
    let shim = library::shim()?;
    let absent = || Error::unavailable(NAME, format!("it has no device {index}"));
    let device = listed(shim)?.into_iter().nth(index).ok_or_else(absent)?;
    // SAFETY: it takes nothing, and any thread may call it.
    if !device.is_gpu && !unsafe { (shim.select_sound_host_code)() } {
        let reason = "this program has already started oneMKL's AVX-512 code, which gets some \
            transforms wrong: set MKL_ENABLE_INSTRUCTIONS=AVX2";
        return Err(Error::unavailable(NAME, reason));
    }
    // SAFETY: these two make and destroy a device.
    let handle = unsafe {
        shim.create("sycl::queue", shim.close_device, |it| {
            (shim.open_device)(device.index_in_shim, it)
        })
    }?;
    Ok(OneMklDevice(Arc::new(Context {
        kernels: Kernels::new(route(&device)),
        handle,
        shim,
        info: device.info(shim, index),
        device,
        activity: Activity::default(),
    })))
}

/// As [`listing::list`], but never empty.
fn listed(shim: &Shim) -> Result<Vec<SyclDevice>> {
    let devices = listing::list(shim)?;
    if !devices.is_empty() {
        return Ok(devices);
    }
    // OpenCL's loader knows only what is registered or named, and a library cannot safely set a variable.
    let runtime = library::sycl_file(shim).map(|sycl| sycl.with_file_name("libintelocl.so"));
    let for_cpu = match runtime.filter(|file| file.exists()) {
        Some(file) => format!("set OCL_ICD_FILENAMES={}", file.display()),
        None => "install intel-opencl-rt, and name its libintelocl.so in OCL_ICD_FILENAMES".into(),
    };
    let reason = format!(
        "SYCL finds no device. For a GPU, install Intel's driver (libze1, libze-intel-gpu1, \
         intel-opencl-icd and intel-ocloc) and get access to /dev/dri. For the CPU device, {for_cpu}"
    );
    Err(Error::unavailable(NAME, reason))
}

/// What everything that a device makes keeps alive.
pub(crate) struct Context {
    pub kernels: Kernels,
    pub handle: Handle,
    pub shim: &'static Shim,
    pub device: SyclDevice,
    pub info: DeviceInfo,
    pub activity: Activity,
}

/// A SYCL device, in its platform's default context. Clones are the same device.
#[derive(Clone)]
pub struct OneMklDevice(Arc<Context>);

impl AsRef<Activity> for OneMklDevice {
    fn as_ref(&self) -> &Activity {
        &self.0.activity
    }
}

// SAFETY: the shim aligns and zeroes each allocation before it returns.
unsafe impl Device for OneMklDevice {
    type Memory = OneMklMemory;
    type Queue = OneMklQueue;
    type Plan = Lowered<Self>;

    fn info(&self) -> DeviceInfo {
        self.0.info.clone()
    }

    fn allocate(&self, bytes: usize) -> Result<OneMklMemory> {
        OneMklMemory::new(&self.0, bytes)
    }

    fn create_queue(&self) -> Result<OneMklQueue> {
        // SAFETY: null asks for a new queue.
        unsafe { OneMklQueue::new(&self.0, std::ptr::null()) }
    }

    /// `handle` points to a `sycl::queue`, in order or not, which is copied.
    unsafe fn wrap_queue(&self, handle: *mut c_void) -> Result<OneMklQueue> {
        if handle.is_null() {
            return Err(Error::invalid("queue", "null", "must point to a sycl::queue"));
        }
        // SAFETY: the caller vouches for the handle.
        unsafe { OneMklQueue::new(&self.0, handle) }
    }

    #[allow(clippy::not_unsafe_ptr_arg_deref, reason = "SYCL only looks the address up")]
    fn locate(&self, address: *const u8) -> Result<Location> {
        const HOST: isize = -1;
        const OWN: isize = -2;
        let (Context { shim, handle, .. }, mut owner) = (&*self.0, HOST);
        // SAFETY: it takes a device, any address, and a place for the answer.
        shim.check("sycl::get_pointer_type", unsafe {
            (shim.locate)(handle.get(), address, &mut owner)
        })?;
        match owner {
            HOST => Ok(Location::Host),
            OWN => Ok(Location::Own),
            _ => {
                let index = listed(shim)?.iter().position(|it| it.index_in_shim == owner as usize);
                let rule = "is on a SYCL device that oneMKL does not list";
                index
                    .map(Location::Sibling)
                    .ok_or_else(|| Error::invalid("array", format_args!("{address:p}"), rule))
            }
        }
    }

    fn host_transfers(&self) -> Option<u64> {
        Some(self.0.activity.count(Action::HostTransfer))
    }

    fn build(&self, problem: &Problem) -> Result<Lowered<Self>> {
        Lowered::new(self, problem)
    }

    fn prepare(&self, formula: &Formula) -> Result<()> {
        arithmetic::kernel(&self.0, formula).map(drop)
    }

    unsafe fn compute(
        &self,
        queue: &OneMklQueue,
        arithmetic: &Arithmetic,
        operands: [*mut u8; 4],
    ) -> Result<()> {
        // SAFETY: the caller keeps the same contract.
        unsafe { arithmetic::submit(&self.0, queue, arithmetic, operands) }
    }
}

// SAFETY: oneMKL is told every stride of a problem that it takes, and the kernels walk their own.
unsafe impl Vendor for OneMklDevice {
    type Transform = OneMklTransform;
    type Kernel = OneMklKernel;

    fn limits(&self) -> Limits {
        let limits = Limits::new(support::MAX_RANK, kernel::MAX_AXES);
        // A GPU's kernels may load a complex number as one vector.
        if self.0.info.kind() == DeviceKind::Gpu {
            limits.needing_complex_alignment()
        } else {
            limits
        }
    }

    fn takes(&self, problem: &Problem) -> Verdict {
        support::takes(problem, self.0.info.kind())
    }

    fn build_transform(&self, problem: &Problem) -> Result<OneMklTransform> {
        self.takes(problem).map_err(Error::unsupported)?;
        OneMklTransform::new(&self.0, problem)
    }

    fn build_kernel(&self, kernel: &Kernel) -> Result<OneMklKernel> {
        OneMklKernel::new(&self.0, kernel)
    }
}
