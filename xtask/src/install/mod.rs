//! Lays out the C libraries, with their headers and their pkg-config and CMake packages.

mod fortran;

use std::ffi::{OsStr, OsString};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use clap::Args;

use crate::cache::Variables;
use crate::process::{artifact, cargo, in_workspace, output, run};

#[derive(Args)]
pub struct Options {
    /// The folder that gets lib/ and include/
    #[arg(long, value_name = "DIR")]
    pub prefix: PathBuf,
    /// Adds FFTW's MPI interface, for the MPI whose compiler is $MPICC, or else mpicc
    #[arg(long)]
    pub mpi: bool,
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
    /// What selects its precision in `threads.c` and `mpi.c`, if it has those companions.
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

fn companions(mpi: bool) -> Result<Vec<Companion>> {
    let threads = |suffix, flag, is_archived| Companion {
        suffix,
        source: "threads.c",
        compiler: "cc".into(),
        flag,
        is_archived,
    };
    let mut companions =
        vec![threads("_threads", "-pthread", true), threads("_omp", "-fopenmp", false)];
    if mpi {
        let compiler = env::var_os("MPICC").unwrap_or("mpicc".into());
        output(Command::new(&compiler).arg("--version"))
            .context("--mpi needs an MPI, such as Debian's libopenmpi-dev")?;
        companions.push(Companion {
            source: "mpi.c",
            compiler,
            ..threads("_mpi", "-pthread", true)
        });
    }
    Ok(companions)
}

const FFTW: Package = Package {
    library: "fftw3",
    soversion: 3,
    version: "3.3.10",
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
pub fn install(Options { prefix, mpi }: &Options, variables: &Variables) -> Result<()> {
    let companions = companions(*mpi)?;
    let (lib, include) = (&prefix.join("lib"), &prefix.join("include"));
    for folder in [include, &lib.join("pkgconfig")] {
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    }
    let mut build = cargo("rustc", "fft-capi");
    build.envs(variables.clone());
    let archive = artifact(build.args(["--lib", "--crate-type", "staticlib"]), "fft_capi")?;
    let scratch = tempfile::tempdir()?;
    let mut objects = vec![one_object(&archive, scratch.path())?];
    for package in &PACKAGES {
        let companions = if package.precision.is_some() { &companions[..] } else { &[] };
        objects.extend(package.link(&objects[0], companions, lib, scratch.path())?);
        package.describe(companions, lib)?;
    }
    let archive = scratch.path().join("libanyfft.a");
    run(Command::new("ar").arg("rcs").arg(&archive).args(objects))?;
    fs::copy(archive, lib.join("libanyfft.a"))?;
    let of_mpi = ["fftw3-mpi.h", "fftw3-mpi-precision.h"].into_iter().filter(|_| *mpi);
    for header in ["anyfft.h", "fftw3.h", "fftw3-precision.h"].into_iter().chain(of_mpi) {
        fs::copy(in_workspace("fft-capi/include").join(header), include.join(header))?;
    }
    fortran::write_includes(include)?;
    if *mpi {
        fortran::write_mpi_include(include)?;
    }
    eprintln!("Installed in {}. Put its lib on LD_LIBRARY_PATH to use it.", prefix.display());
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
        let script = scratch.join("exports.map");
        fs::write(&script, format!("{{ global: {}; local: *; }};", self.exports.join("; ")))?;
        run(linker("cc".as_ref(), self.library)
            .arg("-Wl,--gc-sections,-Bsymbolic-functions")
            .arg(main)
            .args(["-lpthread", "-ldl", "-lm", "-Xlinker", "--version-script", "-Xlinker"])
            .arg(script))?;
        for library in self.libraries(companions) {
            replace_link(&soname(&library), &lib.join(format!("lib{library}.so")))?;
            // Or a static link would go on to find FFTW's own.
            if self.precision.is_some() {
                replace_link("libanyfft.a", &lib.join(format!("lib{library}.a")))?;
            }
        }

        let mut archived = Vec::new();
        for Companion { suffix, source, compiler, flag, is_archived } in companions {
            let library = format!("{}{suffix}", self.library);
            let (object, folder) = (scratch.join(format!("{library}.o")), in_workspace("fft-capi"));
            let mut compile = Command::new(compiler);
            compile.args(["-c", "-O2", "-fPIC", flag]).args(self.precision).arg("-I");
            run(compile
                .arg(folder.join("include"))
                .arg(folder.join(source))
                .arg("-o")
                .arg(&object))?;
            let main = lib.join(soname(self.library));
            run(linker(compiler, &library)
                .arg(&object)
                .arg(main)
                .args([flag, "-Wl,-rpath,$ORIGIN"]))?;
            archived.extend(is_archived.then_some(object));
        }
        Ok(archived)
    }

    fn describe(&self, companions: &[Companion], lib: &Path) -> Result<()> {
        let Self { library, version, cmake: [package, namespace], .. } = *self;
        let libraries = self.libraries(companions).join(" ");
        let values = [
            ("@LIBRARY@", library),
            ("@LIBRARIES@", &libraries),
            ("@VERSION@", version),
            ("@PACKAGE@", package),
            ("@NAMESPACE@", namespace),
        ];
        let cmake = lib.join("cmake").join(library);
        fs::create_dir_all(&cmake)?;
        for (template, file) in [
            ("library.pc.in", lib.join(format!("pkgconfig/{library}.pc"))),
            ("Config.cmake.in", cmake.join(format!("{package}Config.cmake"))),
            ("ConfigVersion.cmake.in", cmake.join(format!("{package}ConfigVersion.cmake"))),
        ] {
            let text = fs::read_to_string(in_workspace("fft-capi/packaging").join(template))?;
            fs::write(
                file,
                values.iter().fold(text, |text, (name, value)| text.replace(name, value)),
            )?;
        }
        Ok(())
    }
}

fn replace_link(target: &str, link: &Path) -> Result<()> {
    if link.symlink_metadata().is_ok() {
        fs::remove_file(link)?;
    }
    Ok(symlink(target, link)?)
}
