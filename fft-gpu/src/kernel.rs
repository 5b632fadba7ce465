//! One of lowering's kernels, ready to launch.

use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;

use fft_core::Result;
use fft_core::backend::Operands;
use fft_core::lowering::{Action, Format, Kernel, Operation, Primitive};

use crate::context::Owned;
use crate::geometry::{Axis, Geometry, Launch, MOST_ELEMENTS, THREADS};
use crate::modules::Modules;
use crate::{Context, GpuQueue, ffi};

pub enum GpuKernel {
    /// The runtime's own copy, which needs no compiler.
    Contiguous {
        planes: usize,
        bytes: usize,
        context: Arc<Context>,
    },
    Compiled(Box<CompiledKernel>),
}

impl GpuKernel {
    pub(crate) fn new(context: &Arc<Context>, modules: &Modules, kernel: &Kernel) -> Result<Self> {
        let planes = kernel.source().array_type().planes();
        Ok(match kernel.contiguous_bytes() {
            Some(bytes) => Self::Contiguous { planes, bytes, context: context.clone() },
            None => Self::Compiled(Box::new(CompiledKernel::new(context, modules, kernel)?)),
        })
    }
}

impl Primitive for GpuKernel {
    type Queue = GpuQueue;

    unsafe fn submit(&self, queue: &GpuQueue, operands: &Operands) -> Result<()> {
        match self {
            // SAFETY: the caller keeps the same contract.
            Self::Compiled(kernel) => unsafe { kernel.launch(queue, operands) },
            Self::Contiguous { planes, bytes, context } => context.submitting(|| {
                context.activity.note(Action::KernelLaunch);
                let planes = operands.input().into_iter().zip(operands.output()).take(*planes);
                // SAFETY: the caller vouches for every element, and the planes that are left are apart.
                planes.filter(|(from, to)| from != to).try_for_each(|(from, to)| unsafe {
                    context.driver.copy(from.cast(), to.cast(), *bytes, queue.stream())
                })
            }),
        }
    }
}

pub struct CompiledKernel {
    function: ffi::Function,
    module: Arc<Owned>,
    geometry: Geometry,
    formats: [Format; 2],
    operation: Operation,
    table_row_bytes: usize,
}

// SAFETY: any thread may launch the function, for as long as its module is loaded.
unsafe impl Send for CompiledKernel {}
// SAFETY: as above.
unsafe impl Sync for CompiledKernel {}

/// As `kernels.cu` has it.
#[repr(C)]
struct Array {
    parts: [*mut u8; 2],
    /// Whether an element can be moved as one aligned vector.
    is_paired: bool,
}

impl Array {
    /// The array that starts `offset` reals into `planes`.
    fn new(format: Format, planes: [*mut u8; 2], offset: i64) -> Self {
        let bytes = offset as isize * format.precision().bytes() as isize;
        let parts = format.parts(planes).map(|part| part.wrapping_offset(bytes));
        let is_aligned = parts[0].addr().is_multiple_of(format.element_bytes());
        Self { parts, is_paired: is_aligned && !format.array_type().is_planar() }
    }
}

impl CompiledKernel {
    fn new(context: &Arc<Context>, modules: &Modules, kernel: &Kernel) -> Result<Self> {
        let axes = kernel.axes_in_reals().map(|[length, source, target]| Axis {
            length: length as u64,
            source,
            target,
        });
        let geometry = Geometry::new(kernel.operation(), axes)?;
        let (operation, table_row_bytes) = (kernel.operation(), kernel.table_row_bytes());
        let formats = [kernel.source(), kernel.target()];
        let module = modules.get(context, formats)?;
        let function = module.function(geometry.entry_point())?;
        Ok(Self { function, module, geometry, formats, operation, table_row_bytes })
    }

    /// # Safety
    /// As for [`Primitive::submit`].
    unsafe fn launch(&self, queue: &GpuQueue, operands: &Operands) -> Result<()> {
        let context = self.module.context();
        let mut launch = |launch: &Launch| {
            context.activity.note(Action::KernelLaunch);
            let source = Array::new(self.formats[0], operands.input(), launch.source);
            let target = Array::new(self.formats[1], operands.output(), launch.target);
            let table =
                operands.workspace().wrapping_add(launch.first_row as usize * self.table_row_bytes);
            let mut arguments: [*const c_void; 4] = [
                (&raw const source).cast(),
                (&raw const target).cast(),
                match &self.operation {
                    Operation::Copy { scale } => ptr::from_ref(scale).cast(),
                    _ => (&raw const table).cast(),
                },
                (&raw const launch.walk).cast(),
            ];
            let (arguments, extra) = (arguments.as_mut_ptr().cast(), ptr::null_mut());
            let (function, blocks, stream) = (self.function, launch.blocks, queue.stream());
            // SAFETY: these are the kernel's parameters, which the launch copies, and the caller
            // vouches for every element of the walk.
            unsafe {
                let runtime = &context.api.runtime;
                runtime.launch(function, blocks, 1, 1, THREADS, 1, 1, 0, stream, arguments, extra)
            }
            .check()
        };
        context.submitting(|| self.geometry.launches(MOST_ELEMENTS, &mut launch))
    }
}
