//! Our measured plan and our default one, beside every peer and a plain copy.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::{Field, Rival, geometric_mean, strays, time};
use crate::abi::{ESTIMATE, MEASURE, Request};
use crate::arrays::Arrays;
use crate::cases::Case;
use crate::{plot, rust_peers};

const PEERS: [&str; 4] = ["FFTW", "oneMKL", "rustfft", "zaft"];
const COLUMNS: [&str; 7] = ["measured", "default", PEERS[0], PEERS[1], PEERS[2], PEERS[3], "copy"];

pub struct Row {
    pub case: Case,
    /// Measured and default, as a multiple of the fastest peer's speed. Both are the default
    /// plan's if the case is estimated.
    pub speeds: [f64; 2],
    seconds: [f64; COLUMNS.len()],
    measuring_seconds: f64,
}

/// Writes its table and its plot to `out`, with the extensions `txt` and `svg`.
pub fn race(field: &Field, cases: Vec<Case>, out: Option<&Path>) -> Result<()> {
    let cases = field.select(cases)?;
    let width = cases.iter().map(|case| case.to_string().len()).fold(36, usize::max);
    let titles: String = COLUMNS.iter().map(|name| format!("{name:>12}")).collect();
    let mut table = format!(
        "{:<width$}{titles}{:>10}{:>9}{:>10}\n",
        "ns for one call", "measured", "default", "planning"
    );
    print!("{table}");
    let mut rows = Vec::new();
    for case in cases {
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
        let line = format!(
            "{case:<width$}{cells}{measured:>9.2}x{default:>8.2}x{measuring_seconds:>8.2} s\n"
        );
        print!("{line}");
        table += &line;
        rows.push(row);
    }
    let summary = group_means(&rows) + &losses(&rows, width);
    print!("{summary}");
    if let Some(out) = out {
        out.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        std::fs::write(out.with_extension("txt"), table + &summary)?;
        std::fs::write(out.with_extension("svg"), plot::svg(&rows))?;
    }
    Ok(())
}

fn group_means(rows: &[Row]) -> String {
    let groups = rows.chunk_by(|a, b| a.case.group == b.case.group);
    let groups = groups.map(|rows| (rows[0].case.group.as_str(), rows));
    let mut summary = format!("\n{:<8}{:>6}{:>10}{:>9}\n", "group", "cases", "measured", "default");
    for (name, rows) in groups.chain([("all", rows)]) {
        let [measured, default] =
            [0, 1].map(|kind| geometric_mean(rows.iter().map(|row| row.speeds[kind])));
        summary += &format!("{name:<8}{:>6}{measured:>9.2}x{default:>8.2}x\n", rows.len());
    }
    summary
}

/// The cases in which a peer beats either of our plans, the slowest measured plan first.
fn losses(rows: &[Row], width: usize) -> String {
    let mut lost = Vec::from_iter(rows.iter().filter(|row| row.speeds.iter().any(|&it| it < 1.0)));
    if lost.is_empty() {
        return "\nno case is below 1.0x\n".into();
    }
    lost.sort_by(|a, b| a.speeds[0].total_cmp(&b.speeds[0]));
    let title = format!("below 1.0x: {} of {}", lost.len(), rows.len());
    let mut list = format!("\n{title:<width$}{:>10}{:>9}\n", "measured", "default");
    for Row { case, speeds: [measured, default], .. } in lost {
        list += &format!("{case:<width$}{measured:>9.2}x{default:>8.2}x\n");
    }
    list
}

fn race_one(field: &Field, case: Case) -> Result<Row> {
    let descriptor = &case.descriptor;
    let arrays = &Arrays::new(descriptor, case.shift())?;
    let request = &Request::new(descriptor, arrays);
    let effort = if case.is_estimated() { ESTIMATE } else { MEASURE };
    if case.is_estimated() {
        // An estimate would reuse what FFTW has measured for other cases.
        field.fftw.forget_wisdom(descriptor.precision());
    } else {
        field.share_fftw_wisdom()?;
    }
    let mut rivals = vec![Rival::planned("FFTW", &field.fftw, request, effort)?];
    field.share_fftw_wisdom()?;
    field.ours.forget_wisdom(descriptor.precision());
    rivals.push(Rival::planned("default", &field.ours, request, ESTIMATE)?);
    let start = Instant::now();
    if !case.is_estimated() {
        rivals.push(Rival::planned("measured", &field.ours, request, MEASURE)?);
    }
    let measuring_seconds = start.elapsed().as_secs_f64();
    // Its wrapper refuses some transforms.
    rivals.extend(field.mkl.iter().flat_map(|mkl| Rival::planned("oneMKL", mkl, request, effort)));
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
    let mut seconds = COLUMNS.map(|name| best(&[name]));
    if case.is_estimated() {
        seconds[0] = seconds[1];
    }
    let speeds = [0, 1].map(|ours| best(&PEERS) / seconds[ours]);
    Ok(Row { case: case.clone(), speeds, seconds, measuring_seconds })
}
