//! What the conformance runner cannot see of the vendor backends. Each test needs a vendor's library or
//! a stand-in, so all are ignored here, and `cargo xtask accept` runs them by module. Only `load` also
//! runs on the CPU.

mod common;
mod cufft;
mod faults;
mod gfx90a;
mod graphs;
mod installations;
mod jobs;
mod load;
mod on_device;
mod onemkl;
mod read_only;
mod real_compilers;
mod rocfft;
mod streams;
mod wgpu;

/// Makes tests of calls, which are ignored for `reason`.
macro_rules! acceptance_tests {
    ($reason:literal: $($name:ident => $call:expr;)+) => {$(
        #[test]
        #[ignore = $reason]
        fn $name() {
            $call
        }
    )+};
}
use acceptance_tests;
