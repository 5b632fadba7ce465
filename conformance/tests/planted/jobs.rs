//! The suite names each fault planted in a backend's arithmetic, and sees a wrong transform inside a whole job.

use std::convert::Infallible;

use anyfft::backend::{self, Arithmetic, DeviceInfo, HostMemory, HostQueue, Problem};
use anyfft::{Complex, Device, PlanKind, Result};
use anyfft_conformance::{Case, Violation, check};

use crate::backend::{Fault, Plan, Planted, device};
use crate::faults::affordable_cases;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Slip {
    None,
    ForgetsToConjugate,
    LosesTheFactor,
    LosesTheAddend,
    RoundsTheFactorToSingle,
    NeverAdvancesY,
    EndsRowsEarly,
    EndsRowsLate,
}

/// Faultless transforms, and arithmetic of its own.
struct Computing(Slip);

// SAFETY: its memory is the host's, and its work is done when each call returns. A row that ends late breaks the
// promise on purpose, and is only run where the suite puts sentinels after each array.
unsafe impl backend::Device for Computing {
    const RUNS_ON_HOST: bool = true;
    type Memory = HostMemory;
    type Queue = HostQueue;
    type Plan = Plan;

    fn info(&self) -> DeviceInfo {
        Planted::<true>(Fault::None).info()
    }

    fn allocate(&self, bytes: usize) -> Result<HostMemory> {
        HostMemory::new(bytes)
    }

    fn create_queue(&self) -> Result<HostQueue> {
        Ok(HostQueue)
    }

    fn build(&self, problem: &Problem) -> Result<Plan> {
        Planted::<true>(Fault::None).build(problem)
    }

    unsafe fn compute(&self, _: &HostQueue, asked: &Arithmetic, at: [*mut u8; 4]) -> Result<()> {
        let (mut formula, mut axes) = (*asked.formula(), asked.axes().to_vec());
        match self.0 {
            Slip::ForgetsToConjugate => formula.conjugates = false,
            Slip::LosesTheFactor => formula.factor = Complex::ONE,
            Slip::LosesTheAddend => formula.operands[2] = None,
            Slip::RoundsTheFactorToSingle => {
                formula.factor.re = f64::from(formula.factor.re as f32)
            }
            Slip::NeverAdvancesY => axes[0].strides[1] = 0,
            Slip::EndsRowsEarly if axes[0].length > 2 => axes[0].length -= 1,
            Slip::EndsRowsLate if axes.len() == 1 => axes[0].length += 1,
            _ => {}
        }
        let done = Arithmetic::new(formula, axes)?;
        let Ok(()) = done.for_each_row(at, |row| {
            // SAFETY: as for the whole implementation.
            unsafe { done.compute_row(row) };
            Ok::<(), Infallible>(())
        });
        Ok(())
    }
}

fn computing(slip: Slip) -> Device {
    Device::from_backend(Computing(slip)).unwrap()
}

/// Those of one family, or with none the copies, whose checks include each element-wise operation.
fn cases(family: Option<&str>) -> Vec<Case> {
    let mut cases = affordable_cases(5000);
    cases.retain(|case| match family {
        Some(family) => case.family() == family,
        None => case.descriptor().kind() == PlanKind::Copy,
    });
    assert!(cases.len() > 10, "{family:?} has only {} cases", cases.len());
    cases
}

fn violations(device: &Device, cases: &[Case]) -> Vec<Violation> {
    cases.iter().filter_map(|case| Some(check(device, case).failure()?.violation())).collect()
}

const FAMILIES: [&str; 4] = ["extents", "windows", "circular filters", "linear filters"];

#[test]
fn faultless_arithmetic_passes() {
    for family in FAMILIES.map(Some).into_iter().chain([None]) {
        assert_eq!(violations(&computing(Slip::None), &cases(family)), [], "{family:?}");
    }
}

#[test]
fn each_slip_in_an_operation_is_named() {
    for (slip, expected) in [
        (Slip::ForgetsToConjugate, Violation::Inaccurate),
        (Slip::LosesTheFactor, Violation::Inaccurate),
        (Slip::LosesTheAddend, Violation::Inaccurate),
        (Slip::RoundsTheFactorToSingle, Violation::Inaccurate),
        (Slip::NeverAdvancesY, Violation::Inaccurate),
        (Slip::EndsRowsEarly, Violation::Unwritten),
        (Slip::EndsRowsLate, Violation::GuardWritten),
    ] {
        let found = violations(&computing(slip), &cases(None));
        assert!(found.contains(&expected), "{slip:?} gave {found:?}");
    }
}

#[test]
fn a_slip_spoils_the_jobs_that_rely_on_it() {
    for (slip, families) in [
        (Slip::EndsRowsEarly, &FAMILIES[..]),
        (Slip::NeverAdvancesY, &FAMILIES[1..]),
        (Slip::ForgetsToConjugate, &FAMILIES[2..]),
    ] {
        for family in families {
            let found = violations(&computing(slip), &cases(Some(family)));
            assert!(!found.is_empty(), "{slip:?} passed {family}");
        }
    }
}

#[test]
fn a_wrong_transform_is_seen_inside_each_kind_of_job() {
    for fault in [Fault::SingleTwiddles, Fault::SkipsAnElement] {
        for family in FAMILIES {
            let found = violations(&device(fault), &cases(Some(family)));
            assert!(found.contains(&Violation::Inaccurate), "{fault:?} in {family}: {found:?}");
        }
    }
}
