//! CUDA from NVIDIA's Python wheels, a double of the driver and cuFFT, and the backend's acceptance run.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::Result;
use clap::{Args, ValueEnum};

use crate::bindings::{self, Vendor};
use crate::cache::{Variables, cache_folder, conda_packages, wheels};
use crate::process::Setting;
use crate::rigs::{self, Library};

#[derive(Args)]
pub struct Options {
    /// The release of CUDA to install
    #[arg(long, default_value = "13")]
    cuda: Release,
    /// Also check that conda-forge's cuFFT and NVRTC are found, which downloads 170 MB
    #[arg(long)]
    conda: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Release {
    #[value(name = "12")]
    Cuda12 = 12,
    #[value(name = "13")]
    Cuda13 = 13,
}

impl Release {
    /// Each wheel, and the folder that it fills.
    fn wheels(self) -> [(&'static str, &'static str); 5] {
        match self {
            Self::Cuda12 => [
                ("nvidia-cufft-cu12==11.4.1.4", "cufft"),
                ("nvidia-cuda-nvrtc-cu12==12.9.86", "cuda_nvrtc"),
                ("nvidia-nvjitlink-cu12==12.9.86", "nvjitlink"),
                ("nvidia-cuda-runtime-cu12==12.9.79", "cuda_runtime"),
                ("nvidia-cuda-nvcc-cu12==12.9.86", "cuda_nvcc"),
            ],
            Self::Cuda13 => [
                "nvidia-cufft==12.0.0.61",
                "nvidia-cuda-nvrtc==13.0.88",
                "nvidia-nvjitlink==13.0.88",
                "nvidia-cuda-runtime==13.0.96",
                "nvidia-cuda-crt==13.0.88",
            ]
            .map(|wheel| (wheel, "cu13")),
        }
    }
}

struct Toolkit {
    folder: PathBuf,
    includes: Vec<PathBuf>,
    libraries: Vec<PathBuf>,
    /// The file names of the driver, cuFFT and NVRTC.
    names: [String; 3],
}

impl Toolkit {
    /// Installs the pinned packages, about 600 MB, unless they are there.
    fn install(Options { cuda, .. }: &Options) -> Result<Self> {
        let major = *cuda as u32;
        let folder = cache_folder(&format!("cuda-{major}"))?;
        let (packages, mut parts): (Vec<_>, Vec<_>) =
            cuda.wheels().map(|(wheel, part)| (wheel.to_owned(), part)).into_iter().unzip();
        wheels(&folder.join("packages"), "--target", &packages)?;
        parts.dedup();
        let each = |leaf| {
            parts.iter().map(|part| folder.join("packages/nvidia").join(part).join(leaf)).collect()
        };
        let names = [
            "libcuda.so".into(),
            format!("libcufft.so.{}", major - 1),
            format!("libnvrtc.so.{major}"),
        ];
        Ok(Self { includes: each("include"), libraries: each("lib"), names, folder })
    }

    /// `first`, then NVIDIA's libraries, then wherever the caller's loader looks.
    fn search_path(&self, first: Option<&Path>) -> Result<Variables> {
        let inherited = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        let inherited = env::split_paths(&inherited).filter(|folder| folder.is_absolute());
        let folders = first.map(Path::to_owned).into_iter().chain(self.libraries.clone());
        Ok(vec![("LD_LIBRARY_PATH", env::join_paths(folders.chain(inherited))?.into())])
    }

    /// Builds the double. `lib/but-nvrtc` has all of its names but that one, and `lib/driver-alone` only the first.
    fn double(&self) -> Result<PathBuf> {
        let but_nvrtc = self.names[..2].iter().map(|name| format!("but-nvrtc/{name}"));
        let others = [format!("driver-alone/{}", self.names[0]), "libhipcpu.so".into()];
        let links: Vec<_> = self.names.iter().cloned().chain(but_nvrtc).chain(others).collect();
        let sources = &["common", "cuda-double"];
        rigs::prepare_kernels(&self.folder)?;
        Library { soname: "libcuda-double.so", sources, includes: &self.includes, links: &links }
            .build(&self.folder.join("lib"))
    }

    /// Builds the double's watcher in `watched`.
    fn watcher(&self) -> Result<Variables> {
        let Self { folder, includes, names, .. } = self;
        rigs::watcher(&folder.join("watched"), "watcher/cuda.cpp", includes, names, self.double()?)
    }

    /// Runs on whatever is in `libraries`, a folder of this toolkit's.
    fn standing_in(&self, libraries: &str) -> Result<Setting> {
        let search_path = self.search_path(Some(&self.folder.join(libraries)))?;
        Ok(Setting::new("cufft", search_path)
            .with(vec![("HIPCPU_DIR", self.folder.clone()), rigs::uncached()]))
    }
}

/// Gives the variables that select the double.
pub fn install(options: &Options) -> Result<Variables> {
    let toolkit = Toolkit::install(options)?;
    toolkit.double()?;
    Ok(toolkit.standing_in("lib")?.variables)
}

/// The same, for the default release.
pub fn double() -> Result<Variables> {
    install(&Options { cuda: Release::Cuda13, conda: false })
}

/// The compiler flags of a C program that calls the double, and the variables with which it also finds
/// the libraries in `lib`. If it `is_watched`, anyfft's calls go through the watcher.
pub fn double_for_c(lib: &Path, is_watched: bool) -> Result<(Vec<String>, Variables)> {
    let toolkit = Toolkit::install(&Options { cuda: Release::Cuda13, conda: false })?;
    let includes = toolkit.includes.iter().map(|folder| format!("-isystem{}", folder.display()));
    let flags = includes.chain([toolkit.double()?.display().to_string()]).collect();
    let (folder, mut variables) =
        if is_watched { ("watched", toolkit.watcher()?) } else { ("lib", Vec::new()) };
    let search_path = env::join_paths([lib, &toolkit.folder.join(folder)])?.into();
    variables.extend([
        ("LD_LIBRARY_PATH", search_path),
        ("HIPCPU_DIR", toolkit.folder),
        rigs::uncached(),
    ]);
    Ok((flags, variables))
}

pub fn accept(options: &Options, runner_arguments: &[String]) -> Result<ExitCode> {
    let toolkit = Toolkit::install(options)?;
    bindings::check(Vendor::Nvidia, &toolkit.includes)?;

    toolkit.standing_in("watched")?.with(toolkit.watcher()?).test("faults::cufft")?;
    toolkit.standing_in("lib/but-nvrtc")?.test("real_compilers::nvrtc")?;
    toolkit.standing_in("lib")?.test("installations::cuda::")?;
    if options.conda {
        let prefix = conda_packages("cuda-conda", &["libcufft=12.4", "cuda-nvrtc=13.4"])?;
        toolkit
            .standing_in("lib")?
            .with(vec![("CUDA_FROM_CONDA", prefix)])
            .test("installations::conda")?;
    }

    let has_gpu =
        Command::new("nvidia-smi").arg("--list-gpus").output().is_ok_and(|it| it.status.success());
    let setting = if has_gpu {
        Setting::new("cufft", toolkit.search_path(None)?)
    } else {
        eprintln!("There is no NVIDIA GPU, so this runs on the test double and not on cuFFT.");
        toolkit.standing_in("lib")?
    };
    setting.test("cufft::")?;
    setting.conformance(runner_arguments)
}
