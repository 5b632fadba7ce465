//! FFTW's MPI interface: our programs, on FFTW and on anyfft, and FFTW's verifier.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::cache::Variables;
use crate::mpi::mpirun;
use crate::process::{in_workspace, output, run};

pub fn check(prefix: &Path, variables: &Variables) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let build = |compiler: &str, source: &str, include: &Path, flags: &str| {
        let program = scratch.path().join("program");
        let mut command = Command::new(compiler);
        command.current_dir(scratch.path()).args(["-O1", "-Wall", "-Werror", "-I"]).arg(include);
        command.arg(in_workspace("fft-capi").join(source)).arg("-o").arg(&program);
        run(command.args(flags.split(' '))).map(|()| program)
    };
    let (theirs, ours) = (Path::new("/usr/include"), &prefix.join("include"));
    // Every function then has to have FFTW's type.
    build("mpicc", "mpi.c", theirs, "-fsyntax-only")?;

    let (double, single) = ("-lfftw3_mpi -lfftw3 -lm", "-DFFTW3F -lfftw3f_mpi -lfftw3f -lm");
    for (include, flags, counts) in [(theirs, double, &[1, 2, 3, 4][..]), (ours, single, &[3])] {
        let program = build("mpicc", "tests/distributed.c", include, flags)?;
        for &ranks in counts {
            eprintln!("distributed.c with {flags}, on {ranks} ranks");
            let start = || mpirun(ranks, &program, variables);
            let on_fftw = output(start().env_remove("LD_LIBRARY_PATH"))?;
            let on_anyfft = output(start().env("ANYFFT_BACKEND", "cpu"))?;
            ensure!(!on_fftw.is_empty() && on_anyfft == on_fftw, "FFTW has other local sizes");
        }
        if flags == single {
            output(mpirun(2, &program, variables).arg("brief").env("ANYFFT_BACKEND", "onemkl"))?;
        }
    }
    for include in [theirs, ours] {
        eprintln!("distributed.f90, with the interface in {}", include.display());
        let program = build("mpifort", "tests/distributed.f90", include, double)?;
        run(mpirun(3, &program, variables).env("ANYFFT_BACKEND", "cpu"))?;
    }
    Ok(())
}
