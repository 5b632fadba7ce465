//! The oldest Rust that anyfft supports, from conda-forge, for any target.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::cache::conda_packages;
use crate::process::in_workspace;

pub const LINUX: &str = "x86_64-unknown-linux-gnu";
pub const WASM: &str = "wasm32-unknown-unknown";
pub const MSVC: &str = "x86_64-pc-windows-msvc";
const RELEASE: &str = concat!(env!("CARGO_PKG_RUST_VERSION"), ".0");

pub struct Toolchain {
    pub prefix: PathBuf,
}

impl Toolchain {
    pub fn install() -> Result<Self> {
        let libraries = [LINUX, WASM, MSVC].map(|target| format!("rust-std-{target}"));
        let names = ["rust", "rust-src"].into_iter().chain(libraries.iter().map(String::as_str));
        let packages = Vec::from_iter(names.map(|name| format!("{name}={RELEASE}")));
        let arguments = ["--no-deps"].into_iter().chain(packages.iter().map(String::as_str));
        Ok(Self { prefix: conda_packages("oldest-rust", &Vec::from_iter(arguments))? })
    }

    /// A standard library that is not installed is built from its source.
    pub fn cargo(&self, subcommand: &str, target: &str) -> Result<Command> {
        let (bin, path) = (self.prefix.join("bin"), env::var_os("PATH").unwrap_or_default());
        let mut cargo = Command::new(bin.join("cargo"));
        cargo.env("PATH", env::join_paths([bin].into_iter().chain(env::split_paths(&path)))?);
        cargo.env("CARGO_TARGET_DIR", in_workspace("target/oldest-rust")).env_remove("CARGO");
        // Only building one needs this, but to set it for some targets alone would rebuild the macros that all share.
        cargo.env("RUSTC_BOOTSTRAP", "1").current_dir(in_workspace(""));
        cargo.args([subcommand, "--locked", "--quiet", "--target", target]);
        if !self.prefix.join("lib/rustlib").join(target).exists() {
            cargo.arg("-Zbuild-std=std,panic_abort");
        }
        Ok(cargo)
    }
}
