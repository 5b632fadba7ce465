//! A rank's block, as C describes it.

use std::ffi::c_int;

use anyfft::{Error, Result};
use fft_mpi::Block;

use super::pointers::{sizes, store};
use super::settings::narrowed;
use super::status::status;

/// `ANYFFT_MAX_BOX_RANK`
const MAX_RANK: usize = 8;

/// `anyfft_box`
#[derive(Default)]
#[repr(C)]
pub struct CBox {
    rank: i64,
    start: [i64; MAX_RANK],
    count: [i64; MAX_RANK],
    order: [i64; MAX_RANK],
    first_member: i64,
    members: i64,
}

impl CBox {
    pub fn block(&self, rank: usize) -> Result<Block> {
        check_rank(rank)?;
        if ![0, rank as i64].contains(&self.rank) {
            let rule = format!("must have bounds for each of the {rank} axes");
            return Err(Error::invalid("box", format_args!("of rank {}", self.rank), rule));
        }
        let range = |start, count| {
            let ends = narrowed::<usize>("box", &[start, count])?;
            Result::Ok(ends[0]..ends[0].saturating_add(ends[1]))
        };
        let ranges = (0..rank).map(|axis| range(self.start[axis], self.count[axis]));
        let mut block = Block::new(ranges.collect::<Result<Vec<_>>>()?);
        if self.order[..rank].iter().any(|&axis| axis != 0) {
            block = block.with_order(narrowed("order", &self.order[..rank])?);
        }
        match (self.first_member, self.members) {
            (0, 0) => Ok(block),
            (first, count) => Ok(block.with_members(range(first, count)?)),
        }
    }

    pub fn of(block: &Block) -> Result<Self> {
        check_rank(block.ranges().len())?;
        let mut own = Self { rank: block.ranges().len() as i64, ..Self::default() };
        for (axis, (range, slowest)) in block.ranges().iter().zip(block.order()).enumerate() {
            let count = if block.is_empty() { 0 } else { range.len() };
            (own.start[axis], own.count[axis], own.order[axis]) =
                (range.start as i64, count as i64, slowest as i64);
        }
        let members = block.members().unwrap_or_default();
        Ok(Self { first_member: members.start as i64, members: members.len() as i64, ..own })
    }
}

fn check_rank(rank: usize) -> Result<()> {
    match rank {
        0..=MAX_RANK => Ok(()),
        _ => Err(Error::invalid("rank", rank, format!("a box has at most {MAX_RANK} axes"))),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_cut_box(
    place: *mut CBox,
    rank: usize,
    lengths: *const i64,
    grid: *const i64,
    index: c_int,
) -> c_int {
    status(|| {
        let index = narrowed("index", &[index.into()])?[0];
        let (lengths, grid) = (sizes("lengths", lengths, rank)?, sizes("grid", grid, rank)?);
        store(place, CBox::of(&Block::of_grid(lengths, grid, index)?)?)
    })
}
