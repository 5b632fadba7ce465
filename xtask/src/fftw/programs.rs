//! The C and Fortran programs of `fft-capi/tests`, built as users build theirs.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::cache::Variables;
use crate::cufft;
use crate::docs::code_blocks;
use crate::process::{in_workspace, output, run};
use crate::programs::{Build, valgrind_options};

/// The programs that ask only what FFTW does too. Passing on FFTW shows that they ask it rightly.
const PORTABLE: [&str; 4] = ["layouts.c", "services.c", "legacy.f", "modern.f90"];

pub fn check(prefix: &Path, variables: &Variables, forks: u32) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let (lib, program) = (prefix.join("lib"), &scratch.path().join("program"));
    let start = || {
        let mut command = Command::new(program);
        command.current_dir(scratch.path()).envs(variables.clone()).env_remove("ANYFFT_BACKEND");
        command
    };
    let check_memory = || {
        let mut valgrind = Command::new("valgrind");
        run(valgrind
            .args(valgrind_options())
            .arg(program)
            .current_dir(scratch.path())
            .env("LD_LIBRARY_PATH", &lib)
            .env("ANYFFT_BACKEND", "cpu"))
    };
    let [ours, theirs] = [&lib, super::system_folder()].map(|lib| Build { lib, program });
    for source in PORTABLE.into_iter().chain(["beyond.c", "failures.c", "real_time.c"]) {
        let precisions: &[_] =
            if source.ends_with(".c") { &["fftw3", "fftw3f"] } else { &["fftw3 fftw3f"] };
        for &package in precisions {
            eprintln!("{source} with {package}");
            let flags: &[_] = if package == "fftw3f" {
                &["-lfftw3f_threads", "-DFFTW3F"]
            } else {
                &["-lfftw3_threads"]
            };
            let threads: Vec<_> = flags.iter().map(ToString::to_string).collect();
            if PORTABLE.contains(&source) {
                theirs.run(source, package, &threads)?;
                run(start().env_remove("LD_LIBRARY_PATH"))?;
                // What was built for FFTW runs on anyfft.
                run(&mut start())?;
            }
            ours.run(source, package, &threads)?;
            run(&mut start())?;
            if PORTABLE.contains(&source) && package != "fftw3f" {
                check_memory()?;
            }
            if source == "layouts.c" {
                run(start().env("ANYFFT_BACKEND", "onemkl"))?;
            }
        }
    }

    eprintln!("forks.c and main_library.c");
    ours.run("forks.c", "fftw3", &[])?;
    run(start().arg(forks.to_string()))?;
    ours.run("main_library.c", "fftw3 fftw3f", &[])?;
    check_memory()?;

    for source in ["native.c", "native_jobs.c"] {
        eprintln!("{source}, on cpu and on onemkl");
        ours.run(source, "anyfft", &[])?;
        run(&mut start())?;
        run(start().env("ANYFFT_BACKEND", "onemkl"))?;
        check_memory()?;
    }
    eprintln!("The example of docs/c-api.md");
    let example = scratch.path().join("example.c");
    fs::write(&example, code_blocks(&in_workspace("docs/c-api.md"), "c")?.concat())?;
    ours.run(&example.to_string_lossy(), "anyfft", &[])?;
    ensure!(output(&mut start())? == "6 3\n", "the example prints something else");
    eprintln!("native_cuda.c, on the test double of CUDA");
    let (flags, double) = cufft::double_for_c(&lib, false)?;
    ours.run("native_cuda.c", "anyfft", &flags)?;
    run(start().envs(double))?;

    eprintln!("The programs again, through CMake");
    let build = scratch.path().join("cmake");
    let mut configure = Command::new("cmake");
    configure.arg("-S").arg(in_workspace("fft-capi/tests")).arg("-B").arg(&build);
    output(configure.env("CMAKE_PREFIX_PATH", prefix))?;
    output(Command::new("cmake").arg("--build").arg(&build))?;
    let mut ctest = Command::new("ctest");
    run(ctest
        .args(["--output-on-failure", "--no-tests=error"])
        .current_dir(build)
        .env_remove("ANYFFT_BACKEND"))
}
