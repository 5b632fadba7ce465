//! All that planning knows of the processor: its caches, and what each kernel costs on its family.
//! Every size at which the engine changes its ways follows from these.

mod costs;
mod processor;

use std::sync::OnceLock;

pub use costs::{Costs, FilterCosts, RadixCost};
use fft_core::fork::PerProcess;
use fft_kernels::CACHE_LINE;
pub use processor::Cache;
use processor::Family;

/// The smallest page of any system.
pub const PAGE_BYTES: usize = 4096;

pub struct Machine {
    /// One word, under which wisdom is kept.
    pub model: String,
    pub first_level: Cache,
    pub second_level: Cache,
    family: Family,
}

impl Machine {
    /// Up to this size, a line in place may have a second array as large, which is a little faster.
    pub const SECOND_ARRAY_BYTES: usize = 8 << 20;

    /// This processor.
    pub fn current() -> &'static Self {
        static CURRENT: PerProcess<OnceLock<Machine>> = PerProcess::new();
        CURRENT.get().get_or_init(|| {
            let ((family, model), [first_level, second_level]) =
                (processor::model(), processor::caches());
            Self { model, first_level, second_level, family }
        })
    }

    pub fn costs<T>(&self, vector_bytes: usize) -> &'static Costs {
        &costs::of_family(self.family, vector_bytes)[usize::from(size_of::<T>() == 8)]
    }

    /// Data that stays in the first-level cache while its source, its target and twiddles pass through.
    pub fn first_level_block(&self) -> usize {
        self.first_level.bytes / 2
    }

    /// The same for the second level.
    pub fn second_level_block(&self) -> usize {
        self.second_level.bytes / 2
    }

    /// From this size, an array is unlikely to be in a nearby cache, and is worth prefetching.
    pub fn streaming_bytes(&self) -> usize {
        2 * self.second_level.bytes
    }

    /// Up to this size, a line's twiddles are spread. Usually it must fit the first-level cache with them, its
    /// scratch and its target. The first Zen computes so slowly that the second level keeps up.
    pub fn spread_bytes(&self) -> usize {
        match self.family {
            Family::FirstZen => self.second_level_block(),
            Family::Other => self.first_level.bytes / 4,
        }
    }

    /// From this size, a line's twiddles are factored. Fetching a table as large as the line would cost
    /// about as much as the second multiplication.
    pub fn factored_bytes(&self) -> usize {
        (4 * self.second_level.bytes).min(self.cached_bytes() / 2)
    }

    /// Beyond this size, each pass over a whole line would go to memory. A core's share of the last cache
    /// is not reported, least of all in a virtual machine, so this is the same everywhere.
    pub fn cached_bytes(&self) -> usize {
        4 << 20
    }

    /// A block of rows from memory. Where the second level is small the third is near, and wider rows gain
    /// more than staying in the second does.
    pub fn streamed_block(&self) -> usize {
        self.second_level_block().max(512 << 10)
    }

    /// The bytes of a row in a block of so many rows of a strided axis: from two cache lines, to make
    /// fetching a row worth it, to a quarter of a page. The last doubling gains too little to crowd the cache for.
    pub fn block_row_bytes(&self, rows: usize) -> usize {
        let fitting = (self.streamed_block() / rows).next_power_of_two();
        fitting.clamp(2 * CACHE_LINE, if fitting > 1024 { 1024 } else { 512 })
    }

    /// The extra cost of a pass whose legs, `stride` bytes apart in the user's memory, evict one another
    /// from the first-level cache. It is small if the pass is `done_with` each cache line after one load.
    pub fn crowding(&self, radix: usize, stride: usize, done_with: bool) -> f64 {
        let Cache { bytes, ways } = self.first_level;
        let way_bits = (bytes / ways).ilog2();
        let legs_per_set = radix << stride.trailing_zeros().min(way_bits) >> way_bits;
        match legs_per_set.div_ceil(ways) {
            // Legs that just fill a set leave no room for twiddles or scratch.
            ..=1 if legs_per_set == ways && !done_with => 0.1,
            ..=1 => 0.0,
            2 if done_with => 0.2,
            2 => 1.0,
            _ => 2.0,
        }
    }
}
