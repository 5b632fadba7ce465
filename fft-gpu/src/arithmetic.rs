//! Element-wise arithmetic: its description for a kernel, and its launch on CUDA or HIP.

use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;

use fft_core::backend::{Arithmetic, Formula, Number};
use fft_core::lowering::{Action, Format};
use fft_core::{ArrayType, Precision, Result};
use parking_lot::Mutex;

use crate::context::Owned;
use crate::geometry::THREADS;
use crate::modules::Modules;
use crate::{Context, GpuQueue, ffi};

/// The kernel loops, so its grid need only fill the device many times over.
const MOST_BLOCKS: usize = 1 << 20;

/// An [`Arithmetic`] as `kernels.cu` and oneMKL's `kernels.cl` have it.
#[repr(C)]
pub struct Combination {
    elements: u64,
    /// The bits of two floats or of two doubles, whichever the kernel computes in.
    factor: [u64; 2],
    rank: u32,
    conjugates: u32,
    /// For `x`, `y`, `z` and the target, the flags below.
    kinds: [u32; 4],
    /// Each axis's length, and each operand's stride in its own elements.
    axes: [[i64; 5]; Arithmetic::MAX_AXES],
}

impl Combination {
    const PRESENT: u32 = 1;
    const COMPLEX: u32 = 2;
    const HALF: u32 = 4;
    /// A complex element can be moved as one aligned vector.
    const PAIRED: u32 = 8;

    /// For operands at these addresses.
    pub fn new(arithmetic: &Arithmetic, operands: [*mut u8; 4]) -> Self {
        let formula = arithmetic.formula();
        let kind = |number: Number, address: *mut u8| {
            let flag = |is_set: bool, flag: u32| if is_set { flag } else { 0 };
            Self::PRESENT
                | flag(number.is_complex, Self::COMPLEX)
                | flag(number.precision == Precision::Half, Self::HALF)
                | flag(
                    number.is_complex && address.addr().is_multiple_of(number.bytes()),
                    Self::PAIRED,
                )
        };
        let mut axes = arithmetic.axes().iter().map(|axis| {
            let [x, y, z, target] = axis.strides.map(|stride| stride as i64);
            [axis.length as i64, x, y, z, target]
        });
        Self {
            elements: arithmetic.elements() as u64,
            factor: [formula.factor.re, formula.factor.im].map(|part| match formula.precision() {
                Precision::Double => part.to_bits(),
                _ => (part as f32).to_bits().into(),
            }),
            rank: arithmetic.axes().len() as u32,
            conjugates: formula.conjugates.into(),
            kinds: [0, 1, 2, 3]
                .map(|it| formula.numbers()[it].map_or(0, |number| kind(number, operands[it]))),
            axes: std::array::from_fn(|_| axes.next().unwrap_or_default()),
        }
    }
}

/// A device's two kernels, each loaded when it is first needed.
#[derive(Default)]
pub(crate) struct ArithmeticKernels(Mutex<[Option<Loaded>; 2]>);

struct Loaded {
    function: ffi::Function,
    _module: Arc<Owned>,
}

// SAFETY: any thread may launch the function, for as long as its module is loaded.
unsafe impl Send for Loaded {}

impl ArithmeticKernels {
    pub fn function(
        &self,
        context: &Arc<Context>,
        modules: &Modules,
        formula: &Formula,
    ) -> Result<ffi::Function> {
        let precision = formula.precision();
        let slot = &mut self.0.lock()[usize::from(precision == Precision::Double)];
        if let Some(loaded) = slot {
            return Ok(loaded.function);
        }
        let module = modules.get(context, [Format::new(precision, ArrayType::Real); 2])?;
        let function = module.function(c"anyfft_combine")?;
        Ok(slot.insert(Loaded { function, _module: module }).function)
    }

    /// # Safety
    /// As for [`Device::compute`](fft_core::backend::Device::compute).
    pub unsafe fn launch(
        &self,
        (context, modules): (&Arc<Context>, &Modules),
        queue: &GpuQueue,
        arithmetic: &Arithmetic,
        operands: [*mut u8; 4],
    ) -> Result<()> {
        context.activity.note(Action::KernelLaunch);
        let ([x, .., target], stream) = (operands, queue.stream());
        if let Some(bytes) = arithmetic.contiguous_bytes() {
            // SAFETY: the caller vouches for both runs, which are apart if they are not the same.
            let copy = || unsafe { context.driver.copy(x.cast(), target.cast(), bytes, stream) };
            return if x == target { Ok(()) } else { context.submitting(copy) };
        }
        let function = self.function(context, modules, arithmetic.formula())?;
        let combination = Combination::new(arithmetic, operands);
        let mut arguments: [*const c_void; 2] =
            [(&raw const operands).cast(), (&raw const combination).cast()];
        let blocks = arithmetic.elements().div_ceil(THREADS as usize).min(MOST_BLOCKS) as u32;
        context.submitting(|| {
            let (runtime, arguments) = (&context.api.runtime, arguments.as_mut_ptr().cast());
            // SAFETY: these are the kernel's parameters, which the launch copies, and the caller vouches for every element.
            unsafe {
                runtime.launch(
                    function,
                    blocks,
                    1,
                    1,
                    THREADS,
                    1,
                    1,
                    0,
                    stream,
                    arguments,
                    ptr::null_mut(),
                )
            }
            .check()
        })
    }
}
