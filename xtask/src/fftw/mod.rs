//! The acceptance run of the C libraries: their symbols, our own programs, FFTW's verifier, and real
//! clients.

mod clients;
mod distributed;
mod programs;
mod symbols;
mod wisdom;

use std::panic::resume_unwind;
use std::path::Path;
use std::process::Command;
use std::thread;

use anyhow::Result;
use clap::Args;

use crate::cache::{Variables, cache_folder, conda_packages, debian_packages};
use crate::process::{in_workspace, output, run};
use crate::{install, mpi, onemkl};

#[derive(Args)]
pub struct Options {
    /// The seeds on which FFTW's verifier runs, from 1
    #[arg(long, default_value = "5")]
    seeds: u32,
    /// The verifier's random problems for each seed and precision
    #[arg(long, default_value = "100")]
    count: u32,
    /// The forks among threads that plan and execute
    #[arg(long, default_value = "20000")]
    forks: u32,
}

const PACKAGES: &str = "valgrind cmake gfortran pkg-config libfftw3-dev libfftw3-mpi-dev openmpi-bin libopenmpi-dev \
    octave gromacs lammps quantum-espresso quantum-espresso-data python3-pyfftw python3-mpi4py-fft";

/// Installs the libraries with every backend, and gives the variables that make programs use them.
pub fn install() -> Result<Variables> {
    let (mut variables, prefix) = (onemkl::install(&onemkl::Options::default())?, prefix());
    variables.extend(mpi::install()?);
    let options = install::Options { prefix: prefix.clone(), mpi: true, fortran: true };
    install::install(&options, &variables)?;
    variables.push(("LD_LIBRARY_PATH", prefix.join("lib")));
    Ok(variables)
}

pub fn prefix() -> std::path::PathBuf {
    in_workspace("target/prefix")
}

pub fn accept(&Options { seeds, count, forks }: &Options) -> Result<()> {
    debian_packages(PACKAGES)?;
    let (variables, prefix) = (&install()?, &prefix());
    let newest = conda_packages("fftw-3.3.11", &["--no-deps", "fftw=3.3.11=mpi_openmpi*"])?;
    symbols::check(&prefix.join("lib"), system_folder(), "/usr/include".as_ref())?;
    symbols::check(&prefix.join("lib"), &newest.join("lib"), &newest.join("include"))?;
    programs::check(prefix, variables, forks)?;
    wisdom::check(prefix, &[system_folder(), &newest.join("lib")])?;
    distributed::check(prefix, variables)?;
    // The first run builds the verifier, so it goes alone.
    verify(variables, "onemkl", None, 1, count.min(10))?;
    (1..=4).try_for_each(|ranks| verify(variables, "cpu", Some(ranks), ranks, count.min(30)))?;
    thread::scope(|scope| {
        let start = |seed| scope.spawn(move || verify(variables, "cpu", None, seed, count));
        let runs: Vec<_> = (1..=seeds).map(start).collect();
        runs.into_iter().try_for_each(|run| run.join().unwrap_or_else(|it| resume_unwind(it)))
    })?;
    clients::check(&prefix.join("lib"))
}

/// pyFFTW's own tests, which take too long for every change.
pub fn accept_pyfftw(pytest_arguments: &[String]) -> Result<()> {
    let variables = install()?;
    let mut suite = Command::new(in_workspace("rigs/fftw/pyfftw-suite.sh"));
    suite.arg(prefix()).arg(cache_folder("pyfftw")?).args(pytest_arguments);
    run(suite.envs(variables).env("ANYFFT_BACKEND", "cpu"))
}

/// FFTW is GPL, so its verifier is built outside the source tree.
fn verify(
    variables: &Variables,
    backend: &str,
    ranks: Option<u32>,
    seed: u32,
    count: u32,
) -> Result<()> {
    let mut verifier = Command::new(in_workspace("rigs/fftw/verify.sh"));
    verifier.arg(cache_folder("fftw")?).args(ranks.map(|ranks| ranks.to_string()));
    verifier.envs(variables.clone()).env("ANYFFT_BACKEND", backend);
    let tally = output(verifier.env("SEED", seed.to_string()).env("COUNT", count.to_string()))?;
    let ranks = ranks.map(|ranks| format!(" and {ranks} ranks")).unwrap_or_default();
    eprint!("FFTW's verifier on {backend}{ranks}, seed {seed}: {tally}");
    Ok(())
}

/// Where Debian has FFTW's own libraries.
fn system_folder() -> &'static Path {
    Path::new(if cfg!(target_arch = "aarch64") {
        "/usr/lib/aarch64-linux-gnu"
    } else {
        "/usr/lib/x86_64-linux-gnu"
    })
}
