//! What every algorithm for a line provides.

use fft_core::backend::HostFunction;

pub trait Line: Send + Sync {
    /// Transforms `count` lines.
    ///
    /// # Safety
    /// The lines lie as its [`Task`](crate::task::Task) said, and `scratch` is
    /// [`scratch_bytes`](Self::scratch_bytes) that nothing else uses.
    unsafe fn run(&self, source: *const u8, target: *mut u8, count: usize, scratch: *mut u8);

    /// The transform of `count` lines, if that is a single call of a kernel.
    fn as_function(&self, _count: usize) -> Option<HostFunction> {
        None
    }

    /// A whole number of cache lines.
    fn scratch_bytes(&self) -> usize {
        0
    }

    fn table_bytes(&self) -> usize;
}
