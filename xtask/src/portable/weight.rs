//! What the README's program costs its author, with the default features.

use std::collections::BTreeSet;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::process::{artifact, cargo, in_workspace, output, run};

const MOST_CRATES: usize = 25;
/// With the code of both precisions it would have over five million.
const MOST_BYTES: u64 = 3_500_000;

/// With the program's own, and those that only run in the build.
pub fn count_crates() -> Result<()> {
    let mut tree = Command::new(env!("CARGO"));
    tree.args([
        "tree",
        "--locked",
        "--package",
        "anyfft",
        "--edges",
        "normal,build",
        "--prefix",
        "none",
    ]);
    let tree = output(tree.current_dir(in_workspace("")))?;
    let crates =
        1 + BTreeSet::from_iter(tree.lines().map(|line| line.trim_end_matches(" (*)"))).len();
    eprintln!("A program with one FFT has {crates} crates");
    ensure!(crates <= MOST_CRATES, "that is more than {MOST_CRATES}");
    Ok(())
}

pub fn weigh() -> Result<()> {
    let program =
        artifact(cargo("build", "anyfft").args(["--example", "quickstart"]), "quickstart")?;
    let stripped = tempfile::NamedTempFile::new()?;
    run(Command::new("strip").arg("-o").arg(stripped.path()).arg(program))?;
    let bytes = stripped.path().metadata()?.len();
    eprintln!("Stripped, it has {bytes} bytes");
    ensure!(
        bytes <= MOST_BYTES,
        "that is more than {MOST_BYTES}, so the linker has kept what it used to drop"
    );
    Ok(())
}
