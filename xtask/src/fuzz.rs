//! Runs the targets of `rigs/stress` under libFuzzer, which follows coverage.

use std::fs;
use std::process::Command;

use anyhow::Result;
use clap::Args;

use crate::cache::{cache_folder, debian_packages};
use crate::process::{artifact, cargo, in_workspace, run};

const COVERAGE: &str = "--cfg fuzzing -Coverflow-checks -Cpasses=sancov-module \
    -Cllvm-args=-sanitizer-coverage-level=3 -Cllvm-args=-sanitizer-coverage-inline-8bit-counters \
    -Cllvm-args=-sanitizer-coverage-pc-table";

#[derive(Args)]
pub struct Options {
    /// The targets to run, one after another
    #[arg(value_parser = ["token", "wisdom", "execution"], default_values = ["token", "wisdom", "execution"])]
    targets: Vec<String>,
    /// For each
    #[arg(long, default_value = "600")]
    seconds: u32,
}

pub fn fuzz(Options { targets, seconds }: &Options) -> Result<()> {
    debian_packages("clang libclang-rt-dev")?;
    let mut build = cargo("rustc", "stress");
    // Naming the target keeps the flags from build scripts.
    build.args(["--lib", "--crate-type", "staticlib", "--target", "host-tuple"]);
    let archive = artifact(build.env("RUSTFLAGS", COVERAGE), "stress")?;
    let scratch = tempfile::tempdir()?;
    let fuzzer = scratch.path().join("fuzzer");
    run(Command::new("clang++").arg("-fsanitize=fuzzer").arg(archive).arg("-o").arg(&fuzzer))?;

    for target in targets {
        // It keeps the corpus, and any input that fails.
        let folder = cache_folder("fuzz")?.join(target);
        fs::create_dir_all(folder.join("corpus"))?;
        fs::copy(in_workspace("tests/stored/wisdom-1.txt"), folder.join("corpus/stored"))?;
        let mut command = Command::new(&fuzzer);
        command.env("FUZZ_TARGET", target).current_dir(&folder).arg("corpus");
        command.arg(format!("-dict={}", in_workspace("rigs/stress/src/words.dict").display()));
        run(command
            .arg(format!("-max_total_time={seconds}"))
            .args(["-timeout=10", "-max_len=600"]))?;
    }
    Ok(())
}
