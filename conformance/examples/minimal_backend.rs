//! A whole backend, with the conformance runner as its `main`. It takes packed 1-D batches out of place,
//! and lowering does the rest.

use std::process::ExitCode;
use std::sync::Arc;

use anyfft::backend::{Device, DeviceInfo, DeviceKind, HostMemory, HostQueue, Operands, Problem};
use anyfft::lowering::{HostKernel, Kernel, Limits, Lowered, Primitive, Vendor, needs};
use anyfft::{Complex, PlanKind, Precision, Result};
use rustfft::{Fft, FftDirection, FftPlanner};

fn main() -> Result<ExitCode> {
    let device = anyfft::Device::from_backend(Minimal)?;
    Ok(anyfft_conformance::run_command(std::env::args_os(), &[device], &mut std::io::stdout()))
}

#[derive(Clone)]
struct Minimal;

// SAFETY: `HostMemory` is zeroed and aligned host memory, and all work ends before its call returns.
unsafe impl Device for Minimal {
    type Memory = HostMemory;
    type Queue = HostQueue;
    type Plan = Lowered<Self>;
    const RUNS_ON_HOST: bool = true;

    fn info(&self) -> DeviceInfo {
        DeviceInfo::new("minimal", 0, DeviceKind::Cpu, "rustfft, a line at a time")
    }

    fn allocate(&self, bytes: usize) -> Result<HostMemory> {
        HostMemory::new(bytes)
    }

    fn create_queue(&self) -> Result<HostQueue> {
        Ok(HostQueue)
    }

    fn build(&self, problem: &Problem) -> Result<Self::Plan> {
        Lowered::new(self, problem)
    }
}

// SAFETY: `Lines` touches only its packed rows and its workspace, and `HostKernel` its elements.
unsafe impl Vendor for Minimal {
    type Transform = Lines;
    type Kernel = HostKernel;

    fn limits(&self) -> Limits {
        Limits::new(1, usize::MAX)
    }

    fn takes(&self, problem: &Problem) -> needs::Verdict {
        needs::full_precision(problem)?;
        needs::interleaved(problem)?;
        needs::plain_layout(problem, 1)?;
        needs::packed(problem)?;
        needs::out_of_place(problem)?;
        needs::unscaled(problem)
    }

    fn build_transform(&self, problem: &Problem) -> Result<Lines> {
        let (kind, precision) = (problem.kind(), problem.precision());
        let direction =
            if kind.is_inverse() { FftDirection::Inverse } else { FftDirection::Forward };
        let fft = FftPlanner::new().plan_fft(problem.points(), direction);
        Ok(Lines { fft, kind, precision, count: problem.batch_count() })
    }

    fn build_kernel(&self, kernel: &Kernel) -> Result<HostKernel> {
        Ok(HostKernel::new(kernel))
    }
}

/// A batch of packed lines. Each is widened to complex `f64`, so one FFT serves every kind.
struct Lines {
    fft: Arc<dyn Fft<f64>>,
    kind: PlanKind,
    precision: Precision,
    count: usize,
}

impl Primitive for Lines {
    type Queue = HostQueue;

    fn workspace_bytes(&self) -> usize {
        (self.fft.len() + self.fft.get_inplace_scratch_len()) * size_of::<Complex<f64>>()
    }

    unsafe fn submit(&self, _: &HostQueue, operands: &Operands) -> Result<()> {
        let (n, precision) = (self.fft.len(), self.precision);
        // Each side's elements in a line, and reals in an element.
        let ((inputs, input_parts), (outputs, output_parts)) = match self.kind {
            PlanKind::RealForward => ((n, 1), (n / 2 + 1, 2)),
            PlanKind::RealInverse => ((n / 2 + 1, 2), (n, 1)),
            _ => ((n, 2), (n, 2)),
        };
        // SAFETY: The workspace is aligned, of the size asked for, and this call's alone.
        let workspace = unsafe {
            let len = n + self.fft.get_inplace_scratch_len();
            std::slice::from_raw_parts_mut(operands.workspace().cast::<Complex<f64>>(), len)
        };
        let (line, scratch) = workspace.split_at_mut(n);
        let (mut input, mut output) = (operands.input()[0], operands.output()[0]);
        for _ in 0..self.count {
            for value in &mut line[..inputs] {
                *value = Complex::ZERO;
                for part in [&mut value.re, &mut value.im].into_iter().take(input_parts) {
                    // SAFETY: The input is packed, and each of its reals is visited once.
                    *part = unsafe { precision.read(input) };
                    input = input.wrapping_add(precision.bytes());
                }
            }
            // A real inverse has only half of its spectrum. The imaginary parts of the zero and
            // Nyquist bins end up in the result's, which are dropped, as the contract asks.
            for k in inputs..n {
                line[k] = line[n - k].conj();
            }
            self.fft.process_with_scratch(line, scratch);
            for value in &line[..outputs] {
                for part in [value.re, value.im].into_iter().take(output_parts) {
                    // SAFETY: The output is packed, and each of its reals is visited once.
                    unsafe { precision.write(output, part) };
                    output = output.wrapping_add(precision.bytes());
                }
            }
        }
        Ok(())
    }
}
