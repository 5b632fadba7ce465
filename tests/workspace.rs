//! Large packed transforms need little memory besides their arrays.

#![cfg(feature = "cpu")]

use anyfft::{Descriptor, Device};

/// The workspace of one thread, as a share of the larger array.
fn share(token: &str) -> f64 {
    let descriptor: Descriptor = token.parse().unwrap();
    let array = descriptor.validate().unwrap().plane_bytes().map(|planes| planes[0]);
    let workspace = descriptor.plan(&Device::cpu().unwrap()).unwrap().workspace_bytes();
    workspace as f64 / array[0].max(array[1]) as f64
}

fn assert_shares(kinds: &[&str], shapes: &[&str], most: f64) {
    for kind in kinds {
        for shape in shapes {
            for rest in ["single_op", "single_ip", "double_op", "double_ip"] {
                let token = format!("{kind}_len_{shape}_{rest}");
                assert!(share(&token) <= most, "{token}: {}", share(&token));
            }
        }
    }
}

#[test]
fn a_smooth_line_needs_at_most_one_array() {
    let even = ["8388608", "6000000", "5292000"];
    assert_shares(&["complex_forward", "real_forward", "real_inverse"], &even, 1.0);
    assert_shares(&["complex_inverse"], &["4782969", "2460375"], 1.0);
}

/// A large prime factor, two of them, and lengths with no large square factor.
#[test]
fn a_line_of_awkward_factors_needs_at_most_a_quarter() {
    assert_shares(
        &["complex_forward"],
        &["1973312", "8585216", "4072323", "4324320", "4251136"],
        0.25,
    );
}

#[test]
fn what_is_only_rearranged_in_place_needs_at_most_a_twentieth() {
    let batch_fastest = "batch_12_istride_199680_1560_12_ostride_99840_780_12_idist_1_odist_1";
    for token in [
        "copy_len_4096_4096_double_ip_istride_4096_1_r_ostride_1_4096_r",
        "copy_len_5000_3000_double_ip_istride_3000_1_r_ostride_1_5000_r",
        "complex_forward_len_2000_1201_double_ip_istride_1201_1_ostride_1_2000",
        "real_to_real_len_4194304_double_ip_kinds_r2hc",
        &format!("real_forward_len_128_128_128_double_ip_{batch_fastest}"),
    ] {
        assert!(share(token) <= 0.05, "{token}: {}", share(token));
    }
}

#[test]
fn a_complex_grid_needs_at_most_a_twentieth() {
    let shapes = ["2048_2048", "1080_2160", "128_160_128", "136_190_115", "1009_2500"];
    assert_shares(&["complex_forward"], &shapes, 0.05);
}
