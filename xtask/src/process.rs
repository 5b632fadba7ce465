//! Running other programs.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus, Stdio};

use anyhow::{Context, Result, ensure};

use crate::cache::Variables;

/// The crates of the CPU engine, which the workspace optimises even in a debug build.
pub const ENGINE: [&str; 7] = [
    "fft-cpu",
    "fft-kernels",
    "fft-kernels-avx2",
    "fft-kernels-avx512",
    "fft-kernels-neon",
    "fft-kernels-portable",
    "fft-kernels-simd128",
];

/// Cargo's arguments for a debug build as a dependent gets it. The workspace's own profile takes minutes longer.
pub fn unoptimised() -> impl Iterator<Item = String> {
    let crates = ENGINE.into_iter().chain(["fft-core", "anyfft-conformance"]);
    let levels = crates.map(|name| format!("--config=profile.dev.package.{name}.opt-level=0"));
    levels.chain(["--config=profile.dev.debug=false".into()])
}

/// A path within the workspace.
pub fn in_workspace(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

/// A release build's cargo command. It keeps the caller's folder, for the sake of relative paths.
pub fn cargo(subcommand: &str, package: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args([subcommand, "--release", "--package", package, "--manifest-path"]);
    command.arg(in_workspace("Cargo.toml"));
    command
}

pub fn status(command: &mut Command) -> Result<ExitStatus> {
    command.status().with_context(|| format!("cannot start {:?}", command.get_program()))
}

/// For a command that reports its own failure.
pub fn exit_code(command: &mut Command) -> Result<ExitCode> {
    Ok(status(command)?.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
}

pub fn run(command: &mut Command) -> Result<()> {
    let status = status(command)?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}

/// What a command prints, if it succeeds.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start {:?}", command.get_program()))?;
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    ensure!(output.status.success(), "{command:?} ended with {}", output.status);
    Ok(text)
}

/// Runs a cargo build, and gives the file that it makes for the target `name`.
pub fn artifact(build: &mut Command, name: &str) -> Result<PathBuf> {
    let messages = output(build.arg("--message-format=json-render-diagnostics"))?;
    let messages = serde_json::Deserializer::from_str(&messages).into_iter::<serde_json::Value>();
    let artifacts = messages.flatten().filter(|message| message["target"]["name"] == name);
    let file = artifacts.filter_map(|it| it["filenames"][0].as_str().map(PathBuf::from)).last();
    file.with_context(|| format!("cargo did not build {name}"))
}

/// How to run the workspace's programs on one backend.
#[derive(Clone)]
pub struct Setting {
    pub backend: &'static str,
    pub variables: Variables,
    /// What starts each program, if not the system.
    pub launcher: Vec<PathBuf>,
}

impl Setting {
    pub fn new(backend: &'static str, variables: Variables) -> Self {
        Self { backend, variables, launcher: Vec::new() }
    }

    pub fn with(&self, more: Variables) -> Self {
        Self { variables: [self.variables.clone(), more].concat(), ..self.clone() }
    }

    /// The acceptance tests whose names start with `prefix`, one at a time.
    pub fn test(&self, prefix: &str) -> Result<()> {
        let tests = |options: &[&str]| {
            let mut command = self.cargo("test", "anyfft-conformance");
            command.args(["--test", "vendors", "--", "--ignored", prefix]).args(options);
            command
        };
        run(&mut tests(&["--test-threads", "1"]))?;
        let listed = tests(&["--list", "--format", "terse"]).output()?;
        ensure!(!listed.stdout.is_empty(), "no acceptance test starts with {prefix}");
        Ok(())
    }

    /// The Poisson example, built with `feature`.
    pub fn poisson(&self, feature: &str) -> Result<()> {
        run(&mut self.example(feature, "poisson"))
    }

    /// Any example, ready for its arguments.
    pub fn example(&self, feature: &str, name: &str) -> Command {
        let mut command = self.cargo("run", "anyfft");
        command.args(["--features", feature, "--example", name, "--"]);
        command
    }

    /// The conformance runner, and its exit code.
    pub fn conformance(&self, arguments: &[String]) -> Result<ExitCode> {
        exit_code(self.cargo("run", "anyfft-conformance").arg("--").args(arguments))
    }

    pub fn cargo(&self, subcommand: &str, package: &str) -> Command {
        let mut command = cargo(subcommand, package);
        command.envs(self.variables.clone()).env("ANYFFT_BACKEND", self.backend);
        if !self.launcher.is_empty() {
            command.arg("--config").arg(format!("target.'cfg(unix)'.runner={:?}", self.launcher));
        }
        command
    }
}
