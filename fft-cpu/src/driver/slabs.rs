//! Sweeps along the densest axes can finish one *slab* of the array before they start the next, such as a
//! plane of a cube or a few members of a batch. The slab stays in the cache, and memory is swept once for
//! them all.

use std::ops::Range;

use crate::machine::Machine;
use crate::order::densest_first;
use crate::primes::largest_divisor;
use crate::threads::Team;

/// A smaller slab would cost more in calls than it saves.
const LEAST_BYTES: usize = 2 << 10;
/// With fewer slabs for each thread, some would stand idle.
const LEAST_PER_THREAD: usize = 4;

pub struct Slabs {
    /// The sweeps that run slab by slab.
    pub sweeps: Range<usize>,
    /// A slab's length along each axis, which divides the axis.
    pub lengths: Vec<usize>,
    /// The threads that share each slab. Usually that is one, and threads share out whole slabs.
    pub team: Team,
}

/// `swept` is the axis of each sweep. The densest come first, or else last.
pub fn find(
    swept: &[usize],
    densest_come_last: bool,
    (lengths, strides): (&[usize], &[isize]),
    element_bytes: usize,
    team: Team,
) -> Option<Slabs> {
    let machine = Machine::current();
    let bytes = |lengths: &[usize]| {
        lengths.iter().fold(element_bytes, |bytes, &length| bytes.saturating_mul(length))
    };
    let order = densest_first(strides);
    (2..=swept.len()).rev().find_map(|count| {
        let sweeps = if densest_come_last { swept.len() - count..swept.len() } else { 0..count };
        let whole_axes = 1 + order.iter().rposition(|axis| swept[sweeps.clone()].contains(axis))?;
        let mut slab = vec![1; lengths.len()];
        order[..whole_axes].iter().for_each(|&axis| slab[axis] = lengths[axis]);
        // A small slab grows along the next axes, for as long as it fits the first-level cache.
        for &axis in &order[whole_axes..] {
            slab[axis] = largest_divisor(lengths[axis], machine.first_level_block() / bytes(&slab));
            if slab[axis] < lengths[axis] {
                break;
            }
        }
        let count = bytes(lengths) / bytes(&slab);
        let suits = (LEAST_BYTES..=machine.cached_bytes() / 2).contains(&bytes(&slab)) && count > 1;
        // Threads do not change the slabs, which would change how lines are rounded.
        let within = team.for_work(usize::MAX, bytes(&slab));
        let shares_each =
            count / LEAST_PER_THREAD < team.size() && within.size() > count.min(team.size() / 2);
        suits.then_some(Slabs {
            sweeps,
            lengths: slab,
            team: if shares_each { team } else { Team::SOLO },
        })
    })
}
