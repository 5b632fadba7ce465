//! Which algorithms rocFFT's planner may choose, by its `node_factory.cpp` and its lists of kernels.

use fft_core::{Axis, Placement, PlanKind, Problem, is_smooth};
use fft_gpu::Version;

/// A length with a greater prime factor goes through Bluestein's algorithm.
const LARGEST_RADIX: usize = 17;
/// Up to this length, Bluestein's algorithm is one kernel.
const LONGEST_SINGLE_BLUESTEIN: usize = 2048;

/// Each length that some kernel for two axes has.
const FUSED_LENGTHS: [usize; 31] = [
    4, 7, 8, 9, 10, 16, 20, 25, 26, 27, 30, 32, 36, 40, 42, 48, 50, 54, 60, 64, 72, 80, 81, 84, 96,
    100, 108, 125, 128, 243, 256,
];
/// Such a kernel holds its whole plane in shared memory. Before 1.0.35 no plane has more points than this.
const MOST_FUSED_POINTS: usize = 4096;
/// From then on there are larger planes, for GPUs with this much shared memory.
const MOST_SHARED_BYTES: usize = 160 << 10;

pub fn is_real(problem: &Problem) -> bool {
    matches!(problem.kind(), PlanKind::RealForward | PlanKind::RealInverse)
}

/// Whether the rows of a real transform are read as half as many complex numbers. Other real
/// transforms are widened to complex.
pub fn pairs_reals(problem: &Problem) -> bool {
    let is_paired = |row: &Axis| {
        row.length().is_multiple_of(2) && (row.input_stride(), row.output_stride()) == (1, 1)
    };
    is_real(problem) && problem.axes().last().is_some_and(is_paired)
}

/// The lengths of the complex transform that does the work, fastest first.
pub fn complex_lengths(problem: &Problem) -> Vec<usize> {
    let mut lengths: Vec<_> = problem.axes().iter().rev().map(Axis::length).collect();
    if pairs_reals(problem) {
        lengths[0] /= 2;
    }
    lengths
}

pub fn needs_bluestein(length: usize) -> bool {
    !is_smooth(length, LARGEST_RADIX)
}

/// Whether a complex line of this length is sure to be one kernel, with no transposition.
pub fn is_one_kernel(length: usize, version: Version) -> bool {
    let longest = match length {
        _ if needs_bluestein(length) => LONGEST_SINGLE_BLUESTEIN,
        _ if length.is_power_of_two() => 4096,
        _ if version >= Version(1, 0, 29) => 1024,
        _ => 128,
    };
    length <= longest
}

/// Whether a plan that suits this shape when it is packed may be wrong for these strides. Such a plan reads an even
/// real row in pairs, and may give several axes kernels that take no stride.
pub fn depends_on_strides(problem: &Problem) -> bool {
    match problem.axes() {
        [row] => is_real(problem) && row.length().is_multiple_of(2) && !pairs_reals(problem),
        [_, _] => is_real(problem),
        _ => true,
    }
}

/// Whether the two fastest axes of a real transform may be done by one kernel.
pub fn fuses_real_axes(problem: &Problem, version: Version) -> bool {
    let [row, column, ..] = complex_lengths(problem)[..] else { return false };
    let most_points = match version < Version(1, 0, 35) {
        true => MOST_FUSED_POINTS,
        false => MOST_SHARED_BYTES / (2 * problem.precision().bytes()),
    };
    pairs_reals(problem)
        && [row, column].iter().all(|length| FUSED_LENGTHS.contains(length))
        && row * column <= most_points
}

/// Whether Bluestein's steps may be fused into the kernels of a long transform. That is only done for
/// a complex line.
pub fn fuses_bluestein(problem: &Problem) -> bool {
    let [line] = problem.axes() else { return false };
    !is_real(problem) && line.length() > LONGEST_SINGLE_BLUESTEIN && needs_bluestein(line.length())
}

/// Whether the last kernel of some axis reads past the end of its source. It loads a whole tile of rows
/// even where fewer are left, and discards the rest. These are the lengths that leave fewer.
pub fn reads_past_end(problem: &Problem) -> bool {
    complex_lengths(problem)
        .iter()
        .any(|length| [4913, 17_576, 71_344, 76_832, 83_521].contains(length))
}

/// Whether a kernel may write past the end of its target. On gfx908 and gfx90a, these shapes get kernels
/// that read columns and write rows (SBCR), and the one for 56 points stores a whole tile of 16 rows
/// even where fewer are left. Only the odd number of bins in a spectrum's row can leave fewer.
pub fn writes_past_end(problem: &Problem) -> bool {
    let lengths = complex_lengths(problem);
    (problem.kind(), problem.placement()) == (PlanKind::RealInverse, Placement::OutOfPlace)
        && pairs_reals(problem)
        && lengths.len() == 3
        && lengths.iter().all(|length| [56, 100, 200, 336].contains(length))
        && lengths[1..].contains(&56)
}
