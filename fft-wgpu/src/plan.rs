//! A job's passes, compiled and ready to dispatch.

use std::sync::Arc;

use fft_core::backend::job::{Held, Job, JobAxis, Strided};
use fft_core::backend::{Operands, Plan};
use fft_core::lowering::{Action, Format, Kernel, Lowered, Primitive, Vendor};
use fft_core::{Axis, PlanKind, Result, Step};

use crate::WgpuQueue;
use crate::blend::Blend;
use crate::pass::{Role, Site, Tables};
use crate::route::Route;
use crate::runtime::{Compiled, Context, Dispatch, Span};

pub struct Program {
    context: Arc<Context>,
    passes: Vec<CompiledPass>,
    tables: Option<wgpu::Buffer>,
    /// Where each region of the workspace starts, and where the last ends.
    regions: [usize; 3],
}

struct CompiledPass {
    shader: Compiled,
    /// One for each plane of the shader.
    sites: Vec<Site>,
    groups: usize,
    step: Step,
}

impl Program {
    pub(crate) fn new(context: &Arc<Context>, job: &Job) -> Result<Self> {
        let Route { passes, regions, precision } = Route::new(job, context.limits)?;
        let mut tables = Tables::default();
        let mut compiled = Vec::new();
        for pass in passes {
            let (shader, sites, groups) = pass.generate(context.limits, &mut tables)?;
            // Most calls have a buffer for each plane, and each starts at the start of its own.
            let usual = |site: &Site| {
                let (role, start) = match site.role {
                    Role::Output if job.is_in_place => (Role::Input, 0),
                    Role::Workspace(region) => (Role::Workspace(0), regions[region]),
                    role => (role, 0),
                };
                Span::supposed((role, site.plane), start as isize + site.origin, site.reach.clone())
            };
            let shader = Compiled::new(context, shader, &Vec::from_iter(sites.iter().map(usual)))?;
            compiled.push(CompiledPass { shader, sites, groups, step: pass.step() });
        }
        let bytes = tables.into_bytes(precision)?;
        let tables = (!bytes.is_empty()).then(|| context.table(&bytes)).transpose()?;
        Ok(Self { context: context.clone(), passes: compiled, tables, regions })
    }

    /// A copy is a batch of transforms of one point.
    pub(crate) fn copy(context: &Arc<Context>, kernel: &Kernel, scale: f64) -> Result<Self> {
        let array = |format: Format, stride: fn(&Axis) -> isize| Strided {
            precision: format.precision(),
            array_type: format.array_type(),
            offsets: [0; 2],
            strides: kernel.axes().iter().map(stride).chain([0]).collect(),
        };
        let job = Job {
            kind: PlanKind::ComplexForward,
            batch: kernel.axes().iter().map(Axis::length).collect(),
            axes: vec![JobAxis { length: 1, held: [0, 1].map(|_| Held::range(1, 0..1)) }],
            input: array(kernel.source(), Axis::input_stride),
            output: array(kernel.target(), Axis::output_stride),
            window: None,
            spectrum: None,
            conjugates: false,
            scale,
            is_in_place: false,
        };
        Self::new(context, &job)
    }

    fn dispatch(&self, pass: &CompiledPass, operands: &Operands) -> Result<Dispatch> {
        let locate = |site: &Site| {
            let plane = match site.role {
                Role::Input => operands.input()[site.plane],
                Role::Output => operands.output()[site.plane],
                Role::Window => operands.window(),
                Role::Spectrum => operands.spectrum(),
                Role::Workspace(region) => operands.workspace().wrapping_add(self.regions[region]),
            };
            self.context.addresses.span(plane.wrapping_offset(site.origin), site.reach.clone())
        };
        let spans = pass.sites.iter().map(locate).collect::<Result<Vec<_>>>()?;
        pass.shader.dispatch(&self.context, &spans, self.tables.as_ref(), &[], pass.groups)
    }
}

impl Primitive for Program {
    type Queue = WgpuQueue;

    fn workspace_bytes(&self) -> usize {
        self.regions[2]
    }

    fn held_bytes(&self) -> usize {
        self.tables.as_ref().map_or(0, |tables| tables.size() as usize)
    }

    unsafe fn submit(&self, queue: &WgpuQueue, operands: &Operands) -> Result<()> {
        self.context.activity.note(Action::VendorCall);
        let dispatches = self.passes.iter().map(|pass| self.dispatch(pass, operands));
        queue.run(dispatches.collect::<Result<_>>()?)
    }
}

/// One of lowering's kernels.
pub enum WgpuKernel {
    Copy(Program),
    Blend(Blend),
}

impl Primitive for WgpuKernel {
    type Queue = WgpuQueue;

    unsafe fn submit(&self, queue: &WgpuQueue, operands: &Operands) -> Result<()> {
        match self {
            // SAFETY: the caller keeps the same contract.
            Self::Copy(program) => unsafe { program.submit(queue, operands) },
            Self::Blend(blend) => queue.run(vec![blend.dispatch(operands)?]),
        }
    }
}

/// Only copies and real-to-real transforms are lowered.
pub enum WgpuPlan<V: Vendor> {
    Native(Program),
    Lowered(Box<Lowered<V>>),
}

// SAFETY: a pass writes only the elements of its target, which is the output or the workspace.
unsafe impl<V: Vendor<Queue = WgpuQueue>> Plan for WgpuPlan<V> {
    type Queue = WgpuQueue;

    fn workspace_bytes(&self) -> usize {
        match self {
            Self::Native(program) => program.workspace_bytes(),
            Self::Lowered(plan) => plan.workspace_bytes(),
        }
    }

    fn table_bytes(&self) -> usize {
        match self {
            Self::Native(program) => program.held_bytes(),
            Self::Lowered(plan) => plan.table_bytes(),
        }
    }

    fn steps(&self) -> Vec<Step> {
        match self {
            Self::Native(program) => program.passes.iter().map(|pass| pass.step.clone()).collect(),
            Self::Lowered(plan) => plan.steps(),
        }
    }

    fn is_lowered(&self) -> bool {
        matches!(self, Self::Lowered(_))
    }

    fn can_weight_ends() -> bool {
        true
    }

    unsafe fn execute(&self, queue: &WgpuQueue, operands: &Operands) -> Result<()> {
        // SAFETY: the caller keeps the same contract.
        unsafe {
            match self {
                Self::Native(program) => program.submit(queue, operands),
                Self::Lowered(plan) => plan.execute(queue, operands),
            }
        }
    }
}
