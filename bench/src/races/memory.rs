//! The peak resident memory that a plan takes beyond its arrays, beside FFTW's.
//!
//! A process's peak never falls, so each figure comes from a fresh child of this program.

use std::process::{Command, Stdio};

use anyfft::Descriptor;
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use super::Field;
use crate::abi::{ESTIMATE, MEASURE, Request};
use crate::arrays::{Arrays, noise};
use crate::cases::{Case, parse_row};

const MIB: f64 = (1 << 20) as f64;
/// We may take as much as FFTW does, plus this share of the array, plus this many MiB.
const ALLOWED_SHARE: f64 = 0.25;
const ALLOWED_MIB: f64 = 8.0;

/// A case of this group has a live plan for each batch up to its own, and none of them runs.
const LIVE_PLANS: &str = "live-plans";
/// A case of this group is planned with `MEASURE`, and all others with `ESTIMATE`.
const MEASURING: &str = "measuring";

#[derive(Clone, Copy, ValueEnum)]
pub enum Library {
    Anyfft,
    Fftw,
}

fn cases() -> Result<Vec<Case>> {
    // The rough lengths are 32·11·2803, 4096·257, 65536·131 and 19²·23·512, and the DCT's is 3¹⁴.
    let rows = [
        "rough c2c f64 986656 1 ip",
        "rough c2c f64 1052672 1 ip",
        "rough c2c f64 8585216 1 ip",
        "rough c2c f64 4251136 1 ip",
        "narrow c2c f64 1048576x4 1 ip",
        "columns r2c f64 128x128x128 12 ip cols",
        "r2r dct4 f64 4782969 1 ip",
        "r2r r2hc f64 4194304 1 ip",
        &format!("{LIVE_PLANS} r2c f64 1048576 100"),
        &format!("{MEASURING} c2c f64 256x256x256 1 ip"),
    ];
    let transposes = [[4096, 4096], [5000, 3000]].map(|shape| {
        Ok(Case::new("transpose", Descriptor::permute::<f64>(shape, [1, 0])?.in_place()))
    });
    transposes.into_iter().chain(rows.map(parse_row)).collect()
}

pub fn race(field: &Field) -> Result<()> {
    let titles = ["array", "anyfft", "FFTW", "allowed"].map(|title| format!("{title:>9}"));
    println!("{:<48}{}", "peak MiB beyond the arrays", titles.concat());
    let (cases, mut within) = (field.select(cases()?)?, 0);
    for (row, case) in cases.iter().enumerate() {
        // Plans that never run have no claim to a share of an array.
        let planes = case.descriptor.validate()?.plane_bytes()[1];
        let array =
            if case.group == LIVE_PLANS { 0.0 } else { (planes[0] + planes[1]) as f64 / MIB };
        let peak = |library| {
            peak_of_child(library, row).with_context(|| format!("{library} failed on `{case}`"))
        };
        let (ours, fftw) = (peak("anyfft")?, peak("fftw")?);
        let allowed = fftw + ALLOWED_SHARE * array + ALLOWED_MIB;
        let cells = [array, ours, fftw, allowed].map(|mib| format!("{mib:>9.1}")).concat();
        println!("{case:<48}{cells}  {}", if ours <= allowed { "within" } else { "OVER" });
        within += usize::from(ours <= allowed);
    }
    println!("{within} of {} are within the allowance", cases.len());
    Ok(())
}

/// The child gets this program's arguments too, so it loads the same FFTW and selects the same rows.
fn peak_of_child(library: &str, row: usize) -> Result<f64> {
    let output = Command::new(std::env::current_exe()?)
        .args(["--peak-of", library, "--peak-row", &row.to_string()])
        .args(std::env::args_os().skip(1))
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "the child process ended with {}", output.status);
    Ok(String::from_utf8(output.stdout)?.trim().parse()?)
}

/// What a child does: prints the MiB that `library` takes for one of the selected rows.
pub fn print_peak(field: &Field, library: Library, row: usize) -> Result<()> {
    let library = match library {
        Library::Anyfft => &field.ours,
        Library::Fftw => &field.fftw,
    };
    let cases = field.select(cases()?)?;
    let Case { group, descriptor, .. } = cases.get(row).context("there is no such row")?;
    let arrays = &Arrays::untouched(descriptor, 0)?;
    let before;
    if group == LIVE_PLANS {
        let batches = 1..=descriptor.batch_lengths()[0];
        let descriptors = Vec::from_iter(batches.map(|batch| descriptor.clone().batch(batch)));
        before = status_mib("VmRSS")?;
        let plans = descriptors.iter().map(|it| library.plan(&Request::new(it, arrays), ESTIMATE));
        plans.collect::<Result<Vec<_>>>()?;
    } else {
        arrays.fill(noise);
        before = status_mib("VmRSS")?;
        let effort = if group == MEASURING { MEASURE } else { ESTIMATE };
        library.plan(&Request::new(descriptor, arrays), effort)?.run(2);
    }
    println!("{}", status_mib("VmHWM")? - before);
    Ok(())
}

/// One of the sizes that Linux reports for this process.
fn status_mib(key: &str) -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status").context("this race needs Linux")?;
    let line = status.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':'));
    let kib = line.and_then(|line| line.split_whitespace().next());
    Ok(kib.with_context(|| format!("Linux does not report {key}"))?.parse::<f64>()? / 1024.0)
}

#[test]
fn every_case_is_valid() {
    assert!(cases().unwrap().iter().all(|case| case.descriptor.validate().is_ok()));
}
