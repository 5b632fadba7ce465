//! What is known of the flow without solving it.

use std::error::Error;
use std::f32::consts::{PI, TAU};

use anyfft::{Descriptor, Device, Queue};

use super::solver::{Solver, Spectrum, wavenumbers};

type Verdict = Result<(), Box<dyn Error>>;

pub const VISCOSITY: f32 = 2e-3;

fn sampled(n: usize, field: impl Fn(f32, f32) -> f32) -> Vec<f32> {
    let place = |index: usize| TAU * index as f32 / n as f32;
    (0..n * n).map(|index| field(place(index % n), place(index / n))).collect()
}

/// Two vortices that turn the same way, and so merge, beside a third that does not.
pub fn vortices(n: usize) -> Vec<f32> {
    let vortices = [(0.75, 1.0, 4.0), (1.25, 1.0, 4.0), (1.25, 1.4, -2.0)];
    sampled(n, |x, y| {
        let at = |(x0, y0, strength): (f32, f32, f32)| {
            strength * (6.0 * ((x - PI * x0).cos() + (y - PI * y0).cos() - 2.0)).exp()
        };
        vortices.map(at).iter().sum()
    })
}

pub fn on_grid(device: &Device, n: usize, spectrum: &Spectrum) -> anyfft::Result<Vec<f32>> {
    let mut grid = vec![0.0; n * n];
    Descriptor::real_inverse::<f32>([n; 2]).plan(device)?.execute(spectrum, &mut grid)?;
    Ok(grid)
}

/// For ω = cos x + cos 2y the advection has a closed form.
pub fn check_slope(device: &Device, queue: &Queue, n: usize) -> Verdict {
    let Solver { mut equation, vorticity, .. } =
        Solver::new(device, n, VISCOSITY, &sampled(n, |x, y| x.cos() + (2.0 * y).cos()))?;
    let mut slope = device.zeros(vorticity.len())?;
    equation.slope(queue, &vorticity, &mut slope)?;
    let exact = sampled(n, |x, y| {
        1.5 * x.sin() * (2.0 * y).sin() - VISCOSITY * (x.cos() + 4.0 * (2.0 * y).cos())
    });
    let found = on_grid(device, n, &slope)?;
    let errors = found.iter().zip(exact).map(|(found, exact)| (found - exact).abs());
    require("the slope's error", errors.max_by(f32::total_cmp).unwrap_or_default().into(), 1e-4)
}

/// The means of u²/2 and of ω²/2, without the mean of ω.
pub fn energy_and_enstrophy(n: usize, vorticity: &Spectrum) -> anyfft::Result<[f64; 2]> {
    let mut sums = [0.0; 2];
    for ((kx, ky), mode) in wavenumbers(n).zip(&*vorticity.contents()?).skip(1) {
        // The other half of the spectrum mirrors the bins whose kx is not zero.
        let enstrophy = f64::from(mode.norm_sqr()) * if kx == 0.0 { 0.5 } else { 1.0 };
        sums = [sums[0] + enstrophy / f64::from(kx * kx + ky * ky), sums[1] + enstrophy];
    }
    Ok(sums)
}

/// Advection without aliases keeps the energy, so only viscosity takes any: 2ν times the enstrophy.
pub fn check_energy(before: [f64; 2], after: [f64; 2], time: f64) -> Verdict {
    let dissipated = f64::from(VISCOSITY) * (before[1] + after[1]) * time;
    require("the energy's imbalance", ((before[0] - after[0]) / dissipated - 1.0).abs(), 0.02)
}

fn require(name: &str, value: f64, limit: f64) -> Verdict {
    println!("{name} is {value:.1e}");
    if value <= limit { Ok(()) } else { Err(format!("{name} is more than {limit:e}").into()) }
}
