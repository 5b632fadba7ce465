//! Draws the spectrogram of a siren and a rising tone: `spectrogram [FILE.png]`.

use std::error::Error;
use std::f64::consts::{PI, TAU};
use std::fs::File;

use anyfft::array::rfft;
use ndarray::{Array1, ArrayView2, ShapeBuilder, s};

const SAMPLE_RATE: f64 = 8000.0;
const SAMPLES: usize = 48_000;
const FRAME: usize = 256;
const HOP: usize = 64;
const DECIBELS_SHOWN: f64 = 70.0;

fn sound(seconds: f64) -> f64 {
    let siren = 2800.0 * seconds + 100.0 * (TAU * seconds).sin();
    let rising = 200.0 * seconds + 150.0 * seconds * seconds;
    0.3 * (TAU * siren).sin() + (TAU * rising).sin()
}

/// From black through red and yellow to white.
fn colour(level: f64) -> [u8; 3] {
    [0.0, 1.0, 2.0].map(|channel| (255.0 * (3.0 * level - channel)) as u8)
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).unwrap_or("spectrogram.png".into());
    let samples: Vec<_> = (0..SAMPLES).map(|sample| sound(sample as f64 / SAMPLE_RATE)).collect();

    let frames = ((SAMPLES - FRAME) / HOP + 1, FRAME).strides((HOP, 1));
    let hann = Array1::from_shape_fn(FRAME, |i| (PI * i as f64 / FRAME as f64).sin().powi(2));
    let windowed = &ArrayView2::from_shape(frames, &samples)? * &hann;
    // Padding each frame to four times its length draws smoother lines.
    let power = rfft(&windowed).length(4 * FRAME).run()?.mapv(|bin| bin.norm_sqr());

    let peak = power.fold(0.0, |peak, &bin| bin.max(peak));
    let levels = power.mapv(|bin| 1.0 + 10.0 * (bin / peak).log10() / DECIBELS_SHOWN);
    let upright = levels.slice(s![.., ..;-1]).reversed_axes();
    let pixels: Vec<u8> = upright.iter().flat_map(|&level| colour(level)).collect();

    let (height, width) = upright.dim();
    let mut encoder = png::Encoder::new(File::create(&path)?, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut image = encoder.write_header()?;
    image.write_image_data(&pixels)?;
    image.finish()?;
    println!("wrote {}, {width} x {height}", path.display());
    Ok(())
}
