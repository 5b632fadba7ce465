//! Object-safe forms of the backend traits, so that no application type names a backend.

use std::any::Any;
use std::ffi::c_void;

use fft_core::backend::engine::Engine;
use fft_core::backend::job::Job;
use fft_core::backend::{
    self, Arithmetic, Capture, Formula, HostFunction, Location, Memory, Operands,
};

use crate::{Error, Result, Step};
use fft_core::Problem;

pub(crate) trait DynDevice: Send + Sync {
    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>>;
    fn allocate_pinned(&self, bytes: usize) -> Result<Box<dyn Memory>>;
    fn allocate_workspace(&self, bytes: usize) -> Result<Box<dyn Memory>>;
    fn create_queue(&self) -> Result<Box<dyn DynQueue>>;
    unsafe fn wrap_queue(&self, handle: *mut c_void) -> Result<Box<dyn DynQueue>>;
    fn build(&self, problem: &Problem) -> Result<Box<dyn DynPlan>>;
    fn takes_jobs(&self) -> bool;
    fn build_job(&self, job: &Job) -> Result<Box<dyn DynPlan>>;
    fn locate(&self, address: *const u8) -> Result<Location>;
    fn synchronize(&self) -> Result<()>;
    fn host_transfers(&self) -> Option<u64>;
    fn can_weight_ends(&self) -> bool;
    fn engine(&self) -> Option<&dyn Engine>;
    fn prepare(&self, formula: &Formula) -> Result<()>;

    /// # Safety
    /// As [`backend::Device::compute`], and `queue` comes from this device.
    unsafe fn compute(
        &self,
        queue: &dyn DynQueue,
        arithmetic: &Arithmetic,
        operands: [*mut u8; 4],
    ) -> Result<()>;
}

impl<D: backend::Device> DynDevice for D {
    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>> {
        Ok(Box::new(D::allocate(self, bytes)?))
    }

    fn allocate_pinned(&self, bytes: usize) -> Result<Box<dyn Memory>> {
        D::allocate_pinned(self, bytes)
    }

    fn allocate_workspace(&self, bytes: usize) -> Result<Box<dyn Memory>> {
        D::allocate_workspace(self, bytes)
    }

    fn create_queue(&self) -> Result<Box<dyn DynQueue>> {
        Ok(Box::new(D::create_queue(self)?))
    }

    unsafe fn wrap_queue(&self, handle: *mut c_void) -> Result<Box<dyn DynQueue>> {
        // SAFETY: the caller keeps the contract of the method that this one stands for.
        Ok(Box::new(unsafe { D::wrap_queue(self, handle) }?))
    }

    fn build(&self, problem: &Problem) -> Result<Box<dyn DynPlan>> {
        Ok(Box::new(D::build(self, problem)?))
    }

    fn takes_jobs(&self) -> bool {
        D::TAKES_JOBS
    }

    fn build_job(&self, job: &Job) -> Result<Box<dyn DynPlan>> {
        Ok(Box::new(D::build_job(self, job)?))
    }

    fn locate(&self, address: *const u8) -> Result<Location> {
        D::locate(self, address)
    }

    fn synchronize(&self) -> Result<()> {
        D::synchronize(self)
    }

    fn host_transfers(&self) -> Option<u64> {
        D::host_transfers(self)
    }

    fn can_weight_ends(&self) -> bool {
        <D::Plan as backend::Plan>::can_weight_ends()
    }

    fn engine(&self) -> Option<&dyn Engine> {
        D::engine(self)
    }

    fn prepare(&self, formula: &Formula) -> Result<()> {
        D::prepare(self, formula)
    }

    unsafe fn compute(
        &self,
        queue: &dyn DynQueue,
        arithmetic: &Arithmetic,
        operands: [*mut u8; 4],
    ) -> Result<()> {
        // SAFETY: a device makes one type of queue. The caller vouches for the rest.
        unsafe {
            D::compute(self, &*std::ptr::from_ref(queue).cast::<D::Queue>(), arithmetic, operands)
        }
    }
}

pub(crate) trait DynQueue: Send + Sync {
    unsafe fn upload(&self, host: *const u8, device: *mut u8, bytes: usize) -> Result<()>;
    unsafe fn download(&self, device: *const u8, host: *mut u8, bytes: usize) -> Result<()>;
    unsafe fn start_upload(&self, pinned: *const u8, device: *mut u8, bytes: usize) -> Result<()>;
    unsafe fn start_download(&self, device: *const u8, pinned: *mut u8, bytes: usize)
    -> Result<()>;
    fn record(&self) -> Result<Box<dyn DynEvent>>;
    fn wait_for(&self, event: &dyn DynEvent) -> Result<()>;
    fn synchronize(&self) -> Result<()>;
    fn native_handle(&self) -> Option<*mut c_void>;
    fn is_per_thread(&self) -> bool;
    fn capture(&self) -> Result<Option<Capture>>;
    fn retains_captured_memory(&self) -> bool;
}

impl<Q: backend::Queue> DynQueue for Q {
    unsafe fn upload(&self, host: *const u8, device: *mut u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller keeps the contract of the method that this one stands for.
        unsafe { Q::upload(self, host, device, bytes) }
    }

    unsafe fn download(&self, device: *const u8, host: *mut u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller keeps the contract of the method that this one stands for.
        unsafe { Q::download(self, device, host, bytes) }
    }

    unsafe fn start_upload(&self, pinned: *const u8, device: *mut u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller keeps the contract of the method that this one stands for.
        unsafe { Q::start_upload(self, pinned, device, bytes) }
    }

    unsafe fn start_download(
        &self,
        device: *const u8,
        pinned: *mut u8,
        bytes: usize,
    ) -> Result<()> {
        // SAFETY: the caller keeps the contract of the method that this one stands for.
        unsafe { Q::start_download(self, device, pinned, bytes) }
    }

    fn record(&self) -> Result<Box<dyn DynEvent>> {
        Ok(Box::new(Q::record(self)?))
    }

    fn wait_for(&self, event: &dyn DynEvent) -> Result<()> {
        let event = (event as &dyn Any).downcast_ref().ok_or_else(|| {
            Error::invalid("event", "another backend's", "must come from the queue's device")
        })?;
        Q::wait_for(self, event)
    }

    fn synchronize(&self) -> Result<()> {
        Q::synchronize(self)
    }

    fn native_handle(&self) -> Option<*mut c_void> {
        Q::native_handle(self)
    }

    fn is_per_thread(&self) -> bool {
        Q::is_per_thread(self)
    }

    fn capture(&self) -> Result<Option<Capture>> {
        Q::capture(self)
    }

    fn retains_captured_memory(&self) -> bool {
        Q::retains_captured_memory(self)
    }
}

pub(crate) trait DynEvent: backend::Event + Any {}

impl<E: backend::Event> DynEvent for E {}

pub(crate) trait DynPlan: Send + Sync {
    fn workspace_bytes(&self) -> usize;
    fn table_bytes(&self) -> usize;
    fn steps(&self) -> Vec<Step>;
    fn is_lowered(&self) -> bool;
    fn as_function(&self) -> Option<HostFunction>;

    /// # Safety
    /// As [`backend::Plan::execute`], and `queue` comes from the plan's device.
    unsafe fn execute(&self, queue: &dyn DynQueue, operands: &Operands) -> Result<()>;
}

impl<P: backend::Plan> DynPlan for P {
    fn workspace_bytes(&self) -> usize {
        P::workspace_bytes(self)
    }

    fn table_bytes(&self) -> usize {
        P::table_bytes(self)
    }

    fn steps(&self) -> Vec<Step> {
        P::steps(self)
    }

    fn is_lowered(&self) -> bool {
        P::is_lowered(self)
    }

    fn as_function(&self) -> Option<HostFunction> {
        P::as_function(self)
    }

    unsafe fn execute(&self, queue: &dyn DynQueue, operands: &Operands) -> Result<()> {
        // SAFETY: a device makes one type of queue, which is its plans'. A checked downcast would
        // cost the smallest transforms a tenth of their time. The caller vouches for the rest.
        unsafe { P::execute(self, &*std::ptr::from_ref(queue).cast::<P::Queue>(), operands) }
    }
}
