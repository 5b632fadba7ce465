//! A CUDA or HIP device with an FFT library on it, as a backend's device.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::sync::Arc;

use fft_core::backend::{Arithmetic, Device, DeviceInfo, Formula, Location, Memory};
use fft_core::lowering::needs::Verdict;
use fft_core::lowering::{Action, Activity, Kernel, Limits, Lowered, Primitive, Vendor};
use fft_core::{Error, Problem, Result};

use crate::arithmetic::ArithmeticKernels;
use crate::kernel::GpuKernel;
use crate::memory::GpuMemory;
use crate::modules::Modules;
use crate::{Api, Context, Driver, GpuQueue, geometry};

/// A transform that a vendor's FFT library has planned, and the rules of that library.
///
/// # Safety
/// What it builds touches only the elements that it was built for, and its own workspace.
pub unsafe trait FftLibrary: Primitive<Queue = GpuQueue> + Sized {
    /// The most axes that one call transforms.
    const MAX_RANK: usize;

    /// As [`Vendor::takes`].
    fn takes(problem: &Problem) -> Verdict;

    /// As [`Vendor::build_transform`], for a problem that it takes.
    fn plan(context: &Arc<Context>, problem: &Problem) -> Result<Self>;
}

/// A device on which the library `L` runs. Clones are the same device.
pub struct GpuDevice<L>(Arc<Shared>, PhantomData<L>);

struct Shared {
    info: DeviceInfo,
    arithmetic: ArithmeticKernels,
    modules: Modules,
    /// Zeroes new memory without waiting behind anyone's transforms.
    zeroing: GpuQueue,
    context: Arc<Context>,
}

impl<L> GpuDevice<L> {
    /// Opens the device at `index` of `devices`, which `api` listed, with the driver that `open` makes
    /// from the runtime's handle for it.
    pub fn open<D: Driver>(
        api: &'static Api,
        devices: Vec<DeviceInfo>,
        index: usize,
        open: impl FnOnce(std::ffi::c_int) -> Result<D>,
    ) -> Result<Self> {
        let absent = || Error::unavailable(api.backend, format!("it has no device {index}"));
        let info = devices.into_iter().nth(index).ok_or_else(absent)?;
        let driver = Box::new(open(api.device(index)?)?);
        let context = Arc::new(Context {
            api,
            driver,
            activity: Activity::default(),
            relays: Default::default(),
        });
        let zeroing = GpuQueue::new(&context)?;
        let shared = Shared {
            info,
            arithmetic: ArithmeticKernels::default(),
            modules: Modules::default(),
            zeroing,
            context,
        };
        Ok(Self(Arc::new(shared), PhantomData))
    }

    /// What to make the vendor's own calls within.
    pub fn context(&self) -> &Arc<Context> {
        &self.0.context
    }
}

impl<L> Clone for GpuDevice<L> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<L> AsRef<Activity> for GpuDevice<L> {
    fn as_ref(&self) -> &Activity {
        self.0.context.activity()
    }
}

// SAFETY: both runtimes align allocations to 256 bytes, and each is zeroed before it is returned.
unsafe impl<L: FftLibrary> Device for GpuDevice<L> {
    type Memory = GpuMemory;
    type Queue = GpuQueue;
    type Plan = Lowered<Self>;

    fn info(&self) -> DeviceInfo {
        self.0.info.clone()
    }

    fn allocate(&self, bytes: usize) -> Result<GpuMemory> {
        GpuMemory::on_device(&self.0.zeroing, bytes)
    }

    fn allocate_pinned(&self, bytes: usize) -> Result<Box<dyn Memory>> {
        Ok(Box::new(GpuMemory::pinned(&self.0.context, bytes)?))
    }

    fn create_queue(&self) -> Result<GpuQueue> {
        GpuQueue::new(&self.0.context)
    }

    /// `handle` is a `CUstream` or a `hipStream_t`. Null is the legacy default stream.
    unsafe fn wrap_queue(&self, handle: *mut c_void) -> Result<GpuQueue> {
        // SAFETY: the caller vouches for the handle.
        Ok(unsafe { GpuQueue::wrap(&self.0.context, handle) })
    }

    fn locate(&self, address: *const u8) -> Result<Location> {
        self.0.context.within(|| self.0.context.driver.locate(address.cast()))
    }

    fn synchronize(&self) -> Result<()> {
        let context = &self.0.context;
        context.activity.note(Action::HostWait);
        // SAFETY: it takes nothing.
        context.within(|| unsafe { context.api.runtime.synchronize_device() }.check())
    }

    fn host_transfers(&self) -> Option<u64> {
        Some(self.0.context.activity.count(Action::HostTransfer))
    }

    fn build(&self, problem: &Problem) -> Result<Lowered<Self>> {
        Lowered::new(self, problem)
    }

    fn prepare(&self, formula: &Formula) -> Result<()> {
        self.0.arithmetic.function(&self.0.context, &self.0.modules, formula).map(drop)
    }

    unsafe fn compute(
        &self,
        queue: &GpuQueue,
        arithmetic: &Arithmetic,
        operands: [*mut u8; 4],
    ) -> Result<()> {
        // SAFETY: the caller keeps the same contract.
        unsafe {
            self.0.arithmetic.launch(
                (&self.0.context, &self.0.modules),
                queue,
                arithmetic,
                operands,
            )
        }
    }
}

// SAFETY: the library vouches for its transforms, and the kernels walk only their own axes.
unsafe impl<L: FftLibrary> Vendor for GpuDevice<L> {
    type Transform = L;
    type Kernel = GpuKernel;

    fn limits(&self) -> Limits {
        // Both libraries load a pair of reals as one vector. Only rocFFT has planes, which it loads apart.
        Limits::new(L::MAX_RANK, geometry::MAX_AXES).needing_complex_alignment_unless_planar()
    }

    fn takes(&self, problem: &Problem) -> Verdict {
        L::takes(problem)
    }

    fn build_transform(&self, problem: &Problem) -> Result<L> {
        L::takes(problem).map_err(Error::unsupported)?;
        L::plan(&self.0.context, problem)
    }

    fn build_kernel(&self, kernel: &Kernel) -> Result<GpuKernel> {
        GpuKernel::new(&self.0.context, &self.0.modules, kernel)
    }
}
