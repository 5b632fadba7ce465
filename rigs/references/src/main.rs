//! Reads the cases that the scripts beside it write, and checks each against our result.

mod arrays;
mod case;
mod operators;

use std::collections::BTreeMap;
use std::process::ExitCode;

use anyhow::{Result, bail};
use case::{Case, Found};
use fft_onnx::{bf16, f16};

#[derive(Default)]
struct Tally {
    agreed: usize,
    both_refused: usize,
    failed: usize,
    worst: f64,
}

fn compute(case: &Case) -> Result<Found> {
    match (case.function.as_str(), case.precision.as_str()) {
        ("DFT" | "STFT", "float16") => operators::run::<f16>(case),
        ("DFT" | "STFT", "bfloat16") => operators::run::<bf16>(case),
        ("DFT" | "STFT", "float32") => operators::run::<f32>(case),
        ("DFT" | "STFT", "float64") => operators::run::<f64>(case),
        (_, "float32") => arrays::call::<f32>(case),
        (_, "float64") => arrays::call::<f64>(case),
        (_, other) => bail!("there is no precision {other}"),
    }
}

fn main() -> Result<ExitCode> {
    println!("on {}", anyfft::Device::named_or_cpu()?);
    let mut tallies = BTreeMap::<String, Tally>::new();
    for (number, line) in (1..).zip(std::io::stdin().lines()) {
        let case: Case = serde_json::from_str(&line?)?;
        let tally = tallies.entry(case.group.clone().unwrap_or(case.function.clone())).or_default();
        match case.judge(compute(&case)) {
            Ok(Some(share)) => {
                (tally.agreed, tally.worst) = (tally.agreed + 1, tally.worst.max(share))
            }
            Ok(None) => tally.both_refused += 1,
            Err(error) => {
                tally.failed += 1;
                println!("FAILED {number}: {case}: {error}");
            }
        }
    }
    println!(
        "{:<20}{:>8}{:>14}{:>8}  worst share of the bound",
        "", "agreed", "both refused", "failed"
    );
    for (name, Tally { agreed, both_refused, failed, worst }) in &tallies {
        println!("{name:<20}{agreed:>8}{both_refused:>14}{failed:>8}  {worst:.2}");
    }
    let passed: usize = tallies.values().map(|it| it.agreed + it.both_refused).sum();
    let failed: usize = tallies.values().map(|it| it.failed).sum();
    println!("{passed} passed, {failed} failed");
    Ok(if failed == 0 && passed > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
