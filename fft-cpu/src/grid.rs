//! Where the rows of a column transform lie.
//!
//! With radices `r₀, r₁, …` a row is named by one digit for each, and pass `i` combines the rows
//! that differ in digit `i`. Before the passes `r₀`'s digit is the most significant of the row's
//! index; after them it is the least. Giving each digit a stride of its own covers the natural
//! order before, the natural order after, and padded scratch between.

use fft_kernels::CACHE_LINE;

/// Rows at a multiple of this many bytes crowd into too few cache sets.
const CRITICAL_STRIDE: usize = 1024;

/// `bytes`, or a cache line more if that would be a critical stride.
pub fn uncritical(bytes: usize) -> usize {
    bytes.saturating_add(if bytes.is_multiple_of(CRITICAL_STRIDE) { CACHE_LINE } else { 0 })
}

/// The bytes of `count` elements, rounded up to whole cache lines. It saturates, so that a plan which is
/// too large fails as it allocates.
pub fn room_for<E>(count: usize) -> usize {
    count.saturating_mul(size_of::<E>()).min(isize::MAX as usize / 4).next_multiple_of(CACHE_LINE)
}

/// All its strides are in bytes.
#[derive(Clone)]
pub struct Grid {
    /// The radix and the stride of each digit.
    pub digits: Vec<(usize, isize)>,
    /// From one group of columns to the next.
    pub group_stride: isize,
    /// Whether each group is padded to whole vectors.
    pub is_padded: bool,
}

impl Grid {
    /// Input rows in their natural order.
    pub fn input(radices: &[usize], row_stride: isize) -> Self {
        let reversed: Vec<_> = radices.iter().rev().copied().collect();
        let mut grid = Self::output(&reversed, row_stride);
        grid.digits.reverse();
        grid
    }

    /// Output rows in their natural order.
    pub fn output(radices: &[usize], row_stride: isize) -> Self {
        let digits = radices.iter().scan(row_stride, |next, &radix| {
            Some((radix, std::mem::replace(next, next.wrapping_mul(radix as isize))))
        });
        Self { digits: digits.collect(), group_stride: 0, is_padded: false }
    }

    /// Scratch for rows of `row_bytes`, free of critical strides; and its size.
    pub fn scratch(radices: &[usize], row_bytes: usize) -> (Self, usize) {
        let mut size = row_bytes;
        let digits = radices.iter().map(|&radix| {
            let stride = uncritical(size);
            size = stride * radix;
            (radix, stride as isize)
        });
        let grid = Self { digits: digits.collect(), group_stride: 0, is_padded: true };
        (grid, room_for::<u8>(size))
    }

    pub fn with_group_stride(self, group_stride: isize) -> Self {
        Self { group_stride, ..self }
    }

    pub fn radices(&self) -> Vec<usize> {
        self.digits.iter().map(|&(radix, _)| radix).collect()
    }

    /// The grid of the first `count` digits, and that of the others.
    pub fn split_digits(&self, count: usize) -> (Self, Self) {
        let (first, others) = self.digits.split_at(count);
        (Self { digits: first.to_vec(), ..*self }, Self { digits: others.to_vec(), ..*self })
    }

    /// Where each input row belongs, in the order of their indices.
    pub fn input_rows(&self) -> Offsets {
        Offsets::new(self.digits.iter().rev().copied())
    }

    /// Where each output row lies, in the order of their indices.
    pub fn output_rows(&self) -> Offsets {
        Offsets::new(self.digits.iter().copied())
    }

    /// Where each butterfly of pass `pass` starts: lowest digit fastest, and groups faster still.
    pub fn butterflies(&self, pass: usize, groups: usize) -> Offsets {
        let others = self.digits.iter().enumerate().filter(|&(digit, _)| digit != pass);
        Offsets::new([(groups, self.group_stride)].into_iter().chain(others.map(|(_, &d)| d)))
    }
}

/// Counts through nested loops, given fastest first, without dividing.
pub struct Offsets {
    /// Each loop's index, length and stride.
    loops: Vec<(usize, usize, isize)>,
    offset: isize,
    remaining: usize,
}

impl Offsets {
    pub fn new(loops: impl Iterator<Item = (usize, isize)>) -> Self {
        let loops: Vec<_> = loops.map(|(length, stride)| (0, length, stride)).collect();
        Self { remaining: loops.iter().map(|&(_, length, _)| length).product(), loops, offset: 0 }
    }
}

impl Iterator for Offsets {
    type Item = isize;

    fn next(&mut self) -> Option<isize> {
        self.remaining = self.remaining.checked_sub(1)?;
        let current = self.offset;
        for (index, length, stride) in &mut self.loops {
            if *index + 1 < *length {
                *index += 1;
                self.offset += *stride;
                break;
            }
            self.offset -= std::mem::take(index) as isize * *stride;
        }
        Some(current)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining, Some(self.remaining))
    }
}

impl ExactSizeIterator for Offsets {}

/// Cuts `total ≥ lanes` columns, or bytes, into blocks of `width`, a multiple of `lanes`. The last block takes
/// what is left, and is never narrower than a vector.
#[derive(Clone, Copy)]
pub struct Blocks {
    pub count: usize,
    width: usize,
    total: usize,
    /// The widest block, in whole vectors' worth of columns.
    pub padded_width: usize,
}

impl Blocks {
    pub fn new(total: usize, width: usize, lanes: usize) -> Self {
        let count = (total - lanes) / width + 1;
        let last = (total - (count - 1) * width).next_multiple_of(lanes);
        Self { count, width, total, padded_width: if count > 1 { last.max(width) } else { last } }
    }

    /// The first column of a block, and how many it has.
    #[inline]
    pub fn at(&self, block: usize) -> (usize, usize) {
        let start = block * self.width;
        (start, if block + 1 == self.count { self.total - start } else { self.width })
    }
}
