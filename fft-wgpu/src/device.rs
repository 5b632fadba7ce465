//! A wgpu device, as a backend's device.

use std::sync::Arc;

use fft_core::backend::job::Job;
use fft_core::backend::{Arithmetic, Device, DeviceInfo, Formula, Location};
use fft_core::lowering::needs::Verdict;
use fft_core::lowering::{Action, Activity, Kernel, Limits, Lowered, Operation, Vendor};
use fft_core::{Error, MAX_AXES, Problem, Result};

use crate::plan::{Program, WgpuKernel, WgpuPlan};
use crate::runtime::{Context, Timeline};
use crate::{Recording, WgpuMemory, WgpuQueue, arithmetic, blend};

/// Clones are the same device.
#[derive(Clone)]
pub struct WgpuDevice(Arc<Timeline>);

impl WgpuDevice {
    /// Works within the device's own limits and features. `index` is only for its name.
    pub fn new(index: usize, device: wgpu::Device, queue: wgpu::Queue) -> Result<Self> {
        let unrolls = device.adapter_info().device_type != wgpu::DeviceType::Cpu;
        Ok(Self(Timeline::new(Context::new(index, device, queue, unrolls)?)))
    }

    /// For checks: it gets exactly the kernels that a GPU would, even if it is software.
    pub fn with_gpu_kernels(device: wgpu::Device, queue: wgpu::Queue) -> Result<Self> {
        Ok(Self(Timeline::new(Context::new(0, device, queue, true)?)))
    }

    /// Gives addresses to a buffer of the application's, for as long as the result lives.
    pub fn adopt(&self, buffer: &wgpu::Buffer) -> Result<WgpuMemory> {
        WgpuMemory::adopt(&self.0.context, buffer)
    }

    /// A queue that submits nothing, and what it records.
    pub fn start_recording(&self) -> (WgpuQueue, Arc<Recording>) {
        WgpuQueue::recording(&self.0)
    }

    /// Empties the cache of pipelines, and gives their WGSL.
    pub fn take_shaders(&self) -> Vec<String> {
        self.0.context.take_shaders()
    }
}

impl AsRef<Activity> for WgpuDevice {
    fn as_ref(&self) -> &Activity {
        &self.0.context.activity
    }
}

// SAFETY: wgpu zeroes each buffer, and their addresses are aligned. None is ever dereferenced.
unsafe impl Device for WgpuDevice {
    const TAKES_JOBS: bool = true;

    type Memory = WgpuMemory;
    type Queue = WgpuQueue;
    type Plan = WgpuPlan<Self>;

    fn info(&self) -> DeviceInfo {
        self.0.context.info.clone()
    }

    fn allocate(&self, bytes: usize) -> Result<WgpuMemory> {
        WgpuMemory::allocate(&self.0.context, bytes)
    }

    fn create_queue(&self) -> Result<WgpuQueue> {
        Ok(WgpuQueue::new(&self.0))
    }

    fn locate(&self, address: *const u8) -> Result<Location> {
        let is_own = self.0.context.addresses.find(address.addr(), 1).is_ok();
        Ok(if is_own { Location::Own } else { Location::Host })
    }

    fn synchronize(&self) -> Result<()> {
        fft_core::backend::Queue::synchronize(&WgpuQueue::new(&self.0))
    }

    fn host_transfers(&self) -> Option<u64> {
        Some(self.0.context.activity.count(Action::HostTransfer))
    }

    fn build(&self, problem: &Problem) -> Result<Self::Plan> {
        match Job::of(problem) {
            Some(job) => self.build_job(&job),
            None => Lowered::new(self, problem).map(|plan| WgpuPlan::Lowered(Box::new(plan))),
        }
    }

    fn build_job(&self, job: &Job) -> Result<Self::Plan> {
        Program::new(&self.0.context, job).map(WgpuPlan::Native)
    }

    fn prepare(&self, formula: &Formula) -> Result<()> {
        arithmetic::prepare(&self.0.context, formula)
    }

    unsafe fn compute(
        &self,
        queue: &WgpuQueue,
        arithmetic: &Arithmetic,
        operands: [*mut u8; 4],
    ) -> Result<()> {
        queue.run(vec![arithmetic::dispatch(&self.0.context, arithmetic, operands)?])
    }
}

// SAFETY: each kernel walks only the axes that it was generated for.
unsafe impl Vendor for WgpuDevice {
    type Transform = Program;
    type Kernel = WgpuKernel;

    fn limits(&self) -> Limits {
        Limits::new(MAX_AXES, usize::MAX)
    }

    fn takes(&self, _: &Problem) -> Verdict {
        Ok(())
    }

    fn build_transform(&self, problem: &Problem) -> Result<Program> {
        let job = Job::of(problem).ok_or_else(|| Error::unsupported(problem.kind().as_str()))?;
        Program::new(&self.0.context, &job)
    }

    fn build_kernel(&self, kernel: &Kernel) -> Result<WgpuKernel> {
        match kernel.operation() {
            Operation::Copy { scale } => {
                Program::copy(&self.0.context, kernel, scale).map(WgpuKernel::Copy)
            }
            Operation::Blend => blend::Blend::new(&self.0.context, kernel).map(WgpuKernel::Blend),
            // Real inverses take any input, so nothing has to be made Hermitian.
            _ => Err(Error::unsupported(kernel.to_string())),
        }
    }
}
