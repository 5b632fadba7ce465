//! The real rocFFT from Debian, on a stand-in for HIP, and the backend's acceptance run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use clap::Args;

use crate::bindings::{self, Vendor};
use crate::cache::{Variables, cache_folder, conda_packages, lock, once, unpack_from_debian};
use crate::process::{Setting, in_workspace, run};
use crate::rigs::{self, Library};

/// rocFFT needs a newer C and C++ runtime than Debian 12 has, so those come too.
const PACKAGES: &str =
    "librocfft0 librocfft-dev libamdhip64-dev libc6 libstdc++6 libgcc-s1 libsqlite3-0";

#[derive(Args)]
pub struct Options {
    /// The Debian suite whose rocFFT to use
    #[arg(long, default_value = "trixie", value_parser = ["trixie", "sid"])]
    suite: String,
    /// The GPU that the stand-in reports, by which rocFFT chooses among its planners
    #[arg(long, default_value = "gfx1100", value_parser = ["gfx1100", "gfx908", "gfx90a", "gfx942"])]
    arch: String,
}

struct Rig {
    folder: PathBuf,
    includes: [PathBuf; 1],
    arch: String,
}

impl Rig {
    fn install(Options { suite, arch }: &Options) -> Result<Self> {
        let folder = cache_folder(&format!("rocfft-{suite}"))?;
        let packages = folder.join("packages");
        unpack_from_debian(&packages, suite, PACKAGES)?;
        let includes = [packages.join("root/usr/include")];
        let version = fs::read_to_string(includes[0].join("hip/hip_version.h"))?;
        let major = version
            .split("#define HIP_VERSION_MAJOR")
            .nth(1)
            .and_then(|rest| rest.split_whitespace().next());
        let major = major.context("HIP's headers have no version")?;
        Library {
            soname: &format!("libamdhip64.so.{major}"),
            sources: &["common", "rocfft-on-cpu"],
            includes: &includes,
            links: &[
                "libamdhip64.so".into(),
                "libhipcpu.so".into(),
                format!("libhiprtc.so.{major}"),
            ],
        }
        .build(&folder.join("lib"))?;
        rigs::prepare_kernels(&folder)?;
        // With this the folder is laid out as `hip-sys` expects.
        let _lock = lock(&folder)?;
        if !folder.join("include/hip").exists() {
            std::os::unix::fs::symlink(includes[0].join("hip"), folder.join("include/hip"))?;
        }
        Ok(Self { folder, includes, arch: arch.clone() })
    }

    /// A `ROCM_PATH` whose rocFFT is an empty library that depends on the real hipRTC and then on the real
    /// rocFFT. So the backend finds that compiler ahead of the stand-in's.
    fn with_real_hiprtc(&self) -> Result<PathBuf> {
        let hiprtc =
            conda_packages("hiprtc", &["hip-runtime-amd=6.3.3"])?.join("lib/libhiprtc.so.6");
        let root = self.folder.join("real-hiprtc");
        let link = |file: &Path, soname: &Path, libraries: &[&Path]| {
            let mut linker = Command::new("g++");
            linker
                .args(["-shared", "-xc++", "/dev/null", "-xnone", "-Wl,--no-as-needed", "-o"])
                .arg(file);
            run(linker.args(["-Xlinker", "-soname", "-Xlinker"]).arg(soname).args(libraries))
        };
        once(&root.join("lib"), &hiprtc.to_string_lossy(), || {
            // The stand-in may answer to hipRTC's name. Linking to this stub records its whole path instead.
            let stub = root.join("lib/stub.so");
            link(&stub, &hiprtc, &[])?;
            link(
                &root.join("lib/librocfft.so.0"),
                "libreal-hiprtc.so".as_ref(),
                &[&stub, &self.rocfft()],
            )
        })?;
        Ok(root)
    }

    fn rocfft(&self) -> PathBuf {
        self.folder.join("packages/root/usr/lib/x86_64-linux-gnu/librocfft.so.0")
    }

    fn variables(&self) -> Variables {
        vec![
            ("HIP_PATH", self.folder.clone()),
            ("HIPCPU_ARCH", self.arch.clone().into()),
            rigs::uncached(),
        ]
    }
}

pub fn install(options: &Options) -> Result<Variables> {
    Rig::install(options).map(|rig| rig.variables())
}

/// The compiler flags of a C program that calls the stand-in, and the command that starts `program` on it.
pub fn stand_in_for_c(program: &Path) -> Result<(Vec<String>, Command)> {
    let rig = Rig::install(&Options { suite: "trixie".into(), arch: "gfx1100".into() })?;
    let flags = vec![
        "-D__HIP_PLATFORM_AMD__".into(),
        format!("-isystem{}", rig.folder.join("include").display()),
        rig.folder.join("lib/libamdhip64.so").display().to_string(),
    ];
    let mut command = Command::new(in_workspace("rigs/rocfft-on-cpu/run.sh"));
    command.arg(&rig.folder).arg(program).envs(rig.variables()).env_remove("ROCM_PATH");
    Ok((flags, command))
}

pub fn accept(options: &Options, runner_arguments: &[String]) -> Result<ExitCode> {
    let rig = Rig::install(options)?;
    let Rig { folder, includes, .. } = &rig;
    bindings::check(Vendor::Amd, includes)?;

    let launcher = vec![in_workspace("rigs/rocfft-on-cpu/run.sh"), folder.clone()];
    let unset = vec![("ROCM_PATH", PathBuf::new())];
    let setting = Setting { launcher, ..Setting::new("rocfft", rig.variables()).with(unset) };
    for tests in ["rocfft::", "read_only::", "installations::rocm"] {
        setting.test(tests)?;
    }

    // Layer 8 is the log of plans, by which the tests know that they reach this GPU's own planners.
    let log = tempfile::NamedTempFile::new()?;
    let logging = vec![("ROCFFT_LAYER", "8".into()), ("ROCFFT_LOG_PLAN_PATH", log.path().into())];
    setting.with(logging).with(vec![("HIPCPU_ARCH", "gfx90a".into())]).test("gfx90a::")?;

    let (root, links) = (folder.join("watched"), ["lib/librocfft.so.0".into()]);
    let watched = rigs::watcher(&root, "watcher/rocm.cpp", includes, &links, rig.rocfft())?;
    setting.with(watched).with(vec![("ROCM_PATH", root)]).test("faults::rocfft")?;

    let with_hiprtc = setting.with(vec![("ROCM_PATH", rig.with_real_hiprtc()?)]);
    for arch in ["gfx90a", "gfx942", "gfx1100"] {
        with_hiprtc.with(vec![("HIPCPU_ARCH", arch.into())]).test("real_compilers::hiprtc")?;
    }

    setting.poisson("hip-sys")?;
    setting.conformance(runner_arguments)
}
