//! Spreads the cells that threads use together over the banks of workgroup memory.
//!
//! It has 32 banks of 4 bytes, and threads that want different cells of one bank take turns. Padding would part them,
//! but the longest line fills the memory. So a cell's low bits are XORed with some of its higher ones, which are
//! chosen by trying them on the pass's own addresses.

use super::rounds::{Round, Schedule, Work};

/// The bytes of one row of banks.
pub const ROW_BYTES: usize = 128;

/// Enough items to show how a round walks.
const TRIED_ITEMS: usize = 64;

#[derive(Clone)]
pub struct Swizzle {
    /// The cells of one row of banks, which as many threads can use at once.
    pub row: usize,
    shifts: Vec<u32>,
}

impl Swizzle {
    pub fn new(schedule: &Schedule, cell_bytes: usize) -> Self {
        let row = ROW_BYTES / cell_bytes;
        let tried = |round: &Round| {
            let (items, legs) =
                (round.items.min(TRIED_ITEMS), if round.work == Work::Untangle { 2 } else { 1 });
            let cells =
                |leg| Vec::from_iter((0..items).map(|item| schedule.cell(round, item, leg)));
            Vec::from_iter((0..legs).map(cells))
        };
        let accesses = Vec::from_iter(schedule.rounds.iter().flat_map(tried));
        let cost = |swizzle: &Self| {
            let turns =
                accesses.iter().flat_map(|cells| cells.chunks(row)).map(|it| swizzle.turns(it));
            turns.fold((0, 0), |(worst, all), turns| (turns.max(worst), all + turns))
        };
        // Every set of up to three shifts, the smaller sets first.
        let bits = (schedule.lanes * schedule.points).next_power_of_two().ilog2();
        let mut sets =
            Vec::from_iter((0..1_u32 << bits).step_by(2).filter(|set| set.count_ones() <= 3));
        sets.sort_by_key(|set| set.count_ones());
        let of_set =
            |set: u32| Self { row, shifts: (1..bits).filter(|bit| set >> bit & 1 == 1).collect() };
        sets.into_iter().map(of_set).min_by_key(cost).expect("the empty set is one")
    }

    /// It is its own row's permutation, and is linear over XOR.
    pub fn apply(&self, cell: usize) -> usize {
        self.shifts.iter().fold(cell, |moved, shift| moved ^ ((cell >> shift) % self.row))
    }

    /// How many turns these threads take to reach their cells.
    pub fn turns(&self, cells: &[usize]) -> usize {
        let mut users = [0; ROW_BYTES];
        cells.iter().for_each(|&cell| users[self.apply(cell) % self.row] += 1);
        users[..self.row].iter().copied().max().unwrap_or(0)
    }

    /// The function `swizzle`.
    pub fn wgsl(&self) -> String {
        let row = self.row;
        let terms = String::from_iter(
            self.shifts.iter().map(|shift| format!(" ^ ((cell >> {shift}u) % {row}u)")),
        );
        format!("fn swizzle(cell: u32) -> u32 {{\n    return cell{terms};\n}}\n\n")
    }
}
