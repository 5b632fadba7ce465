//! What the CPU engine lends to the plans that are composed above it. It is not supported.
#![allow(missing_docs, reason = "the module is hidden")]

use std::ops::Range;

use super::Number;
use crate::Result;

pub trait Engine: Send + Sync {
    /// Those of the first two caches.
    fn cache_bytes(&self) -> [usize; 2];

    /// As many of `threads` as are worth waking for `items` pieces of work, of `bytes` in all.
    fn crew(&self, threads: usize, items: usize, bytes: usize) -> Box<dyn Crew>;

    /// Whether there is one depends only on the number and the lengths, and so does the layout of its spectrum.
    fn fuse(&self, filter: &Circular) -> Result<Option<Box<dyn Fused>>>;
}

pub trait Crew: Send + Sync {
    fn size(&self) -> usize;

    /// Calls `work(worker, range)` on ranges that make up `0..items`. No two calls at once have the same worker.
    ///
    /// # Safety
    /// Those calls can run at once.
    unsafe fn split(&self, items: usize, work: &dyn Fn(usize, Range<usize>));
}

/// One circular filter, in single or double precision.
#[derive(Clone)]
pub struct Circular {
    pub number: Number,
    pub lengths: Vec<usize>,
    /// What the input and the output hold of each axis.
    pub ranges: [Vec<Range<usize>>; 2],
    /// Their strides along the first of several axes, in elements. The other axes are packed.
    pub row_strides: [isize; 2],
    pub threads: usize,
}

/// A filter whose spectrum has an order of its own.
pub trait Fused: Send + Sync {
    fn spectrum_bytes(&self) -> usize;
    fn scratch_bytes(&self) -> usize;
    fn table_bytes(&self) -> usize;
    fn action(&self) -> String;

    /// Writes the input's spectrum, times `gain`, and conjugated if asked.
    ///
    /// # Safety
    /// The input lies as described. The spectrum and the scratch have their sizes, and are aligned.
    unsafe fn prepare(
        &self,
        input: *const u8,
        spectrum: *mut u8,
        scratch: *mut u8,
        gain: f64,
        conjugates: bool,
    );

    /// Reads all the input before it writes any output.
    ///
    /// # Safety
    /// As above, with the output too, and the spectrum has been prepared.
    unsafe fn run(&self, input: *const u8, output: *mut u8, spectrum: *const u8, scratch: *mut u8);
}
