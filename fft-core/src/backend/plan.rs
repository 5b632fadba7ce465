//! A built transform, and the addresses that one call of it gets.

use std::ptr::null_mut;

use super::HostFunction;
use crate::{Result, Step};

/// A transform that is ready to run, from any number of threads at once.
///
/// # Safety
/// [`execute`](Self::execute) touches only the problem's elements and the workspace, writes the
/// input only if the problem calls it disposable, and leaves no byte uninitialised.
pub unsafe trait Plan: Send + Sync + 'static {
    /// Its device's queue.
    type Queue;

    /// The workspace that one call needs. It never changes.
    fn workspace_bytes(&self) -> usize;

    /// Roughly how much memory the plan itself holds, so that the plan cache can bound it.
    fn table_bytes(&self) -> usize;

    /// What it does, for people to read.
    fn steps(&self) -> Vec<Step>;

    /// Whether it is anything other than its backend's own way to run the problem.
    fn is_lowered(&self) -> bool {
        false
    }

    /// The whole plan as one call, if it runs on the host with no workspace and no planar side.
    #[doc(hidden)]
    fn as_function(&self) -> Option<HostFunction> {
        None
    }

    /// Whether these plans apply [weighted ends](crate::Problem::has_weighted_ends) themselves. Otherwise
    /// they never see such a problem, and scaled copies around them apply the weights.
    #[doc(hidden)]
    fn can_weight_ends() -> bool
    where
        Self: Sized,
    {
        false
    }

    /// Submits the transform to `queue`.
    ///
    /// # Safety
    /// `operands` are as their type describes, and stay so until the work has ended, as does the
    /// plan. Until then nothing else writes an input element, or touches an output element or the
    /// workspace.
    unsafe fn execute(&self, queue: &Self::Queue, operands: &Operands) -> Result<()>;
}

/// The device addresses of one call.
///
/// Each pointer is the start of a plane, before the problem's offsets, and has the alignment of
/// one real number. The second of a pair is only meaningful for planar data. In place, `input`
/// equals `output`.
///
/// Planes may interleave, and the gaps between a layout's elements may belong to someone else:
/// never read or write a gap, and never form a reference over one.
#[derive(Debug, Clone, Copy)]
pub struct Operands {
    input: [*mut u8; 2],
    output: [*mut u8; 2],
    workspace: *mut u8,
    spectrum: *mut u8,
    window: *mut u8,
}

impl Operands {
    /// Bundles the addresses of a call.
    #[inline]
    pub fn new(input: [*mut u8; 2], output: [*mut u8; 2], workspace: *mut u8) -> Self {
        Self { input, output, workspace, spectrum: null_mut(), window: null_mut() }
    }

    /// The same, for a filter.
    #[doc(hidden)]
    #[inline]
    #[must_use]
    pub fn with_spectrum(self, spectrum: *mut u8) -> Self {
        Self { spectrum, ..self }
    }

    /// The same, for a job that has a window.
    #[doc(hidden)]
    #[must_use]
    pub fn with_window(self, window: *mut u8) -> Self {
        Self { window, ..self }
    }

    /// A job's window.
    #[doc(hidden)]
    pub fn window(&self) -> *mut u8 {
        self.window
    }

    /// A filter's prepared spectrum.
    #[doc(hidden)]
    pub fn spectrum(&self) -> *mut u8 {
        self.spectrum
    }

    /// The input's planes, writable only if the problem calls the input disposable.
    #[inline]
    pub fn input(&self) -> [*mut u8; 2] {
        self.input
    }

    /// The output's planes.
    #[inline]
    pub fn output(&self) -> [*mut u8; 2] {
        self.output
    }

    /// [`Plan::workspace_bytes`] initialised bytes that may hold anything, aligned to
    /// [`ALIGNMENT`](super::ALIGNMENT). It may be null if the plan asks for none.
    #[inline]
    pub fn workspace(&self) -> *mut u8 {
        self.workspace
    }
}
