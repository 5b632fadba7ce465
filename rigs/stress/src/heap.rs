//! An allocator that counts what the process holds, and can refuse more.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// Smaller allocations always succeed, as no program could go on without them.
const SMALL_BYTES: usize = 64 << 10;

static HELD: AtomicUsize = AtomicUsize::new(0);
static CAP: AtomicUsize = AtomicUsize::new(usize::MAX);

/// For `#[global_allocator]`.
pub struct Metered;

/// The bytes that are allocated.
pub fn held() -> usize {
    HELD.load(Relaxed)
}

/// Runs `work` with only `bytes` more to allocate, in any thread.
pub fn capped<R>(bytes: usize, work: impl FnOnce() -> R) -> R {
    CAP.store(held().saturating_add(bytes), Relaxed);
    let result = work();
    CAP.store(usize::MAX, Relaxed);
    result
}

fn counted(bytes: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    let is_refused = bytes > SMALL_BYTES && held().saturating_add(bytes) > CAP.load(Relaxed);
    let memory = if is_refused { std::ptr::null_mut() } else { allocate() };
    HELD.fetch_add(if memory.is_null() { 0 } else { bytes }, Relaxed);
    memory
}

// SAFETY: the system allocator does the work, or it is refused.
unsafe impl GlobalAlloc for Metered {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        counted(layout.size(), || unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        counted(layout.size(), || unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}
