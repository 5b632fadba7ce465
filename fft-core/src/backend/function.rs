//! A short cut into the CPU engine, for anyfft and the C libraries. It is not supported.

/// A plan as a bare function of its two arrays. Any other way in would cost as much as a small transform.
#[doc(hidden)]
#[derive(Debug, Clone, Copy)]
pub struct HostFunction {
    /// Takes the context, the input, the output and the count, as a CPU kernel does.
    pub function: unsafe fn(*const (), *const u8, *mut u8, usize),
    /// Part of the plan that does not move.
    pub context: *const (),
    /// The lines of one call.
    pub count: usize,
}

// SAFETY: it stands for a plan, which is both.
unsafe impl Send for HostFunction {}
// SAFETY: as above.
unsafe impl Sync for HostFunction {}

impl HostFunction {
    /// # Safety
    /// As for [`Plan::execute`](super::Plan::execute) on these planes, and the plan is alive.
    #[inline(always)]
    pub unsafe fn call(&self, input: *mut u8, output: *mut u8) {
        // SAFETY: the caller keeps the same contract.
        unsafe { (self.function)(self.context, input, output, self.count) }
    }
}
