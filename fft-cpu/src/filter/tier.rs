//! One axis of a fused filter: its passes down, whatever filters their blocks, and its passes back, depth first.

use std::ops::Range;

use fft_core::Result;
use fft_core::backend::engine::Circular;
use fft_kernels::{Complex, Float, Routine};

use super::layout::{Form, Layout, Shape};
use super::leaves::Leaves;
use super::padding::Padding;
use super::pass::Pass;
use crate::machine::Machine;
use crate::primes::largest_divisor;
use crate::recipe::FilterRecipe;
use crate::table::Table;
use crate::threads::Team;

/// Folding doubles the data and the kernel, and unfolding doubles their product.
const REMAINDER_GAIN: f64 = 1.0 / 8.0;

/// What a tier is given, beside its data.
#[derive(Clone, Copy)]
pub struct Job<T> {
    pub spectrum: *mut u8,
    pub scratch: *mut u8,
    /// As for [`fft_kernels::Leaves`]. A preparation has no passes back.
    pub preparing: Option<Complex<T>>,
}

struct Level<T> {
    /// Down, and back.
    passes: [Pass<T>; 2],
    /// The blocks that it makes of each, and how many of those are finished at a time.
    fan: usize,
    together: usize,
}

/// What filters the blocks that the last level leaves.
enum Inner<T> {
    Rows(Box<Rows<T>>),
    Leaves(Leaves<T>),
}

/// The next axis's tier, and the bunches of rows that it takes at a time.
struct Rows<T> {
    tier: Tier<T>,
    bunches: Table<isize>,
    stride: usize,
    /// If the last axis is padded within a register: the kernels that interleave each row for the tier and split it again,
    /// each with its bytes.
    conversions: Option<[(Routine<bool>, usize); 2]>,
    is_unzipped: bool,
}

pub struct Tier<T> {
    pad: Option<Padding>,
    crop: Option<Padding>,
    levels: Vec<Level<T>>,
    inner: Inner<T>,
    remainder: Option<Box<Self>>,
    lines: usize,
    /// Where its scratch has the remainder's rows, the stage, and then the scratch of the tiers within it.
    starts: [usize; 3],
    /// The remainder's follows its own.
    own_spectrum_bytes: usize,
    pub team: Team,
}

impl<T: Float> Tier<T> {
    /// That of the first axis.
    pub fn first(filter: &Circular, recipe: &FilterRecipe<T>, form: Form) -> Result<Self> {
        let element = filter.number.bytes() as isize;
        let row_strides = if filter.lengths.len() > 1 {
            filter.row_strides.map(|it| it * element)
        } else {
            [element; 2]
        };
        let tier =
            Self::new(filter, recipe, &Shape { row_strides, ..packed::<T>(filter, 0, form) })?;
        let team = Team::new(filter.threads)
            .for_work(tier.levels[0].fan / tier.levels[0].together, tier.own_spectrum_bytes);
        Ok(Self { team, ..tier })
    }

    fn new(filter: &Circular, recipe: &FilterRecipe<T>, shape: &Shape) -> Result<Self> {
        let (layout, axis) = (&Layout::new(recipe, shape), shape.axis);
        let element = Complex::<T>::BYTES >> usize::from(layout.is_real);
        let [pad, crop] = [0, 1].map(|side| {
            Padding::new(layout, shape, side, filter.ranges[side][axis].clone(), element)
        });
        let (pad, crop) = (pad?, crop?);
        let levels = levels(filter, recipe, layout, shape, [pad.is_some(), crop.is_some()])?;

        let is_unzipped = match shape.form {
            Form::Split { is_unzipped } => is_unzipped,
            _ => !layout.is_real,
        };
        let (inner, own_spectrum_bytes) = if axis + 1 == filter.lengths.len() {
            let leaves = Leaves::new(recipe.kernels, layout, is_unzipped)?;
            let bytes = leaves.spectrum_bytes();
            (Inner::Leaves(leaves), bytes)
        } else {
            let rows = Rows::new(
                filter,
                recipe,
                layout,
                &levels[levels.len() - 1],
                (axis + 1, is_unzipped),
            )?;
            let bytes = rows.bunches.len() * rows.tier.own_spectrum_bytes;
            (Inner::Rows(Box::new(rows)), bytes)
        };
        let remainder =
            layout.remainder.as_ref().zip(recipe.remainder.as_deref()).map(|(rows, recipe)| {
                let mut folded = filter.clone();
                folded.lengths[0] = 2 * filter.lengths[0] / layout.radices[1];
                folded.ranges.iter_mut().for_each(|ranges| ranges[0] = 0..folded.lengths[0]);
                folded.row_strides = [rows.stride(layout.radices.len() - 1) / element as isize; 2];
                Self::first(&folded, recipe, Form::Folded).map(Box::new)
            });
        let mut starts = layout.starts;
        if layout.is_real && pad.is_none() && crop.is_none() {
            starts[2] = starts[1];
        }
        let (remainder, lines) = (remainder.transpose()?, shape.lines);
        Ok(Self {
            pad,
            crop,
            levels,
            inner,
            remainder,
            lines,
            starts,
            own_spectrum_bytes,
            team: Team::SOLO,
        })
    }

    pub fn spectrum_bytes(&self) -> usize {
        self.own_spectrum_bytes + self.remainder.as_deref().map_or(0, Self::spectrum_bytes)
    }

    /// What one worker needs for the rows.
    fn inner_scratch_bytes(&self) -> usize {
        match &self.inner {
            Inner::Rows(rows) => rows.tier.scratch_bytes(),
            Inner::Leaves(_) => 0,
        }
    }

    pub fn scratch_bytes(&self) -> usize {
        self.starts[2]
            + (self.team.size() * self.inner_scratch_bytes())
                .max(self.remainder.as_deref().map_or(0, Self::scratch_bytes))
    }

    pub fn table_bytes(&self) -> usize {
        let passes = self.levels.iter().flat_map(|level| &level.passes).map(Pass::table_bytes);
        let paddings = self.pad.iter().chain(&self.crop).map(Padding::table_bytes);
        let inner = match &self.inner {
            Inner::Rows(rows) => rows.tier.table_bytes() + rows.bunches.bytes(),
            Inner::Leaves(leaves) => leaves.table_bytes(),
        };
        passes
            .chain(paddings)
            .chain(self.remainder.as_deref().map(Self::table_bytes))
            .sum::<usize>()
            + inner
    }

    /// Filters its lines. It reads all their input before it writes any output.
    ///
    /// # Safety
    /// The input and the output lie as its shape said, and the job has its spectrum and scratch.
    pub unsafe fn run(&self, input: *const u8, output: *mut u8, job: Job<T>) {
        let (team, work) = (self.team, job.scratch);
        let [folded, stage, scratch] = self.starts.map(|start| work.wrapping_add(start));
        let Level { passes: [down, back], fan, together } = &self.levels[0];
        // SAFETY: the pieces of each step share nothing that is written, each step has ended before the next starts, and
        // each worker has inner scratch of its own.
        unsafe {
            if let Some(pad) = &self.pad {
                team.split(pad.pieces(), |_, pieces| pad.pad(pieces, input, stage));
            }
            let source = if self.pad.is_some() { stage } else { input };
            team.split(down.sites(), |_, sites| down.run(sites, source, work));
            team.split(
                if *together == self.lines * fan { 1 } else { self.lines * fan / together },
                |worker, parts| {
                    let job = Job {
                        scratch: if worker == 0 {
                            scratch
                        } else {
                            scratch.add(worker * self.inner_scratch_bytes())
                        },
                        ..job
                    };
                    parts.for_each(|part| {
                        self.descend(1, part * together..(part + 1) * together, work, &job)
                    });
                },
            );
            if let Some(remainder) = &self.remainder {
                let preparing = job.preparing.map(|gains| gains * T::from_f64(REMAINDER_GAIN));
                remainder.run(
                    folded,
                    folded,
                    Job { spectrum: job.spectrum.add(self.own_spectrum_bytes), scratch, preparing },
                );
            }
            if job.preparing.is_some() {
                return;
            }
            let target = if self.crop.is_some() { stage } else { output };
            team.split(back.sites(), |_, sites| back.run(sites, work, target));
            if let Some(crop) = &self.crop {
                team.split(crop.pieces(), |_, pieces| crop.crop(pieces, stage, output));
            }
        }
    }

    /// Filters some of the blocks that a level is given. The job's scratch is the inner tier's.
    ///
    /// # Safety
    /// As for [`run`](Self::run), and the earlier levels have put these blocks in `work`.
    unsafe fn descend(&self, level: usize, blocks: Range<usize>, work: *mut u8, job: &Job<T>) {
        // SAFETY: the caller keeps the same contract.
        unsafe {
            let Some(Level { passes: [down, back], fan, together }) = self.levels.get(level) else {
                return match &self.inner {
                    Inner::Rows(rows) => rows.run(blocks, work, job),
                    Inner::Leaves(leaves) => leaves.run(blocks, work, job.spectrum, job.preparing),
                };
            };
            let sites = blocks.start * down.sites_per_block..blocks.end * down.sites_per_block;
            down.run(sites.clone(), work, work);
            let mut start = blocks.start * fan;
            while start < blocks.end * fan {
                self.descend(level + 1, start..start + together, work, job);
                start += together;
            }
            if job.preparing.is_none() {
                back.run(sites, work, work);
            }
        }
    }
}

/// `is_staged` says, of the input and of the output, whether the first pass has it in the stage.
fn levels<T: Float>(
    filter: &Circular,
    recipe: &FilterRecipe<T>,
    layout: &Layout,
    shape: &Shape,
    is_staged: [bool; 2],
) -> Result<Vec<Level<T>>> {
    // Only the lengths may decide what goes together, since the spectrum's order must not depend on the extents.
    let mut block_bytes =
        filter.lengths[shape.axis..].iter().product::<usize>() * Complex::<T>::BYTES;
    let mut together = shape.lines;
    let level = |digit: usize| {
        let [down, back] = [0, 1].map(|side| {
            let outer = match (digit, is_staged[side]) {
                (1, false) => &layout.natural[side],
                (1, true) => &layout.stage,
                _ => &layout.work,
            };
            Pass::new(recipe.kernels, layout, digit, (outer, shape.form), side == 1)
        });
        let fan = layout.work.0[digit].0;
        block_bytes /= layout.radices[digit];
        together *= fan;
        if digit < layout.first_joined {
            together =
                largest_divisor(together, Machine::current().first_level_block() / block_bytes);
        }
        Ok(Level { passes: [down?, back?], fan, together })
    };
    (1..layout.radices.len()).map(level).collect()
}

impl<T: Float> Rows<T> {
    /// Those that `last`, the last level of `layout`, leaves for the tier of `axis`.
    fn new(
        filter: &Circular,
        recipe: &FilterRecipe<T>,
        layout: &Layout,
        last: &Level<T>,
        (axis, is_unzipped): (usize, bool),
    ) -> Result<Self> {
        let (digits, width) = (layout.radices.len(), 2 * recipe.kernels.lanes);
        let mut ends = filter
            .ranges
            .iter()
            .filter_map(|ranges| ranges.last())
            .flat_map(|range| [range.start, range.end]);
        let stays_split = ends.all(|end| end.is_multiple_of(width));
        let form = if stays_split { Form::Split { is_unzipped } } else { Form::Natural };
        // The rows of a bunch differ only in the least digit, so they are evenly spaced.
        let (lines, line_stride) =
            (fft_core::gcd(last.together, last.fan), layout.work.stride(digits - 1));
        let conversions = [0, 1].map(|side| {
            (
                recipe.kernels.filter.conversions[side],
                layout.run_elements[side] * Complex::<T>::BYTES,
            )
        });
        Ok(Self {
            tier: Tier::new(
                filter,
                recipe,
                &Shape { lines, line_stride, ..packed::<T>(filter, axis, form) },
            )?,
            bunches: Table::collect(layout.work.offsets(digits, None).step_by(lines))?,
            stride: line_stride as usize,
            conversions: (!stays_split).then_some(conversions),
            is_unzipped,
        })
    }

    /// # Safety
    /// As for [`Tier::descend`].
    #[inline]
    unsafe fn run(&self, rows: Range<usize>, work: *mut u8, job: &Job<T>) {
        let tier = &self.tier;
        for index in rows.start / tier.lines..rows.end / tier.lines {
            // SAFETY: the rows are whole bunches, each of which has its part of the spectrum.
            unsafe {
                let bunch = work.offset(self.bunches[index]);
                let convert = |side: usize| {
                    let Some(conversions) = &self.conversions else { return };
                    let (routine, bytes) = conversions[side];
                    (0..tier.lines).for_each(|row| {
                        routine(&self.is_unzipped, bunch, bunch.add(row * self.stride), bytes)
                    });
                };
                convert(0);
                tier.run(
                    bunch,
                    bunch,
                    Job { spectrum: job.spectrum.add(index * tier.own_spectrum_bytes), ..*job },
                );
                if job.preparing.is_none() {
                    convert(1);
                }
            }
        }
    }
}

/// The shape of one line along `axis`, whose data is complex and packed.
fn packed<T: Float>(filter: &Circular, axis: usize, form: Form) -> Shape {
    let rows = filter
        .ranges
        .each_ref()
        .map(|ranges| ranges[axis + 1..].iter().map(Range::len).product::<usize>());
    Shape {
        axis,
        form,
        lines: 1,
        line_stride: 0,
        rows,
        row_strides: rows.map(|row| (row * Complex::<T>::BYTES) as isize),
    }
}
