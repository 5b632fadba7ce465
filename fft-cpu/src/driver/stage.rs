//! A sweep, built.

use fft_core::backend::HostFunction;

use super::view::Cursor;

pub trait Stage: Send + Sync {
    /// # Safety
    /// The cursors are the origins of the views that it was built for, and `scratch` is
    /// [`scratch_bytes`](Self::scratch_bytes) that nothing else uses.
    unsafe fn run(&self, source: Cursor, target: Cursor, scratch: *mut u8);

    /// The stage as a single call of a kernel, if it is no more than that.
    fn as_function(&self) -> Option<HostFunction> {
        None
    }

    /// A whole number of cache lines.
    fn scratch_bytes(&self) -> usize {
        0
    }

    fn table_bytes(&self) -> usize {
        0
    }

    /// What it does, for `explain`.
    fn action(&self) -> String;
}
