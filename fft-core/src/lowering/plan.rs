//! A schedule, built on a vendor and ready to run.

use super::needs::{self, Verdict};
use super::place::{Buffer, Place};
use super::realign::Realigner;
use super::schedule::{Schedule, Task, Work};
use super::submit::submit;
use super::{Primitive, Vendor, choose};
use crate::backend::{Memory, Operands, Plan, Queue};
use crate::{Axis, Error, Problem, Result, Step};

/// How many problems a library may refuse, having said that it takes them, before it is asked only
/// for plainer ones.
const PATIENCE: usize = 8;

/// The plan of a [`Vendor`] for any problem.
pub struct Lowered<V: Vendor> {
    schedule: Schedule,
    /// One for each task.
    primitives: Vec<Box<dyn Primitive<Queue = V::Queue>>>,
    realigner: Option<Realigner<V>>,
    /// The workspace holds the temporary buffers, and then whatever the primitives need.
    temporaries_bytes: usize,
}

impl<V: Vendor> Lowered<V> {
    /// Lowers `problem`, which is not empty, and builds each step.
    pub fn new(vendor: &V, problem: &Problem) -> Result<Self> {
        problem.require_plain("lowering")?;
        let mut refusals: Vec<(Problem, String)> = Vec::new();
        loop {
            let takes = |part: &Problem| match refusals.iter().find(|(refused, _)| refused == part)
            {
                Some((_, reason)) => Err(reason.clone()),
                None => is_worth_asking(part, refusals.len())
                    .and_then(|()| vendor.takes(part))
                    .map_err(String::from),
            };
            let schedule = choose::schedule(problem, vendor.limits(), &takes)?;
            let built = schedule
                .tasks
                .iter()
                .map(|task| build(vendor, task).map_err(|error| (task, error)));
            match built.collect::<Result<Vec<_>, _>>() {
                Ok(primitives) => {
                    let realigner = Realigner::new(vendor, problem, &schedule)?;
                    let temporaries_bytes = schedule.temporaries() * schedule.temporary_bytes;
                    return Ok(Self { schedule, primitives, realigner, temporaries_bytes });
                }
                Err((Task { work: Work::Transform(part), .. }, Error::Unsupported { reason })) => {
                    refusals.push((part.clone(), reason));
                }
                Err((_, error)) => return Err(error),
            }
        }
    }

    /// # Safety
    /// As for [`Plan::execute`], and the planes are as aligned as the vendor needs.
    unsafe fn run(&self, queue: &V::Queue, operands: &Operands) -> Result<()> {
        let Schedule { tasks, slices, temporary_bytes, .. } = &self.schedule;
        let workspace = operands.workspace().wrapping_add(self.temporaries_bytes);
        for slice in 0..slices.count as isize {
            let planes = |place: Place| {
                let planes = match place.buffer {
                    Buffer::Input => operands.input(),
                    Buffer::Output => operands.output(),
                    Buffer::Temporary(index) => {
                        [operands.workspace().wrapping_add(index * temporary_bytes); 2]
                    }
                };
                place
                    .within(planes)
                    .map(|plane| plane.wrapping_offset(slice * place.buffer.step(*slices)))
            };
            for (task, primitive) in tasks.iter().zip(&self.primitives) {
                let first = Operands::new(planes(task.source), planes(task.target), workspace);
                // SAFETY: every place lies within the caller's planes or the temporary buffers.
                unsafe { submit(&**primitive, &task.repeats, queue, first) }?;
            }
        }
        Ok(())
    }
}

/// Narrows the search as refusals mount, in the end to the few calls that every vendor must take.
fn is_worth_asking(part: &Problem, refusals: usize) -> Verdict {
    if refusals >= PATIENCE {
        needs::packed(part)?;
    }
    let is_plainest = part.axes().len() == 1 && part.scale() == 1.0;
    needs::that(is_plainest || refusals < 2 * PATIENCE, "the library has refused too much like it")
}

fn build<V: Vendor>(vendor: &V, task: &Task) -> Result<Box<dyn Primitive<Queue = V::Queue>>> {
    Ok(match &task.work {
        Work::Transform(problem) => Box::new(vendor.build_transform(problem)?),
        Work::Kernel(kernel, None) => Box::new(vendor.build_kernel(kernel)?),
        Work::Kernel(kernel, Some(blend)) => {
            // If the kernel is refused, a large table is never made.
            let built = vendor.build_kernel(kernel)?;
            let rows = blend.table(kernel.source().precision())?;
            let table = vendor.allocate(rows.len())?;
            // SAFETY: both have this size, and nothing else knows of the table yet.
            unsafe { vendor.create_queue()?.upload(rows.as_ptr(), table.address(), rows.len()) }?;
            Box::new(WithTable::<V> { kernel: built, table })
        }
    })
}

/// A kernel that is given its table where other primitives are given the workspace.
struct WithTable<V: Vendor> {
    kernel: V::Kernel,
    table: V::Memory,
}

impl<V: Vendor> Primitive for WithTable<V> {
    type Queue = V::Queue;

    unsafe fn submit(&self, queue: &V::Queue, operands: &Operands) -> Result<()> {
        let operands = Operands::new(operands.input(), operands.output(), self.table.address());
        // SAFETY: the caller vouches for the arrays, and keeps this alive until the work has ended.
        unsafe { self.kernel.submit(queue, &operands) }
    }
}

// SAFETY: a schedule writes only the output's elements, a disposable input's and the workspace, and
// the vendor vouches that each primitive keeps to what it was built for.
unsafe impl<V: Vendor> Plan for Lowered<V> {
    type Queue = V::Queue;

    fn workspace_bytes(&self) -> usize {
        let largest = self.primitives.iter().map(|primitive| primitive.workspace_bytes()).max();
        self.temporaries_bytes.saturating_add(largest.unwrap_or(0))
    }

    fn table_bytes(&self) -> usize {
        // No library says what its tables take. Twiddles come to about two complex numbers a point.
        let tables = self.schedule.tasks.iter().map(|task| match &task.work {
            Work::Transform(problem) => {
                let points: usize = problem.axes().iter().map(Axis::length).sum();
                points.saturating_mul(4 * problem.precision().bytes())
            }
            Work::Kernel(kernel, blend) => {
                blend.map_or(0, |it| it.rows() * kernel.table_row_bytes())
            }
        });
        let held = self.primitives.iter().map(|primitive| primitive.held_bytes());
        tables.chain(held).fold(0, usize::saturating_add)
    }

    fn steps(&self) -> Vec<Step> {
        self.schedule.steps()
    }

    fn can_weight_ends() -> bool {
        true
    }

    fn is_lowered(&self) -> bool {
        self.schedule.declined.is_some()
    }

    unsafe fn execute(&self, queue: &V::Queue, operands: &Operands) -> Result<()> {
        // SAFETY: the caller vouches for the operands, and the realigner for those that it makes.
        unsafe {
            match &self.realigner {
                Some(realigner) if realigner.is_needed(operands) => {
                    realigner.run(queue, operands, |aligned| self.run(queue, aligned))
                }
                _ => self.run(queue, operands),
            }
        }
    }
}
