//! Times a plan on device buffers.

use std::time::{Duration, Instant};

use anyfft::{Buffer, Complex, Device, Element, Error, Precision, Real, Result, f16};

use crate::arguments::{Argument, Arguments, Storage};
use crate::subject::Subject;

/// A sample repeats the call for at least this long, which hides the clock and the final wait.
const SHORTEST_SAMPLE: Duration = Duration::from_millis(5);

/// The median, over `samples`, of the seconds that one call takes.
pub(super) fn median_seconds(device: &Device, plan: &Subject, samples: u32) -> Result<f64> {
    let mut seconds = match plan.descriptor().precision() {
        Precision::Half => sample::<f16>(device, plan, samples),
        Precision::Single => sample::<f32>(device, plan, samples),
        Precision::Double => sample::<f64>(device, plan, samples),
        other => Err(Error::unsupported(format!("timing {other} precision"))),
    }?;
    seconds.sort_by(f64::total_cmp);
    Ok(seconds[(seconds.len() - 1) / 2].midpoint(seconds[seconds.len() / 2]))
}

/// The data is zeros: anything else would overflow or decay as it is transformed again and again.
fn sample<T: Real>(device: &Device, plan: &Subject, samples: u32) -> Result<Vec<f64>> {
    let mut arguments = Arguments::new(plan.descriptor(), 0, |side, storage| {
        // In place with a planar output, the planes count in the output's elements.
        let len = match Storage::of(plan.descriptor())[side] == storage {
            true if side == 0 => plan.lens()[0],
            _ => plan.lens()[1],
        };
        Ok(match storage {
            Storage::Real => Argument::Real(zeros::<T>(device, len)?),
            Storage::Interleaved => Argument::Interleaved(zeros::<Complex<T>>(device, len)?),
            Storage::Planar => Argument::Planar((zeros(device, len)?, zeros(device, len)?)),
        })
    })?;
    let queue = device.create_queue()?;
    let mut time = |calls: u32| -> Result<Duration> {
        let start = Instant::now();
        (0..calls).try_for_each(|_| arguments.execute(plan.call().on(&queue)))?;
        queue.synchronize()?;
        Ok(start.elapsed())
    };
    // The first call allocates the workspace, and may load kernels.
    time(1)?;
    let mut calls = 1;
    while time(calls)? < SHORTEST_SAMPLE && calls < 1 << 24 {
        calls *= 2;
    }
    (0..samples).map(|_| Ok(time(calls)?.as_secs_f64() / f64::from(calls))).collect()
}

/// Writes the zeros out, as pages that were never written all map to one page, always in cache.
fn zeros<E: Element>(device: &Device, len: usize) -> Result<Buffer<E>> {
    let mut buffer = device.zeros(len)?;
    buffer.write(&buffer.to_vec()?)?;
    Ok(buffer)
}
