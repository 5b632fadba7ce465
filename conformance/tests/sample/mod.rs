//! CI's spread sample of the longest sweeps.

use std::env;

/// A sweep takes one case in so many: `ANYFFT_TEST_EVERY`, or else 1.
pub fn every() -> usize {
    env::var("ANYFFT_TEST_EVERY").map_or(1, |text| text.parse().expect("it is a count"))
}
