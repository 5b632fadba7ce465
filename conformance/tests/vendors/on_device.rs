//! A vendor's device, with a plan that fails if the host takes any part in executing it.

use anyfft::backend::{Arithmetic, Device, Formula, Operands, Plan, Problem};
use anyfft::lowering::Action;
use anyfft::{DeviceInfo, Result, Step};

use crate::common::Counted;

pub struct OnDevice<D>(pub D);

/// With the size of one of its complex numbers.
pub struct OnDevicePlan<D: Device>(D::Plan, D, usize);

// SAFETY: the real device does everything.
unsafe impl<D: Counted> Device for OnDevice<D> {
    type Memory = D::Memory;
    type Queue = D::Queue;
    type Plan = OnDevicePlan<D>;

    fn info(&self) -> DeviceInfo {
        self.0.info()
    }

    fn allocate(&self, bytes: usize) -> Result<Self::Memory> {
        self.0.allocate(bytes)
    }

    fn create_queue(&self) -> Result<D::Queue> {
        self.0.create_queue()
    }

    fn build(&self, problem: &Problem) -> Result<Self::Plan> {
        Ok(OnDevicePlan(self.0.build(problem)?, self.0.clone(), 2 * problem.precision().bytes()))
    }

    fn prepare(&self, formula: &Formula) -> Result<()> {
        self.0.prepare(formula)
    }

    unsafe fn compute(
        &self,
        queue: &D::Queue,
        arithmetic: &Arithmetic,
        operands: [*mut u8; 4],
    ) -> Result<()> {
        let counts = || {
            [Action::HostTransfer, Action::HostWait, Action::KernelLaunch]
                .map(|it| self.0.as_ref().count(it))
        };
        let [transfers, waits, launches] = counts();
        // SAFETY: the caller keeps the same contract.
        unsafe { self.0.compute(queue, arithmetic, operands) }?;
        assert_eq!(counts(), [transfers, waits, launches + 1], "{arithmetic:?} is not one launch");
        Ok(())
    }
}

// SAFETY: the real plan does everything.
unsafe impl<D: Counted> Plan for OnDevicePlan<D> {
    type Queue = D::Queue;

    fn workspace_bytes(&self) -> usize {
        self.0.workspace_bytes()
    }

    fn table_bytes(&self) -> usize {
        self.0.table_bytes()
    }

    fn steps(&self) -> Vec<Step> {
        self.0.steps()
    }

    fn is_lowered(&self) -> bool {
        self.0.is_lowered()
    }

    unsafe fn execute(&self, queue: &D::Queue, operands: &Operands) -> Result<()> {
        let count = |action| self.1.as_ref().count(action);
        let on_host = || [Action::HostTransfer, Action::HostWait].map(count);
        let on_device = || self.1.steps().iter().sum::<u64>();
        let before = (on_host(), on_device());
        // SAFETY: the caller keeps the same contract.
        unsafe { self.0.execute(queue, operands) }?;
        // A call on planes that the library cannot take at their addresses waits for its stand-ins.
        let mut planes = operands.input().into_iter().chain(operands.output());
        let is_aligned = planes.all(|plane| plane.addr().is_multiple_of(self.2));
        let [transfers, waits] = on_host();
        assert_eq!(transfers, before.0[0], "the host copied");
        assert!(waits == before.0[1] || !is_aligned, "the host waited");
        assert!(on_device() - before.1 >= self.steps().len() as u64, "a step was not submitted");
        Ok(())
    }
}
