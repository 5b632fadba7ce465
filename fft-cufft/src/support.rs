//! What cuFFT takes as it is, by its manual. Whatever else its planner refuses is lowered too.

use std::ffi::c_longlong;

use fft_core::lowering::needs::{self, Verdict};
use fft_core::{Axis, Placement, PlanKind, Problem, is_smooth};
use fft_gpu::Version;

pub const MAX_RANK: usize = 3;

pub fn takes(problem: &Problem, version: Version) -> Verdict {
    needs::full_precision(problem)?;
    needs::interleaved(problem)?;
    needs::plain_layout(problem, MAX_RANK)?;
    needs::that(problem.scale() == 1.0, "cuFFT has no scale")?;
    let reason = "cuFFT needs each stride to be a multiple of the next, and to clear its axis";
    needs::that(Embedding::of_both_sides(problem).is_some(), reason)?;
    needs::paired_real_rows(problem)?;
    if problem.kind() == PlanKind::RealInverse {
        needs::that(problem.is_input_disposable(), "cuFFT overwrites a real inverse's input")?;
        // The manual says that it overwrites the input *buffer*, so not only its elements.
        needs::that(!problem.input().has_gaps(), "cuFFT may overwrite the gaps of this input")?;
    }
    if version < Version(11, 2, 1) {
        // A precaution: before CUDA 12.4, a real forward transform is suspected of writing between the
        // elements of its output. It only costs a copy.
        let is_exposed = problem.kind() == PlanKind::RealForward
            && problem.placement() == Placement::OutOfPlace
            && problem.output().has_gaps();
        needs::that(!is_exposed, "cuFFT may overwrite the gaps of this output")?;
    }
    needs::hermitian_input(problem)?;
    needs::fits_one_call(fits_one_plan(problem))
}

/// Above 2³² elements, the manual allows no prime factor above 127, and no odd real row.
fn fits_one_plan(problem: &Problem) -> bool {
    let is_real = matches!(problem.kind(), PlanKind::RealForward | PlanKind::RealInverse);
    let has_odd_rows = is_real && problem.axes().last().is_some_and(|row| row.length() % 2 == 1);
    (problem.points() as u64).saturating_mul(problem.batch_count() as u64) <= 1 << 32
        // A lone transform cannot be cut, so the planner decides.
        || problem.batch_count() == 1
        || (!has_odd_rows && problem.axes().iter().all(|axis| is_smooth(axis.length(), 127)))
}

/// One side's layout in cuFFT's terms: a part of a larger packed array, read with a stride.
pub struct Embedding {
    /// The larger array's, slowest first. It is never null, or cuFFT would ignore the rest.
    pub lengths: Vec<c_longlong>,
    pub stride: c_longlong,
    /// Never zero, even for a lone transform.
    pub distance: c_longlong,
}

impl Embedding {
    /// The input's and the output's, if both exist. Every stride is positive.
    pub fn of_both_sides(problem: &Problem) -> Option<[Self; 2]> {
        let kind = problem.kind();
        Some([
            Self::new(problem, Axis::input_stride, kind == PlanKind::RealInverse)?,
            Self::new(problem, Axis::output_stride, kind == PlanKind::RealForward)?,
        ])
    }

    fn new(problem: &Problem, stride: fn(&Axis) -> isize, is_halved: bool) -> Option<Self> {
        let stride = |axis: &Axis| stride(axis) as c_longlong;
        let axes = problem.axes();
        let mut lengths: Vec<_> = axes.iter().map(|axis| axis.length() as c_longlong).collect();
        if let Some(last) = lengths.last_mut().filter(|_| is_halved) {
            *last = *last / 2 + 1;
        }
        for (pair, length) in axes.windows(2).zip(&mut lengths[1..]) {
            let (outer, inner) = (stride(&pair[0]), stride(&pair[1]));
            *length = Some(outer / inner).filter(|room| outer % inner == 0 && room >= length)?;
        }
        let whole = stride(axes.first()?).checked_mul(lengths[0])?;
        let distance = problem.batch_axes().first().map_or(whole, stride);
        Some(Self { lengths, stride: stride(axes.last()?), distance })
    }
}

#[test]
fn an_old_release_gets_no_real_forward_with_gaps_in_its_output() {
    let is_taken = |token: &str| {
        let problem = token.parse::<fft_core::Descriptor>().unwrap().validate().unwrap();
        [Version(11, 0, 12), Version(11, 2, 1)].map(|version| takes(&problem, version).is_ok())
    };
    assert_eq!(is_taken("real_forward_len_8192_single_op_ostride_2"), [false, true]);
    assert_eq!(is_taken("real_forward_len_8192_single_op_istride_2"), [true; 2]);
    assert_eq!(is_taken("complex_forward_len_8192_single_op_ostride_2"), [true; 2]);
}
