//! Adding up windowed frames where they overlap.

use ndarray::{Array1, ArrayRef, ArrayView3, Axis, Ix3, IxDyn, Zip, s};

use crate::array::Scalar;
use crate::array::passes::multiply_add;
use crate::array::resources::Resources;
use crate::array::storage::zeros;
use crate::{Queue, Result};

pub struct OverlapAdd<'a, B: Scalar> {
    /// By signal, frame and sample.
    pub segments: ArrayView3<'a, B>,
    pub window: Array1<B::Real>,
    pub hop: usize,
    /// The samples of the sum that are dropped at each end.
    pub margin: usize,
    /// A factor for each sample that is kept.
    pub gains: Array1<B::Real>,
}

impl<B: Scalar> OverlapAdd<'_, B> {
    /// The last axis of `output` is time.
    pub fn run(self, resources: Resources<'_>, output: &mut ArrayRef<B, IxDyn>) -> Result<()> {
        match resources.queue {
            Some(queue) => self.hop_by_hop(resources, queue, output),
            None => self.frame_by_frame(output),
        }
    }

    /// This order keeps the sum in the host's cache.
    fn frame_by_frame(self, output: &mut ArrayRef<B, IxDyn>) -> Result<()> {
        let Self { segments, window, hop, margin, gains } = self;
        let times = |value: B, weight: B::Real| B::from_complex(value.into_complex() * weight);
        let mut sum: Array1<B> = zeros(ndarray::Ix1(gains.len() + 2 * margin))?;
        for (mut signal, segments) in output.rows_mut().into_iter().zip(segments.outer_iter()) {
            sum.fill(B::zero());
            for (frame, segment) in segments.outer_iter().enumerate() {
                Zip::from(sum.slice_mut(s![frame * hop..frame * hop + window.len()]))
                    .and(segment)
                    .and(&window)
                    .for_each(|sum, &sample, &weight| *sum += times(sample, weight));
            }
            Zip::from(&mut signal)
                .and(sum.slice(s![margin..margin + gains.len()]))
                .and(&gains)
                .for_each(|sample, &sum, &gain| *sample = times(sum, gain));
        }
        Ok(())
    }

    /// The same hop of different frames never overlaps, so a device adds it for all the frames at once.
    fn hop_by_hop(
        self,
        resources: Resources<'_>,
        queue: &Queue,
        output: &mut ArrayRef<B, IxDyn>,
    ) -> Result<()> {
        let Self { segments, window, hop, margin, gains } = self;
        let ((signals, frames, length), kept) = (segments.dim(), gains.len());
        let rows = frames + length.div_ceil(hop) - 1;
        let (window, gains) = (resources.upload(window)?, resources.upload(gains.into_dyn())?);
        let mut sum = resources.zeros::<B, _>(Ix3(signals, rows, hop))?;
        let parts =
            segments.axis_chunks_iter(Axis(2), hop).zip(window.axis_chunks_iter(Axis(0), hop));
        for (row, (samples, weights)) in parts.enumerate() {
            let mut target = sum.slice_mut(s![.., row..row + frames, ..weights.len()]);
            multiply_add(queue, &samples, &weights, &mut target)?;
        }
        let time = output.ndim() - 1;
        let shape = [&output.shape()[..time], &[rows * hop]].concat();
        let sum = sum.view().into_shape_with_order(shape).expect("it is row-major");
        resources.copy(&sum.slice_axis(Axis(time), (margin..margin + kept).into()), output)?;
        resources.multiply(&gains, output)
    }
}
