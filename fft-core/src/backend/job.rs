//! A whole transform or filter, for a device whose own kernels pad, weight and crop as they go. It is no stable API.
#![allow(missing_docs, reason = "the module is hidden")]

pub use super::held::{Held, Segment};
use crate::{ArrayType, Axis, Extent, Placement, PlanKind, Precision, Problem, Side};

/// As if the input were multiplied by the window, padded, transformed or filtered, scaled and cropped.
#[derive(Debug, Clone)]
pub struct Job {
    /// A complex or real transform, or a filter.
    pub kind: PlanKind,
    pub batch: Vec<usize>,
    /// At least one. A real transform halves the last.
    pub axes: Vec<JobAxis>,
    pub input: Strided,
    pub output: Strided,
    /// Real weights, one for each element of the input.
    pub window: Option<Strided>,
    /// A filter's, with its bins in the order of a plain transform. It includes the inverse's `1/N`.
    pub spectrum: Option<Strided>,
    /// Whether the spectrum is conjugated first.
    pub conjugates: bool,
    pub scale: f64,
    /// Whether the input and the output have the same planes.
    pub is_in_place: bool,
}

#[derive(Debug, Clone)]
pub struct JobAxis {
    pub length: usize,
    /// Of the input and of the output.
    pub held: [Held; 2],
}

/// An array with the batch's axes first. Offsets and strides count its elements.
#[derive(Debug, Clone)]
pub struct Strided {
    pub precision: Precision,
    pub array_type: ArrayType,
    pub offsets: [usize; 2],
    pub strides: Vec<isize>,
}

impl Job {
    /// That of a plain problem, if it is a complex or real transform.
    pub fn of(problem: &Problem) -> Option<Self> {
        let (kind, rank) = (problem.kind(), problem.axes().len());
        let array = |side: &Side, stride: fn(&Axis) -> isize| Strided {
            precision: problem.precision(),
            array_type: side.array_type(),
            offsets: side.offsets(),
            strides: problem.batch_axes().iter().chain(problem.axes()).map(stride).collect(),
        };
        let axis = |(index, axis): (usize, &Axis)| {
            let whole = |halving| {
                Held::new(
                    &Extent::Whole,
                    axis.length(),
                    kind == halving && index + 1 == rank,
                    false,
                )
            };
            let held = [PlanKind::RealInverse, PlanKind::RealForward].map(whole);
            JobAxis { length: axis.length(), held }
        };
        (!matches!(kind, PlanKind::Copy | PlanKind::RealToReal)).then(|| Self {
            kind,
            batch: problem.batch_axes().iter().map(Axis::length).collect(),
            axes: problem.axes().iter().enumerate().map(axis).collect(),
            input: array(problem.input(), Axis::input_stride),
            output: array(problem.output(), Axis::output_stride),
            window: None,
            spectrum: None,
            conjugates: false,
            scale: problem.scale(),
            is_in_place: problem.placement() == Placement::InPlace,
        })
    }
}
