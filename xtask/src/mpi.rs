//! Starts the distributed checks and the race, on Debian's Open MPI and within this machine.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};

use crate::cache::{Variables, debian_packages};
use crate::process::{artifact, cargo, run};
use crate::{cufft, onemkl};

/// A rank that hangs is a failure too.
const SECONDS_ALLOWED: &str = "600";

/// Gives the variables that keep Open MPI to shared memory and loopback, whoever runs it.
pub fn install() -> Result<Variables> {
    debian_packages("openmpi-bin libopenmpi-dev libclang-dev")?;
    let variables = [
        ("OMPI_MCA_pml", "ob1"),
        ("OMPI_MCA_btl", "self,vader"),
        ("OMPI_MCA_oob_tcp_if_include", "lo"),
        // A rank that waits leaves its core to the others.
        ("OMPI_MCA_mpi_yield_when_idle", "1"),
        // It would load the system's OpenCL loader, in place of the one that finds Intel's CPU device.
        ("HWLOC_PLUGINS_BLACKLIST", "hwloc_opencl"),
        ("OMPI_ALLOW_RUN_AS_ROOT", "1"),
        ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"),
    ];
    Ok(variables.map(|(name, value)| (name, value.into())).into())
}

fn build(kind: &str, name: &str, variables: &Variables) -> Result<PathBuf> {
    let mut build = cargo("build", "fft-mpi");
    artifact(
        build
            .args(["--features", "mpi,anyfft/onemkl,anyfft/cufft", kind, name])
            .envs(variables.clone()),
        name,
    )
}

pub fn mpirun(ranks: usize, program: &Path, variables: &Variables) -> Command {
    let mut command = Command::new("mpirun.openmpi");
    command.envs(variables.clone()).args(["--oversubscribe", "--timeout", SECONDS_ALLOWED]);
    command.args(["--bind-to", "none", "-np", &ranks.to_string()]).arg(program);
    command
}

pub fn accept() -> Result<ExitCode> {
    let vendors = [onemkl::install(&onemkl::Options::default())?, cufft::double()?].concat();
    let variables = [install()?, vendors].concat();
    let (tests, poisson) = (
        build("--test", "ranks", &variables)?,
        build("--example", "distributed_poisson", &variables)?,
    );
    run(mpirun(3, &poisson, &variables).env("ANYFFT_BACKEND", "cpu"))?;
    let failing = build("--test", "failing_collective", &variables)?;
    let ending = mpirun(2, &failing, &variables).output()?;
    let said = String::from_utf8_lossy(&ending.stdout);
    let has_ended = !ending.status.success() && said.contains("fails") && !said.contains("goes on");
    ensure!(has_ended, "a failed collective did not end the job:\n{said}");

    let on_cpus = [1, 2, 3, 4, 6].map(|ranks| (ranks, "cpu", "200"));
    let mut totals = [0_usize; 2];
    for (ranks, backend, cases) in
        on_cpus.into_iter().chain([(3, "onemkl", "30"), (4, "cufft", "20")])
    {
        let mut command = mpirun(ranks, &tests, &variables);
        let output = command.arg(cases).env("ANYFFT_BACKEND", backend).output()?;
        let report = String::from_utf8_lossy(&output.stdout);
        print!("{report}");
        eprint!("{}", String::from_utf8_lossy(&output.stderr));
        let counts = regex_lite::Regex::new(r"(\d+) passed, (\d+) failed")?.captures(&report);
        let [passed, failed] =
            counts.with_context(|| format!("{ranks} ranks did not finish"))?.extract().1;
        totals[0] += passed.parse::<usize>()?;
        totals[1] += failed.parse::<usize>()?.max(usize::from(!output.status.success()));
    }
    println!("{} passed, {} failed", totals[0], totals[1]);
    Ok(if totals[1] == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub fn race(ranks: usize) -> Result<()> {
    let variables = install()?;
    debian_packages("libfftw3-dev libfftw3-mpi-dev")?;
    let race = build("--bench", "fftw", &variables)?;
    run(mpirun(ranks, &race, &variables).env_remove("OMPI_MCA_mpi_yield_when_idle"))
}
