//! What a pass is expected to cost, for each vector that it handles.
//!
//! The figures are nanoseconds measured in the first-level cache of a Zen 2 core with AVX2. Only
//! their ratios matter, and those follow from the count of operations more than from the processor.

#[derive(Clone, Copy)]
pub struct RadixCost {
    pub radix: usize,
    /// A column pass with twiddles.
    pub column: f64,
    pub first: f64,
}

const fn cost(radix: usize, column: f64, first: f64) -> RadixCost {
    RadixCost { radix, column, first }
}

pub const RADICES: &[RadixCost] = &[
    cost(2, 1.25, 1.45),
    cost(3, 1.15, 1.45),
    cost(4, 1.05, 1.40),
    cost(5, 1.30, 1.80),
    cost(6, 1.15, 1.50),
    cost(7, 1.50, 1.80),
    cost(8, 1.35, 1.65),
    cost(9, 1.75, 2.30),
    cost(10, 1.40, 1.95),
    cost(11, 2.15, 2.85),
    cost(12, 1.40, 1.90),
    cost(13, 2.40, 3.25),
    cost(14, 1.75, 2.35),
    cost(15, 1.75, 2.35),
    cost(16, 1.60, 2.30),
    cost(20, 1.60, 2.35),
    cost(25, 2.30, 3.25),
    cost(27, 2.50, 3.30),
    cost(32, 2.05, 3.00),
];

/// A prime that has no butterfly, and so no first pass.
pub fn rough(prime: usize) -> RadixCost {
    cost(prime, 0.8 + 0.145 * prime as f64, f64::INFINITY)
}

/// What the column pass that follows a first pass saves by having no twiddles.
pub const UNTWIDDLED_SAVING: f64 = 0.5;

/// A first pass whose rows are shorter than a cache line, once the line has outgrown the cache.
pub const SPLIT_LINES: f64 = 1.0;

/// The pointwise products of a convolution.
pub const CONVOLUTION_PRODUCTS: f64 = 2.0;

/// Rader's two permutations, for each point.
pub const PERMUTATIONS: f64 = 0.7;

/// The extra cost of a pass whose legs, `stride` bytes apart in the user's memory, evict one another
/// from a first-level cache of 8 ways of 4 KiB. A vector that is a whole line seldom comes back to it.
pub fn crowding(radix: usize, stride: usize, vector_bytes: usize) -> f64 {
    let legs_per_set = radix << stride.trailing_zeros().min(12) >> 12;
    match legs_per_set {
        ..=8 => 0.0,
        ..=16 if vector_bytes >= crate::grid::CACHE_LINE => 0.2,
        _ => 2.0,
    }
}
