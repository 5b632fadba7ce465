//! The project's own commands, run as `cargo xtask`.

mod bench;
mod bindings;
mod bundle;
mod cache;
mod cufft;
mod docs;
mod fftw;
mod fuzz;
mod hpc;
mod install;
mod mpi;
mod onemkl;
mod packages;
mod portable;
mod process;
mod programs;
mod python;
mod references;
mod rigs;
mod rocfft;
mod sanitizers;
mod wgpu;

use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{Args, Parser, Subcommand};

#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask")]
enum Task {
    /// Builds the C libraries, and lays them out with their headers and packages
    Install(install::Options),
    /// Installs what a check needs outside the source tree, and runs it
    Accept {
        #[command(subcommand)]
        subject: Subject,
        /// Arguments for the conformance runner
        #[arg(last = true, global = true)]
        runner: Vec<String>,
    },
    /// Installs the same, and prints the shell exports that select it
    #[command(subcommand)]
    Env(Subject),
    /// Races the CPU engine against FFTW, oneMKL, rustfft and zaft, which it installs
    Bench(bench::Options),
    /// Races distributed transforms against Debian's FFTW, which it installs
    BenchMpi {
        #[arg(long, default_value = "2")]
        ranks: usize,
    },
    /// Races the Python package against scipy.fft and mkl_fft, which it installs
    BenchPython {
        /// Only the cases whose names have all these words
        words: Vec<String>,
    },
    /// Races the engine against rustfft as WebAssembly, under Node
    BenchWasm {
        /// Only the rows of bench/cases.tsv that have all these words
        words: Vec<String>,
    },
    /// Measures what each CPU kernel costs here, and prints that as source for fft-cpu/src/machine/costs.rs
    Calibrate,
    /// Fuzzes the token parser, the wisdom parser, and descriptors through to their results
    Fuzz(fuzz::Options),
    /// Makes a folder that checks and times the GPU backends on a machine without Rust
    GpuBundle(bundle::Options),
}

#[derive(Subcommand)]
enum Subject {
    /// cuFFT on an NVIDIA GPU if there is one, and else a test double; `env` selects the double
    Cufft(cufft::Options),
    /// rocFFT, on a stand-in for HIP that runs its kernels on the CPU; `env` serves `hip-sys`
    Rocfft(rocfft::Options),
    /// oneMKL, on an Intel GPU if there is one and else on the SYCL CPU device
    Onemkl(onemkl::Options),
    /// The wgpu backend, on Mesa's lavapipe, and its shaders as Metal and HLSL
    Wgpu(Extent),
    /// The C libraries, under FFTW's verifier, real clients, and C and Fortran programs
    Fftw(fftw::Options),
    /// The C libraries, under pyFFTW's own tests; the arguments after `--` go to pytest
    Pyfftw,
    /// Device memory in FFTW's calls, anyfft_mpi.h, the Fortran module and the installed examples
    Hpc,
    /// The engine and its threads, under ThreadSanitizer and MemorySanitizer
    Sanitizers,
    /// The array functions, beside NumPy, SciPy and oneDNN
    Numpy(references::Options),
    /// The ONNX operators, under onnx's own tests and beside its reference evaluator
    Onnx(references::Options),
    /// The Python package, from its wheel and from git, under its own tests and SciPy's
    Python(Extent),
    /// Distributed transforms, beside serial ones, on the CPU, oneMKL and the double of CUDA
    Mpi,
    /// The crates, from their packages and from git, in projects outside the checkout
    Packages(Extent),
    /// WebAssembly under Node, Windows under Wine, builds for other targets and the oldest Rust, and a program's weight
    Portable(Extent),
    /// The commands of the README and the manual
    Docs(docs::Options),
}

#[derive(Args)]
struct Extent {
    /// Only the part that CI runs
    #[arg(long)]
    sample: bool,
}

fn main() -> ExitCode {
    run(Task::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(task: Task) -> Result<ExitCode> {
    match task {
        Task::Accept { subject, runner } => match subject {
            Subject::Cufft(options) => cufft::accept(&options, &runner),
            Subject::Rocfft(options) => rocfft::accept(&options, &runner),
            Subject::Onemkl(options) => onemkl::accept(&options, &runner),
            Subject::Wgpu(Extent { sample }) => wgpu::accept(sample, &runner),
            Subject::Pyfftw => fftw::accept_pyfftw(&runner).map(|()| ExitCode::SUCCESS),
            _ if !runner.is_empty() => bail!("this check does not run the conformance runner"),
            Subject::Fftw(options) => fftw::accept(&options).map(|()| ExitCode::SUCCESS),
            Subject::Hpc => hpc::accept().map(|()| ExitCode::SUCCESS),
            Subject::Numpy(options) => references::accept_numpy(&options),
            Subject::Onnx(options) => references::accept_onnx(&options),
            Subject::Sanitizers => sanitizers::accept().map(|()| ExitCode::SUCCESS),
            Subject::Python(Extent { sample }) => {
                python::accept(sample).map(|()| ExitCode::SUCCESS)
            }
            Subject::Mpi => mpi::accept(),
            Subject::Packages(Extent { sample }) => {
                packages::accept(sample).map(|()| ExitCode::SUCCESS)
            }
            Subject::Portable(Extent { sample }) => {
                portable::accept(sample).map(|()| ExitCode::SUCCESS)
            }
            Subject::Docs(options) => docs::accept(&options).map(|()| ExitCode::SUCCESS),
        },
        Task::Install(options) => {
            install::install(&options, &Vec::new()).map(|()| ExitCode::SUCCESS)
        }
        Task::Bench(options) => bench::race(&options).map(|()| ExitCode::SUCCESS),
        Task::BenchMpi { ranks } => mpi::race(ranks).map(|()| ExitCode::SUCCESS),
        Task::BenchPython { words } => python::race(&words).map(|()| ExitCode::SUCCESS),
        Task::BenchWasm { words } => portable::race(&words).map(|()| ExitCode::SUCCESS),
        Task::Calibrate => bench::calibrate().map(|()| ExitCode::SUCCESS),
        Task::Fuzz(options) => fuzz::fuzz(&options).map(|()| ExitCode::SUCCESS),
        Task::GpuBundle(options) => bundle::make(&options).map(|()| ExitCode::SUCCESS),
        Task::Env(subject) => {
            let variables = match subject {
                Subject::Cufft(options) => cufft::install(&options),
                Subject::Rocfft(options) => rocfft::install(&options),
                Subject::Onemkl(options) => onemkl::install(&options),
                Subject::Fftw(_) | Subject::Pyfftw | Subject::Hpc => fftw::install(),
                Subject::Numpy(_) | Subject::Onnx(_) => references::install(),
                Subject::Mpi => mpi::install(),
                Subject::Wgpu(_) => wgpu::install(),
                Subject::Sanitizers
                | Subject::Python(_)
                | Subject::Packages(_)
                | Subject::Portable(_)
                | Subject::Docs(_) => Ok(Vec::new()),
            };
            for (name, value) in variables? {
                println!("export {name}={}", shlex::try_quote(&value.to_string_lossy())?);
            }
            Ok(ExitCode::SUCCESS)
        }
    }
}
