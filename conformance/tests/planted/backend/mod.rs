//! A direct-DFT backend, written as one outside anyfft would be, with at most one fault.

mod dft;
mod view;

use std::sync::atomic::{AtomicBool, Ordering};

use anyfft::backend::{
    self, Axis, DeviceInfo, DeviceKind, HostMemory, HostQueue, Operands, Problem,
};
use anyfft::{Complex, Device, Error, PlanKind, Precision, Result, Step, f16};
use dft::Dft;
use view::View;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    None,
    /// Not a fault, as the device declares it.
    NoDouble,
    WrongSign,
    SwappedAxes,
    InverseRealToRealKind,
    LostScale,
    SingleTwiddles,
    ScalesAfterRoundingToHalf,
    LeaksImaginaryDc,
    ReadsGap,
    ClobbersInput,
    WritesGap,
    ScalesGap,
    WritesDisposableInputsGap,
    WritesPastEnd,
    WritesPastWorkspace,
    SkipsAnElement,
    NeedsCleanWorkspace,
    DiffersOnSecondRun,
    RefusesNegativeStrides,
    Panics,
}

/// A device named `planted` that takes host slices as they are.
pub fn device(fault: Fault) -> Device {
    Device::from_backend(Planted::<true>(fault)).unwrap()
}

/// The same, but host slices are staged through its own memory, as for a GPU.
pub fn staging_device(fault: Fault) -> Device {
    Device::from_backend(Planted::<false>(fault)).unwrap()
}

pub struct Planted<const ON_HOST: bool>(pub Fault);

// SAFETY: its memory is the host's, and its work is done when each call returns.
unsafe impl<const ON_HOST: bool> backend::Device for Planted<ON_HOST> {
    const RUNS_ON_HOST: bool = ON_HOST;
    type Memory = HostMemory;
    type Queue = HostQueue;
    type Plan = Plan;

    fn info(&self) -> DeviceInfo {
        let info = DeviceInfo::new("planted", 0, DeviceKind::Cpu, "direct <DFT> & \"faults\"");
        if self.0 == Fault::NoDouble { info.without_double() } else { info }
    }

    fn allocate(&self, bytes: usize) -> Result<HostMemory> {
        HostMemory::new(bytes)
    }

    fn create_queue(&self) -> Result<HostQueue> {
        Ok(HostQueue)
    }

    fn build(&self, problem: &Problem) -> Result<Plan> {
        let runs_backwards = problem.axes().iter().any(|axis| axis.input_stride() < 0);
        if self.0 == Fault::RefusesNegativeStrides && runs_backwards {
            return Err(Error::unsupported("negative strides"));
        }
        Ok(Plan { problem: problem.clone(), fault: self.0, has_run: AtomicBool::new(false) })
    }
}

pub struct Plan {
    problem: Problem,
    fault: Fault,
    has_run: AtomicBool,
}

impl Plan {
    /// How far each element of one side is from its first, in index order.
    fn distances(&self, stride: fn(&Axis) -> isize, halved_by: PlanKind) -> Vec<isize> {
        let axes = self.problem.batch_axes().iter().chain(self.problem.axes());
        let mut axes: Vec<_> = axes.map(|axis| (axis.length(), stride(axis))).collect();
        if self.problem.kind() == halved_by {
            let (length, _) = axes.last_mut().unwrap();
            *length = *length / 2 + 1;
        }
        axes.into_iter().fold(vec![0], |starts, (length, stride)| {
            let line = |start| (0..length as isize).map(move |index| start + index * stride);
            starts.into_iter().flat_map(line).collect()
        })
    }

    fn transform(&self, mut values: Vec<Complex<f64>>) -> Vec<Complex<f64>> {
        let (problem, kind) = (&self.problem, self.problem.kind());
        let mut lengths: Vec<_> = problem.axes().iter().map(Axis::length).collect();
        let mut dft = Dft {
            kind,
            sign: if kind.is_inverse() { 1.0 } else { -1.0 },
            round_twiddle: |exact| exact,
        };
        let mut scale = problem.scale();
        match self.fault {
            Fault::WrongSign => dft.sign = -dft.sign,
            Fault::SwappedAxes if kind == PlanKind::ComplexForward => lengths.reverse(),
            Fault::LostScale => scale = 1.0,
            Fault::SingleTwiddles => dft.round_twiddle = |exact| f64::from(exact as f32),
            Fault::LeaksImaginaryDc if kind == PlanKind::RealInverse => {
                values[0].re -= values[0].im;
            }
            _ => {}
        }
        let rounds_early = self.fault == Fault::ScalesAfterRoundingToHalf
            && problem.precision() == Precision::Half;
        let overflows = |sum: Complex<f64>| rounds_early && f16::from_f64(sum.re).is_infinite();
        let scaled = |sum| if overflows(sum) { f64::INFINITY.into() } else { sum * scale };
        let r2r_axis = |axis: &Axis| Some((axis.length(), axis.r2r_kind()?));
        let mut r2r_axes: Vec<_> = problem.axes().iter().filter_map(r2r_axis).collect();
        if self.fault == Fault::InverseRealToRealKind {
            r2r_axes.iter_mut().for_each(|(_, kind)| *kind = kind.inverse());
        }
        let sums = match kind {
            PlanKind::RealToReal => dft.run_real_to_real(&r2r_axes, values),
            _ => dft.run(&lengths, values),
        };
        sums.into_iter().map(scaled).collect()
    }
}

/// The first place between `distances` that is none of them.
fn first_gap(distances: &[isize]) -> Option<isize> {
    let mut sorted = distances.to_vec();
    sorted.sort_unstable();
    sorted.windows(2).find(|pair| pair[1] > pair[0] + 1).map(|pair| pair[0] + 1)
}

// SAFETY: without a fault it touches only the problem's elements. The faults break that promise on
// purpose, but only the suite runs them, and they stay within the guard zones that it provides.
unsafe impl backend::Plan for Plan {
    type Queue = HostQueue;

    fn workspace_bytes(&self) -> usize {
        size_of::<f64>()
    }

    fn table_bytes(&self) -> usize {
        0
    }

    fn steps(&self) -> Vec<Step> {
        Vec::new()
    }

    unsafe fn execute(&self, _: &HostQueue, operands: &Operands) -> Result<()> {
        let (problem, precision) = (&self.problem, self.problem.precision());
        let input = View { precision, side: *problem.input(), planes: operands.input() };
        let output = View { precision, side: *problem.output(), planes: operands.output() };
        let sources = self.distances(Axis::input_stride, PlanKind::RealInverse);
        let mut targets = self.distances(Axis::output_stride, PlanKind::RealForward);
        let workspace = operands.workspace().cast::<f64>();
        let is_second_run = self.has_run.fetch_xor(true, Ordering::Relaxed);

        // SAFETY: as for the whole implementation.
        unsafe {
            let mut values: Vec<_> = sources.iter().map(|&source| input.read(source)).collect();
            match (self.fault, first_gap(&sources)) {
                (Fault::ReadsGap, Some(gap)) => values[0] += input.read(gap) * 0.0,
                (Fault::WritesDisposableInputsGap, Some(gap)) if problem.is_input_disposable() => {
                    input.write(gap, Complex::ZERO);
                }
                (Fault::ClobbersInput, _) => input.write(sources[0], Complex::ZERO),
                (Fault::NeedsCleanWorkspace, _) => values[0] += workspace.read(),
                (Fault::WritesPastWorkspace, _) => workspace.add(1).write(0.0),
                (Fault::SkipsAnElement, _) => targets.truncate(targets.len() - 1),
                (Fault::DiffersOnSecondRun, _) if is_second_run => {
                    values[0] *= 1.0 + precision.epsilon();
                }
                (Fault::Panics, _) if problem.points() == 5 => panic!("no radix \u{1}<5>"),
                _ => {}
            }
            for (&target, value) in targets.iter().zip(self.transform(values)) {
                output.write(target, value);
            }
            match (self.fault, first_gap(&targets)) {
                (Fault::WritesGap, Some(gap)) => output.write(gap, Complex::ZERO),
                (Fault::ScalesGap, Some(gap)) => output.write(gap, output.read(gap) * 2.0),
                // Planes are equally long, so past the one with the lesser offset there is a gap.
                (Fault::WritesPastEnd, _) if !problem.output().array_type().is_planar() => {
                    output.write(targets.iter().max().unwrap() + 1, Complex::ZERO);
                }
                _ => {}
            }
        }
        Ok(())
    }
}
