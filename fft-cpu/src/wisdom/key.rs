//! What an entry of wisdom is for: a processor, and all of a problem that bears on its speed.

use fft_core::{Axis, Descriptor, Placement, Problem};

use crate::machine::Machine;
use crate::simd::Simd;

/// Two words, in lower case.
pub fn of(problem: &Problem, simd: Simd) -> String {
    let model = &Machine::current().model;
    format!("{}/{model}/{simd} {}", std::env::consts::ARCH, shape(problem)).to_lowercase()
}

/// The problem without its offsets, its scale, or any hint but the threads.
fn shape(problem: &Problem) -> Descriptor {
    fn each<V>(axes: &[Axis], value: fn(&Axis) -> V) -> Vec<V> {
        axes.iter().map(value).collect()
    }
    let (axes, batch) = (problem.axes(), problem.batch_axes());
    let descriptor = Descriptor::new(problem.kind(), problem.precision(), each(axes, Axis::length))
        .with_r2r_kinds(axes.iter().filter_map(Axis::r2r_kind).collect::<Vec<_>>())
        .batch_axes(each(batch, Axis::length))
        .input_type(problem.input().array_type())
        .input_strides(each(axes, Axis::input_stride))
        .input_distances(each(batch, Axis::input_stride))
        .output_type(problem.output().array_type())
        .output_strides(each(axes, Axis::output_stride))
        .output_distances(each(batch, Axis::output_stride))
        .threads(problem.hints().threads());
    match problem.placement() {
        Placement::InPlace => descriptor.in_place(),
        _ if problem.is_input_disposable() => descriptor.disposable_input(),
        _ => descriptor,
    }
}
