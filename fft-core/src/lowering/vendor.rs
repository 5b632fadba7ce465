//! What a library must offer so that lowering can run any problem on it.

use super::{Kernel, Limits, needs};
use crate::backend::{Device, Operands};
use crate::{Problem, Result};

/// A device whose library takes only some problems. Its [`Device::build`] is
/// [`Lowered::new`](super::Lowered::new).
///
/// # Safety
/// What it builds touches only the elements that it was built for, and its own workspace.
pub unsafe trait Vendor: Device + Clone {
    /// A transform that the library has planned.
    type Transform: Primitive<Queue = Self::Queue>;
    /// A [`Kernel`] that is ready to launch.
    type Kernel: Primitive<Queue = Self::Queue>;

    /// What lowering must know before it asks about any one problem.
    fn limits(&self) -> Limits;

    /// Whether the library keeps the *whole* contract on `problem`, or else why not.
    ///
    /// So a library that may overwrite its input declines unless the input is disposable, one that
    /// may overwrite gaps declines layouts that have any, and one that needs exactly Hermitian input
    /// declines unless that is promised. Offsets are zero unless strides are negative, and the kind
    /// is neither a copy nor real-to-real.
    ///
    /// It must take at least packed, unscaled 1-D batches of all four kinds, complex and real, in
    /// single precision and in double if the device has that. One of the two placements will do.
    fn takes(&self, problem: &Problem) -> needs::Verdict;

    /// Plans a problem that it [takes](Self::takes). If the library refuses after all, the answer
    /// is [`Error::Unsupported`](crate::Error::Unsupported), and lowering finds another way.
    fn build_transform(&self, problem: &Problem) -> Result<Self::Transform>;

    /// Prepares a kernel. A device whose memory is the host's can answer with a
    /// [`HostKernel`](super::HostKernel). If a later release has new operations, a vendor gets
    /// them only once its [`Limits`] ask.
    fn build_kernel(&self, kernel: &Kernel) -> Result<Self::Kernel>;
}

/// One submission to a device's queue, from any number of threads at once.
pub trait Primitive: Send + Sync + 'static {
    /// Its device's queue.
    type Queue;

    /// The workspace that one submission needs. It never changes.
    fn workspace_bytes(&self) -> usize {
        0
    }

    /// The device memory that it keeps for itself, if that is known. The plan cache counts it.
    fn held_bytes(&self) -> usize {
        0
    }

    /// Submits it.
    ///
    /// # Safety
    /// As for [`Plan::execute`](crate::backend::Plan::execute). A transform's operands are
    /// before its offsets, and a kernel's point at the element with all indices zero.
    unsafe fn submit(&self, queue: &Self::Queue, operands: &Operands) -> Result<()>;
}
