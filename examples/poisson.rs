//! Solves ∇²u = f on a periodic box as one filter, and checks the answer.
//!
//! The Laplacian multiplies each Fourier mode by -|k|², so the solve is a filter whose spectrum is
//! -1/|k|². `ANYFFT_BACKEND` chooses where it runs.

use std::error::Error;
use std::f64::consts::TAU;

use anyfft::{Device, Filter};

const SHAPE: [usize; 3] = [48, 60, 80];
const TOLERANCE: f64 = 1e-12;

fn main() -> Result<(), Box<dyn Error>> {
    let greens_function = indices([SHAPE[0], SHAPE[1], SHAPE[2] / 2 + 1]).map(|index| {
        let k_squared: usize = index.iter().zip(SHAPE).map(|(&k, n)| k.min(n - k).pow(2)).sum();
        // The equation leaves the mean free; choose zero.
        if k_squared == 0 { 0.0 } else { -1.0 / k_squared as f64 }
    });
    let greens_function = Vec::from_iter(greens_function);
    let poisson = Filter::from_spectrum::<f64>(SHAPE, &greens_function).in_place().threads(0);
    let device = Device::best_for(&poisson.descriptor()?)?;

    let mut field = Vec::from_iter(indices(SHAPE).map(|index| exact(index).laplacian));
    poisson.plan(&device)?.execute_in_place(&mut field)?;

    let errors = indices(SHAPE).zip(field).map(|(index, found)| (found - exact(index).value).abs());
    let error = errors.max_by(f64::total_cmp).unwrap_or_default();
    println!("solved {SHAPE:?} on {device}: the largest error is {error:.1e}");
    if error <= TOLERANCE { Ok(()) } else { Err(format!("that is more than {TOLERANCE:e}").into()) }
}

/// Those of an array, in row-major order.
fn indices([planes, rows, columns]: [usize; 3]) -> impl Iterator<Item = [usize; 3]> {
    (0..planes * rows * columns)
        .map(move |it| [it / columns / rows, it / columns % rows, it % columns])
}

struct Solution {
    value: f64,
    laplacian: f64,
}

/// u = exp(sin x)·sin 2y·exp(cos z), which is smooth, has mean zero, and is not band-limited.
fn exact(index: [usize; 3]) -> Solution {
    let [x, y, z] = [0, 1, 2].map(|axis| TAU * index[axis] as f64 / SHAPE[axis] as f64);
    let value = x.sin().exp() * (2.0 * y).sin() * z.cos().exp();
    let curvature = (x.cos().powi(2) - x.sin()) - 4.0 + (z.sin().powi(2) - z.cos());
    Solution { value, laplacian: value * curvature }
}
