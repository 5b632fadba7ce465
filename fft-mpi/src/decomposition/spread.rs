//! How an array is spread over all the ranks.

use std::collections::BTreeSet;

use anyfft::{Error, Result};

use super::whole::Axes;
use crate::Block;

/// A block for each rank. Together they hold each element once.
#[derive(Debug, Clone)]
pub(crate) struct Spread {
    pub blocks: Vec<Block>,
    /// The axes that no block cuts.
    pub local: Axes,
    /// The elements of the largest block.
    pub largest: usize,
}

impl Spread {
    fn new(blocks: Vec<Block>, shape: &[usize]) -> Self {
        let held = || blocks.iter().filter(|block| !block.is_empty());
        let is_local =
            |&axis: &usize| held().all(|block| block.ranges()[axis].len() == shape[axis]);
        let local = (0..shape.len()).filter(is_local).map(|axis| 1 << axis).sum();
        Self { local, largest: held().map(Block::len).max().unwrap_or(0), blocks }
    }

    pub fn of_grid(shape: &[usize], grid: &[usize], ranks: usize) -> Self {
        Self::new((0..ranks).map(|rank| Block::cell(shape, grid, rank)).collect(), shape)
    }

    /// Refuses blocks that stray, overlap or leave a hole.
    pub fn checked(name: &'static str, blocks: &[Block], shape: &[usize]) -> Result<Self> {
        blocks.iter().try_for_each(|block| block.check(name, shape))?;
        // An empty block's other ranges may be anything, and would upset the arithmetic.
        let tidy = |block: &Block| match block.is_empty() {
            true => Block::new(vec![0..0; shape.len()]),
            false => block.unpadded(),
        };
        let spread = Self::new(blocks.iter().map(tidy).collect(), shape);
        if let Some([first, second]) = spread.overlapping_ranks() {
            let rule =
                format!("that of rank {first} overlaps that of rank {second}, {}", blocks[second]);
            return Err(Error::invalid(name, &blocks[first], rule));
        }
        let (held, all) = (blocks.iter().map(Block::len).sum::<usize>(), shape.iter().product());
        if held < all {
            let rule = format!("the ranks leave a hole: {shape:?} has {all} elements");
            return Err(Error::invalid(name, format_args!("{held} elements in all"), rule));
        }
        Ok(spread)
    }

    /// Sweeps along the axis that is cut most, so that few pairs are compared.
    fn overlapping_ranks(&self) -> Option<[usize; 2]> {
        let (axis, _) = self.cuts().into_iter().enumerate().max_by_key(|&(_, parts)| parts)?;
        let range = |rank: usize| &self.blocks[rank].ranges()[axis];
        let mut ranks = Vec::from_iter(0..self.blocks.len());
        ranks.sort_by_key(|&rank| range(rank).start);
        ranks.iter().enumerate().find_map(|(position, &rank)| {
            let later = ranks[position + 1..].iter();
            let mut near = later.take_while(|&&other| range(other).start < range(rank).end);
            let &other = near.find(|&&other| self.blocks[rank].overlap(&self.blocks[other]) > 0)?;
            Some([rank.min(other), rank.max(other)])
        })
    }

    /// In how many places blocks start, along each axis.
    pub fn cuts(&self) -> Vec<usize> {
        let held = || self.blocks.iter().filter(|block| !block.is_empty());
        let starts =
            |axis: usize| BTreeSet::from_iter(held().map(|it| it.ranges()[axis].start)).len();
        (0..self.blocks.first().map_or(0, |block| block.ranges().len())).map(starts).collect()
    }

    /// About how many elements of a block follow one another in the whole array, too.
    pub fn run(&self) -> usize {
        let Some(block) = self.blocks.iter().find(|block| !block.is_empty()) else { return 1 };
        let cut = (0..block.ranges().len()).rfind(|axis| self.local >> axis & 1 == 0);
        block.lengths().skip(cut.unwrap_or(0)).product()
    }

    /// The same spread of `shape`, which differs along one axis at most. None if that is cut.
    pub fn stretched(&self, from: &[usize], shape: &[usize]) -> Option<Self> {
        let Some(axis) = from.iter().zip(shape).position(|(a, b)| a != b) else {
            return Some(self.clone());
        };
        let blocks = self.blocks.iter().map(|block| block.with_range(axis, 0..shape[axis]));
        (self.local >> axis & 1 == 1).then(|| Self::new(blocks.collect(), shape))
    }

    pub fn has_same_elements(&self, other: &Self) -> bool {
        self.blocks.iter().zip(&other.blocks).all(|(a, b)| a.has_same_elements(b))
    }

    /// The ranks that hold part of `block`.
    pub fn holders(&self, block: &Block) -> impl Iterator<Item = usize> {
        (0..self.blocks.len()).filter(move |&rank| self.blocks[rank].overlap(block) > 0)
    }
}
