//! A whole problem, ready to run.

use std::mem::MaybeUninit;
use std::time::{Duration, Instant};

use fft_core::backend::{HostFunction, Operands};
use fft_core::{Hints, Problem, Result, Step};

use super::stage::Stage;
use super::sweep::Sweep;
use super::view::{Corners, Nest, View};
use super::{choice, measure, route};
use crate::compiled::Compiled;
use crate::recipe::{Planner, Recipe};
use crate::simd::Simd;
use crate::threads::Team;
use crate::wisdom;

/// A small workspace lives on the stack, since borrowing one would show in the transform's time.
const STACK_BYTES: usize = 9728;

#[repr(align(64))]
struct StackWorkspace(MaybeUninit<[u8; STACK_BYTES]>);

struct PlacedStage {
    stage: Box<dyn Stage>,
    /// The kernel that is all of it, if there is one. Any other way in would show in a small transform.
    kernel: Option<HostFunction>,
    source: View,
    target: View,
    /// From one slab to the next. It has no loops if the stage takes the whole array at once.
    slabs: Nest,
    step: Step,
}

impl PlacedStage {
    #[inline(always)]
    fn origins(&self, operands: &Operands, workspace: *mut u8) -> Corners {
        (self.source.origin(operands, workspace), self.target.origin(operands, workspace))
    }

    /// # Safety
    /// As for [`Stage::run`].
    #[inline(always)]
    unsafe fn run(&self, (source, target): Corners, scratch: *mut u8) {
        // SAFETY: the caller keeps the same contract, and the kernel's setup stays in the stage's box.
        unsafe {
            match &self.kernel {
                Some(kernel) => kernel.call(source.re, target.re),
                None => self.stage.run(source, target, scratch),
            }
        }
    }
}

pub struct Program {
    stages: Vec<PlacedStage>,
    /// The threads that share the slabs, and the scratch of each.
    slab_team: Team,
    slab_scratch_bytes: usize,
    /// The workspace holds the intermediate array, if there is one, and then the stages' scratch.
    intermediate_bytes: usize,
    workspace_bytes: usize,
}

impl Program {
    pub fn new<T: Compiled>(problem: &Problem, simd: Simd) -> Result<Self> {
        let (sweeps, intermediate_bytes) = route::route::<T>(problem, simd)?;
        let recipes = choose::<T>(problem, &sweeps, simd);
        let whole_slabs = sweeps.iter().filter(|sweep| sweep.task.team.size() == 1);
        let slabs =
            whole_slabs.map(|sweep| Nest(sweep.slab_loops.clone()).count()).max().unwrap_or(1);
        let slab_team =
            Team::new(problem.hints().threads()).for_work(slabs, problem.plane_bytes()[1][0]);
        let stages = sweeps.into_iter().zip(recipes).map(|(sweep, recipe)| {
            let (stage, Sweep { source, target, reason, .. }) =
                (choice::build(&recipe, &sweep)?, &sweep);
            let action = format!(
                "{}{}",
                stage.action(),
                if sweep.slab_loops.is_empty() { Team::SOLO } else { slab_team }
            );
            let step = Step::new(action, source.buffer, target.buffer, *reason)
                .embedding(sweep.embedded_work());
            Ok(PlacedStage {
                kernel: stage.as_function(),
                stage,
                source: *source,
                target: *target,
                slabs: Nest(sweep.slab_loops),
                step,
            })
        });
        let stages: Vec<PlacedStage> = stages.collect::<Result<_>>()?;
        let scratch_bytes = |has_slabs: bool| {
            let stages = stages.iter().filter(|placed| placed.slabs.0.is_empty() != has_slabs);
            stages.map(|placed| placed.stage.scratch_bytes()).max().unwrap_or(0)
        };
        let slab_scratch_bytes = scratch_bytes(true);
        let scratch_bytes = scratch_bytes(false).max(slab_scratch_bytes * slab_team.size());
        let workspace_bytes = scratch_bytes.saturating_add(intermediate_bytes);
        Ok(Self { stages, slab_team, slab_scratch_bytes, intermediate_bytes, workspace_bytes })
    }

    /// It is valid for as long as the program stays where it is.
    pub fn as_function(&self) -> Option<HostFunction> {
        let mut views = self.stages.iter().flat_map(|placed| [placed.source, placed.target]);
        if views.any(|view| view.format.array_type().is_planar()) || self.workspace_bytes() > 0 {
            return None;
        }
        let kernel = match &self.stages[..] {
            [only] if only.source.offsets[0] == 0 && only.target.offsets[0] == 0 => only.kernel,
            _ => None,
        };
        kernel.or(Some(HostFunction {
            function: Self::call,
            context: std::ptr::from_ref(self).cast(),
            count: 0,
        }))
    }

    /// # Safety
    /// `program` is one of these that asks for no workspace, and the planes suit it.
    unsafe fn call(program: *const (), input: *const u8, output: *mut u8, _: usize) {
        let operands = Operands::new([input.cast_mut(); 2], [output; 2], std::ptr::null_mut());
        // SAFETY: the caller vouches for it all.
        unsafe { (*program.cast::<Self>()).run(&operands) }
    }

    /// # Safety
    /// The operands suit the problem, and have [`workspace_bytes`](Self::workspace_bytes).
    #[inline(always)]
    pub unsafe fn run(&self, operands: &Operands) {
        let mut stack = StackWorkspace(MaybeUninit::uninit());
        let workspace = if self.workspace_bytes() == 0 {
            stack.0.as_mut_ptr().cast()
        } else {
            operands.workspace()
        };
        let (mut stages, scratch) =
            (&self.stages[..], workspace.wrapping_add(self.intermediate_bytes));
        while let [placed, rest @ ..] = stages {
            // SAFETY: each view lies within the planes or the intermediate array, clear of scratch.
            unsafe {
                if placed.slabs.0.is_empty() {
                    placed.run(placed.origins(operands, workspace), scratch);
                    stages = rest;
                } else {
                    stages = self.run_slabs(stages, operands, workspace);
                }
            }
        }
    }

    /// Runs the leading `stages` that have slabs, and gives the rest.
    ///
    /// # Safety
    /// As for [`run`](Self::run), with all the workspace.
    #[inline(never)]
    unsafe fn run_slabs<'a>(
        &self,
        stages: &'a [PlacedStage],
        operands: &Operands,
        workspace: *mut u8,
    ) -> &'a [PlacedStage] {
        let (stages, rest) =
            stages.split_at(stages.iter().take_while(|placed| !placed.slabs.0.is_empty()).count());
        // SAFETY: slabs share no element that is written, and each worker has scratch of its own.
        unsafe {
            self.slab_team.split(stages[0].slabs.count(), |worker, slabs| {
                let scratch = workspace
                    .wrapping_add(self.intermediate_bytes + worker * self.slab_scratch_bytes);
                for (slab, placed) in
                    slabs.flat_map(|slab| stages.iter().map(move |placed| (slab, placed)))
                {
                    let origins = placed.origins(operands, workspace);
                    placed.run(placed.slabs.locate(origins, slab), scratch);
                }
            });
        }
        rest
    }

    /// What it needs beyond the stack.
    pub fn workspace_bytes(&self) -> usize {
        if self.workspace_bytes <= STACK_BYTES { 0 } else { self.workspace_bytes }
    }

    pub fn table_bytes(&self) -> usize {
        self.stages.iter().map(|placed| placed.stage.table_bytes()).sum()
    }

    pub fn steps(&self) -> Vec<Step> {
        self.stages.iter().map(|placed| placed.step.clone()).collect()
    }
}

/// Each sweep's recipe: from wisdom, else by measuring if the plan will run often, else by estimate.
fn choose<T: Compiled>(problem: &Problem, sweeps: &[Sweep], simd: Simd) -> Vec<Recipe<T>> {
    let (planner, hints) = (&mut Planner::new(simd), problem.hints());
    if let Some(names) = wisdom::recall(problem, simd) {
        let names = names.iter().map(String::as_str).chain(std::iter::repeat(""));
        return sweeps
            .iter()
            .zip(names)
            .map(|(sweep, name)| choice::named(name, sweep, planner))
            .collect();
    }
    // WebAssembly without WASI has no clock to measure by.
    let has_clock = cfg!(not(target_os = "unknown"));
    if !has_clock || hints.expected_calls().is_none_or(|calls| calls < Hints::MANY_CALLS) {
        return sweeps.iter().map(|sweep| choice::estimated(sweep, planner)).collect();
    }
    let usual_limit = Duration::from_secs(if problem.points() <= 1 << 20 { 1 } else { 5 });
    let (limit, start) = (hints.measuring_limit().unwrap_or(usual_limit), Instant::now());
    let mut was_hurried = false;
    let measured =
        sweeps.iter().zip((1..=sweeps.len() as u32).rev()).map(|(sweep, sweeps_left)| {
            let share = limit.saturating_sub(start.elapsed()) / sweeps_left;
            measure::fastest(sweep, planner, share).unwrap_or_else(|| {
                was_hurried = limit < usual_limit;
                choice::estimated(sweep, planner)
            })
        });
    let recipes: Vec<_> = measured.collect();
    if !was_hurried {
        wisdom::remember(problem, simd, &recipes.iter().map(choice::name).collect::<Vec<_>>());
    }
    recipes
}
