//! Random transforms and blocks. Every rank draws the same.

use std::ops::Range;

use anyfft::{Descriptor, Norm, PlanKind, Precision, R2rKind};
use fastrand::Rng;
use fft_mpi::Block;

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

pub fn transform(random: &mut Rng) -> Descriptor {
    use PlanKind::*;
    let kind =
        pick(random, &[ComplexForward, ComplexInverse, RealForward, RealInverse, RealToReal]);
    // Large ones go in several rounds.
    let (rank, points) =
        (pick(random, &[2, 2, 3, 3, 3, 4]), pick(random, &[300.0, 5e3, 5e3, 5e5_f64]));
    let longest = points.powf(1.0 / f64::from(rank)) as usize;
    let mut length = || {
        if random.usize(..12) == 0 {
            random.usize(1..3)
        } else {
            random.usize(longest / 2..=longest)
        }
    };
    let lengths = Vec::from_iter((0..rank).map(|_| length()));
    let kinds = lengths.iter().filter(|_| kind == RealToReal).map(|&length| {
        match pick(random, R2rKind::ALL) {
            R2rKind::Dct1 if length == 1 => R2rKind::Dst1,
            kind => kind,
        }
    });
    let kinds = Vec::from_iter(kinds);
    Descriptor::new(kind, pick(random, &[Precision::Single, Precision::Double]), lengths)
        .with_r2r_kinds(kinds)
        .batch(pick(random, &[1, 1, 1, 1, 1, 2, 2, 3, 5, 0]))
        .norm(pick(random, Norm::ALL))
        .scale(pick(random, &[1.0, -0.37]))
}

/// A block for each rank: on a grid, or from uneven cuts that may leave some empty, or may share out the batch.
pub fn blocks(random: &mut Rng, shape: &[usize], batch: usize, ranks: usize) -> Vec<Block> {
    let mut blocks = Vec::new();
    if batch > 1 && random.bool() {
        let ranges = [batch].iter().chain(shape).map(|&length| 0..length).collect();
        bisect(random, ranges, ranks, &mut blocks);
        for block in &mut blocks {
            let (members, ranges) = block.ranges().split_first().unwrap();
            *block = Block::new(ranges.to_vec()).with_members(members.clone());
        }
    } else if random.bool() {
        let (mut grid, first) = (vec![1; shape.len()], random.usize(1..=ranks));
        grid[random.usize(..shape.len())] *= first;
        grid[random.usize(..shape.len())] *= ranks / first;
        blocks.extend((0..ranks).map(|rank| Block::of_grid(shape, &grid, rank).unwrap()));
    } else {
        bisect(random, shape.iter().map(|&length| 0..length).collect(), ranks, &mut blocks);
        random.shuffle(&mut blocks);
    }
    let reordered = |block: Block| {
        let mut order = Vec::from_iter(0..shape.len());
        random.shuffle(&mut order);
        if random.usize(..3) == 0 { block.with_order(order) } else { block }
    };
    blocks.into_iter().map(reordered).collect()
}

fn bisect(random: &mut Rng, mut ranges: Vec<Range<usize>>, ranks: usize, blocks: &mut Vec<Block>) {
    if ranks == 1 {
        return blocks.push(Block::new(ranges));
    }
    let (axis, first_ranks) = (random.usize(..ranges.len()), random.usize(1..ranks));
    let Range { start, end } = ranges[axis];
    let cut = random.usize(start..=end);
    ranges[axis] = start..cut;
    bisect(random, ranges.clone(), first_ranks, blocks);
    ranges[axis] = cut..end;
    bisect(random, ranges, ranks - first_ranks, blocks);
}
