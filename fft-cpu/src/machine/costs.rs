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
    /// A real pass.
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
    /// The share of two passes' cost that is left when they are fused.
    pub const FUSED: f64 = 0.9;
    /// A round of shuffles as a vector is loaded, and another as it is stored.
    pub const SHUFFLES: f64 = 0.2;

    /// A prime that has no butterfly, and so only a column pass.
    pub fn of_prime(prime: usize) -> RadixCost {
        cost(prime, 0.8 + 0.145 * prime as f64, f64::INFINITY, f64::INFINITY)
    }
}

const fn cost(radix: usize, column: f64, first: f64, real: f64) -> RadixCost {
    RadixCost { radix, column, first, real }
}

/// The table of a family, in single and in double precision.
pub fn of_family(family: Family) -> &'static [Costs; 2] {
    match family {
        Family::FirstZen => &FIRST_ZEN,
        Family::Other => &[USUAL, USUAL],
    }
}

/// For a family that has no table of its own. The complex passes were measured on a Zen 2, and the
/// rest is estimated from their operations.
const USUAL: Costs = Costs {
    untwiddled_saving: 0.5,
    multiply: 1.0,
    untangle: 1.4,
    narrow: 0.9,
    radices: &[
        cost(2, 1.25, 1.45, 1.95),
        cost(3, 1.15, 1.45, 1.95),
        cost(4, 1.05, 1.40, 1.90),
        cost(5, 1.30, 1.80, 2.30),
        cost(6, 1.15, 1.50, 2.00),
        cost(7, 1.50, 1.80, 2.30),
        cost(8, 1.35, 1.65, 2.15),
        cost(9, 1.75, 2.30, 2.80),
        cost(10, 1.40, 1.95, 2.45),
        cost(11, 2.15, 2.85, 3.35),
        cost(12, 1.40, 1.90, 2.40),
        cost(13, 2.40, 3.25, 3.75),
        cost(14, 1.75, 2.35, 2.85),
        cost(15, 1.75, 2.35, 2.85),
        cost(16, 1.60, 2.30, 2.80),
        cost(20, 1.60, 2.35, 2.85),
        cost(25, 2.30, 3.25, 3.75),
        cost(27, 2.50, 3.30, 3.80),
        cost(32, 2.05, 3.00, 3.50),
    ],
};

const FIRST_ZEN: [Costs; 2] = [
    Costs {
        untwiddled_saving: 0.53,
        multiply: 0.75,
        untangle: 1.28,
        narrow: 0.63,
        radices: &[
            cost(2, 0.81, 1.31, 1.81),
            cost(3, 1.03, 1.53, 2.03),
            cost(4, 0.96, 1.25, 1.75),
            cost(5, 1.41, 1.71, 2.21),
            cost(6, 1.20, 1.46, 1.96),
            cost(7, 1.53, 2.04, 2.54),
            cost(8, 1.35, 1.53, 2.01),
            cost(9, 1.74, 2.12, 2.48),
            cost(10, 1.42, 1.74, 2.24),
            cost(11, 2.35, 2.82, 2.93),
            cost(12, 1.38, 1.88, 2.10),
            cost(13, 2.70, 3.50, 3.33),
            cost(14, 1.80, 2.31, 2.52),
            cost(15, 1.78, 2.32, 2.48),
            cost(16, 1.77, 2.33, 2.36),
            cost(20, 1.80, 2.36, 2.49),
            cost(25, 2.53, 3.30, 3.37),
            cost(27, 2.77, 3.65, 3.52),
            cost(32, 2.26, 3.07, 3.08),
        ],
    },
    Costs {
        untwiddled_saving: 0.54,
        multiply: 0.75,
        untangle: 1.31,
        narrow: 0.51,
        radices: &[
            cost(2, 0.80, 0.82, 1.32),
            cost(3, 1.02, 1.13, 1.63),
            cost(4, 0.95, 1.02, 1.73),
            cost(5, 1.41, 1.44, 1.98),
            cost(6, 1.20, 1.21, 1.78),
            cost(7, 1.51, 1.77, 2.07),
            cost(8, 1.35, 1.37, 1.83),
            cost(9, 1.73, 1.93, 2.24),
            cost(10, 1.41, 1.80, 2.00),
            cost(11, 2.34, 2.74, 2.82),
            cost(12, 1.36, 1.74, 1.89),
            cost(13, 2.68, 3.32, 3.23),
            cost(14, 1.76, 2.14, 2.36),
            cost(15, 1.77, 2.21, 2.33),
            cost(16, 1.76, 2.17, 2.15),
            cost(20, 1.79, 2.20, 2.25),
            cost(25, 2.51, 3.05, 3.10),
            cost(27, 2.73, 3.47, 3.32),
            cost(32, 2.24, 2.92, 2.86),
        ],
    },
];
