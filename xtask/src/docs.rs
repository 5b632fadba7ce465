//! Runs the shell commands of the README and the manual. Their Rust is run as doc tests.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};
use clap::Args;
use regex_lite::Regex;

use crate::cache::debian_packages;
use crate::mpi;
use crate::process::{artifact, cargo, in_workspace, run};

/// How to tell each command that costs too much for every change, and the short form in which `--all` runs it.
const COSTLY: [(&str, &str); 7] = [
    ("cargo xtask bench", "{} 1009,odd,transpose"),
    ("cargo xtask fuzz", "{} --seconds 10"),
    ("--test huge", "{}"),
    ("--test fork", "{}"),
    ("accept sanitizers", "{}"),
    ("accept pyfftw", "{} -- -k wisdom"),
    (
        "gpu-bundle/run.sh",
        r#"cargo xtask gpu-bundle; (eval "$(cargo xtask env cufft)"; {} ~/anyfft/report cufft)"#,
    ),
];

#[derive(Args)]
pub struct Options {
    /// Also run the races on a few cases, the fuzzer briefly, the huge transforms, the forks, the sanitizers,
    /// some of pyFFTW's tests, and the GPU bundle on the double
    #[arg(long)]
    all: bool,
}

pub fn code_blocks(page: &Path, language: &str) -> Result<Vec<String>> {
    let text = fs::read_to_string(page)?;
    let blocks = text.split("```").skip(1).step_by(2);
    Ok(blocks
        .filter_map(|it| it.strip_prefix(language)?.strip_prefix('\n'))
        .map(String::from)
        .collect())
}

/// The lines of each block, without their comments and their optional arguments.
fn scripts() -> Result<Vec<Vec<String>>> {
    let mut pages: Vec<PathBuf> = vec![in_workspace("README.md")];
    pages.extend(in_workspace("docs").read_dir()?.flatten().map(|entry| entry.path()));
    let (asides, mut scripts) = (Regex::new(r"\s+(#.*|\[[^\]]*\])")?, Vec::new());
    for page in pages {
        let lines =
            |block: &String| block.lines().map(|it| asides.replace_all(it, "").into()).collect();
        scripts.extend(code_blocks(&page, "sh")?.iter().map(lines));
    }
    Ok(scripts)
}

pub fn accept(Options { all }: &Options) -> Result<()> {
    debian_packages("libfftw3-dev")?;
    let (scratch, steps) = (tempfile::tempdir()?, fs::read_to_string(in_workspace(".ci/run"))?);
    let program = scratch.path().join("program");
    let mut compiler = Command::new("cc");
    compiler.arg(in_workspace("fft-capi/tests/layouts.c")).args(["-lfftw3", "-lm", "-o"]);
    run(compiler.arg(&program))?;
    let runner = artifact(&mut cargo("build", "anyfft-conformance"), "fft-conformance")?;
    let inherited = env::var_os("PATH").unwrap_or_default();
    let folders =
        runner.parent().map(Path::to_owned).into_iter().chain(env::split_paths(&inherited));
    let variables = [mpi::install()?, vec![("PATH", env::join_paths(folders)?.into())]].concat();

    let is_step = |line: &String| {
        steps.contains(&format!("step {line}\n")) || steps.contains(&format!("step {line} --"))
    };
    let as_run = |line: String| match COSTLY.iter().find(|(sign, _)| line.contains(sign)) {
        Some((_, form)) => all.then(|| form.replace("{}", &line)),
        None => Some(line),
    };
    let mut count = 0;
    for script in scripts()? {
        let script =
            Vec::from_iter(script.into_iter().filter(|it| !is_step(it)).filter_map(as_run));
        count += script.len();
        let script = script.join("\n").replace("./program", &program.to_string_lossy());
        let script = script.replace("~/anyfft", &scratch.path().to_string_lossy());
        let mut shell = Command::new("bash");
        run(shell.args(["-exc", &script]).current_dir(in_workspace("")).envs(variables.clone()))?;
    }
    ensure!(count > 0, "the docs have no commands");
    let rest = if *all { "" } else { ", or need --all" };
    println!("{count} commands ran. The others are steps of .ci/run{rest}.");
    Ok(())
}

#[test]
fn xtask_takes_each_of_its_commands() {
    use clap::Parser;
    let lines = scripts().unwrap().concat();
    let own =
        lines.iter().filter_map(|line| line.split_once("cargo xtask ")?.1.split(['&', ')']).next());
    let own = Vec::from_iter(own);
    assert!(own.len() > 10);
    for arguments in own {
        let words = ["xtask"].into_iter().chain(arguments.split_whitespace());
        assert!(crate::Task::try_parse_from(words).is_ok(), "{arguments}");
    }
}
