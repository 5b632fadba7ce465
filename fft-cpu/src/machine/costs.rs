//! What a pass is expected to cost, for each vector that it handles in the first-level cache.
//!
//! Only ratios matter, so each table is scaled to give a column pass of radix 8 the cost 1.35.
//! `cargo xtask calibrate` measures this processor's, and prints it as source for this file.

use super::processor::Family;

#[derive(Clone, Copy)]
pub struct RadixCost {
    pub radix: usize,
    /// A column pass with twiddles.
    pub column: f64,
    /// A first pass.
    pub first: f64,
    /// A real pass, as the mean of its two directions.
    pub real: f64,
}

pub struct Costs {
    pub radices: &'static [RadixCost],
    /// What a column pass saves by having no twiddles.
    pub untwiddled_saving: f64,
    /// A product with a table.
    pub multiply: f64,
    /// Untangling the spectrum of a real line.
    pub untangle: f64,
    /// An operation on a narrower vector, beside one on the widest.
    pub narrow: f64,
}

impl Costs {
    /// A call of a kernel, whatever its size.
    pub const CALL: f64 = 8.0;
    /// What each row adds to a column pass, in vectors. It shows in rows of few.
    pub const ROW: f64 = 0.1;
    /// A plain copy, or a transposition.
    pub const COPY: f64 = 1.0;
    /// Moving one point, by a loop that is not vectorised.
    pub const POINT: f64 = 0.35;
    /// A multiply-add in a product with a matrix.
    pub const PRODUCT: f64 = 0.2;
    /// A first pass whose rows are shorter than a cache line, once the line has outgrown the cache.
    pub const SPLIT_ROWS: f64 = 1.0;
    /// A first pass whose rows are one cache line, scattered beyond the second-level cache.
    pub const SCATTERED_ROW: f64 = 1.2;
    /// An instruction of a fused kernel.
    pub const INSTRUCTION: f64 = 0.15;
    /// A round of shuffles as a vector is loaded, and another as it is stored.
    pub const SHUFFLES: f64 = 0.2;

    /// A prime that has no butterfly, and so only a column pass.
    pub fn of_prime(prime: usize) -> RadixCost {
        cost(prime, 0.8 + 0.145 * prime as f64, f64::INFINITY, f64::INFINITY)
    }
}

/// The same for a fused filter's passes, in cycles on a Zen 3. Its few radices leave little to choose, so one table serves.
pub struct FilterCosts;

impl FilterCosts {
    pub const LEAVES: f64 = 4.0;
    /// All the calls of one filter, whatever its size.
    pub const CALLS: f64 = 100.0;
    /// What any pass adds for being one more trip over blocks that may have left the cache.
    const TRIP: f64 = 0.3;

    pub fn first(radix: usize) -> f64 {
        Self::TRIP + if radix <= 4 { 1.4 } else { 1.9 }
    }

    pub fn twiddled(radix: usize) -> f64 {
        Self::TRIP
            + match radix {
                3 => 1.6,
                5 => 2.7,
                8 => 1.9,
                _ => 1.4,
            }
    }

    pub fn real(radix: usize) -> f64 {
        Self::TRIP + if radix <= 8 { 1.5 } else { 1.9 }
    }
}

const fn cost(radix: usize, column: f64, first: f64, real: f64) -> RadixCost {
    RadixCost { radix, column, first, real }
}

/// The table of a family whose widest vector has so many bytes, in single and in double precision.
pub fn of_family(family: Family, vector_bytes: usize) -> &'static [Costs; 2] {
    match family {
        Family::FirstZen => &FIRST_ZEN,
        Family::Other if vector_bytes > 32 => &WIDE,
        Family::Other => &NARROW,
    }
}

/// Measured on a Zen 5 with AVX-512.
#[allow(clippy::approx_constant, reason = "a measurement may be 3.14")]
const WIDE: [Costs; 2] = [
    Costs {
        untwiddled_saving: 0.37,
        multiply: 1.23,
        untangle: 1.38,
        narrow: 0.79,
        radices: &[
            cost(2, 1.23, 1.73, 2.23),
            cost(3, 1.41, 1.91, 2.41),
            cost(4, 1.15, 1.65, 2.15),
            cost(5, 1.38, 1.88, 2.38),
            cost(6, 1.27, 1.77, 2.27),
            cost(7, 1.56, 2.06, 2.56),
            cost(8, 1.35, 2.22, 2.72),
            cost(9, 2.02, 3.42, 3.92),
            cost(10, 1.48, 2.71, 3.21),
            cost(11, 2.06, 4.28, 4.78),
            cost(12, 1.48, 2.55, 3.05),
            cost(13, 2.31, 4.46, 4.96),
            cost(14, 1.65, 3.46, 3.96),
            cost(15, 1.73, 2.46, 2.96),
            cost(16, 1.61, 2.43, 3.34),
            cost(20, 1.67, 3.79, 4.29),
            cost(25, 2.25, 4.63, 4.12),
            cost(27, 2.40, 5.16, 4.38),
            cost(32, 2.10, 3.67, 4.48),
        ],
    },
    Costs {
        untwiddled_saving: 0.40,
        multiply: 1.12,
        untangle: 1.41,
        narrow: 0.73,
        radices: &[
            cost(2, 1.20, 1.70, 2.20),
            cost(3, 1.38, 1.88, 2.38),
            cost(4, 1.14, 1.79, 2.29),
            cost(5, 1.35, 2.31, 2.81),
            cost(6, 1.23, 1.98, 2.48),
            cost(7, 1.54, 2.21, 2.71),
            cost(8, 1.35, 1.94, 3.00),
            cost(9, 1.91, 2.54, 4.12),
            cost(10, 1.42, 2.08, 2.58),
            cost(11, 2.04, 3.53, 3.94),
            cost(12, 1.48, 2.12, 3.17),
            cost(13, 2.27, 3.90, 3.87),
            cost(14, 1.60, 3.12, 3.62),
            cost(15, 1.71, 2.26, 3.08),
            cost(16, 1.57, 2.25, 2.86),
            cost(20, 1.64, 3.31, 3.81),
            cost(25, 2.19, 4.32, 4.58),
            cost(27, 2.37, 4.88, 4.49),
            cost(32, 2.05, 3.66, 4.18),
        ],
    },
];

/// Measured on a Zen 5 with AVX2.
#[allow(clippy::approx_constant, reason = "a measurement may be 3.14")]
const NARROW: [Costs; 2] = [
    Costs {
        untwiddled_saving: 0.57,
        multiply: 0.98,
        untangle: 1.25,
        narrow: 1.00,
        radices: &[
            cost(2, 1.15, 1.65, 2.15),
            cost(3, 1.12, 1.62, 2.12),
            cost(4, 1.03, 1.61, 2.11),
            cost(5, 1.35, 2.24, 2.74),
            cost(6, 1.35, 1.89, 2.39),
            cost(7, 1.63, 2.25, 2.75),
            cost(8, 1.35, 1.82, 2.39),
            cost(9, 1.77, 2.53, 3.74),
            cost(10, 1.62, 2.53, 3.03),
            cost(11, 2.71, 3.91, 3.77),
            cost(12, 1.61, 2.25, 2.91),
            cost(13, 3.12, 4.49, 4.26),
            cost(14, 2.08, 3.08, 3.58),
            cost(15, 1.92, 2.79, 3.03),
            cost(16, 1.74, 2.49, 2.81),
            cost(20, 1.97, 2.47, 2.97),
            cost(25, 2.80, 4.11, 4.16),
            cost(27, 2.87, 4.33, 3.87),
            cost(32, 2.26, 2.76, 3.26),
        ],
    },
    Costs {
        untwiddled_saving: 0.44,
        multiply: 1.11,
        untangle: 1.30,
        narrow: 0.80,
        radices: &[
            cost(2, 1.33, 1.45, 1.95),
            cost(3, 1.29, 1.76, 2.26),
            cost(4, 1.14, 1.54, 2.06),
            cost(5, 1.44, 1.76, 2.64),
            cost(6, 1.37, 1.57, 2.24),
            cost(7, 1.66, 1.97, 2.50),
            cost(8, 1.35, 1.58, 2.16),
            cost(9, 1.70, 2.07, 2.73),
            cost(10, 1.60, 2.03, 2.41),
            cost(11, 2.55, 3.33, 3.37),
            cost(12, 1.54, 1.91, 2.18),
            cost(13, 2.87, 3.78, 3.77),
            cost(14, 1.95, 2.64, 3.14),
            cost(15, 1.90, 2.48, 2.79),
            cost(16, 1.68, 2.12, 2.48),
            cost(20, 1.90, 2.40, 2.90),
            cost(25, 2.60, 3.10, 3.69),
            cost(27, 2.65, 3.15, 3.44),
            cost(32, 2.25, 2.75, 3.25),
        ],
    },
];

#[allow(clippy::approx_constant, reason = "a measurement may be 3.14")]
const FIRST_ZEN: [Costs; 2] = [
    Costs {
        untwiddled_saving: 0.51,
        multiply: 0.79,
        untangle: 1.34,
        narrow: 0.61,
        radices: &[
            cost(2, 0.82, 1.32, 1.82),
            cost(3, 1.05, 1.55, 2.05),
            cost(4, 0.97, 1.28, 1.78),
            cost(5, 1.47, 1.80, 2.30),
            cost(6, 1.29, 1.56, 2.06),
            cost(7, 1.62, 2.13, 2.63),
            cost(8, 1.35, 1.65, 2.05),
            cost(9, 1.70, 2.30, 3.14),
            cost(10, 1.41, 2.11, 2.61),
            cost(11, 2.33, 3.06, 3.35),
            cost(12, 1.43, 1.93, 2.42),
            cost(13, 2.35, 3.59, 3.70),
            cost(14, 1.80, 2.23, 2.58),
            cost(15, 1.76, 2.41, 2.66),
            cost(16, 1.55, 2.18, 2.49),
            cost(20, 1.77, 2.27, 2.77),
            cost(25, 2.41, 3.26, 3.67),
            cost(27, 2.47, 3.40, 3.57),
            cost(32, 2.11, 2.61, 3.11),
        ],
    },
    Costs {
        untwiddled_saving: 0.53,
        multiply: 0.78,
        untangle: 1.37,
        narrow: 0.49,
        radices: &[
            cost(2, 0.81, 0.86, 1.36),
            cost(3, 1.04, 1.19, 1.69),
            cost(4, 0.97, 1.10, 1.50),
            cost(5, 1.49, 1.53, 2.40),
            cost(6, 1.31, 1.31, 1.99),
            cost(7, 1.64, 1.84, 2.32),
            cost(8, 1.35, 1.45, 1.90),
            cost(9, 1.70, 2.01, 2.56),
            cost(10, 1.44, 1.89, 2.26),
            cost(11, 2.33, 2.76, 3.15),
            cost(12, 1.44, 1.73, 2.03),
            cost(13, 2.62, 3.40, 3.48),
            cost(14, 1.80, 2.29, 2.70),
            cost(15, 1.76, 2.28, 2.51),
            cost(16, 1.53, 1.98, 2.30),
            cost(20, 1.76, 2.26, 2.76),
            cost(25, 2.39, 2.89, 3.39),
            cost(27, 2.47, 2.97, 3.47),
            cost(32, 2.09, 2.59, 3.09),
        ],
    },
];
