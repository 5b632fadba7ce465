//! Chooses a sweep's recipe by timing the candidates, on buffers of its own.
//!
//! Each candidate in turn challenges the best so far. Their samples alternate, so that the machine's
//! moods hit both alike, and only two sets of tables exist at once.

use std::time::{Duration, Instant};

use fft_core::backend::{ALIGNMENT, HostMemory, Memory};
use fft_core::lowering::Format;
use fft_core::{Loop, Result};
use fft_kernels::{Complex, MAX_LANES};

use super::choice;
use super::stage::Stage;
use super::sweep::Sweep;
use super::view::{Cursor, Nest, advance};
use crate::compiled::Compiled;
use crate::machine::PAGE_BYTES;
use crate::order::sorted_by;
use crate::recipe::{Planner, Recipe};
use crate::table::Table;
use crate::task::Transform;

const MOST_CANDIDATES: usize = 40;
const ROUNDS: usize = 7;
const LEAST_SAMPLE: Duration = Duration::from_micros(20);
/// A run that takes this long has more data than any cache holds.
const BEYOND_CACHES: Duration = Duration::from_millis(4);
/// A challenger must take less than this share of the champion's time...
const TO_WIN: f64 = 0.98;
/// ...and is not timed again once it has taken more than this.
const HOPELESS: f64 = 1.3;
/// A batch is cut to about this size, which is still beyond the caches.
const SAMPLE_BYTES: usize = 16 << 20;
/// A generous guess at what the first challenge costs: fresh pages, tables, and a few runs.
const FIRST_SECONDS_PER_BYTE: f64 = 10e-9;

/// The fastest recipe that is found within about `limit`. None if there is no time to try any.
pub fn fastest<T: Compiled>(
    sweep: &Sweep,
    planner: &mut Planner<T>,
    limit: Duration,
) -> Option<Recipe<T>> {
    let started = Instant::now();
    let mut best = choice::estimated(sweep, planner);
    let mut candidates = choice::candidates(sweep, planner);
    let estimate = best.to_string();
    candidates.retain(|candidate| candidate.to_string() != estimate);
    candidates.truncate(MOST_CANDIDATES);
    if candidates.is_empty() {
        return Some(best);
    }
    let sample = sample::<T>(sweep);
    let footprint = touched_bytes::<T>(&sample).max(choice::convolution_bytes(&best));
    if FIRST_SECONDS_PER_BYTE * footprint as f64 > limit.as_secs_f64() {
        return None;
    }

    let race = || -> Result<()> {
        let track = Track::new(&sample)?;
        let mut start = Instant::now();
        let mut champion = Runner::new(choice::build(&best, &sample)?, &track)?;
        for candidate in candidates {
            // Each turn is likely to take about as long as the last.
            if started.elapsed() + 2 * start.elapsed() > limit {
                break;
            }
            start = Instant::now();
            let mut challenger = Runner::new(choice::build(&candidate, &sample)?, &track)?;
            if challenger.beats(&mut champion, || started.elapsed() < limit) {
                (best, champion) = (candidate, challenger);
            }
        }
        Ok(())
    };
    // With no memory to measure in, the best so far still makes a plan.
    let _ = race();
    Some(best)
}

/// With the gaps that share a page with an element.
fn touched_bytes<T>(sweep: &Sweep) -> usize {
    let steps = sweep.others.iter().chain([&sweep.axis]).collect();
    let steps = sorted_by(steps, |step| step.greatest_step() as u64);
    steps.into_iter().fold(size_of::<Complex<T>>(), |inner, step| {
        step.greatest_step().clamp(inner, inner.max(PAGE_BYTES)).saturating_mul(step.length)
    })
}

fn bytes<T>(sweep: &Sweep) -> usize {
    let lengths = sweep.others.iter().chain([&sweep.axis]).map(|step| step.length);
    lengths.fold(size_of::<Complex<T>>(), usize::saturating_mul)
}

/// `sweep` with fewer lines. The densest loops keep enough for the widest vector, as columns need.
fn sample<T>(sweep: &Sweep) -> Sweep {
    let mut sample = Sweep { others: Nest::new(sweep.others.clone()).0, ..sweep.clone() };
    for index in (0..sample.others.len()).rev() {
        let excess = bytes::<T>(&sample).div_ceil(SAMPLE_BYTES);
        let (length, least) =
            (&mut sample.others[index].length, if index == 0 { MAX_LANES } else { 1 });
        *length = (*length / excess).max(least).min(*length);
    }
    sample
}

/// Arrays of zeros with a sweep's layouts. Any other data would overflow as it is transformed again.
struct Track {
    origins: [Cursor; 2],
    _memory: [HostMemory; 2],
}

impl Track {
    fn new(sweep: &Sweep) -> Result<Self> {
        // A real line has up to twice as many elements as its loop counts.
        let doubling = 1 + usize::from(sweep.task.transform == Transform::Real);
        let line = Loop { length: doubling * sweep.axis.length, ..sweep.axis };
        let reach = |sign: isize| {
            let farthest = |step: &Loop| {
                let stride = (step.source * sign).max(step.target * sign).max(0);
                stride.unsigned_abs().saturating_mul(step.length - 1)
            };
            let steps = sweep.others.iter().chain([&line]);
            let reach = steps.map(farthest).fold(ALIGNMENT, usize::saturating_add);
            reach.min(usize::MAX / 8).next_multiple_of(ALIGNMENT)
        };
        let (before, plane) = (reach(-1), reach(-1) + reach(1));
        let planes = sweep
            .source
            .format
            .array_type()
            .planes()
            .max(sweep.target.format.array_type().planes());
        let apart = if sweep.task.in_place { 0 } else { planes * plane };
        let memory = [HostMemory::new(planes * plane)?, HostMemory::new(apart)?];
        let origin = |memory: &HostMemory, format: Format| {
            let re = memory.address().wrapping_add(before);
            let gap =
                if format.array_type().is_planar() { plane } else { format.precision().bytes() };
            Cursor { re, im: re.wrapping_add(gap) }
        };
        let target = &memory[usize::from(!sweep.task.in_place)];
        let origins =
            [origin(&memory[0], sweep.source.format), origin(target, sweep.target.format)];
        // Pages that were never written are all one page, which would stay in the cache. Only those with
        // an element are written, since the sample may lie thinly over a large array.
        let length =
            if sweep.source.format.is_complex() { sweep.axis.length } else { sweep.task.length };
        let along_source = |step: &Loop| Loop { target: step.source, ..*step };
        let mut nest = Nest::new(
            sweep.others.iter().chain([&Loop { length, ..sweep.axis }]).map(along_source).collect(),
        );
        let densest = nest.take_least(Loop::least_step);
        for corners in (0..nest.count()).map(|index| nest.locate((origins[0], origins[0]), index)) {
            for element in
                (0..densest.length).step_by((PAGE_BYTES / densest.least_step().max(1)).max(1))
            {
                let (Cursor { re, im }, _) = advance(&densest, corners, element);
                // SAFETY: the memory reaches every element, and a cache line beyond.
                [re, im].into_iter().for_each(|part| unsafe { part.write_volatile(0) });
            }
        }
        Ok(Self { origins, _memory: memory })
    }
}

struct Runner<'a> {
    stage: Box<dyn Stage>,
    scratch: Table<u8>,
    track: &'a Track,
    /// The runs in one sample.
    runs: u32,
}

impl<'a> Runner<'a> {
    /// `stage` and `track` are for the same sweep.
    fn new(stage: Box<dyn Stage>, track: &'a Track) -> Result<Self> {
        let mut runner =
            Self { scratch: Table::with_capacity(stage.scratch_bytes())?, stage, track, runs: 1 };
        // The first run pays for fresh pages.
        runner.time(1);
        Ok(runner)
    }

    fn time(&mut self, runs: u32) -> Duration {
        let ([source, target], start) = (self.track.origins, Instant::now());
        for _ in 0..runs {
            // SAFETY: the track has the stage's layouts, and the scratch has its size.
            unsafe { self.stage.run(source, target, self.scratch.as_mut_bytes()) };
        }
        start.elapsed()
    }

    /// The seconds of one run.
    fn sample(&mut self) -> f64 {
        // The rival has evicted its tables, which a program that calls it again and again finds in the cache.
        let first = self.time(1);
        if first >= BEYOND_CACHES {
            return first.as_secs_f64();
        }
        loop {
            let time = self.time(self.runs);
            if time >= LEAST_SAMPLE {
                return time.as_secs_f64() / f64::from(self.runs);
            }
            self.runs *= 2;
        }
    }

    /// Most rounds must favour it, so that one lucky sample decides nothing.
    fn beats(&mut self, champion: &mut Self, has_time: impl Fn() -> bool) -> bool {
        let (mut wins, mut losses) = (0, 0);
        while 2 * wins.max(losses) < ROUNDS && has_time() {
            let share = self.sample() / champion.sample();
            if share > HOPELESS && wins == 0 {
                return false;
            }
            *(if share < TO_WIN { &mut wins } else { &mut losses }) += 1;
        }
        2 * wins > ROUNDS
    }
}
