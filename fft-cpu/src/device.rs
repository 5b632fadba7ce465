//! The engine, as a backend.

use fft_core::backend::engine::Engine;
use fft_core::backend::{
    Arithmetic, Backend, Device, DeviceInfo, DeviceKind, HostFunction, HostMemory, HostQueue,
    Memory, Operands, Plan,
};
use fft_core::{Error, Precision, Problem, Result, Step};

use crate::driver::Program;
use crate::linked::{entrances, link};
use crate::simd::{NAME, Simd};

/// The CPU backend. It has one device, at the level that [`Simd::select`] gives, which computes in the
/// precisions that have been given to [`link`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Cpu;

impl Backend for Cpu {
    const NAME: &'static str = NAME;
    type Device = CpuDevice;

    fn devices() -> Result<Vec<DeviceInfo>> {
        Ok(vec![Self::open(0)?.info()])
    }

    fn open(index: usize) -> Result<CpuDevice> {
        match index {
            0 => Ok(CpuDevice { simd: Simd::select()? }),
            _ => Err(Error::unavailable(NAME, format!("it has no device {index}, only 0"))),
        }
    }
}

/// This processor, at one level of SIMD.
#[derive(Debug, Clone)]
pub struct CpuDevice {
    simd: Simd,
}

impl CpuDevice {
    /// A device that uses nothing wider than `simd`, which the processor must have. It has every precision.
    pub fn new(simd: Simd) -> Result<Self> {
        Precision::ALL.iter().copied().for_each(link);
        Ok(Self { simd: simd.require()? })
    }
}

// SAFETY: its memory is the host's, and a plan has finished when `execute` returns.
unsafe impl Device for CpuDevice {
    const RUNS_ON_HOST: bool = true;
    type Memory = HostMemory;
    type Queue = HostQueue;
    type Plan = CpuPlan;

    fn info(&self) -> DeviceInfo {
        DeviceInfo::new(
            NAME,
            0,
            DeviceKind::Cpu,
            format!("{}, {}", std::env::consts::ARCH, self.simd),
        )
    }

    fn allocate(&self, bytes: usize) -> Result<HostMemory> {
        HostMemory::new(bytes)
    }

    fn allocate_workspace(&self, bytes: usize) -> Result<Box<dyn Memory>> {
        Ok(Box::new(HostMemory::uninitialised(bytes)?))
    }

    fn create_queue(&self) -> Result<HostQueue> {
        Ok(HostQueue)
    }

    fn build(&self, problem: &Problem) -> Result<CpuPlan> {
        problem.require_plain("the engine")?;
        if problem.is_empty() {
            return Err(Error::unsupported("a batch of zero needs no plan"));
        }
        Ok(CpuPlan(Box::new((entrances(problem.precision())?.build)(problem, self.simd)?)))
    }

    unsafe fn compute(
        &self,
        _: &HostQueue,
        arithmetic: &Arithmetic,
        operands: [*mut u8; 4],
    ) -> Result<()> {
        let compute = entrances(arithmetic.formula().target.precision)?.compute;
        // SAFETY: the caller keeps the same contract, and this is the function for its precision.
        unsafe { compute(arithmetic, operands, self.simd) };
        Ok(())
    }

    fn engine(&self) -> Option<&dyn Engine> {
        Some(&self.simd)
    }
}

/// A transform planned for the CPU.
pub struct CpuPlan(
    /// The box keeps it where its function points.
    Box<Program>,
);

// SAFETY: a program touches only its problem's elements and its workspace, writes the input only
// where the route allows, and reads no scratch that it has not written.
unsafe impl Plan for CpuPlan {
    type Queue = HostQueue;

    #[inline]
    fn workspace_bytes(&self) -> usize {
        self.0.workspace_bytes()
    }

    fn table_bytes(&self) -> usize {
        self.0.table_bytes()
    }

    fn steps(&self) -> Vec<Step> {
        self.0.steps()
    }

    fn as_function(&self) -> Option<HostFunction> {
        self.0.as_function()
    }

    fn can_weight_ends() -> bool {
        true
    }

    unsafe fn execute(&self, _: &HostQueue, operands: &Operands) -> Result<()> {
        // SAFETY: the caller vouches for the operands.
        unsafe { self.0.run(operands) };
        Ok(())
    }
}
