//! Merges two vortices on the best device, checks the flow, and draws its vorticity.
//!
//! `navier_stokes [PNG]` writes `vorticity.png` by default. `ANYFFT_BACKEND` chooses where it runs.

mod checks;
mod solver;

use std::error::Error;
use std::fs::File;
use std::io::BufWriter;

use anyfft::Device;
use checks::{VISCOSITY, check_energy, check_slope, energy_and_enstrophy, on_grid, vortices};
use solver::Solver;

const N: usize = 128;
const STEPS: u32 = 300;
const DT: f64 = 0.02;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).unwrap_or_else(|| "vorticity.png".into());
    let device = Device::best()?;
    let queue = device.create_queue()?;
    check_slope(&device, &queue, N)?;

    let mut solver = Solver::new(&device, N, VISCOSITY, &vortices(N))?;
    let before = energy_and_enstrophy(N, &solver.vorticity)?;
    for _ in 0..STEPS {
        solver.step(&queue, DT)?;
    }
    check_energy(before, energy_and_enstrophy(N, &solver.vorticity)?, f64::from(STEPS) * DT)?;

    draw(&path, &on_grid(&device, N, &solver.vorticity)?)?;
    println!("{STEPS} steps of {N} x {N} on {device}: wrote {path}");
    Ok(())
}

/// Red where the flow turns one way, and blue where it turns the other.
fn draw(path: &str, grid: &[f32]) -> Result<(), Box<dyn Error>> {
    let peak = grid.iter().fold(0.0, |peak, value| value.abs().max(peak));
    let colour = |value: &f32| {
        let pale = (255.0 * (1.0 - value.abs() / peak)) as u8;
        if *value > 0.0 { [255, pale, pale] } else { [pale, pale, 255] }
    };
    let mut encoder = png::Encoder::new(BufWriter::new(File::create(path)?), N as u32, N as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&Vec::from_iter(grid.iter().flat_map(colour)))?;
    Ok(writer.finish()?)
}
