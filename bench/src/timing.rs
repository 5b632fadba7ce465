//! Times rivals side by side, so that the machine's moods hit them all alike.

use std::time::{Duration, Instant};

const ROUNDS: usize = 21;
const LEAST_SAMPLE: Duration = Duration::from_millis(3);
/// A rival that fails at once takes no time, however often it is called.
const MOST_CALLS: u32 = 1 << 22;

/// The median seconds of one call of each rival. `run(rival, calls)` makes that many calls.
pub fn medians(rivals: usize, mut run: impl FnMut(usize, u32)) -> Vec<f64> {
    let mut sample = |rival, calls| {
        // The last cache takes several calls to get over another rival. With fewer, the order of turns would count.
        run(rival, calls);
        let start = Instant::now();
        run(rival, calls);
        start.elapsed()
    };
    let mut calls = vec![1; rivals];
    for (rival, calls) in calls.iter_mut().enumerate() {
        while sample(rival, *calls) < LEAST_SAMPLE && *calls < MOST_CALLS {
            *calls *= 2;
        }
    }
    let rounds: [Vec<Duration>; ROUNDS] =
        std::array::from_fn(|_| (0..rivals).map(|rival| sample(rival, calls[rival])).collect());
    let median = |rival: usize| {
        let mut samples = rounds.each_ref().map(|round| round[rival]);
        samples.sort();
        samples[ROUNDS / 2].as_secs_f64() / f64::from(calls[rival])
    };
    (0..rivals).map(median).collect()
}
