//! Cuts an array into slabs that fit a cache, along the axes that a phase does not transform.

use super::array::Array;

/// Strided lines are fetched at least so many bytes abreast.
const LEAST_RUN_BYTES: usize = 512;

/// `count` slabs along one axis, each of `size` indices.
#[derive(Clone, Copy)]
struct Cut {
    axis: usize,
    start: usize,
    size: usize,
    count: usize,
}

/// Slabs of one shape. By default, the whole array.
#[derive(Clone, Default)]
pub struct Slabs(Vec<Cut>);

/// An array as a phase sees it, at its largest.
pub struct Shape<'a> {
    pub lengths: Vec<usize>,
    /// The axes from the slowest to the fastest.
    pub order: &'a [usize],
    /// Those that a slab must have whole.
    pub whole_axes: Vec<usize>,
    pub element_bytes: usize,
}

impl Shape<'_> {
    fn free_axes(&self) -> impl Iterator<Item = usize> {
        self.order
            .iter()
            .rev()
            .copied()
            .filter(|axis| self.lengths[*axis] > 1 && !self.whole_axes.contains(axis))
    }

    /// The fewest indices that a slab should have along a free axis.
    fn least(&self, axis: usize) -> usize {
        let fastest = self.order.iter().rev().find(|&&axis| self.lengths[axis] > 1);
        if fastest == Some(&axis) {
            (LEAST_RUN_BYTES / self.element_bytes).min(self.lengths[axis])
        } else {
            1
        }
    }

    fn whole_bytes(&self) -> usize {
        self.whole_axes
            .iter()
            .fold(self.element_bytes, |bytes, &axis| bytes.saturating_mul(self.lengths[axis]))
    }

    pub fn least_slab_bytes(&self) -> usize {
        self.whole_bytes()
            .saturating_mul(self.free_axes().next().map_or(1, |axis| self.least(axis)))
    }

    /// Slabs of about `budget` bytes, or the least that there are. Where they do not divide an axis, the last
    /// ones along it take what is left over, and come as a second set.
    pub fn slabs(&self, budget: usize) -> Vec<Slabs> {
        let (mut bytes, mut cuts, mut last) = (self.whole_bytes(), Vec::new(), None);
        for axis in self.free_axes() {
            let (length, fitting) = (self.lengths[axis], budget / bytes);
            let size = if fitting > 16 { fitting / 16 * 16 } else { fitting }.max(self.least(axis));
            let size = if cuts.is_empty() && last.is_none() { size } else { 1 };
            if length < 2 * size {
                bytes = bytes.saturating_mul(length);
                continue;
            }
            let mut cut = Cut { axis, start: 0, size, count: length / size };
            if !length.is_multiple_of(size) {
                cut.count -= 1;
                last = Some(Cut {
                    axis,
                    start: cut.count * size,
                    size: size + length % size,
                    count: 1,
                });
            }
            cuts.push(cut);
        }
        let leftover = last.map(|last| Slabs([&[last], &cuts[1..]].concat()));
        [Slabs(cuts)].into_iter().chain(leftover).collect()
    }
}

impl Slabs {
    /// One for each index of the first axes, which have these lengths.
    pub fn members(lengths: &[usize]) -> Self {
        let axes = lengths.iter().enumerate().rev().filter(|(_, count)| **count > 1);
        Self(axes.map(|(axis, &count)| Cut { axis, start: 0, size: 1, count }).collect())
    }

    /// The length of each loop, the innermost first.
    pub fn counts(&self) -> Vec<usize> {
        self.0.iter().map(|cut| cut.count).collect()
    }

    /// The first slab of `array`, with its steps to the others.
    pub fn of(&self, array: &Array) -> Array {
        let steps = self.0.iter().map(|cut| cut.size as isize * array.strides[cut.axis]).collect();
        let cut = |array: Array, cut: &Cut| array.sliced(cut.axis, cut.start..cut.start + cut.size);
        Array { steps, ..self.0.iter().fold(array.clone(), cut) }
    }
}
