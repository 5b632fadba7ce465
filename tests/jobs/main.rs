//! What surrounds a transform in a whole job: views, arithmetic, extents, windows and filters.
#![cfg(feature = "cpu")]

mod arithmetic;
mod extents;
mod filters;
#[path = "../common/invalid.rs"]
mod invalid;
mod streaming;
mod tokens;
mod views;

use anyfft::{Complex, Device};
use invalid::assert_invalid;

type Number = Complex<f64>;

fn cpu() -> Device {
    Device::cpu().unwrap()
}

fn noise(len: usize, seed: usize) -> Vec<Number> {
    let value = |index: usize| Complex::cis(((index + seed) as f64).powi(2)) * (index as f64).cos();
    (0..len).map(value).collect()
}

fn real_noise(len: usize, seed: usize) -> Vec<f64> {
    noise(len, seed).iter().map(|it| it.re).collect()
}

fn complex(values: &[f64]) -> Vec<Number> {
    values.iter().map(Complex::from).collect()
}

/// Every index of an array of this shape, in row-major order.
fn indices(shape: &[usize]) -> Vec<Vec<usize>> {
    shape.iter().fold(vec![Vec::new()], |all, &length| {
        all.iter()
            .flat_map(|outer| (0..length).map(move |it| [outer, &[it][..]].concat()))
            .collect()
    })
}

#[track_caller]
fn assert_close<A: Copy + Into<Number>>(found: &[A], expected: &[Number], case: &str) {
    assert_eq!(found.len(), expected.len(), "{case}");
    for (index, (a, b)) in found.iter().map(|&it| it.into()).zip(expected).enumerate() {
        assert!((a - b).norm() < 1e-11, "{case}: element {index} is {a}, not {b}");
    }
}
