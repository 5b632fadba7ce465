//! A filter as circular ones on blocks: each fused by the CPU engine, or a job, or else two transforms and a product.

use std::ops::Range;

use fft_core::backend::Number;
use fft_core::backend::engine::{Circular, Fused};

use super::array::{Array, Home};
use super::blocks::{Axis, Costs, Run};
use super::builder::{Builder, PhaseBuilder};
use super::chain;
use super::link::{Link, Transform};
use super::sequence::{Sequence, Work};
use super::slabs::Slabs;
use super::whole::Whole;
use crate::{Descriptor, Extent, Layout, Norm, Placement, PlanKind, Precision, Response, Result};

pub struct Blocks<'a> {
    descriptor: &'a Descriptor,
    /// What it computes on.
    number: Number,
    periods: Vec<usize>,
    /// For each axis.
    runs: Vec<Vec<Run>>,
}

/// What an input and an output hold of each axis.
type Ranges = [Vec<Range<usize>>; 2];

/// Blocks that are padded and cropped alike, as more axes of the batch.
struct Kind {
    input: Array,
    window: Option<Array>,
    output: Array,
    spectrum: Array,
    ranges: Ranges,
}

impl<'a> Blocks<'a> {
    pub fn new(builder: &Builder<'_>, descriptor: &'a Descriptor, precision: Precision) -> Self {
        let number = Number { precision, is_complex: descriptor.kind() == PlanKind::ComplexFilter };
        let layouts = [descriptor.input_layout(), descriptor.output_layout()];
        let axis = |(axis, &period): (usize, &usize)| {
            let range = |layout: &Layout| match layout.extents().get(axis) {
                Some(Extent::Range(range)) => range.clone(),
                _ => 0..period,
            };
            let taps = descriptor.response().taps().map_or(period, |taps| taps[axis]);
            let lead = if matches!(descriptor.response(), Response::Correlation(_)) {
                0
            } else {
                taps - 1
            };
            Axis { period, ranges: layouts.each_ref().map(range), taps, lead }
        };
        let axes = Vec::from_iter(descriptor.lengths().iter().enumerate().map(axis));
        let costs = Costs {
            cache_bytes: builder.cache_bytes(),
            element_bytes: number.bytes(),
            members: descriptor.batch_lengths().iter().product(),
            kernels: descriptor.kernel_batch_lengths().iter().product(),
        };
        let (periods, runs) = match descriptor.response() {
            // A given spectrum belongs to the descriptor's own periods.
            Response::Spectrum => {
                let whole = |axis: &Axis| {
                    vec![Run { count: 1, hop: 0, starts: [0; 2], ranges: axis.ranges.clone() }]
                };
                (descriptor.lengths().to_vec(), axes.iter().map(whole).collect())
            }
            _ => {
                let periods = costs.periods(&axes);
                let runs =
                    axes.iter().zip(&periods).map(|(axis, &period)| axis.runs(period)).collect();
                (periods, runs)
            }
        };
        Self { descriptor, number, periods, runs }
    }

    pub fn are_several(&self) -> bool {
        self.runs.iter().any(|runs| runs.len() > 1 || runs[0].count > 1)
    }

    fn conjugates(&self) -> bool {
        matches!(self.descriptor.response(), Response::Correlation(_))
    }

    /// Adds the filter's phases. It gives the sequence that prepares a kernel, and the bytes of the spectrum.
    pub fn build(
        &self,
        builder: &mut Builder<'_>,
        input: &Array,
        output: &Array,
    ) -> Result<(Sequence, usize)> {
        let mut preparation = builder.sibling();
        let (spectrum, bytes, is_fused) = self.prepare(&mut preparation)?;
        for Kind { input, output, spectrum, ranges, .. } in
            self.kinds(input.clone(), None, output.clone(), spectrum)
        {
            if is_fused {
                self.fused(builder, ranges, [&input, &spectrum, &output])?;
                continue;
            }
            let [forward, inverse] = self.transforms(&ranges);
            let links =
                |descriptor| Transform::of(descriptor, input.lengths.len()).links(builder.prunes());
            let product = Link::Product { weights: spectrum, conjugates: self.conjugates() };
            let links =
                Vec::from_iter(links(&forward).into_iter().chain([product]).chain(links(&inverse)));
            chain::run(builder, &links, &input, &output)?;
        }
        Ok((preparation.finish()?, bytes))
    }

    /// The same, on a device that takes jobs.
    pub fn build_whole(
        &self,
        builder: &mut Builder<'_>,
        mut input: Array,
        window: Option<Array>,
        output: Array,
    ) -> Result<(Sequence, usize)> {
        let mut preparation = builder.sibling();
        let (spectrum, bytes, _) = self.prepare(&mut preparation)?;
        let mut is_in_place = self.descriptor.placement() == Placement::InPlace;
        // One block's output must not overwrite another's input.
        if is_in_place && self.are_several() {
            let copy = builder.shared(&input)?;
            builder.in_one_phase(|phase| phase.copy(&input, &copy))?;
            (input, is_in_place) = (copy, false);
        }
        for Kind { input, window, output, spectrum, ranges: [read, written] } in
            self.kinds(input, window, output, spectrum)
        {
            let circular = Descriptor::new(self.descriptor.kind(), input.precision, &self.periods);
            let circular = circular.input_extents(read).output_extents(written);
            let whole = Whole::new(Transform::of(&circular, input.lengths.len()), input, output);
            let (spectrum, conjugates) = (Some(spectrum), self.conjugates());
            Whole { window, spectrum, conjugates, is_in_place, ..whole }.add_to(builder)?;
        }
        Ok((preparation.finish()?, bytes))
    }

    /// One for each way to choose a run along every axis.
    fn kinds(
        &self,
        input: Array,
        window: Option<Array>,
        output: Array,
        spectrum: Array,
    ) -> Vec<Kind> {
        let batch = self.descriptor.batch_lengths();
        let spectrum = Array { home: Home::Spectrum, ..spectrum }.broadcast(batch);
        let mut kinds = vec![Kind { input, window, output, spectrum, ranges: Ranges::default() }];
        for (axis, runs) in self.runs.iter().enumerate() {
            // Each axis so far has added one to the batch, along which its blocks lie.
            let (place, index) = (batch.len() + axis, batch.len() + 2 * axis);
            let of_run = |kind: &Kind, run: &Run| {
                let blocks = |array: &Array, side: usize| {
                    let first = run.starts[side]..run.starts[side] + run.ranges[side].len();
                    let step = run.hop as isize * array.strides[index];
                    array.clone().sliced(index, first).with_axis(place, run.count, step)
                };
                Kind {
                    input: blocks(&kind.input, 0),
                    window: kind.window.as_ref().map(|window| blocks(window, 0)),
                    output: blocks(&kind.output, 1),
                    spectrum: kind.spectrum.clone().with_axis(place, run.count, 0),
                    ranges: [0, 1]
                        .map(|side| [&kind.ranges[side][..], &run.ranges[side..=side]].concat()),
                }
            };
            kinds =
                kinds.iter().flat_map(|kind| runs.iter().map(|run| of_run(kind, run))).collect();
        }
        kinds
    }

    fn transforms(&self, [input, output]: &Ranges) -> [Descriptor; 2] {
        let kind =
            if self.number.is_complex { PlanKind::ComplexForward } else { PlanKind::RealForward };
        let forward = Descriptor::new(kind, self.number.precision, &self.periods);
        [
            forward.clone().input_extents(input.clone()),
            forward.inverse().output_extents(output.clone()),
        ]
    }

    fn circular(&self, ranges: Ranges, arrays: [&Array; 2]) -> Circular {
        let row_strides =
            arrays.map(|array| array.strides[array.strides.len() - self.periods.len()]);
        Circular {
            number: self.number,
            lengths: self.periods.clone(),
            ranges,
            row_strides,
            threads: 1,
        }
    }

    fn block_bytes(&self) -> usize {
        self.periods.iter().fold(self.number.bytes(), |bytes, &period| bytes.saturating_mul(period))
    }

    /// Adds the phases from the kernels to their spectra, which include the scale and the inverse's `1/N`. It gives
    /// those spectra, their bytes, and whether they are in the order of a fused filter.
    fn prepare(&self, builder: &mut Builder<'_>) -> Result<(Array, usize, bool)> {
        let (kernels, shape) =
            (self.descriptor.kernel_batch_lengths(), self.descriptor.kernel_shape());
        let is_spectrum = *self.descriptor.response() == Response::Spectrum;
        let given = Number {
            precision: self.descriptor.precision(),
            is_complex: is_spectrum || self.number.is_complex,
        };
        let (mut kernel, _) =
            Array::row_major(Home::Input, given, &[&kernels[..], &shape].concat())?;
        if given.precision != self.number.precision {
            let widened = builder.shared(&kernel.with_precision(self.number.precision))?;
            builder.in_one_phase(|phase| phase.product(&kernel, None, false, &widened))?;
            kernel = widened;
        }
        let gain = self.descriptor.scale_factor()
            / self.periods.iter().map(|&period| period as f64).product::<f64>();
        let taps = Vec::from_iter(
            if is_spectrum { &self.periods } else { &shape }.iter().map(|&taps| 0..taps),
        );
        let ranges = [taps.clone(), taps.clone()];
        let [forward, inverse] = self.transforms(&ranges);
        let prunes = builder.prunes();
        let links = |descriptor: &Descriptor| {
            Transform::of(descriptor, kernels.len() + shape.len()).links(prunes)
        };

        let lengths = Vec::from_iter(kernels.iter().copied().chain(taps.iter().map(Range::len)));
        let (model, _) = Array::row_major(Home::Input, self.number, &lengths)?;
        let circular = self.circular(ranges, [&model; 2]);
        let Some(fused) = builder.engine().map_or(Ok(None), |engine| engine.fuse(&circular))?
        else {
            let bins = [&kernels[..], forward.output_layout().lengths()].concat();
            let (spectrum, bytes) =
                Array::row_major(Home::Output, Number { is_complex: true, ..self.number }, &bins)?;
            if is_spectrum {
                builder.in_one_phase(|phase| phase.scale(gain, &kernel, &spectrum))?;
                return Ok((spectrum, bytes, false));
            }
            let forward = forward.norm(Norm::Forward).scale(self.descriptor.scale_factor());
            if builder.takes_jobs() {
                let transform = Transform::of(&forward, kernel.lengths.len());
                Whole::new(transform, kernel, spectrum.clone()).add_to(builder)?;
            } else {
                chain::run(builder, &links(&forward), &kernel, &spectrum)?;
            }
            return Ok((spectrum, bytes, false));
        };

        if is_spectrum {
            // The fused filter's own order is known only to its passes, so the spectrum goes by way of its taps.
            let (links, taps) = (links(&inverse.norm(Norm::Backward)), builder.shared(&model)?);
            chain::run(builder, &links, &kernel, &taps)?;
            kernel = taps;
        }
        let lengths = [&kernels[..], &[fused.spectrum_bytes() / self.number.bytes()]].concat();
        let (spectrum, bytes) = Array::row_major(Home::Output, self.number, &lengths)?;
        let members = Slabs::members(&kernels);
        builder.phase(&members, self.block_bytes(), |phase| {
            let (filter, conjugates) = (refused_never(phase.fuse(circular)?), self.conjugates());
            let (action, spectrum) = (filter.action(), members.of(&spectrum));
            phase.add(
                Work::Preparation { filter, gain, conjugates },
                action,
                [&members.of(&kernel), &spectrum, &spectrum],
            );
            Ok(())
        })?;
        Ok((spectrum, bytes, true))
    }

    /// Adds a phase that filters one member and block at a time.
    fn fused(&self, builder: &mut Builder<'_>, ranges: Ranges, arrays: [&Array; 3]) -> Result<()> {
        let first = arrays[0].lengths.len() - self.periods.len();
        let members = Slabs::members(&arrays[0].lengths[..first]);
        let [input, spectrum, output] = arrays.map(|array| members.of(array));
        let usable = |phase: &mut PhaseBuilder<'_, '_>, array: &Array| match array
            .is_packed_from(first + usize::from(self.periods.len() > 1))
        {
            true => Ok(array.clone()),
            false => phase.local(array),
        };
        builder.phase(&members, self.block_bytes(), |phase| {
            let (source, target) = (usable(phase, &input)?, usable(phase, &output)?);
            if source != input {
                phase.copy(&input, &source)?;
            }
            let filter = refused_never(phase.fuse(self.circular(ranges, [&source, &target]))?);
            let action = filter.action();
            phase.add(Work::Filter(filter), action, [&source, &spectrum, &target]);
            if target != output { phase.copy(&target, &output) } else { Ok(()) }
        })
    }
}

fn refused_never(filter: Option<Box<dyn Fused>>) -> Box<dyn Fused> {
    filter.expect("the engine has fused a filter of these periods")
}
