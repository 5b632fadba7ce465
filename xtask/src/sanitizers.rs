//! The engine and the safe API under ThreadSanitizer and MemorySanitizer.
//!
//! Both need a standard library that is built with them, or they report what they cannot see into.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::cache::conda_packages;
use crate::process::{ENGINE, in_workspace, output, run};

/// For each sanitizer, the arguments of its runs of `cargo test`.
const RUNS: [(&str, &[&str]); 2] = [
    (
        "thread",
        &[
            "-p anyfft -p fft-cpu --lib threads::",
            "-p anyfft -p fft-cpu --test float_mode",
            "-p anyfft -p fft-cpu --test concurrency",
        ],
    ),
    ("memory", &["-p anyfft -p fft-cpu --test concurrency --test scaling"]),
];

pub fn accept() -> Result<()> {
    let version = output(Command::new("rustc").arg("--version").arg("--verbose"))?;
    let field = |name: &str| {
        let value = version.lines().find_map(|line| line.strip_prefix(name));
        value.with_context(|| format!("rustc does not give its `{name}`"))
    };
    let library = library_source(field("release: ")?)?;
    for (sanitizer, runs) in RUNS {
        for arguments in runs {
            let mut test = Command::new(env!("CARGO"));
            test.current_dir(in_workspace("")).args(["test", "-Zbuild-std", "--target"]);
            test.arg(field("host: ")?)
                .arg("--target-dir")
                .arg(format!("target/{sanitizer}-sanitizer"));
            // An optimiser may remove the very access that is at fault.
            test.args(
                ENGINE.map(|name| format!("--config=profile.dev.package.{name}.opt-level=0")),
            );
            test.env("RUSTC_BOOTSTRAP", "1").env("RUSTFLAGS", format!("-Zsanitizer={sanitizer}"));
            test.env("__CARGO_TESTS_ONLY_SRC_ROOT", &library).env("ANYFFT_SIMD", "portable");
            run(test.args(arguments.split(' ')))?;
        }
    }
    Ok(())
}

/// The toolchain's own if it has the component `rust-src`, and else conda-forge's of the same release.
fn library_source(release: &str) -> Result<PathBuf> {
    const LIBRARY: &str = "lib/rustlib/src/rust/library";
    let sysroot = output(Command::new("rustc").args(["--print", "sysroot"]))?;
    match Path::new(sysroot.trim()).join(LIBRARY) {
        own if own.exists() => Ok(own),
        _ => Ok(conda_packages("rust-src", &["--no-deps", &format!("rust-src={release}")])?
            .join(LIBRARY)),
    }
}
