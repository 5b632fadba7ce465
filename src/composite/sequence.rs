//! A composite plan, ready to run: phases, each of which repeats its parts on one slab after another.

use std::ops::Range;
use std::sync::OnceLock;

use fft_core::backend::engine::{Crew, Fused};
use fft_core::backend::{Arithmetic, HostFunction, Operands};

use super::array::Home;
use crate::allocation::Allocation;
use crate::erased::{DynPlan, DynQueue};
use crate::{Queue, Result, Step};

pub struct Sequence {
    pub phases: Vec<Phase>,
    pub weights: Option<Allocation>,
    /// The workspace holds the shared arrays, and then a phase's workers' own.
    pub shared_bytes: usize,
    pub workspace_bytes: usize,
    /// Its device's default queue.
    pub queue: Queue,
}

#[derive(Default)]
pub struct Phase {
    /// The length of each loop over the slabs, the innermost first.
    pub counts: Vec<usize>,
    /// The threads that share out the slabs, if there are several.
    pub crew: Option<Box<dyn Crew>>,
    /// What a worker does before its first slab, and then on each.
    pub setup: Vec<Part>,
    pub parts: Vec<Part>,
    /// A worker's workspace holds its local arrays, and then the scratch of the parts.
    pub local_bytes: usize,
    pub worker_bytes: usize,
}

pub struct Part {
    pub work: Work,
    /// What it reads, its weights or spectrum, and what it writes.
    pub places: [Place; 3],
    pub step: Step,
}

pub enum Work {
    Plan(Box<dyn DynPlan>),
    /// A plan that is also given the window and the spectrum.
    Job(Box<dyn DynPlan>),
    Arithmetic(Box<Arithmetic>),
    Filter(Box<dyn Fused>),
    /// Writes the filter's spectrum.
    Preparation {
        filter: Box<dyn Fused>,
        gain: f64,
        conjugates: bool,
    },
}

/// Everything is in bytes.
pub struct Place {
    pub home: Home,
    pub offset: usize,
    /// For each loop of the phase.
    pub steps: Vec<isize>,
}

impl Work {
    /// Its scratch, and its tables.
    pub fn bytes(&self) -> [usize; 2] {
        match self {
            Self::Plan(plan) | Self::Job(plan) => [plan.workspace_bytes(), plan.table_bytes()],
            Self::Arithmetic(_) => [0; 2],
            Self::Filter(filter) | Self::Preparation { filter, .. } => {
                [filter.scratch_bytes(), filter.table_bytes()]
            }
        }
    }
}

impl Sequence {
    fn parts(&self) -> impl Iterator<Item = &Part> {
        self.phases.iter().flat_map(|phase| phase.setup.iter().chain(&phase.parts))
    }

    /// # Safety
    /// As for [`DynPlan::execute`], and no other call has this worker of this phase.
    unsafe fn run_slabs(
        &self,
        phase: &Phase,
        (worker, slabs): (usize, Range<usize>),
        queue: &dyn DynQueue,
        operands: &Operands,
    ) -> Result<()> {
        let local =
            operands.workspace().wrapping_add(self.shared_bytes + worker * phase.worker_bytes);
        let scratch = local.wrapping_add(phase.local_bytes);
        let window = self.weights.as_ref().map_or(std::ptr::null_mut(), |it| it.address);
        let locate = |place: &Place, mut slab: usize| {
            let planes = match place.home {
                Home::Input => operands.input(),
                Home::Output => operands.output(),
                Home::Spectrum => [operands.spectrum(); 2],
                Home::Weights => [window; 2],
                Home::Shared(start) => [operands.workspace().wrapping_add(start); 2],
                Home::Local(start) => [local.wrapping_add(start); 2],
            };
            let mut shift = place.offset as isize;
            for (&step, &count) in place.steps.iter().zip(&phase.counts) {
                // Most phases have one loop, and a division would show in a small slab.
                let (outer, index) =
                    if slab < count { (0, slab) } else { (slab / count, slab % count) };
                (slab, shift) = (outer, shift + index as isize * step);
            }
            planes.map(|plane| plane.wrapping_offset(shift))
        };
        let run = |part: &Part, slab: usize| {
            let [source, weights, target] = part.places.each_ref().map(|place| locate(place, slab));
            // SAFETY: each part was built for the arrays at its places, which lie within the caller's planes, the
            // plan's tables or this worker's share of the workspace. The queue runs the parts in order.
            unsafe {
                match &part.work {
                    Work::Plan(plan) => {
                        return plan.execute(queue, &Operands::new(source, target, scratch));
                    }
                    Work::Job(plan) => {
                        let own = Operands::new(source, target, scratch).with_window(window);
                        return plan.execute(queue, &own.with_spectrum(operands.spectrum()));
                    }
                    Work::Arithmetic(arithmetic) => {
                        let operands = [source[0], weights[0], std::ptr::null_mut(), target[0]];
                        return self.queue.context().backend.compute(queue, arithmetic, operands);
                    }
                    Work::Filter(filter) => filter.run(source[0], target[0], weights[0], scratch),
                    Work::Preparation { filter, gain, conjugates } => {
                        filter.prepare(source[0], target[0], scratch, *gain, *conjugates);
                    }
                }
            }
            Ok(())
        };
        phase.setup.iter().try_for_each(|part| run(part, 0))?;
        slabs
            .into_iter()
            .try_for_each(|slab| phase.parts.iter().try_for_each(|part| run(part, slab)))
    }
}

impl DynPlan for Sequence {
    fn workspace_bytes(&self) -> usize {
        self.workspace_bytes
    }

    fn table_bytes(&self) -> usize {
        let weights = self.weights.as_ref().map_or(0, |weights| weights.bytes);
        self.parts().map(|part| part.work.bytes()[1]).fold(weights, usize::saturating_add)
    }

    fn steps(&self) -> Vec<Step> {
        let steps = |part: &Part| match &part.work {
            Work::Job(plan) => plan.steps(),
            _ => vec![part.step.clone()],
        };
        self.parts().flat_map(steps).collect()
    }

    fn is_lowered(&self) -> bool {
        self.queue.context().backend.engine().is_none()
            && !self.parts().all(|part| matches!(part.work, Work::Job(_)))
    }

    fn as_function(&self) -> Option<HostFunction> {
        None
    }

    unsafe fn execute(&self, queue: &dyn DynQueue, operands: &Operands) -> Result<()> {
        self.phases.iter().try_for_each(|phase| {
            let slabs = phase.counts.iter().product();
            // SAFETY: the caller vouches for the operands. Slabs share no element that is written, and each worker
            // has workspace of its own.
            unsafe {
                let Some(crew) = &phase.crew else {
                    return self.run_slabs(phase, (0, 0..slabs), queue, operands);
                };
                let failure = OnceLock::new();
                crew.split(slabs, &|worker, slabs| {
                    if let Err(error) = self.run_slabs(phase, (worker, slabs), queue, operands) {
                        failure.get_or_init(|| error);
                    }
                });
                failure.into_inner().map_or(Ok(()), Err)
            }
        })
    }
}
