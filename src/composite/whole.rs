//! Hands a transform or a circular filter, with its extents and window, to a device that takes it as one job.

use fft_core::backend::job::{Job, JobAxis, Strided};

use super::array::Array;
use super::builder::Builder;
use super::link::Transform;
use super::sequence::Work;
use crate::Result;

pub struct Whole {
    /// Along the last axes of the arrays. Its kind may be a filter's.
    pub transform: Transform,
    pub input: Array,
    pub output: Array,
    pub window: Option<Array>,
    pub spectrum: Option<Array>,
    pub conjugates: bool,
    pub is_in_place: bool,
}

impl Whole {
    pub fn new(transform: Transform, input: Array, output: Array) -> Self {
        Self {
            transform,
            input,
            output,
            window: None,
            spectrum: None,
            conjugates: false,
            is_in_place: false,
        }
    }

    pub fn add_to(self, builder: &mut Builder<'_>) -> Result<()> {
        let Transform { kind, axes, norm, scale } = self.transform;
        let strided = |array: &Array| Strided {
            precision: array.precision,
            array_type: array.array_type,
            offsets: array.offsets,
            strides: array.strides.clone(),
        };
        let points = axes.iter().map(|axis| axis.length as f64).product();
        let job = Job {
            kind,
            batch: self.input.lengths[..axes[0].index].to_vec(),
            axes: axes.into_iter().map(|it| JobAxis { length: it.length, held: it.held }).collect(),
            input: strided(&self.input),
            output: strided(&self.output),
            window: self.window.as_ref().map(strided),
            spectrum: self.spectrum.as_ref().map(strided),
            conjugates: self.conjugates,
            scale: scale * norm.factor(kind.is_inverse(), points),
            is_in_place: self.is_in_place,
        };
        let plan = builder.device().build_job(&job)?;
        let [input, output] = [&self.input, &self.output].map(Array::unshifted);
        builder.in_one_phase(|phase| {
            phase.add(Work::Job(plan), kind.to_string(), [&input, &input, &output]);
            Ok(())
        })
    }
}
