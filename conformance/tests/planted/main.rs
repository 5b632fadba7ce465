//! Proves that the suite can fail, on a small backend with faults planted in it.

mod backend;
mod faults;
mod jobs;
#[path = "../../src/oracle/r2r_weight.rs"]
mod r2r_weight;
mod reports;
