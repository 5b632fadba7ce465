//! The cheapest way from the input's spread to the output's that has each axis local at some stop.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::grids;
use super::spread::Spread;
use super::stage::Stage;
use super::whole::{Axes, Side, Whole, members};
use crate::rounds::{CPU_CHUNK_BYTES, Rounds};

// Rough nanoseconds, of a core and of its share of a network. Every rank must reach the same choice,
// so they are constants, and only exactly rounded arithmetic is done with them.
const PER_MESSAGE: f64 = 2000.0;
const PER_BYTE_SENT: f64 = 0.4;
const PER_BYTE_COPIED: f64 = 0.15;
/// For each stretch of elements that lies in one piece both before and after.
const PER_RUN_COPIED: f64 = 30.0;
const PER_BYTE_AND_RADIX_2_PASS: f64 = 0.03;

/// A spread that we choose is a last resort if its largest block exceeds the mean by this factor.
const FAIR_SHARES: f64 = 1.25;
const PER_UNFAIR_BYTE: f64 = 100.0;

/// A way to spread the data, for the input's shape and for the output's. It may suit only one.
struct Stop {
    spreads: [Option<Arc<Spread>>; 2],
    is_users: bool,
}

#[derive(Clone)]
struct Path {
    cost: f64,
    stop: usize,
    done: Axes,
    stages: Vec<Stage>,
}

struct Search<'a> {
    whole: &'a Whole,
    output: Option<&'a Spread>,
    /// The input's is the first, and the output's, if there is one, the second.
    stops: Vec<Stop>,
}

pub(super) fn cheapest(whole: &Whole, input: Spread, output: Option<Spread>) -> Vec<Stage> {
    let search = Search::new(whole, &input, output.as_ref());
    let start = Path { cost: 0.0, stop: 0, done: 0, stages: Vec::new() };
    // Input that is unevenly spread may be better moved before any of it is transformed.
    let mut open =
        Vec::from_iter([input.local, 0].into_iter().filter_map(|it| search.visit(&start, 0, it)));
    let mut closed = BTreeSet::new();
    loop {
        let costs = open.iter().map(|path| path.cost).enumerate();
        let (best, _) =
            costs.min_by(|a, b| a.1.total_cmp(&b.1)).expect("two slabs reach every axis");
        let path = open.remove(best);
        let (here, is_done) = (path.spread(), path.done == whole.every_axis());
        if search.ends_at(here, path.done) {
            return path.stages;
        }
        if !closed.insert((path.stop, path.done)) {
            continue;
        }
        for stop in if is_done { 1..2 } else { 1..search.stops.len() } {
            let next = search.visit(&path, stop, Axes::MAX);
            open.extend(next.filter(|next| is_done || next.done != path.done).map(|mut next| {
                let there = &next.stages[path.stages.len()].before;
                next.cost += search.exchange_cost(here, there, whole.side(path.done));
                next
            }));
        }
    }
}

impl Path {
    fn spread(&self) -> &Spread {
        &self.stages.last().expect("a path starts at the input").after
    }
}

impl<'a> Search<'a> {
    fn new(whole: &'a Whole, input: &Spread, output: Option<&'a Spread>) -> Self {
        let shapes = [Side::Input, Side::Output].map(|side| whole.shape(side));
        let users = Vec::from_iter([Some(input), output].into_iter().flatten().zip(shapes));
        let users_grids = Vec::from_iter(users.iter().map(|(spread, _)| spread.cuts()));
        let of_users = users.iter().map(|(spread, own)| Stop {
            spreads: shapes.map(|shape| spread.stretched(own, shape).map(Arc::new)),
            is_users: true,
        });
        let (ranks, spectrum) = (input.blocks.len(), shapes[0].min(shapes[1]));
        let of_grids =
            grids::candidates(spectrum, ranks, &users_grids).into_iter().map(|grid| Stop {
                spreads: shapes.map(|shape| Some(Arc::new(Spread::of_grid(shape, &grid, ranks)))),
                is_users: false,
            });
        Self { whole, output, stops: of_users.chain(of_grids).collect() }
    }

    fn ends_at(&self, spread: &Spread, done: Axes) -> bool {
        done == self.whole.every_axis() && self.output.is_none_or(|it| spread.has_same_elements(it))
    }

    /// Goes on to `stop`, and transforms those of the `allowed` axes that it can.
    fn visit(&self, path: &Path, stop: usize, allowed: Axes) -> Option<Path> {
        let (whole, Stop { spreads, is_users }) = (self.whole, &self.stops[stop]);
        let side = whole.side(path.done);
        let before = spreads[side as usize].clone()?;
        let axes = whole.next_axes(path.done, before.local & allowed);
        let after = spreads[whole.side(path.done | axes) as usize].clone()?;

        let bytes = self.bytes(before.largest, side);
        let passes: u32 = members(axes).map(|axis| whole.length(axis).ilog2()).sum();
        let mean =
            self.bytes(whole.shape(side).iter().product(), side) / before.blocks.len() as f64;
        let unfair = if *is_users { 0.0 } else { (bytes - FAIR_SHARES * mean).max(0.0) };
        let cost = bytes * f64::from(passes) * PER_BYTE_AND_RADIX_2_PASS + unfair * PER_UNFAIR_BYTE;
        // A transform ahead of an exchange shares its sweep over memory, and overlaps its messages.
        let is_last = self.ends_at(&after, path.done | axes);
        let cost = cost + if is_last && axes != 0 { 2.0 * PER_BYTE_COPIED * bytes } else { 0.0 };
        let stage = Stage { before, after, done: path.done, axes };
        let stages = path.stages.iter().cloned().chain([stage]).collect();
        Some(Path { cost: path.cost + cost, stop, done: path.done | axes, stages })
    }

    /// Estimates the cost for the busiest rank, since counting every rank's messages would take a time
    /// quadratic in the ranks.
    fn exchange_cost(&self, from: &Spread, to: &Spread, side: Side) -> f64 {
        let pairs = from.blocks.iter().zip(&to.blocks);
        let moved = pairs.map(|(a, b)| a.len().max(b.len()) - a.overlap(b)).max().unwrap_or(0);
        let peers = to.holders(&from.blocks[0]).count().max(from.holders(&to.blocks[0]).count());
        let rounds = Rounds::new(self.bytes(from.largest, side) as usize, peers, CPU_CHUNK_BYTES);
        let runs = from.largest / from.run().min(to.run()) * self.whole.batch;
        PER_MESSAGE * (rounds.messages_for_each_peer() * peers) as f64
            + PER_RUN_COPIED * runs as f64
            + PER_BYTE_SENT * self.bytes(moved, side)
            + PER_BYTE_COPIED * self.bytes(from.largest.max(to.largest), side)
    }

    fn bytes(&self, elements: usize, side: Side) -> f64 {
        elements as f64 * self.whole.batch as f64 * self.whole.element_bytes(side) as f64
    }
}
