//! Each library has every public symbol of Debian's, under the same soname.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::process::output;

pub fn check(lib: &Path) -> Result<()> {
    // Debian's libraries show their internals too. What is public is what its header declares.
    let header = output(Command::new("mpicc").args(["-E", "/usr/include/fftw3-mpi.h"]))?;
    let declared: Vec<_> = header.split(|c: char| c != '_' && !c.is_alphanumeric()).collect();
    let is_public = |name: &str| {
        name.contains("fftw")
            && (!name.starts_with("fftw") || declared.contains(&name.trim_end_matches("_f03")))
    };
    let mut checked = 0;
    for precision in ["", "f"] {
        for suffix in ["", "_threads", "_omp", "_mpi"] {
            let soname = format!("libfftw3{precision}{suffix}.so.3");
            let (theirs, ours) =
                (symbols(&super::system_folder().join(&soname))?, symbols(&lib.join(&soname))?);
            for (name, size) in theirs.iter().filter(|(name, _)| is_public(name)) {
                ensure!(
                    ours.get(name) == Some(size),
                    "{soname} lacks {name}, or has it in another size"
                );
                checked += 1;
            }
            let own = if precision.is_empty() { ["fftw_", "dfftw_"] } else { ["fftwf_", "sfftw_"] };
            let stray: Vec<_> =
                ours.keys().filter(|name| !own.iter().any(|it| name.starts_with(it))).collect();
            ensure!(stray.is_empty(), "{soname} shows {stray:?}");
            let section = output(Command::new("readelf").arg("--dynamic").arg(lib.join(&soname)))?;
            ensure!(
                section.contains(&format!("soname: [{soname}]")),
                "{soname} has another soname"
            );
        }
    }
    ensure!(checked > 500, "Debian's libraries have only {checked} public symbols");
    eprintln!("All {checked} public symbols of Debian's eight libraries are there.");
    Ok(())
}

/// What a library defines, with the size of each that is data.
fn symbols(library: &Path) -> Result<BTreeMap<String, Option<String>>> {
    let table = output(
        Command::new("nm").args(["--dynamic", "--defined-only", "--portability"]).arg(library),
    )?;
    let symbol = |line: &str| match line.split(' ').collect::<Vec<_>>()[..] {
        [name, kind, _, size] => Some((name.to_owned(), (kind != "T").then(|| size.to_owned()))),
        _ => None,
    };
    Ok(table.lines().filter_map(symbol).collect())
}
