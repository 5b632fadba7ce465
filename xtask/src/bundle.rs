//! A folder that checks and times the GPU backends on a machine without Rust or a network.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::process::{artifact, cargo, in_workspace, output, run};

/// What fits comfortably wherever a GPU is borrowed.
const MOST_BYTES: u64 = 40_000_000;

#[derive(Args)]
pub struct Options {
    /// The folder to write
    #[arg(long, value_name = "FOLDER", default_value = "gpu-bundle")]
    out: PathBuf,
    /// A token file to check as well as the generated suite
    #[arg(long, value_name = "FILE")]
    tokens: Option<PathBuf>,
}

pub fn make(Options { out, tokens }: &Options) -> Result<()> {
    let mut files = vec![
        ("fft-conformance", build("anyfft-conformance", "--bin", "fft-conformance")?),
        ("backend-tests", build("anyfft-conformance", "--test", "vendors")?),
        ("gpu-race", build("bench", "--bin", "gpu-race")?),
        ("run.sh", in_workspace("xtask/bundle/run.sh")),
    ];
    files.extend(tokens.clone().map(|tokens| ("tokens.txt", tokens)));
    fs::create_dir_all(out).with_context(|| format!("cannot make {}", out.display()))?;
    let mut bytes = 0;
    for (name, source) in files {
        let copy = out.join(name);
        fs::copy(&source, &copy).with_context(|| format!("cannot copy {}", source.display()))?;
        // The programs are those with no extension, and symbols are a fifth of each.
        if copy.extension().is_none() {
            run(Command::new("strip").arg(&copy))?;
        }
        bytes += copy.metadata()?.len();
    }
    ensure!(bytes < MOST_BYTES, "the bundle has {bytes} bytes, and should have under {MOST_BYTES}");
    println!(
        "{} holds {:.1} MB. On the GPU machine, run its run.sh.",
        out.display(),
        bytes as f64 / 1e6
    );
    // The other vendors' libraries are found at run time, but oneMKL's shim is compiled in.
    if output(Command::new(out.join("fft-conformance")).arg("devices"))?
        .contains("built without oneAPI")
    {
        println!(
            "It was built without oneAPI, so it cannot check an Intel GPU. For that, set MKLROOT."
        );
    }
    Ok(())
}

/// Builds one program, and gives its path.
fn build(package: &str, kind: &str, name: &str) -> Result<PathBuf> {
    artifact(cargo("build", package).args([kind, name]), name)
}
