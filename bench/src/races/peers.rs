//! Our measured plan and our default one, beside every peer and a plain copy.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::{Field, Rival, geometric_mean, strays, time};
use crate::abi::{ESTIMATE, MEASURE, Request};
use crate::arrays::Arrays;
use crate::cases::{self, Case};
use crate::{plot, rust_peers};

const PEERS: [&str; 4] = ["FFTW", "oneMKL", "rustfft", "zaft"];
const COLUMNS: [&str; 7] = ["measured", "default", PEERS[0], PEERS[1], PEERS[2], PEERS[3], "copy"];

pub struct Row {
    pub case: Case,
    /// Measured and default, as a multiple of the fastest peer's speed.
    pub speeds: [f64; 2],
    seconds: [f64; COLUMNS.len()],
    measuring_seconds: f64,
}

pub fn race(field: &Field, out: Option<&Path>) -> Result<()> {
    let titles: String = COLUMNS.iter().map(|name| format!("{name:>12}")).collect();
    let mut table = format!(
        "{:<36}{titles}{:>10}{:>9}{:>10}\n",
        "ns for one call", "measured", "default", "planning"
    );
    print!("{table}");
    let mut rows = Vec::new();
    for case in field.select(cases::standard()?)? {
        let row = race_one(field, case)?;
        let Row { case, speeds: [measured, default], seconds, measuring_seconds } = &row;
        let cell = |seconds: &f64| {
            if seconds.is_nan() {
                format!("{:>12}", "-")
            } else {
                format!("{:>12.1}", seconds * 1e9)
            }
        };
        let cells: String = seconds.iter().map(cell).collect();
        let line =
            format!("{case:<36}{cells}{measured:>9.2}x{default:>8.2}x{measuring_seconds:>8.2} s\n");
        print!("{line}");
        table += &line;
        rows.push(row);
    }
    let groups =
        rows.chunk_by(|a, b| a.case.group == b.case.group).map(|rows| (rows[0].case.group, rows));
    let mut summary = format!("\n{:<8}{:>6}{:>10}{:>9}\n", "group", "cases", "measured", "default");
    for (name, rows) in groups.chain([("all", &rows[..])]) {
        let [measured, default] =
            [0, 1].map(|kind| geometric_mean(rows.iter().map(|row| row.speeds[kind])));
        summary += &format!("{name:<8}{:>6}{measured:>9.2}x{default:>8.2}x\n", rows.len());
    }
    print!("{summary}");
    if let Some(out) = out {
        std::fs::create_dir_all(out)?;
        std::fs::write(out.join("speed.txt"), table + &summary)?;
        std::fs::write(out.join("speed.svg"), plot::svg(&rows))?;
    }
    Ok(())
}

fn race_one(field: &Field, case: Case) -> Result<Row> {
    let descriptor = &case.descriptor;
    let arrays = &Arrays::new(descriptor, 0)?;
    let request = &Request::new(descriptor, arrays);
    field.share_fftw_wisdom()?;
    let mut rivals = vec![Rival::planned("FFTW", &field.fftw, request, MEASURE)?];
    field.share_fftw_wisdom()?;
    field.ours.forget_wisdom(descriptor.precision());
    rivals.push(Rival::planned("default", &field.ours, request, ESTIMATE)?);
    let start = Instant::now();
    rivals.push(Rival::planned("measured", &field.ours, request, MEASURE)?);
    let measuring_seconds = start.elapsed().as_secs_f64();
    // Its wrapper refuses some transforms.
    rivals.extend(field.mkl.iter().flat_map(|mkl| Rival::planned("oneMKL", mkl, request, MEASURE)));
    rivals.extend(rust_peers::rivals(descriptor, arrays));
    for (name, distance) in strays(descriptor, arrays, &mut rivals) {
        let fault = format!("`{name}` is {distance:.0} ε from FFTW's result for {descriptor}");
        // To leave an inexact peer out would flatter us.
        ensure!(PEERS.contains(&name), fault);
        eprintln!("{fault}, and is timed all the same");
    }
    rivals.push(Rival::new("copy", |calls| {
        (0..calls).for_each(|_| std::hint::black_box(arrays).copy())
    }));

    let times = time(&mut rivals);
    let best = |names: &[&str]| {
        let named = rivals.iter().zip(&times).filter(|(rival, _)| names.contains(&rival.name));
        named.fold(f64::NAN, |best, (_, &seconds)| best.min(seconds))
    };
    let seconds = COLUMNS.map(|name| best(&[name]));
    let speeds = [0, 1].map(|ours| best(&PEERS) / seconds[ours]);
    Ok(Row { case: case.clone(), speeds, seconds, measuring_seconds })
}
