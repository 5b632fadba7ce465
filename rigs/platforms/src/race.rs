//! anyfft's default plans beside rustfft and realfft, on the 1-D transforms of the benchmark's table.

use std::hint::black_box;

use anyfft::{Complex, Descriptor, Device, Element, Real};
use realfft::RealFftPlanner;
use rustfft::num_traits::Float;
use rustfft::{FftNum, FftPlanner};

use crate::{Result, host};

const ROUNDS: usize = 11;
const LEAST_SAMPLE_SECONDS: f64 = 0.003;
/// An engine optimises a function in the background, once that has run for a while.
const WARMING_SECONDS: f64 = 0.25;

/// Transforms its input into the given spectrum.
type Rival<'a, T> = Box<dyn FnMut(&mut [Complex<T>]) + 'a>;

pub fn run(words: &[&str]) -> Result<()> {
    let device = Device::cpu()?;
    host::print(&format!("{device}\n{:32} {:>12} {:>12}  speed", "", "anyfft, us", "rustfft, us"));
    let mut logarithms = Vec::new();
    for row in include_str!("../../../bench/cases.tsv").lines() {
        let columns = Vec::from_iter(row.split('\t'));
        let [_, kind @ ("c2c" | "r2c"), precision, length, batch] = columns[..] else { continue };
        let Ok(length) = length.parse() else { continue };
        if !words.iter().all(|word| columns.contains(word)) {
            continue;
        }
        let race = if precision == "f32" { race::<f32> } else { race::<f64> };
        let [ours, theirs] = race(&device, kind == "r2c", length, batch.parse()?)?;
        let (name, speed) = (columns.join(" "), theirs / ours);
        host::print(&format!("{name:32} {:12.3} {:12.3}  {speed:.2}x", 1e6 * ours, 1e6 * theirs));
        logarithms.push(speed.ln());
    }
    let mean = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp();
    host::print(&format!("Geometric mean of {} cases: {mean:.2}x", logarithms.len()));
    Ok(())
}

/// The seconds of anyfft, and of the peer's fastest way to keep its input.
fn race<T>(device: &Device, is_real: bool, length: usize, batch: usize) -> Result<[f64; 2]>
where
    T: Real + FftNum + Float,
    Complex<T>: Element,
{
    let reals = if is_real { length * batch } else { 2 * length * batch };
    let input = Vec::from_iter((0..reals).filter_map(|it| T::from_f64((it as f64).powi(2).sin())));
    let descriptor = match is_real {
        true => Descriptor::real_forward::<T>([length]),
        false => Descriptor::complex_forward::<T>([length]),
    };
    let (plan, input) = (descriptor.batch(batch).plan(device)?, &input[..]);
    let mut output = vec![Complex::from(T::zero()); plan.output_len()];
    let mut rivals: Vec<Rival<'_, T>> = if is_real {
        vec![Box::new(|output| plan.execute(input, output).unwrap()), realfft(input, length)]
    } else {
        let input = anyfft::as_complex(input);
        let ours: Rival<'_, T> = Box::new(move |output| plan.execute(input, output).unwrap());
        [ours].into_iter().chain(rustfft(input, length)).collect()
    };

    let mut expected = output.clone();
    rivals[1](&mut expected);
    rivals[0](&mut output);
    let error =
        output.iter().zip(&expected).map(|(a, b)| (a - b).norm_sqr()).fold(T::zero(), T::add);
    let size = expected.iter().map(Complex::norm_sqr).fold(T::zero(), T::add);
    assert!(error < size * T::epsilon(), "the results differ");

    let seconds = medians(&mut rivals, &mut output);
    Ok([seconds[0], seconds[1..].iter().copied().fold(f64::INFINITY, f64::min)])
}

fn rustfft<T: FftNum>(input: &[Complex<T>], length: usize) -> [Rival<'_, T>; 2] {
    let fft = FftPlanner::new().plan_fft_forward(length);
    let zeros = |len| vec![Complex::from(T::zero()); len];
    let (mut apart, mut in_place) =
        (zeros(fft.get_immutable_scratch_len()), zeros(fft.get_inplace_scratch_len()));
    let same = fft.clone();
    [
        Box::new(move |output| fft.process_immutable_with_scratch(input, output, &mut apart)),
        Box::new(move |output| {
            output.copy_from_slice(input);
            same.process_with_scratch(output, &mut in_place);
        }),
    ]
}

/// It overwrites its input, so each line is copied first.
fn realfft<T: FftNum>(input: &[T], length: usize) -> Rival<'_, T> {
    let fft = RealFftPlanner::new().plan_fft_forward(length);
    let (mut copy, mut scratch) = (fft.make_input_vec(), fft.make_scratch_vec());
    Box::new(move |output| {
        for (line, spectrum) in input.chunks(length).zip(output.chunks_mut(length / 2 + 1)) {
            copy.copy_from_slice(line);
            fft.process_with_scratch(&mut copy, spectrum, &mut scratch).unwrap();
        }
    })
}

/// The rivals take turns, so that the machine's moods hit them all alike.
fn medians<T>(rivals: &mut [Rival<'_, T>], output: &mut [Complex<T>]) -> Vec<f64> {
    let mut sample = |rival: &mut Rival<'_, T>, calls: usize| {
        let start = host::seconds();
        (0..calls).for_each(|_| rival(black_box(&mut *output)));
        host::seconds() - start
    };
    let calls = Vec::from_iter(rivals.iter_mut().map(|rival| {
        let (mut calls, start) = (1, host::seconds());
        while host::seconds() - start < WARMING_SECONDS {
            if sample(rival, calls) < LEAST_SAMPLE_SECONDS {
                calls *= 2;
            }
        }
        calls
    }));
    let mut samples = vec![Vec::new(); rivals.len()];
    for _ in 0..ROUNDS {
        for ((rival, &calls), samples) in rivals.iter_mut().zip(&calls).zip(&mut samples) {
            samples.push(sample(rival, calls) / calls as f64);
        }
    }
    let median =
        |mut samples: Vec<f64>| *samples.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1;
    samples.into_iter().map(median).collect()
}
