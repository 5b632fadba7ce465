//! Races the CPU engine, through its FFTW interface, against its peers. `cargo xtask bench` installs them
//! and runs this. `docs/performance.md` gives the method and the figures.

mod abi;
mod arrays;
mod cases;
mod plot;
mod races;
mod rust_peers;

use std::path::PathBuf;

use abi::Abi;
use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use races::Field;

#[derive(Parser)]
#[command(name = "cargo xtask bench", bin_name = "cargo xtask bench", args_override_self = true)]
struct Options {
    /// Run only the cases that have each of these words, or one of those between commas, as in `prime f64`
    words: Vec<String>,
    #[arg(long, default_value = "peers")]
    race: Race,
    /// Run this transform instead of the race's own; may be repeated
    #[arg(long = "token", value_name = "TOKEN")]
    tokens: Vec<String>,
    /// Race the peers on the rows of this file, which has the form of bench/wild.tsv
    #[arg(long, value_name = "FILE", conflicts_with = "tokens")]
    cases: Option<PathBuf>,
    /// Where a race against the peers writes its table and its plot, named speed, wild or cases
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// The folder of FFTW's libraries [default: the system's]
    #[arg(long, value_name = "FOLDER")]
    fftw: Option<PathBuf>,
    /// Keep what FFTW measures in files that start with this, to spare later runs the wait
    #[arg(long, value_name = "PATH")]
    fftw_wisdom: Option<PathBuf>,
    /// oneMKL's libmkl_rt
    #[arg(long, value_name = "FILE")]
    mkl: Option<PathBuf>,
    /// In a child of the memory race: the library to measure
    #[arg(long, hide = true)]
    peak_of: Option<races::memory::Library>,
    /// In such a child: the index of its case among those selected
    #[arg(long, hide = true, default_value_t)]
    peak_row: usize,
}

#[derive(Clone, Copy, ValueEnum)]
enum Race {
    /// Every peer, on the standard cases
    Peers,
    /// Every peer, on the layouts and the planning that programs use
    Wild,
    /// Filters and pruned transforms, beside every peer's transforms and a product
    Jobs,
    /// `fftconvolve`, beside SciPy
    Convolve,
    /// The time that planning with ESTIMATE takes
    Planning,
    /// Inverse, in place and unaligned, beside the plain case
    Variants,
    /// Two threads
    Threads,
    /// Quantum ESPRESSO's small strided transforms
    Espresso,
    /// The middle axis of 64 x n x 64
    Middle,
    /// Rounding error
    Accuracy,
    /// Peak memory beyond the arrays, beside FFTW's
    Memory,
    /// What the array functions and the rustfft adapter add to a call
    Calls,
}

fn main() -> Result<()> {
    let Options { words, race, tokens, cases, out, fftw, fftw_wisdom, mkl, peak_of, peak_row } =
        Options::parse();
    ensure!(
        cases.is_none() || matches!(race, Race::Peers | Race::Wild),
        "--cases goes only with the races `peers` and `wild`"
    );
    let fftw = ["f", ""]
        .map(|it| fftw.clone().unwrap_or_default().join(format!("libfftw3{it}_threads.so.3")));
    let field = &Field {
        ours: Abi::ours(),
        fftw: Abi::load([&fftw[0], &fftw[1]])?,
        fftw_wisdom,
        mkl: mkl.map(|file| Abi::load([&file, &file])).transpose()?,
        tokens: cases::of_tokens("token", &tokens)?,
        words,
    };
    if let Some(library) = peak_of {
        return races::memory::print_peak(field, library, peak_row);
    }
    println!("{}", anyfft::Device::named_or_cpu()?);
    match race {
        Race::Peers | Race::Wild => {
            let (name, cases) = match (cases, race) {
                (Some(file), _) => ("cases", cases::of_file(&file)?),
                (None, Race::Wild) => ("wild", cases::wild()?),
                (None, _) => ("speed", cases::standard()?),
            };
            races::peers::race(field, cases, out.map(|folder| folder.join(name)).as_deref())
        }
        Race::Jobs => races::jobs::race(field),
        Race::Convolve => races::convolve::race(field),
        Race::Planning => races::planning::race(field),
        Race::Variants => races::variants::race(field),
        Race::Threads => races::threads::race(field),
        Race::Espresso => races::layouts::espresso(field),
        Race::Middle => races::layouts::middle_axis(field),
        Race::Accuracy => races::accuracy::race(field),
        Race::Memory => races::memory::race(field),
        Race::Calls => races::calls::race(),
    }
}
