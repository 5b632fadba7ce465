//! `fftconvolve` beside SciPy's `fftconvolve` and `oaconvolve`. Each call prepares its kernel and allocates its result.

use std::cell::RefCell;
use std::hint::black_box;
use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};

use anyfft::array::{Scalar, fftconvolve};
use anyfft::{Complex, Mode, Real};
use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, cast_slice};
use ndarray::ArrayD;

use super::{Field, Rival, summarize, time};

const FUNCTIONS: [&str; 2] = ["fftconvolve", "oaconvolve"];

/// A dtype, a mode, and the two shapes.
const SHAPES: [&str; 18] = [
    "float64 full 1000 100",
    "float32 same 4096 4096",
    "float64 full 10000 10000",
    "float32 full 48000 257",
    "float64 valid 100000 31",
    "complex64 full 100000 1000",
    "float32 full 480000 96000",
    "float64 full 1000000 1000000",
    "complex128 same 1000000 127",
    "float32 full 10000000 500",
    "float64 full 10000000 500",
    "float64 full 64x20000 1x200",
    "float64 full 256x256 256x256",
    "complex64 valid 512x512 64x64",
    "float32 same 1080x1920 15x15",
    "float64 same 2048x2048 65x65",
    "float64 full 64x64x64 64x64x64",
    "float32 same 128x128x128 9x9x9",
];

struct SciPy {
    questions: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl SciPy {
    fn ask(&mut self, function: &str, calls: u32, case: &str) -> Result<f64> {
        self.questions.write_all(format!("{function} {calls} {case}\n").as_bytes())?;
        let mut answer = String::new();
        self.answers.read_line(&mut answer)?;
        answer.trim().parse().context("SciPy gave no answer")
    }
}

pub fn race(field: &Field) -> Result<()> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../rigs/references/convolve_peer.py");
    let mut python = Command::new("python3");
    let mut child = python.arg(script).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (questions, answers) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
    let scipy = RefCell::new(SciPy { questions, answers: BufReader::new(answers) });

    println!("{:<36}{:>13}{:>13}{:>13}", "µs for one call", "anyfft", FUNCTIONS[0], FUNCTIONS[1]);
    let mut speeds = Vec::new();
    for case in SHAPES.iter().filter(|case| field.is_selected(case)) {
        let seconds = match case.split(' ').next() {
            Some("float32") => race_one::<f32, f32>(&scipy, case, |it| it as f32),
            Some("float64") => race_one::<f64, f64>(&scipy, case, |it| it),
            Some("complex64") => race_one::<Complex<f32>, f32>(&scipy, case, |it| it as f32),
            _ => race_one::<Complex<f64>, f64>(&scipy, case, |it| it),
        }?;
        let speed = seconds[1].min(seconds[2]) / seconds[0];
        let cells: String = seconds.iter().map(|it| format!("{:>13.1}", it * 1e6)).collect();
        println!("{case:<36}{cells}{speed:>8.2}x");
        speeds.push([speed]);
    }
    drop(scipy);
    child.wait()?;
    ensure!(!speeds.is_empty(), "no case has {:?} in its name", field.words);
    summarize(["beside the better of the two"], &speeds);
    Ok(())
}

fn race_one<A: Scalar + Pod, T: Real + Into<f64>>(
    scipy: &RefCell<SciPy>,
    case: &str,
    round: fn(f64) -> T,
) -> Result<Vec<f64>> {
    let words = Vec::from_iter(case.split(' '));
    let operand = |shape: &str| -> Result<ArrayD<A>> {
        let shape = shape.split('x').map(str::parse).collect::<Result<Vec<usize>, _>>()?;
        let count = shape.iter().product::<usize>() * size_of::<A>() / size_of::<T>();
        let reals =
            Vec::from_iter((0..count).map(|it| round((it * it % 101) as f64 / 100.0 - 0.5)));
        Ok(ArrayD::from_shape_vec(shape, cast_slice(&reals).to_vec())?)
    };
    let (mode, first, second) = (words[1].parse::<Mode>()?, operand(words[2])?, operand(words[3])?);
    let ours = fftconvolve(&first, &second).mode(mode);

    let result = ours.run()?;
    let reals = cast_slice::<A, T>(result.as_slice().expect("it is packed"));
    let energy: f64 = reals.iter().map(|&it| it.into().powi(2)).sum();
    drop(result);
    let mut rivals =
        vec![Rival::new("anyfft", |calls| (0..calls).for_each(|_| drop(black_box(ours.run()))))];
    for function in FUNCTIONS {
        let theirs = scipy.borrow_mut().ask(function, 0, case)?;
        ensure!((theirs / energy - 1.0).abs() < 1e-4, "{function} of {case} has another result");
        rivals.push(Rival::new(function, move |calls| {
            scipy.borrow_mut().ask(function, calls, case).expect("it has answered before");
        }));
    }
    Ok(time(&mut rivals))
}
