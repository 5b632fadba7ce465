//! Follows a rising tone in one channel of a stereo recording, and checks what it hears.
//!
//! The layout does the slicing: a stride picks the channel, and a distance shorter than a frame
//! overlaps the frames. The data stays in device buffers, and the call is not waited for.

use std::error::Error;
use std::f32::consts::TAU;

use anyfft::{Complex, Descriptor, Device};

const CHANNELS: usize = 2;
const SAMPLES: usize = 8192;
const FRAME: usize = 256;
const HOP: usize = 128;

/// The tone's pitch at a sample, in turns for each sample.
fn pitch(sample: f32) -> f32 {
    0.05 + 0.1 * sample / SAMPLES as f32
}

fn main() -> Result<(), Box<dyn Error>> {
    let stereo: Vec<f32> = (0..SAMPLES)
        .map(|sample| sample as f32)
        .flat_map(|t| [(TAU * 0.4 * t).sin(), (TAU * pitch(t / 2.0) * t).sin()])
        .collect();

    let device = Device::best()?;
    let plan = Descriptor::real_forward::<f32>([FRAME])
        .batch((SAMPLES - FRAME) / HOP + 1)
        .input_offset(1)
        .input_strides([CHANNELS as isize])
        .input_distance((HOP * CHANNELS) as isize)
        .plan(&device)?;
    println!("{}", plan.explain());

    let recording = device.upload(&stereo)?;
    let mut spectra = device.zeros::<Complex<f32>>(plan.output_len())?;
    let queue = device.create_queue()?;
    plan.on(&queue).execute(&recording, &mut spectra)?;

    for (frame, spectrum) in spectra.to_vec()?.chunks(FRAME / 2 + 1).enumerate() {
        let bins = spectrum.iter().map(Complex::norm_sqr).enumerate();
        let loudest = bins.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(bin, _)| bin);
        let expected = pitch((frame * HOP + FRAME / 2) as f32) * FRAME as f32;
        if (loudest as f32 - expected).abs() > 1.0 {
            return Err(format!("frame {frame} peaks in bin {loudest}, not near {expected}").into());
        }
        if frame % 8 == 0 {
            println!("frame {frame:2} {:>loudest$}", "*");
        }
    }
    Ok(())
}
