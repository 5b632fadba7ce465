//! What plans that are composed above the backend get of the engine: its caches, its threads and its fused filters.

use std::ops::Range;

use fft_core::Result;
use fft_core::backend::engine::{Circular, Crew, Engine, Fused};

use crate::linked::entrances;
use crate::machine::Machine;
use crate::simd::Simd;
use crate::threads::Team;

impl Engine for Simd {
    fn cache_bytes(&self) -> [usize; 2] {
        let machine = Machine::current();
        [machine.first_level.bytes, machine.second_level.bytes]
    }

    fn crew(&self, threads: usize, items: usize, bytes: usize) -> Box<dyn Crew> {
        Box::new(Team::new(threads).for_work(items, bytes))
    }

    fn fuse(&self, filter: &Circular) -> Result<Option<Box<dyn Fused>>> {
        (entrances(filter.number.precision)?.fuse)(filter, *self)
    }
}

impl Crew for Team {
    fn size(&self) -> usize {
        Team::size(*self)
    }

    unsafe fn split(&self, items: usize, work: &dyn Fn(usize, Range<usize>)) {
        // SAFETY: the caller keeps the same contract.
        unsafe { Team::split(*self, items, work) }
    }
}
