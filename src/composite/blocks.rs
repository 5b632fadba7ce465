//! The periods at which a filter runs, and the blocks of overlap-save.
//!
//! With `k` taps, an output depends on `k` neighbouring inputs. If none that is wanted reaches an input by wrapping
//! round, the descriptor's period does not matter. Any that is long enough gives the same result; and a shorter
//! period `B` gives `B - k + 1` right outputs from each block of `B` inputs (Stockham, "High-speed convolution and
//! correlation", 1966). Blocks cost the overlap, and gain by shorter transforms that stay in the cache.

use std::ops::Range;

/// One axis of a filter, as its descriptor has it.
#[derive(Debug, Clone)]
pub struct Axis {
    pub period: usize,
    /// What the input and the output hold.
    pub ranges: [Range<usize>; 2],
    pub taps: usize,
    /// How many of the inputs of an output come before it.
    pub lead: usize,
}

/// Blocks that are padded and cropped alike, each one hop after the last.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Run {
    pub count: usize,
    pub hop: usize,
    /// The element of the input and of the output at which its first block starts.
    pub starts: [usize; 2],
    /// What a block's input and output hold of the period.
    pub ranges: [Range<usize>; 2],
}

impl Axis {
    /// The inputs that the wanted outputs depend on, before any wrapping.
    fn reach(&self) -> Range<isize> {
        let (output, lead) = (signed(&self.ranges[1]), self.lead as isize);
        output.start - lead..output.end - lead + self.taps as isize - 1
    }

    /// The least period that does it in one block, if the period is free.
    fn least_period(&self) -> Option<usize> {
        let (input, reach, [period, taps]) =
            (signed(&self.ranges[0]), self.reach(), [self.period, self.taps].map(|it| it as isize));
        let wraps = input.end > reach.start + period || input.start < reach.end - period;
        // Beyond these, a whole block might have no input.
        let has_inputs = reach.start + taps > input.start && reach.end - taps < input.end;
        let used = clipped(&input, &reach);
        let least = (used.end - reach.start).max(reach.end - used.start).max(taps) as usize;
        (!wraps && has_inputs).then_some(least.max(self.ranges[1].len()))
    }

    /// `period` is the axis's own, or one of its [`periods`](Self::periods).
    pub fn runs(&self, period: usize) -> Vec<Run> {
        let [input, output] = self.ranges.each_ref().map(signed);
        // The block that gives `outputs`, with its period laid over the axis from `origin`.
        let block = |outputs: Range<isize>, inputs: Range<isize>, origin: isize, hop| Run {
            count: 1,
            hop,
            starts: [inputs.start - input.start, outputs.start - output.start]
                .map(|it| it as usize),
            ranges: [inputs, outputs]
                .map(|it| (it.start - origin) as usize..(it.end - origin) as usize),
        };
        let Some(least) = self.least_period() else {
            return vec![block(output.clone(), input.clone(), 0, 0)];
        };
        if period >= least {
            let used = clipped(&input, &self.reach());
            return vec![block(output.clone(), used.clone(), used.start.min(output.start), 0)];
        }
        let (hop, mut start, mut runs) =
            ((period - self.taps + 1) as isize, output.start, Vec::new());
        while start < output.end {
            let origin = start - self.lead as isize;
            let (outputs, window) =
                (start..output.end.min(start + hop), origin..origin + period as isize);
            let whole_blocks =
                ((output.end - start) / hop).min((input.end - window.end).div_euclid(hop) + 1);
            let count = if origin >= input.start { whole_blocks.max(1) } else { 1 };
            runs.push(Run {
                count: count as usize,
                ..block(outputs, clipped(&input, &window), origin, hop as usize)
            });
            start += count * hop;
        }
        runs
    }

    /// Those that are worth considering: lengths with small factors, and enough twos to fill vectors.
    fn periods(&self) -> Vec<usize> {
        let Some(least) = self.least_period() else { return vec![self.period] };
        let smooth = [1_usize, 3, 5, 9, 15, 25, 45].into_iter().flat_map(|odd| {
            let first = if odd == 1 && least <= 8 {
                least.next_power_of_two()
            } else {
                odd * if least > 256 { 16 } else { 8 }
            };
            std::iter::successors(Some(first), move |&period| {
                (period < least).then_some(2 * period)
            })
        });
        smooth.filter(|&period| period >= least.min(2 * self.taps)).collect()
    }
}

fn signed(range: &Range<usize>) -> Range<isize> {
    range.start as isize..range.end as isize
}

fn clipped(range: &Range<isize>, bounds: &Range<isize>) -> Range<isize> {
    range.start.max(bounds.start)..range.end.min(bounds.end)
}

/// What a filter costs, in units of one level of butterflies on one point.
pub struct Costs {
    /// Those of the CPU's first two caches. `None` for any other device.
    pub cache_bytes: Option<[usize; 2]>,
    pub element_bytes: usize,
    /// The members of the batch, and their kernels.
    pub members: usize,
    pub kernels: usize,
}

impl Costs {
    fn of(&self, axes: &[Axis], periods: &[usize]) -> f64 {
        let points: f64 = periods.iter().map(|&period| period as f64).product();
        let runs =
            Vec::from_iter(axes.iter().zip(periods).map(|(axis, &period)| axis.runs(period)));
        let blocks: f64 =
            runs.iter().map(|runs| runs.iter().map(|run| run.count as f64).sum::<f64>()).product();
        let kinds: f64 = runs.iter().map(|runs| runs.len() as f64).product();
        // A kernel's preparation is half a filter.
        let transforms = blocks * self.members as f64 + 0.5 * self.kernels as f64;
        let Some(caches) = self.cache_bytes else {
            // A GPU is bound by its passes over memory. Each kind of block takes its own launches and plans.
            let passes = periods
                .iter()
                .map(|&period| (f64::from(period.ilog2()) / 12.0).ceil())
                .sum::<f64>();
            return transforms * points * (2.0 * passes + 3.0) + kinds * 1e7;
        };
        let odd_levels = |period: usize| ((period >> period.trailing_zeros()) as f64).log2();
        let levels = points.log2() + 0.2 * periods.iter().copied().map(odd_levels).sum::<f64>();
        // A block's input, scratch, spectrum and twiddles all pass through the cache.
        let bytes = 4.0 * points * self.element_bytes as f64;
        let misses = [caches[0], caches[1], 16 * caches[1]]
            .map(|cache| if bytes > cache as f64 { 2.0 } else { 0.0 });
        // Each call has its overhead, and so has each row of a block.
        let rows = points / periods[periods.len() - 1] as f64;
        transforms * (points * (levels + 3.0 + misses.iter().sum::<f64>()) + 1500.0 + 100.0 * rows)
            + kinds * 2e4
    }

    /// The cheapest period of each axis. It improves one axis at a time, from one block and from short ones.
    pub fn periods(&self, axes: &[Axis]) -> Vec<usize> {
        let choices = Vec::from_iter(axes.iter().map(Axis::periods));
        let cheapest = |options: &mut dyn Iterator<Item = Vec<usize>>| {
            let costed = options.map(|periods| (self.of(axes, &periods), periods));
            costed.min_by(|a, b| a.0.total_cmp(&b.0)).expect("each axis has a period").1
        };
        let improved =
            |start: &dyn Fn(&Axis) -> usize| {
                let nearest = |(axis, choices): (&Axis, &Vec<usize>)| {
                    choices.iter().copied().min_by_key(|it| it.abs_diff(start(axis)))
                };
                let first = Vec::from_iter(axes.iter().zip(&choices).filter_map(nearest));
                (0..2 * axes.len()).map(|turn| turn % axes.len()).fold(first, |periods, axis| {
                    cheapest(&mut choices[axis].iter().map(|&period| {
                        [&periods[..axis], &[period], &periods[axis + 1..]].concat()
                    }))
                })
            };
        cheapest(
            &mut [improved(&|axis| axis.period), improved(&|axis| axis.taps.saturating_mul(8))]
                .into_iter(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The index of the input that each tap brings to each output, or `None` for a zero.
    fn sources(
        period: usize,
        [input, output]: &[Range<usize>; 2],
        axis: &Axis,
    ) -> Vec<Vec<Option<usize>>> {
        let source = |index: usize| {
            Some(index % period).filter(|it| input.contains(it)).map(|it| it - input.start)
        };
        output
            .clone()
            .map(|at| (0..axis.taps).map(|tap| source(at + period - axis.lead + tap)).collect())
            .collect()
    }

    #[test]
    fn the_runs_of_any_period_give_each_output_its_own_inputs() {
        let mut blocked = 0;
        for (period, taps) in [(9, 1), (9, 4), (9, 9), (40, 3), (61, 8)] {
            let ranges =
                || (0..period).flat_map(|start| (start + 1..=period).map(move |end| start..end));
            let ends =
                |range: &Range<usize>| period < 10 || range.start < 9 && range.end + 9 > period;
            for ranges in ranges()
                .filter(ends)
                .flat_map(|input| ranges().filter(ends).map(move |it| [input.clone(), it]))
            {
                for lead in [0, taps - 1] {
                    let axis = Axis { period, ranges: ranges.clone(), taps, lead };
                    for chosen in axis.periods().into_iter().filter(|&it| it < 100) {
                        let mut found = Vec::new();
                        for run in axis.runs(chosen) {
                            assert!(
                                run.ranges.iter().all(|it| !it.is_empty() && it.end <= chosen),
                                "{axis:?}"
                            );
                            blocked += usize::from(run.count > 1);
                            for shift in (0..run.count).map(|block| block * run.hop) {
                                assert_eq!(found.len(), run.starts[1] + shift);
                                found.extend(sources(chosen, &run.ranges, &axis).into_iter().map(
                                    |taps| {
                                        Vec::from_iter(
                                            taps.into_iter()
                                                .map(|it| Some(it? + run.starts[0] + shift)),
                                        )
                                    },
                                ));
                            }
                        }
                        assert_eq!(found, sources(period, &ranges, &axis), "{axis:?} at {chosen}");
                    }
                }
            }
        }
        assert!(blocked > 100);
    }
}
