//! The slow path for planes that are less aligned than the library needs.
//!
//! Only memory that the user allocated can be misaligned, and that is not known until the plan runs.
//! The same schedule then runs on aligned copies with the same layout, so the result has the same bits.
//! Such a call allocates the copies and waits for its work, so that other calls need no workspace for
//! them. It also builds its own copy kernels, so that a native plan needs no run-time compiler.

use super::arrays::{Arrays, INPUT, OUTPUT};
use super::place::Buffer;
use super::schedule::{Schedule, Task, Work};
use super::submit::submit;
use super::{Format, Kernel, Vendor};
use crate::backend::{Memory, Operands, Queue};
use crate::{Error, Placement, Problem, Result};

pub(super) struct Realigner<V: Vendor> {
    vendor: V,
    alignment: usize,
    /// For the input and the output: the planes that the library sees and needs aligned, and the size of each.
    seen_planes: [usize; 2],
    plane_bytes: [[usize; 2]; 2],
    /// For the input and the output: a copy between two arrays of its layout.
    copies: [(Task, Kernel); 2],
    is_in_place: bool,
}

impl<V: Vendor> Realigner<V> {
    /// `None` if no pointer can be misaligned for this schedule.
    pub fn new(vendor: &V, problem: &Problem, schedule: &Schedule) -> Result<Option<Self>> {
        let (limits, precision) = (vendor.limits(), problem.precision());
        let sides = [(Buffer::Input, problem.input()), (Buffer::Output, problem.output())];
        let seen_planes = sides.map(|(buffer, side)| {
            let mut calls =
                schedule.tasks.iter().filter(|task| matches!(task.work, Work::Transform(_)));
            let is_seen =
                calls.any(|call| call.source.buffer == buffer || call.target.buffer == buffer);
            let is_strict =
                limits.alignment(Format::new(precision, side.array_type())) > precision.bytes();
            if is_seen && is_strict { side.array_type().planes() } else { 0 }
        });
        if seen_planes == [0, 0] {
            return Ok(None);
        }
        let arrays = Arrays::new(problem)?;
        let copy = |array: usize| {
            let task = Task::copy(&arrays, &arrays.all[array], &arrays.all[array], 1.0, limits);
            let Work::Kernel(kernel, _) = &task.work else { unreachable!("a copy is a kernel") };
            (task.clone(), kernel.clone())
        };
        Ok(Some(Self {
            vendor: vendor.clone(),
            alignment: 2 * precision.bytes(),
            seen_planes,
            plane_bytes: problem.plane_bytes(),
            copies: [INPUT, OUTPUT].map(copy),
            is_in_place: problem.placement() == Placement::InPlace,
        }))
    }

    pub fn is_needed(&self, operands: &Operands) -> bool {
        let sides = [operands.input(), operands.output()].into_iter().zip(self.seen_planes);
        let mut seen = sides.flat_map(|(planes, count)| planes.into_iter().take(count));
        seen.any(|plane| !plane.addr().is_multiple_of(self.alignment))
    }

    /// # Safety
    /// `operands` suit the problem, and `run` submits it to `queue` on the operands that it is given.
    pub unsafe fn run(
        &self,
        queue: &V::Queue,
        operands: &Operands,
        run: impl FnOnce(&Operands) -> Result<()>,
    ) -> Result<()> {
        if queue.capture()?.is_some() {
            let rule = format!("must be aligned to {} bytes in a captured call", self.alignment);
            return Err(Error::invalid("data", "at a misaligned address", rule));
        }
        let build = |side: usize| self.vendor.build_kernel(&self.copies[side].1);
        let kernels = [build(INPUT)?, build(OUTPUT)?];
        let mut memory = Vec::new();
        let mut stand_ins = |side: usize| -> Result<[*mut u8; 2]> {
            for bytes in self.plane_bytes[side] {
                memory.push(self.vendor.allocate(bytes.max(1))?);
            }
            Ok([2, 1].map(|from_end| memory[memory.len() - from_end].address()))
        };
        let input = stand_ins(INPUT)?;
        let output = if self.is_in_place { input } else { stand_ins(OUTPUT)? };
        let copy = |side: usize, from, to| {
            let (task, kernel) = (&self.copies[side].0, &kernels[side]);
            let first = Operands::new(
                task.source.within(from),
                task.target.within(to),
                std::ptr::null_mut(),
            );
            // SAFETY: both sets of planes are large enough for this side's layout, and are apart.
            unsafe { submit(kernel, &task.repeats, queue, first) }
        };
        let submitted = copy(INPUT, operands.input(), input)
            .and_then(|()| run(&Operands::new(input, output, operands.workspace())))
            .and_then(|()| copy(OUTPUT, output, operands.output()));
        // Whatever was submitted must end before the stand-ins and the kernels are freed.
        submitted.and(queue.synchronize())
    }
}
