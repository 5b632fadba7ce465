//! The CPU backend conforms, at every level of SIMD that this machine has.

use anyfft::{Descriptor, Device};
use anyfft_conformance::{Case, Outcome, Signal, Suite, check};
use fft_cpu::{CpuDevice, Simd};

fn assert_each_level_passes(cases: &[Case]) {
    let levels: Vec<_> = Simd::ALL.iter().filter(|simd| simd.is_available()).collect();
    assert!(!levels.is_empty() && !cases.is_empty());
    let mut failures = Vec::new();
    for &simd in levels {
        let device = Device::from_backend(CpuDevice::new(simd).unwrap()).unwrap();
        for case in cases {
            match check(&device, case) {
                Outcome::Passed { .. } => {}
                outcome => failures.push(format!(
                    "{outcome:?}\n  ANYFFT_SIMD={simd} \
                     cargo run --release -p anyfft-conformance -- --backend cpu {case}"
                )),
            }
        }
    }
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn the_standard_suite() {
    assert_each_level_passes(&Suite::Standard.cases(0));
}

#[test]
fn every_length_up_to_2048() {
    assert_each_level_passes(&Suite::EveryLength.cases(0));
}

/// One small radix and then primes above 13, on both sides of the size at which a line goes in two sweeps.
#[test]
fn long_lines_of_large_primes() {
    let lengths = [
        27 * 103 * 3,
        27 * 103 * 6,
        25 * 97 * 7,
        16 * 23 * 23 * 31,
        12 * 17 * 31 * 83,
        2 * 67 * 67 * 71,
    ];
    let lines = lengths.into_iter().flat_map(|length| {
        [
            Descriptor::complex_forward::<f32>([length]),
            Descriptor::complex_inverse::<f64>([length]).in_place(),
            Descriptor::real_forward::<f64>([2 * length]),
        ]
    });
    assert_each_level_passes(&Vec::from_iter(lines.map(|it| Case::new(it, Signal::Random, 0))));
}
