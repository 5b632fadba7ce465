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

/// 12² · 30,030 cannot be cut into tiles, so in place it takes a second array and a block.
#[test]
fn a_line_with_a_small_square_factor_needs_little_more() {
    assert_shares(&["complex_forward"], &["4324320"], 1.05);
}

#[test]
fn a_complex_grid_needs_at_most_a_twentieth() {
    let shapes = ["2048_2048", "1080_2160", "128_160_128", "136_190_115", "1009_2500"];
    assert_shares(&["complex_forward"], &shapes, 0.05);
}
