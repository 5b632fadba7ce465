//! Installs NumPy, SciPy, onnx and oneDNN, and checks our results against theirs.

use std::fs::File;
use std::process::{Command, ExitCode};

use anyhow::Result;
use clap::Args;

use crate::cache::{Variables, cache_folder, debian_packages, wheels};
use crate::process::{cargo, exit_code, in_workspace, run};

pub const NUMPY: &str = "numpy==2.4.6";
pub const SCIPY: &str = "scipy==1.17.1";

const PACKAGES: [&str; 6] = [
    NUMPY,
    SCIPY,
    "onnx==1.24.0",
    "ml_dtypes==0.7.0",
    "protobuf==7.37.1",
    "typing_extensions==4.16.0",
];

#[derive(Args)]
pub struct Options {
    /// Chooses the random cases
    #[arg(long, default_value = "1")]
    seed: u64,
}

pub fn install() -> Result<Variables> {
    let folder = cache_folder("references")?;
    wheels(&folder, "--target", &PACKAGES.map(String::from))?;
    Ok(vec![("PYTHONPATH", folder)])
}

pub fn accept_numpy(options: &Options) -> Result<ExitCode> {
    debian_packages("g++ libdnnl-dev")?;
    let folder = tempfile::tempdir()?;
    let library = folder.path().join("libshuffle.so");
    let mut compile = Command::new("g++");
    compile
        .args(["-std=c++17", "-shared", "-fPIC"])
        .arg(in_workspace("rigs/references/shuffle.cpp"));
    run(compile.args(["-ldnnl", "-o"]).arg(&library))?;
    check(python("numpy_cases.py", options)?.arg(library))
}

pub fn accept_onnx(options: &Options) -> Result<ExitCode> {
    check(&mut python("onnx_cases.py", options)?)
}

fn python(script: &str, options: &Options) -> Result<Command> {
    let mut python = Command::new("python3");
    python.envs(install()?).arg("-B").arg(in_workspace("rigs/references").join(script));
    python.arg(options.seed.to_string());
    Ok(python)
}

/// All the cases are written before any is checked, so that a script that fails cannot pass.
fn check(script: &mut Command) -> Result<ExitCode> {
    let cases = tempfile::NamedTempFile::new()?;
    run(script.stdout(cases.reopen()?))?;
    exit_code(cargo("run", "references").stdin(File::open(cases.path())?))
}
