//! rustfft's traits, on plans for each placement.

use std::ops::Range;
use std::sync::Arc;

use super::{Direction, Fft, FftDirection, FftNum, Length};
use crate::adapting::{or_panic, pick, reserved, scratch_len};
use crate::{Complex, Descriptor, Error, Plan, Real, Result};

pub(super) struct Adapter {
    len: usize,
    direction: FftDirection,
    /// The longest first. There are none if `len` is 0, which rustfft allows.
    stretches: Vec<Stretch>,
}

/// The plans for some lines that follow one another.
struct Stretch {
    len: usize,
    in_place: Plan,
    out_of_place: Plan,
}

/// Short lines go faster as a batch, so a buffer of many is taken in bunches of about so many points.
const BUNCH_POINTS: usize = 512;
const LEAST_BUNCH: usize = 8;

impl Adapter {
    /// `line` is one packed complex line in the precision of `T`, which is `f32` or `f64`.
    pub fn erased<T: FftNum>(
        line: &Descriptor,
        plan: impl Fn(&Descriptor) -> Result<Plan>,
    ) -> Result<Arc<dyn Fft<T>>> {
        let len = line.lengths()[0];
        let plan = |descriptor: &Descriptor| reserved(plan(descriptor)?);
        let stretch = |lines: usize| {
            let distance = len as isize;
            let batch =
                line.clone().batch(lines).input_distance(distance).output_distance(distance);
            let in_place = plan(&batch.clone().in_place())?;
            Ok(Stretch { len: lines * len, in_place, out_of_place: plan(&batch.out_of_place())? })
        };
        let counts = match BUNCH_POINTS.checked_div(len) {
            None => vec![],
            Some(bunch @ LEAST_BUNCH..) => vec![bunch.next_multiple_of(LEAST_BUNCH), 1],
            Some(_) => vec![1],
        };
        let direction = match line.kind().is_inverse() {
            true => FftDirection::Inverse,
            false => FftDirection::Forward,
        };
        let stretches = counts.into_iter().map(stretch).collect::<Result<_>>()?;
        let adapter = Arc::new(Self { len, direction, stretches });
        Ok(pick(adapter.clone() as Arc<dyn Fft<f32>>, adapter as Arc<dyn Fft<f64>>))
    }

    /// The scratch that holds the workspace of any of these plans.
    fn scratch_len<T>(&self, plan: fn(&Stretch) -> &Plan) -> usize {
        self.stretches.iter().map(plan).map(scratch_len::<T>).max().unwrap_or(0)
    }

    /// Covers a buffer of `total` points with the fewest calls.
    #[inline]
    fn cover(&self, total: usize, mut call: impl FnMut(&Stretch, Range<usize>) -> Result<()>) {
        if total != self.len && self.len != 0 && !total.is_multiple_of(self.len) {
            let rule = format!("must be a multiple of the transform's length, {}", self.len);
            return or_panic(Err(Error::invalid("buffer length", total, rule)));
        }
        let mut start = 0;
        for stretch in &self.stretches {
            while total - start >= stretch.len {
                or_panic(call(stretch, start..start + stretch.len));
                start += stretch.len;
            }
        }
    }
}

impl<T: FftNum + Real> Fft<T> for Adapter {
    fn process(&self, buffer: &mut [Complex<T>]) {
        self.process_with_scratch(buffer, &mut []);
    }

    fn process_with_scratch(&self, buffer: &mut [Complex<T>], scratch: &mut [Complex<T>]) {
        self.cover(buffer.len(), |plans, part| {
            let call = plans.in_place.call().with_scratch(bytemuck::cast_slice_mut(scratch));
            call.execute_in_place(&mut buffer[part])
        });
    }

    fn process_outofplace_with_scratch(
        &self,
        input: &mut [Complex<T>],
        output: &mut [Complex<T>],
        scratch: &mut [Complex<T>],
    ) {
        self.process_immutable_with_scratch(input, output, scratch);
    }

    fn process_immutable_with_scratch(
        &self,
        input: &[Complex<T>],
        output: &mut [Complex<T>],
        scratch: &mut [Complex<T>],
    ) {
        if input.len() != output.len() && self.len != 0 {
            let rule = format!("must be the input's, {}", input.len());
            return or_panic(Err(Error::invalid("output length", output.len(), rule)));
        }
        self.cover(input.len(), |plans, part| {
            let call = plans.out_of_place.call().with_scratch(bytemuck::cast_slice_mut(scratch));
            call.execute(&input[part.clone()], &mut output[part])
        });
    }

    fn get_inplace_scratch_len(&self) -> usize {
        self.scratch_len::<T>(|plans| &plans.in_place)
    }

    fn get_outofplace_scratch_len(&self) -> usize {
        self.scratch_len::<T>(|plans| &plans.out_of_place)
    }

    fn get_immutable_scratch_len(&self) -> usize {
        self.scratch_len::<T>(|plans| &plans.out_of_place)
    }
}

impl Length for Adapter {
    fn len(&self) -> usize {
        self.len
    }
}

impl Direction for Adapter {
    fn fft_direction(&self) -> FftDirection {
        self.direction
    }
}
