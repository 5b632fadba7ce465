//! The CPU backend conforms, at every level of SIMD that this machine has.

mod sample;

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
    let cases = Suite::EveryLength.cases(0).into_iter().step_by(sample::every());
    assert_each_level_passes(&Vec::from_iter(cases));
}

/// One small radix and then primes above 13, on both sides of the size at which a line takes the four-step algorithm.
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

/// Each takes a way through the engine that short or plain problems do not.
#[test]
fn layouts_and_lengths_that_have_a_way_of_their_own() {
    let tokens = [
        // A large prime factor, and two of them.
        "complex_forward_len_89696_single_op_threads_2",
        "complex_inverse_len_67072_double_ip_scale",
        "complex_forward_len_17947_double_ip",
        // Twiddles that are made a chunk at a time.
        "real_forward_len_531441_double_op",
        "real_inverse_len_590625_double_ip_threads_2",
        "real_inverse_len_540000_double_op",
        // Half-complex without a second array.
        "real_to_real_len_1080000_double_ip_kinds_r2hc",
        "real_to_real_len_1049760_double_op_kinds_hc2r",
        "real_to_real_len_2187_single_op_kinds_dst4",
        // Transposed in place.
        "copy_len_700_509_single_ip_istride_509_1_r_ostride_1_700_r_scale",
        "copy_len_70_70_3_double_ip_istride_210_3_1_r_ostride_3_210_1_r",
        "complex_forward_len_36_50_double_ip_batch_3_istride_50_1_ostride_1_36_idist_1800_odist_1800",
        // Real lines that are interleaved in place.
        "real_forward_len_6_20_single_ip_batch_5_istride_110_5_ostride_55_5_idist_1_odist_1",
        "real_inverse_len_24_16_30_double_ip_batch_12_istride_3072_192_12_ostride_6144_384_12_idist_1_odist_1",
        // Cosine lines in registers, and some that are left over.
        "real_to_real_len_16_single_ip_batch_37_kinds_dct3_norm_ortho",
        "real_to_real_len_8_double_op_batch_21_kinds_dct2_norm_ortho",
        "real_to_real_len_4_double_ip_batch_7_kinds_dct2_scale",
        // Slabs.
        "complex_forward_len_4_4_4_double_ip_batch_300_threads_2",
        "real_inverse_len_48_40_36_single_op_threads_2",
        "real_to_real_len_8_8_single_op_batch_1000_kinds_dct2_dst3",
        // Planar and half rows that are longer than a run of their conversion.
        "complex_forward_len_12_513_half_op_istride_513_1_cp_ostride_513_1_ci",
        "complex_inverse_len_30_257_single_ip_istride_257_1_cp_ostride_257_1_cp",
        "real_forward_len_513_half_op_batch_3",
    ];
    assert_each_level_passes(
        &tokens.map(|token| Case::new(token.parse().unwrap(), Signal::Random, 0)),
    );
}
