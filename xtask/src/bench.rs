//! Installs the CPU engine's peers outside the source tree, and races it against them. Calibrates it too.

use std::process::Command;

use anyhow::Result;
use clap::Args;

use crate::cache::{cache_folder, debian_packages, wheels};
use crate::process::{cargo, in_workspace, run};
use crate::references;

#[derive(Args)]
#[command(disable_help_flag = true)]
pub struct Options {
    /// Race Debian's FFTW, which stops at AVX, instead of a build with AVX-512; and leave out oneMKL
    #[arg(long)]
    debian: bool,
    /// Arguments for the race, which has its own --help
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

pub fn race(Options { debian, arguments }: &Options) -> Result<()> {
    let mut race = cargo("run", "bench");
    race.args(["--features", "zaft", "--", "--out"]).arg(in_workspace("target/bench"));
    if *debian {
        debian_packages("libfftw3-dev")?;
    } else {
        let (fftw, mkl) = (cache_folder("fftw")?, cache_folder("mkl")?);
        run(Command::new(in_workspace("rigs/fftw/build-peer.sh")).arg(&fftw))?;
        wheels(&mkl, "--prefix", &["mkl==2026.2.0".into()])?;
        let fftw = fftw.join("peer/lib");
        race.arg("--fftw").arg(&fftw).arg("--mkl").arg(mkl.join("lib/libmkl_rt.so.3"));
        race.env("LD_LIBRARY_PATH", fftw).env("MKL_THREADING_LAYER", "SEQUENTIAL");
    }
    if arguments.iter().any(|word| word.ends_with("convolve")) {
        race.envs(references::install()?);
    }
    run(race.args(arguments))
}

pub fn calibrate() -> Result<()> {
    run(cargo("run", "fft-cpu").args(["--features", "calibration", "--example", "calibrate"]))
}
