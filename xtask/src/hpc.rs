//! The acceptance run of what HPC codes use: device memory in FFTW's calls, `anyfft_mpi.h`, the Fortran
//! module and the installed examples.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::cache::{Variables, debian_packages};
use crate::docs::code_blocks;
use crate::mpi::mpirun;
use crate::process::{in_workspace, output, run};
use crate::programs::{Build, valgrind_options};
use crate::{cufft, fftw, rocfft};

const BACKENDS: [&str; 3] = ["cpu", "cufft", "onemkl"];

struct Checks {
    prefix: PathBuf,
    /// The one that was built last.
    program: PathBuf,
    /// With these each of the `BACKENDS` works, and CUDA is the test double.
    variables: Variables,
    cuda_flags: Vec<String>,
}

pub fn accept() -> Result<()> {
    debian_packages("valgrind cmake gfortran pkg-config iproute2")?;
    let (variables, prefix, scratch) = (fftw::install()?, fftw::prefix(), tempfile::tempdir()?);
    let (cuda_flags, double) = cufft::double_for_c(&prefix.join("lib"), false)?;
    let (program, variables) = (scratch.path().join("program"), [variables, double].concat());
    let checks = Checks { prefix, program, variables, cuda_flags };
    checks.device_memory_in_fftws_calls()?;
    checks.distributed_plans()?;
    checks.fortran_module()?;
    checks.examples()
}

impl Checks {
    fn build(&self, source: &str, package: &str, flags: &[String]) -> Result<()> {
        eprintln!("{source}, with {package}");
        Build { lib: &self.prefix.join("lib"), program: &self.program }.run(source, package, flags)
    }

    fn alone(&self, backend: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.envs(self.variables.clone()).env("ANYFFT_BACKEND", backend);
        command
    }

    fn on_ranks(&self, ranks: usize, backend: &str) -> Command {
        let mut command = mpirun(ranks, &self.program, &self.variables);
        command.env("ANYFFT_BACKEND", backend).env_remove("ANYFFT_MPI_GPU_AWARE");
        command
    }

    fn check_memory(&self) -> Result<()> {
        let mut command = mpirun(2, "valgrind".as_ref(), &self.variables);
        command.args(valgrind_options());
        // Valgrind does not see one process write into another.
        command.env("OMPI_MCA_btl_vader_single_copy_mechanism", "none");
        // That part of hwloc would print that it cannot work there.
        command.env("HWLOC_COMPONENTS", "-x86");
        run(command.arg(&self.program).env("ANYFFT_BACKEND", "cpu"))
    }

    fn device_memory_in_fftws_calls(&self) -> Result<()> {
        let build = |package, flags: &[String], macros: &[&str]| {
            let mut all = Vec::from_iter(macros.iter().map(|name| format!("-D{name}")));
            all.push(self.prefix.join("lib/libanyfft.a").display().to_string());
            self.build("device_arrays.c", package, &[&all, flags].concat())
        };
        for (backend, flags, memory) in
            [("cufft", &*self.cuda_flags, "CUDA"), ("onemkl", &[], "USM")]
        {
            build("anyfft", flags, &[memory])?;
            run(&mut self.alone(backend))?;
            build("anyfft-mpi", flags, &[memory, "WITH_MPI"])?;
            run(self.on_ranks(2, backend).env("ANYFFT_MPI_GPU_AWARE", "1"))?;
        }
        let (flags, mut on_stand_in) = rocfft::stand_in_for_c(&self.program)?;
        build("anyfft", &flags, &["HIP"])?;
        run(on_stand_in.env("ANYFFT_BACKEND", "rocfft"))
    }

    fn distributed_plans(&self) -> Result<()> {
        self.build("native_mpi.c", "anyfft-mpi", &[])?;
        for (ranks, backend) in [(1, "cpu"), (4, "cpu"), (3, "cufft"), (2, "onemkl")] {
            run(self.on_ranks(ranks, backend).arg("outlive"))?;
        }
        self.check_memory()?;
        eprintln!("native_mpi.c, over TCP among four network namespaces");
        let mut apart = Command::new(in_workspace("rigs/mpi/namespaces.sh"));
        apart.arg("4").arg(&self.program).envs(self.variables.clone());
        run(apart.env("ANYFFT_BACKEND", "cpu"))?;

        self.build("failing_device.c", "anyfft-mpi", &[])?;
        let (_, watched) = cufft::double_for_c(&self.prefix.join("lib"), true)?;
        run(self.on_ranks(3, "cufft").envs(watched))
    }

    fn fortran_module(&self) -> Result<()> {
        self.build("module.f90", "anyfft-fortran", &[])?;
        BACKENDS.into_iter().try_for_each(|backend| run(&mut self.alone(backend)))?;
        let ending = self.alone("cpu").arg("unchecked").output()?;
        let said = String::from_utf8_lossy(&ending.stderr);
        ensure!(!ending.status.success() && said.contains("anyfft: invalid"), "it went on: {said}");

        let example = self.program.with_file_name("example.f90");
        fs::write(&example, &code_blocks(&in_workspace("docs/fortran.md"), "fortran")?[0])?;
        self.build(&example.to_string_lossy(), "anyfft-fortran", &[])?;
        ensure!(output(&mut self.alone("cpu"))? == "12.0\n", "the example prints something else");

        self.build("module_mpi.f90", "anyfft-mpi-fortran", &[])?;
        [(1, "cpu"), (3, "cufft")]
            .into_iter()
            .try_for_each(|it| run(&mut self.on_ranks(it.0, it.1)))
    }

    fn examples(&self) -> Result<()> {
        let folder = self.prefix.join("share/anyfft/examples");
        for (source, package) in
            [("poisson.c", "anyfft-mpi"), ("poisson.f90", "anyfft-mpi-fortran")]
        {
            self.build(&folder.join(source).to_string_lossy(), package, &[])?;
            for backend in BACKENDS {
                [1, 2, 4].into_iter().try_for_each(|ranks| self.solve(ranks, backend, true))?;
                self.solve(2, backend, false)?;
            }
            self.check_memory()?;
        }
        self.through_cmake(&folder)
    }

    /// Without the declaration a vendor's device must count transfers, or the count would prove nothing.
    fn solve(&self, ranks: usize, backend: &str, is_gpu_aware: bool) -> Result<()> {
        let declaration = is_gpu_aware.then_some(("ANYFFT_MPI_GPU_AWARE", "1"));
        let report = output(self.on_ranks(ranks, backend).envs(declaration))?;
        eprint!("{report}");
        ensure!(report.starts_with(&format!("{ranks} ranks on {backend}:")), "it ran elsewhere");
        let has_none = report.contains("with 0 transfers");
        ensure!(has_none == (is_gpu_aware || backend == "cpu"), "the transfers are wrong");
        Ok(())
    }

    fn through_cmake(&self, examples: &Path) -> Result<()> {
        eprintln!("The examples again, through CMake");
        let build = self.program.with_file_name("cmake");
        let mut configure = Command::new("cmake");
        configure.arg("-S").arg(examples).arg("-B").arg(&build);
        output(configure.env("CMAKE_PREFIX_PATH", &self.prefix))?;
        output(Command::new("cmake").arg("--build").arg(&build))?;
        ["poisson_c", "poisson_fortran"].into_iter().try_for_each(|name| {
            let mut command = mpirun(2, &build.join(name), &self.variables);
            run(command.env_remove("LD_LIBRARY_PATH").env("ANYFFT_BACKEND", "cpu"))
        })
    }
}
