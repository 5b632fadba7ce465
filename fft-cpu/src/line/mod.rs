//! Transforms of contiguous lines, one algorithm a file. A [`Recipe`] says which to use.

mod bluestein;
mod convolution;
mod first_pass;
mod folded;
pub mod matrix;
mod mixed_radix;
mod rader;
pub mod real;
pub mod real_to_real;
mod short;
mod tiles;
mod two_sweeps;

use fft_core::Result;
use fft_core::backend::HostFunction;
use num_complex::Complex;
pub use real::real_line;

use crate::float::Float;
use crate::recipe::Recipe;
use crate::simd::Routine;
use crate::threads::Team;

/// What a line transform must do, apart from its length.
#[derive(Clone, Copy)]
pub struct Task {
    pub inverse: bool,
    /// The scale. It is applied before any sum is formed, so that none overflows needlessly.
    pub gain: f64,
    /// Whether each target line is its source line. If not, the two do not overlap.
    pub in_place: bool,
    /// From one line to the next, in bytes.
    pub source_distance: isize,
    pub target_distance: isize,
    /// Whether the lines come from beyond the cache, so that each should fetch the next.
    pub streams: bool,
    /// The threads that may share one line.
    pub team: Team,
}

impl Task {
    /// The source and target of each of `count` lines.
    #[inline(always)]
    fn lines<T>(
        &self,
        source: *const T,
        target: *mut T,
        count: usize,
    ) -> impl Iterator<Item = (*const T, *mut T)> {
        (0..count as isize).map(move |line| {
            let source = source.wrapping_byte_offset(line * self.source_distance);
            (source, target.wrapping_byte_offset(line * self.target_distance))
        })
    }
}

pub trait Line<T>: Send + Sync {
    /// Transforms `count` lines. A line of reals is passed as a complex pointer too.
    ///
    /// # Safety
    /// The lines lie as the [`Task`] said, and `scratch` is [`scratch_len`](Self::scratch_len)
    /// elements that nothing else uses.
    unsafe fn run(
        &self,
        source: *const Complex<T>,
        target: *mut Complex<T>,
        count: usize,
        scratch: *mut Complex<T>,
    );

    /// The transform of `count` lines, if that is a single call of a kernel.
    fn as_function(&self, _count: usize) -> Option<HostFunction> {
        None
    }

    /// A whole number of cache lines.
    fn scratch_len(&self) -> usize;

    fn table_bytes(&self) -> usize;
}

fn kernel_call<Setup, T>(
    routine: Routine<Setup, T>,
    setup: &Setup,
    table: *const Complex<T>,
    count: usize,
) -> HostFunction {
    #[allow(clippy::missing_transmute_annotations, reason = "the field has the type")]
    HostFunction {
        // SAFETY: thin pointers, references and optional references are all passed alike.
        function: unsafe { std::mem::transmute(routine) },
        context: std::ptr::from_ref(setup).cast(),
        table: table.cast(),
        count,
    }
}

/// Builds the complex transform that `recipe` describes.
pub fn complex_line<T: Float>(recipe: &Recipe<T>, task: Task) -> Result<Box<dyn Line<T>>> {
    assert!(recipe.is_sound(), "{recipe}");
    Ok(match recipe {
        Recipe::Short { length, kernels } => Box::new(short::Short::new(*length, kernels, task)),
        Recipe::Square { kernel, .. } => Box::new(short::Square::new(kernel, task)?),
        Recipe::Folded { length, kernels } => {
            Box::new(folded::Folded::new(*length, kernels, task)?)
        }
        Recipe::MixedRadix(recipe) => Box::new(mixed_radix::MixedRadix::new(recipe, task)?),
        Recipe::TwoSweeps(recipe) => Box::new(two_sweeps::TwoSweeps::new(recipe, task)?),
        Recipe::Rader { inner } => Box::new(rader::Rader::new(inner, task)?),
        Recipe::Bluestein { length, inner } => {
            Box::new(bluestein::Bluestein::new(*length, inner, task)?)
        }
    })
}
