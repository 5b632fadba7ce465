//! Lays out the C libraries, with their headers and their pkg-config and CMake packages.

mod fortran;
mod headers;
mod module;
mod packaging;

use std::ffi::{OsStr, OsString};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::cache::Variables;
use crate::process::{artifact, cargo, in_workspace, output, run};

#[derive(Args)]
pub struct Options {
    /// The folder that gets lib/ and include/
    #[arg(long, value_name = "DIR")]
    pub prefix: PathBuf,
    /// Adds the two MPI interfaces, for the MPI whose compiler is $MPICC, or else mpicc
    #[arg(long)]
    pub mpi: bool,
    /// Adds the Fortran module, for the compiler $FC, or else gfortran, with $FFLAGS
    #[arg(long)]
    pub fortran: bool,
}

/// A shared library, with any that go with it.
struct Package {
    library: &'static str,
    soversion: u32,
    version: &'static str,
    /// CMake's name for it, and the namespace of its targets.
    cmake: [&'static str; 2],
    /// Patterns for the symbols that it shows.
    exports: &'static [&'static str],
    /// What selects its precision in `threads.c` and `mpi.c`, if it is one of FFTW's.
    precision: Option<&'static str>,
}

/// A library that is one C file on top of a package's main library.
struct Companion {
    suffix: &'static str,
    source: &'static str,
    compiler: OsString,
    flag: &'static str,
    /// Whether the static library has it.
    is_archived: bool,
}

/// The companion whose functions are in the main library too.
const THREADS: &str = "_threads";
const OPENMP: &str = "_omp";

fn mpi_compiler() -> Result<OsString> {
    let compiler = env::var_os("MPICC").unwrap_or("mpicc".into());
    output(Command::new(&compiler).arg("--version"))
        .context("--mpi needs an MPI, such as Debian's libopenmpi-dev")?;
    Ok(compiler)
}

const FFTW: Package = Package {
    library: "fftw3",
    soversion: 3,
    version: "3.3.11",
    cmake: ["FFTW3"; 2],
    exports: &["fftw_*", "dfftw_*"],
    precision: Some("-USINGLE"),
};

const PACKAGES: [Package; 3] = [
    FFTW,
    Package {
        library: "fftw3f",
        cmake: ["FFTW3f", "FFTW3"],
        exports: &["fftwf_*", "sfftw_*"],
        precision: Some("-DSINGLE"),
        ..FFTW
    },
    Package {
        library: "anyfft",
        soversion: 0,
        version: env!("CARGO_PKG_VERSION"),
        cmake: ["anyfft"; 2],
        exports: &["anyfft_*"],
        precision: None,
    },
];

/// `variables` are added to the build's.
pub fn install(Options { prefix, mpi, fortran }: &Options, variables: &Variables) -> Result<()> {
    let mpi_compiler = mpi.then(mpi_compiler).transpose()?;
    let (lib, include) = (&prefix.join("lib"), &prefix.join("include"));
    check_holds_no_fftw(prefix)?;
    for folder in [include, &lib.join("pkgconfig")] {
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    }
    if *fortran {
        module::install(lib, include)?;
    }
    let mut build = cargo("rustc", "fft-capi");
    build.envs(variables.clone());
    let archive = artifact(build.args(["--lib", "--crate-type", "staticlib"]), "fft_capi")?;
    let scratch = tempfile::tempdir()?;
    let mut objects = vec![one_object(&archive, scratch.path())?];
    for package in &PACKAGES {
        let companions = &package.companions(mpi_compiler.as_deref());
        objects.extend(package.link(&objects[0], companions, lib, scratch.path())?);
        packaging::describe(package, &package.libraries(companions), lib)?;
    }
    packaging::describe_additions(*mpi, *fortran, lib)?;
    if *mpi {
        copy_examples(&prefix.join("share/anyfft/examples"))?;
    }
    let archive = scratch.path().join("libanyfft.a");
    run(Command::new("ar").arg("rcs").arg(&archive).args(objects))?;
    fs::copy(archive, lib.join("libanyfft.a"))?;
    headers::write(include, *mpi)?;
    fortran::write_includes(include)?;
    if *mpi {
        fortran::write_mpi_include(include)?;
    }
    eprintln!("Installed in {}. Put its lib on LD_LIBRARY_PATH to use it.", prefix.display());
    Ok(())
}

fn copy_examples(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    for name in ["CMakeLists.txt", "poisson.c", "poisson.f90"] {
        fs::copy(in_workspace("fft-capi/examples").join(name), folder.join(name))?;
    }
    Ok(())
}

/// Our files have FFTW's names, so installing over FFTW would destroy it.
fn check_holds_no_fftw(prefix: &Path) -> Result<()> {
    let libraries =
        ["fftw3", "fftw3f"].map(|it| ["so.3", "a"].map(|kind| format!("lib/lib{it}.{kind}")));
    for name in libraries.as_flattened().iter().map(String::as_str).chain(["include/fftw3.h"]) {
        let file = prefix.join(name);
        let is_foreign =
            fs::read(&file).is_ok_and(|it| !it.windows(6).any(|word| word == b"anyfft"));
        ensure!(
            !is_foreign,
            "{} is another FFTW's, and installing would replace it: choose another --prefix",
            file.display()
        );
    }
    Ok(())
}

/// Joins Rust's objects and hides all but our symbols, so that a program can link other Rust beside it.
fn one_object(archive: &Path, scratch: &Path) -> Result<PathBuf> {
    let object = scratch.join("anyfft.o");
    let mut linker = Command::new("ld");
    linker.args(["--relocatable", "--force-group-allocation", "--strip-debug", "--whole-archive"]);
    run(linker.arg(archive).arg("-o").arg(&object))?;
    let patterns = PACKAGES.iter().flat_map(|package| package.exports);
    let mut objcopy = Command::new("objcopy");
    objcopy.args(["--wildcard", "--remove-section=.llvmbc", "--remove-section=.llvmcmd"]);
    run(objcopy.args(patterns.map(|it| format!("--keep-global-symbol={it}"))).arg(&object))?;
    Ok(object)
}

impl Package {
    fn companions(&self, mpi_compiler: Option<&OsStr>) -> Vec<Companion> {
        let threads = |suffix, flag, is_archived| Companion {
            suffix,
            source: "threads.c",
            compiler: "cc".into(),
            flag,
            is_archived,
        };
        let (mut companions, source) = match self.precision {
            Some(_) => (
                vec![threads(THREADS, "-pthread", true), threads(OPENMP, "-fopenmp", false)],
                "mpi.c",
            ),
            None => (Vec::new(), "anyfft_mpi.c"),
        };
        companions.extend(mpi_compiler.map(|compiler| Companion {
            source,
            compiler: compiler.into(),
            ..threads("_mpi", "-pthread", true)
        }));
        companions
    }

    /// The main one first.
    fn libraries(&self, companions: &[Companion]) -> Vec<String> {
        let suffixes = [""].into_iter().chain(companions.iter().map(|it| it.suffix));
        suffixes.map(|suffix| format!("{}{suffix}", self.library)).collect()
    }

    /// Makes its shared libraries around `main`, and gives the other objects of the static one.
    fn link(
        &self,
        main: &Path,
        companions: &[Companion],
        lib: &Path,
        scratch: &Path,
    ) -> Result<Vec<PathBuf>> {
        let soname = |library: &str| format!("lib{library}.so.{}", self.soversion);
        let linker = |compiler: &OsStr, library: &str| {
            let mut command = Command::new(compiler);
            // Threads and handlers outlive a dlclose, so the code must too.
            command.args([
                "-shared",
                "-Wl,-z,defs,-z,nodelete",
                &format!("-Wl,-soname,{}", soname(library)),
            ]);
            command.arg("-o").arg(lib.join(soname(library)));
            command
        };
        let compile = |Companion { suffix, source, compiler, flag, .. }: &Companion| {
            let object = scratch.join(format!("{}{suffix}.o", self.library));
            let (mut compile, folder) = (Command::new(compiler), in_workspace("fft-capi"));
            compile.args(["-c", "-O2", "-fPIC", flag]).args(self.precision);
            compile.arg("-I").arg(folder.join("include")).arg(folder.join(source));
            run(compile.arg("-o").arg(&object)).map(|()| object)
        };
        let objects = companions.iter().map(compile).collect::<Result<Vec<_>>>()?;
        let parts = || companions.iter().zip(&objects);

        let script = scratch.join("exports.map");
        fs::write(&script, format!("{{ global: {}; local: *; }};", self.exports.join("; ")))?;
        run(linker("cc".as_ref(), self.library)
            .arg("-Wl,--gc-sections,-Bsymbolic-functions")
            .arg(main)
            .args(parts().filter(|(it, _)| it.suffix == THREADS).map(|(_, object)| object))
            .args(["-lpthread", "-ldl", "-lm", "-Xlinker", "--version-script", "-Xlinker"])
            .arg(script))?;
        for (Companion { suffix, compiler, flag, .. }, object) in parts() {
            run(linker(compiler, &format!("{}{suffix}", self.library))
                .arg(object)
                .arg(lib.join(soname(self.library)))
                .args([flag, "-Wl,-rpath,$ORIGIN"]))?;
        }
        for library in self.libraries(companions) {
            replace_link(&soname(&library), &lib.join(format!("lib{library}.so")))?;
            // Or a static link would go on to find FFTW's own.
            if self.precision.is_some() {
                replace_link("libanyfft.a", &lib.join(format!("lib{library}.a")))?;
            }
        }
        self.anchor_openmp(lib)?;
        Ok(parts().filter(|(it, _)| it.is_archived).map(|(_, object)| object.clone()).collect())
    }

    /// Makes the name that linkers use for the `_omp` library a script, which adds `openmp_anchor.c`.
    fn anchor_openmp(&self, lib: &Path) -> Result<()> {
        let Some(precision) = self.precision else { return Ok(()) };
        let stem = format!("lib{}{OPENMP}", self.library);
        let (anchor, name) = (format!("{stem}_anchor.o"), lib.join(format!("{stem}.so")));
        let mut compile = Command::new("cc");
        compile
            .args(["-c", "-O2", "-fPIC", precision])
            .arg(in_workspace("fft-capi/openmp_anchor.c"));
        run(compile.arg("-o").arg(lib.join(&anchor)))?;
        // It is a link, and writing through it would destroy the library.
        fs::remove_file(&name)?;
        Ok(fs::write(
            name,
            format!("/* GNU ld script */\nINPUT({anchor} {stem}.so.{})\n", self.soversion),
        )?)
    }
}

fn replace_link(target: &str, link: &Path) -> Result<()> {
    if link.symlink_metadata().is_ok() {
        fs::remove_file(link)?;
    }
    Ok(symlink(target, link)?)
}

#[test]
fn a_prefix_that_holds_fftw_is_refused_and_one_that_holds_ours_is_not() {
    let prefix = tempfile::tempdir().unwrap();
    let include = prefix.path().join("include");
    fs::create_dir(&include).unwrap();
    headers::write(&include, false).unwrap();
    assert!(check_holds_no_fftw(prefix.path()).is_ok());
    fs::write(include.join("fftw3.h"), "/* Another library's. */").unwrap();
    let options = Options { prefix: prefix.path().into(), mpi: false, fortran: false };
    assert!(install(&options, &Vec::new()).unwrap_err().to_string().contains("fftw3.h is another"));
}
