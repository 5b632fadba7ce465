//! Element-wise arithmetic: the kernel `combine` of `kernels.cl`, or a plain copy where that does the same.

use std::sync::Arc;

use fft_core::backend::{Arithmetic, Formula};
use fft_core::lowering::Action;
use fft_core::{Error, Result};
use fft_gpu::Combination;

use crate::compiler;
use crate::device::Context;
use crate::ffi::Handle;
use crate::kernel::Walk;
use crate::queue::OneMklQueue;
use crate::variant::{Function, Variant};

/// The shim copies as many bytes as a [`Walk`] has.
#[repr(C)]
struct Argument(Combination, [u8; size_of::<Walk>() - size_of::<Combination>()]);

pub fn kernel(context: &Context, formula: &Formula) -> Result<Arc<Handle>> {
    let variant = Variant::new(Function::Combine, [formula.precision(); 2]);
    compiler::kernel(
        context,
        variant.ok_or_else(|| Error::unsupported(format!("a kernel for {formula:?}")))?,
    )
}

/// # Safety
/// As for [`Device::compute`](fft_core::backend::Device::compute).
pub unsafe fn submit(
    context: &Context,
    queue: &OneMklQueue,
    arithmetic: &Arithmetic,
    operands: [*mut u8; 4],
) -> Result<()> {
    let (Context { shim, activity, .. }, queue, [x, .., target]) =
        (context, queue.handle.get(), operands);
    activity.note(Action::KernelLaunch);
    match arithmetic.contiguous_bytes() {
        Some(_) if x == target => Ok(()),
        // SAFETY: the caller vouches for both runs, which are apart as they are not the same.
        Some(bytes) => shim
            .check("sycl::handler::memcpy", unsafe { (shim.start_copy)(queue, x, target, bytes) }),
        None => {
            let kernel = kernel(context, arithmetic.formula())?;
            let argument = Argument(Combination::new(arithmetic, operands), [0; _]);
            // A device may check the pointer of an operand that is absent, too.
            let numbers = arithmetic.formula().numbers();
            let pointers =
                [0, 1, 2, 3].map(|it| if numbers[it].is_some() { operands[it] } else { target });
            // SAFETY: the caller vouches for every element, and the arguments are copied.
            let status = unsafe {
                (shim.launch)(
                    kernel.get(),
                    queue,
                    &pointers,
                    (&raw const argument).cast(),
                    arithmetic.elements(),
                )
            };
            shim.check("sycl::handler::parallel_for", status)
        }
    }
}
