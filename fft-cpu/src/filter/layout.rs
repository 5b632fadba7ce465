//! Where one axis of a fused filter has its data.
//!
//! An index along the axis has a digit for each pass, the first pass's being the most significant. Before those comes a
//! digit for the lines that are taken together. A *run* is what lies contiguous on both sides of a pass: a row, or along the
//! last axis as many of the least digits as make no critical stride.

use fft_kernels::{CACHE_LINE, Complex, Float};

use crate::grid::{Offsets, room_for, uncritical};
use crate::machine::Machine;
use crate::recipe::FilterRecipe;

/// How many values each digit has, and its stride in bytes.
#[derive(Clone)]
pub struct Digits(pub Vec<(usize, isize)>);

impl Digits {
    /// With the least digit's stride given, and each other's made of the span of those after it.
    fn nested(counts: &[usize], mut span: isize, stride: impl Fn(usize, isize) -> isize) -> Self {
        let mut digits = vec![(0, 0); counts.len()];
        for (digit, &count) in counts.iter().enumerate().rev() {
            digits[digit] = (count, stride(digit, span));
            span = digits[digit].1.wrapping_mul(count as isize);
        }
        Self(digits)
    }

    /// Scratch in which the digits from `packed` on lie contiguous, in `room` bytes, and no other has a critical stride.
    /// It gives the bytes of the whole too.
    fn padded(counts: &[usize], least_stride: usize, packed: usize, room: usize) -> (Self, usize) {
        let digits = Self::nested(counts, least_stride as isize, |digit, span| match digit + 1 {
            next if next > packed => span,
            next if next == packed => uncritical(room.next_multiple_of(CACHE_LINE)) as isize,
            _ => uncritical(span as usize) as isize,
        });
        let bytes = room_for::<u8>(room.max(counts[0] * digits.stride(0) as usize));
        (digits, bytes)
    }

    pub fn stride(&self, digit: usize) -> isize {
        self.0[digit].1
    }

    /// The offsets that the digits below `end` give, in order, without the one that is `skipped`.
    pub fn offsets(&self, end: usize, skipped: Option<usize>) -> Offsets {
        Offsets::new(
            (0..end).rev().filter(|&digit| Some(digit) != skipped).map(|digit| self.0[digit]),
        )
    }
}

/// How an axis finds its data, and leaves it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// Real, or interleaved.
    Natural,
    /// Real, with each row padded as the passes need: a remainder.
    Folded,
    /// In pairs of registers, whose elements are in order or else as unzipping leaves them.
    Split { is_unzipped: bool },
}

/// What the layout of an axis depends on.
pub struct Shape {
    pub axis: usize,
    pub form: Form,
    /// The lines that are taken together, and the bytes from each to the next.
    pub lines: usize,
    pub line_stride: isize,
    /// The elements of a row of the input and of the output, and the bytes from each to the next. Along the last axis a
    /// row is one element.
    pub rows: [usize; 2],
    pub row_strides: [isize; 2],
}

pub struct Layout {
    pub is_real: bool,
    /// After the lines' digit, that of each pass.
    pub radices: Vec<usize>,
    /// The digits from this one on lie within a run.
    pub first_merged: usize,
    /// The indices of the axis that a run has.
    pub run_indices: usize,
    /// The elements of a run that the passes take, down and back: whole pairs of registers.
    pub run_elements: [usize; 2],
    /// The digits from this one on lie contiguous in the work. Short runs are joined so, to fill the groups of leaves.
    pub first_joined: usize,
    /// The input and the output, as if they held the whole axis.
    pub natural: [Digits; 2],
    /// Where the passes run. It starts the scratch. A real first pass leaves a block for each bin that it does not fold.
    pub work: Digits,
    /// The bytes into the scratch at which the next two start, and at which all end.
    pub starts: [usize; 3],
    /// The two rows of a real first pass's remainder, if it has one.
    pub remainder: Option<Digits>,
    /// Where the axis is padded and cropped: for complex data, the work itself.
    pub stage: Digits,
}

impl Layout {
    pub fn new<T: Float>(recipe: &FilterRecipe<T>, shape: &Shape) -> Self {
        let (is_real, is_last) =
            (recipe.is_real && shape.axis == 0, shape.axis + 1 == recipe.radices.len());
        let (element, width, budget) =
            (Complex::<T>::BYTES, 2 * recipe.kernels.lanes, Machine::current().first_level_block());
        let radices = [&[shape.lines], &recipe.radices[shape.axis][..]].concat();
        let (folds, mut blocks) = (is_real && recipe.remainder.is_some(), radices.clone());
        if is_real {
            blocks[1] = if folds { radices[1] / 2 - 1 } else { radices[1] / 2 + 1 };
        }
        let least = if is_last { recipe.kernels.filter.leaf } else { 1 };
        // The first digit, from `lowest` on, that is taken in while there is a reason and room; and the indices that gives.
        let extended = |(mut first, mut indices): (usize, usize),
                        lowest: usize,
                        goes_on: &dyn Fn(usize) -> bool| {
            while is_last
                && first > lowest
                && goes_on(indices)
                && indices * blocks[first - 1] * element <= budget
            {
                (first, indices) = (first - 1, indices * blocks[first - 1]);
            }
            (first, indices)
        };
        let is_uncritical = |indices: usize| uncritical(indices * element) == indices * element;
        let (first_merged, run_indices) =
            extended((radices.len(), least), 1 + usize::from(is_real), &is_uncritical);
        let (first_joined, joined) = extended((first_merged, run_indices), 0, &|indices| {
            !indices.is_multiple_of(least * width)
        });

        let mut run_elements =
            shape.rows.map(|row| if is_last { run_indices } else { row.next_multiple_of(width) });
        let longest = run_elements[0].max(run_elements[1]);
        // The way back takes whole registers too, so the way down must have filled its last one.
        if !is_last && run_elements[1] != shape.rows[1] {
            run_elements[0] = longest;
        }
        let room = if is_last { joined.next_multiple_of(least * width) } else { longest };
        let (work, work_bytes) =
            Digits::padded(&blocks, least * element, first_joined, room * element);

        let in_order = |counts: &[usize], row_stride: isize| {
            Digits::nested(counts, row_stride * least as isize, |digit, span| {
                if digit == 0 { shape.line_stride } else { span }
            })
        };
        let real_row = if is_last { element / 2 } else { uncritical(room_for::<T>(longest)) };
        let remainder =
            folds.then(|| in_order(&[&[1, 2], &radices[2..]].concat(), real_row as isize));
        let remainder_end = work_bytes
            + remainder.as_ref().map_or(0, |rows| room_for::<u8>(2 * rows.stride(1) as usize));
        let (stage, starts) = match is_real {
            true => {
                let (stage, bytes) = Digits::padded(
                    &radices,
                    least * element / 2,
                    first_merged,
                    longest * element / 2,
                );
                (stage, [work_bytes, remainder_end, remainder_end + bytes])
            }
            false => (work.clone(), [0, 0, work_bytes]),
        };
        let natural = shape.row_strides.map(|stride| in_order(&radices, stride));
        Self {
            is_real,
            radices,
            first_merged,
            run_indices,
            run_elements,
            first_joined,
            natural,
            work,
            starts,
            remainder,
            stage,
        }
    }

    /// The blocks that the pass of `digit` is given; after the last pass, those that it leaves.
    pub fn blocks(&self, digit: usize) -> usize {
        self.work.0[..digit].iter().map(|&(count, _)| count).product()
    }

    /// For each of those in one line, the lowest frequency that it holds. It holds those that differ from that by a multiple
    /// of the product of the radices so far.
    pub fn bins(&self, digit: usize) -> impl ExactSizeIterator<Item = usize> + use<> {
        let weight = |digit: usize| self.radices[1..digit].iter().product::<usize>() as isize;
        let first = usize::from(self.remainder.is_some());
        Offsets::new((1..digit).rev().map(|digit| (self.work.0[digit].0, weight(digit))))
            .map(move |bin| first + bin as usize)
    }

    /// What its twiddles depend on, up to `digit`.
    pub fn name(&self, digit: usize) -> String {
        format!("{:?} {} {}", &self.radices[1..digit], self.is_real, self.remainder.is_some())
    }
}
