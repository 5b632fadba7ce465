//! A convolution reverb as an audio callback would run it, checked against the direct sum.
//!
//! The room's response lasts a second, yet each block of sound comes back after one block's work.

use std::error::Error;

use anyfft::{Device, StreamingFilter};

const RATE: usize = 48_000;
const BLOCK: usize = 256;
const TOLERANCE: f64 = 1e-5;

fn main() -> Result<(), Box<dyn Error>> {
    let (dry, room) = (notes(2 * RATE), room(RATE));
    let device = Device::named_or_cpu()?;
    let mut reverb = StreamingFilter::new(&device, BLOCK, &room)?;

    let mut wet = vec![0.0_f32; dry.len()];
    for (input, output) in dry.chunks_exact(BLOCK).zip(wet.chunks_exact_mut(BLOCK)) {
        reverb.process(input, output)?;
    }

    let direct = |time: usize| {
        let pairs = room.iter().zip(dry[..=time].iter().rev());
        pairs.map(|(&tap, &sample)| f64::from(tap) * f64::from(sample)).sum::<f64>()
    };
    let errors =
        (0..dry.len()).step_by(997).map(|time| (f64::from(wet[time]) - direct(time)).abs());
    let error = errors.max_by(f64::total_cmp).unwrap_or_default();
    println!(
        "{} taps in blocks of {BLOCK} on {device}: the largest error is {error:.1e}",
        room.len()
    );
    if error <= TOLERANCE { Ok(()) } else { Err(format!("that is more than {TOLERANCE:e}").into()) }
}

/// Four plucked notes a second.
fn notes(samples: usize) -> Vec<f32> {
    let sample = |time: usize| {
        let (note, seconds) = (time / (RATE / 4), (time % (RATE / 4)) as f32 / RATE as f32);
        let pitch = [440.0, 554.4, 659.3, 880.0][note % 4];
        (std::f32::consts::TAU * pitch * seconds).sin() * (-20.0 * seconds).exp()
    };
    (0..samples).map(sample).collect()
}

/// The direct sound, and then noise that fades by 60 dB.
fn room(taps: usize) -> Vec<f32> {
    let noise = |tap: usize| (tap as f32 * tap as f32 * 0.618).sin();
    let echo = |tap: usize| 0.02 * noise(tap) * 1e-3_f32.powf(tap as f32 / taps as f32);
    (0..taps).map(|tap| if tap == 0 { 1.0 } else { echo(tap) }).collect()
}
