//! The part of an array that one rank holds.

use std::fmt;
use std::ops::Range;

use anyfft::{Error, Result};

/// A box within an array: a range of indices along each transform axis. It may be empty.
///
/// By default its elements are packed and row-major, and it holds that box of each
/// member of a batch, one after another. A spectrum's last axis has `n/2 + 1` indices.
///
/// ```
/// use fft_mpi::Block;
///
/// let block = Block::new([4..6, 0..3]).with_order([1, 0]);
/// assert_eq!((block.len(), block.strides()), (6, vec![1, 2]));
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block {
    ranges: Vec<Range<usize>>,
    order: Option<Vec<usize>>,
    members: Option<Range<usize>>,
    /// An axis, and the unused elements after each line along it.
    padding: Option<(usize, u8)>,
}

impl Block {
    /// The box with these ranges, slowest axis first.
    pub fn new(ranges: impl IntoIterator<Item = Range<usize>>) -> Self {
        Self { ranges: ranges.into_iter().collect(), order: None, members: None, padding: None }
    }

    /// What `rank` holds if `shape` is cut as evenly as it can be, into `grid[axis]` parts along each
    /// axis. Ranks fill the grid in row-major order, and any beyond it hold nothing.
    ///
    /// ```
    /// # use fft_mpi::Block;
    /// assert_eq!(Block::of_grid([10, 8], [3, 1], 2)?, Block::new([7..10, 0..8]));
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    pub fn of_grid(
        shape: impl AsRef<[usize]>,
        grid: impl AsRef<[usize]>,
        rank: usize,
    ) -> Result<Self> {
        let (shape, grid) = (shape.as_ref(), grid.as_ref());
        if grid.len() != shape.len() || grid.contains(&0) {
            let rule =
                format!("must have at least one part along each of the {} axes", shape.len());
            return Err(Error::invalid("grid", format_args!("{grid:?}"), rule));
        }
        Ok(Self::cell(shape, grid, rank))
    }

    pub(crate) fn cell(shape: &[usize], grid: &[usize], mut rank: usize) -> Self {
        let mut ranges = vec![0..0; shape.len()];
        for axis in (0..shape.len()).rev() {
            ranges[axis] = share(&(0..shape[axis]), rank % grid[axis], grid[axis]);
            rank /= grid[axis];
        }
        Self::new(if rank == 0 { ranges } else { vec![0..0; shape.len()] })
    }

    /// Stores the axes in this order, slowest first. The ranges keep theirs.
    #[must_use]
    pub fn with_order(self, order: impl AsRef<[usize]>) -> Self {
        Self { order: Some(order.as_ref().to_vec()), ..self }
    }

    /// Holds only these members of the batch, so that ranks can share it.
    #[must_use]
    pub fn with_members(self, members: Range<usize>) -> Self {
        Self { members: Some(members), ..self }
    }

    /// The members of the batch that it holds, or `None` for all.
    pub fn members(&self) -> Option<Range<usize>> {
        self.members.clone()
    }

    /// Its axes in memory, slowest first.
    pub fn order(&self) -> Vec<usize> {
        self.order.clone().unwrap_or_else(|| (0..self.ranges.len()).collect())
    }

    /// For the C libraries, whose real rows are padded. A plan may overwrite the padding of its output.
    #[doc(hidden)]
    #[must_use]
    pub fn with_padding(self, axis: usize, elements: u8) -> Self {
        Self { padding: Some((axis, elements)), ..self }
    }

    pub(crate) fn without_members(&self) -> Self {
        Self { members: None, ..self.clone() }
    }

    pub(crate) fn unpadded(&self) -> Self {
        Self { padding: None, ..self.clone() }
    }

    /// Its elements, with any padding.
    pub(crate) fn stored_len(&self) -> usize {
        let stored = (0..self.ranges.len()).map(|axis| self.stored_length(axis));
        if self.is_empty() { 0 } else { stored.fold(1, usize::saturating_mul) }
    }

    fn stored_length(&self, axis: usize) -> usize {
        let padding = self.padding.filter(|&(padded, _)| padded == axis);
        self.ranges[axis].len() + padding.map_or(0, |(_, elements)| usize::from(elements))
    }

    /// Its indices along each axis.
    pub fn ranges(&self) -> &[Range<usize>] {
        &self.ranges
    }

    /// Its elements, in one member of a batch.
    pub fn len(&self) -> usize {
        self.lengths().fold(1, usize::saturating_mul)
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.ranges.iter().chain(&self.members).any(Range::is_empty)
    }

    /// The step between neighbours along each axis.
    pub fn strides(&self) -> Vec<usize> {
        let (mut strides, mut step) = (vec![0; self.ranges.len()], 1_usize);
        for axis in self.order().into_iter().rev() {
            if axis < self.ranges.len() {
                (strides[axis], step) = (step, step.saturating_mul(self.stored_length(axis)));
            }
        }
        strides
    }

    pub(crate) fn lengths(&self) -> impl Iterator<Item = usize> {
        self.ranges.iter().map(Range::len)
    }

    /// Refuses one that does not lie within `shape`. An empty one may be anywhere.
    pub(crate) fn check(&self, name: &'static str, shape: &[usize]) -> Result<()> {
        let is_within = |(range, &length): (&Range<usize>, _)| range.end <= length;
        let is_backwards = |range: &Range<usize>| range.start > range.end;
        let mut axes = self.order();
        axes.sort_unstable();
        let rule = if self.ranges.len() != shape.len() {
            format!("must have a range for each of the {} axes", shape.len())
        } else if self.ranges.iter().chain(&self.members).any(is_backwards) {
            "has a range that ends before it starts".into()
        } else if !self.is_empty() && !self.ranges.iter().zip(shape).all(is_within) {
            format!("must lie within the array, {shape:?}")
        } else if self.padding.is_some_and(|(_, elements)| elements > 2) {
            "has more padding than a spectrum needs".into()
        } else if !axes.into_iter().eq(0..shape.len()) {
            "its order must name each axis once".into()
        } else {
            return Ok(());
        };
        Err(Error::invalid(name, self, rule))
    }

    /// How many elements it shares with `other`.
    pub(crate) fn overlap(&self, other: &Self) -> usize {
        self.common_ranges(other).map(|range| range.len()).product()
    }

    pub(crate) fn intersection(&self, other: &Self) -> Self {
        Self::new(self.common_ranges(other))
    }

    fn common_ranges(&self, other: &Self) -> impl Iterator<Item = Range<usize>> {
        self.ranges.iter().zip(&other.ranges).map(|(a, b)| a.start.max(b.start)..a.end.min(b.end))
    }

    pub(crate) fn has_same_elements(&self, other: &Self) -> bool {
        self.ranges == other.ranges || (self.is_empty() && other.is_empty())
    }

    /// The same, but for one axis. An empty block stays empty.
    pub(crate) fn with_range(&self, axis: usize, range: Range<usize>) -> Self {
        let mut block = self.clone();
        block.ranges[axis] = if self.is_empty() { 0..0 } else { range };
        block
    }

    /// With its members, of a batch of `count`, as a new first axis.
    pub(crate) fn batched(&self, count: usize) -> Self {
        let shifted =
            |order: &Vec<usize>| [0].into_iter().chain(order.iter().map(|it| it + 1)).collect();
        let ranges =
            std::iter::once(self.members().unwrap_or(0..count)).chain(self.ranges.iter().cloned());
        Self {
            ranges: ranges.collect(),
            members: None,
            order: self.order.as_ref().map(shifted),
            padding: self.padding.map(|(axis, elements)| (axis + 1, elements)),
        }
    }

    /// The reverse, for one that is row-major.
    pub(crate) fn unbatched(&self) -> Self {
        Self::new(self.ranges[1..].iter().cloned()).with_members(self.ranges[0].clone())
    }
}

/// Part `part` of `range`, cut into `parts`. The longer ones come first.
pub(crate) fn share(range: &Range<usize>, part: usize, parts: usize) -> Range<usize> {
    let (each, spare) = (range.len() / parts, range.len() % parts);
    let start = |part: usize| range.start + part * each + part.min(spare);
    start(part)..start(part + 1)
}

impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.ranges)?;
        self.members.iter().try_for_each(|members| write!(f, " of the members {members:?}"))?;
        self.order.iter().try_for_each(|order| write!(f, " in the order {order:?}"))
    }
}
