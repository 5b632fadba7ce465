//! Building C and Fortran programs as users do, and running them under Valgrind.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::process::{in_workspace, output, run};

/// Valgrind's arguments. The plan cache, and threads that have yet to end, are still there at the exit.
pub fn valgrind_options() -> Vec<String> {
    let options = [
        "--quiet",
        "--error-exitcode=1",
        "--leak-check=full",
        "--partial-loads-ok=no",
        "--errors-for-leak-kinds=definite,indirect",
        "--show-leak-kinds=definite,indirect",
        "--num-callers=50",
        &format!("--suppressions={}", in_workspace("rigs/valgrind.supp").display()),
    ];
    options.map(String::from).into()
}

/// Builds one source with the flags that pkg-config gives for the libraries in `lib`.
pub struct Build<'a> {
    pub lib: &'a Path,
    pub program: &'a Path,
}

impl Build<'_> {
    /// A relative `source` is in `fft-capi/tests`.
    pub fn run(&self, source: &str, package: &str, more: &[String]) -> Result<()> {
        let mut query = Command::new("pkg-config");
        query.env("PKG_CONFIG_PATH", self.lib.join("pkgconfig"));
        // gfortran does not look in /usr/include by itself.
        let flags = output(query.args(["--keep-system-cflags", "--cflags", "--libs", package]))?;
        let mut compiler = Command::new(match (source.ends_with(".c"), package.contains("mpi")) {
            (true, false) => "cc",
            (true, true) => "mpicc",
            (false, false) => "gfortran",
            (false, true) => "mpifort",
        });
        compiler.current_dir(self.program.parent().unwrap_or(self.program));
        compiler.args(["-O1", "-Wall", "-Werror", "-pthread", "-o"]).arg(self.program);
        compiler.arg(in_workspace("fft-capi/tests").join(source)).args(more);
        run(compiler.args(shlex::split(&flags).unwrap_or_default()).arg("-lm"))
    }
}
