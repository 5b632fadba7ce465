//! A kernel in a streaming filter, against the direct sum.

use anyfft::{Device, Result, StreamingFilter};

use super::scalar::Scalar;
use crate::random::Random;
use crate::{Failure, Violation};

/// Gives the error as a share of the bound. The signal outlasts the kernel, so that the delay line wraps round.
pub(super) fn check<T: Scalar>(
    device: &Device,
    kernel: &[T],
    random: &mut Random,
) -> Result<f64, Failure> {
    let block = random.magnitude(kernel.len().div_ceil(8)..=2 * kernel.len());
    let partitions = kernel.len().div_ceil(block);
    let signal =
        Vec::from_iter((0..(partitions + 3) * block).map(|_| T::narrow(random.uniform(-1.0, 1.0))));
    let found = stream(device, block, kernel, &signal).map_err(Failure::refused)?;

    let error = |(time, found): (usize, &T)| {
        let products = kernel
            .iter()
            .zip(signal[..=time].iter().rev())
            .map(|(tap, sample)| tap.widen() * sample.widen());
        products.fold(found.widen(), |error, product| error - product).powi(2)
    };
    let norm = |values: &[T]| values.iter().map(|value| value.widen().powi(2)).sum::<f64>().sqrt();
    let gain: f64 = kernel.iter().map(|tap| tap.widen().abs()).sum();
    let allowed =
        8.0 * T::PRECISION.epsilon() * ((4 * block) as f64).log2().sqrt() * gain * norm(&signal);
    let share = found.iter().enumerate().map(error).sum::<f64>().sqrt() / allowed;
    if share <= 1.0 {
        return Ok(share);
    }
    Err(Failure::new(
        Violation::Inaccurate,
        format!("streamed in blocks of {block}, the error is {share:.3e} times the bound"),
    ))
}

/// It starts with another kernel and another past, so that both must be replaced. Every other block is in buffers.
fn stream<T: Scalar>(device: &Device, block: usize, kernel: &[T], signal: &[T]) -> Result<Vec<T>> {
    let mut output = Vec::from_iter((0..signal.len()).map(T::sentinel));
    let mut filter = StreamingFilter::new(device, block, &signal[..kernel.len()])?;
    filter.process(&signal[block..2 * block], &mut output[..block])?;
    filter.set_kernel(kernel)?;
    filter.reset()?;
    let (buffer, mut result) = (device.upload(signal)?, device.zeros(block)?);
    for (index, output) in output.chunks_mut(block).enumerate() {
        let range = index * block..(index + 1) * block;
        if index % 2 == 0 {
            filter.process(&signal[range], output)?;
        } else {
            filter.process(&buffer.view(range)?, &mut result)?;
            result.read(output)?;
        }
    }
    Ok(output)
}
