//! What NVIDIA's packages call their files, and the folders that hold them, on each system.

use std::ffi::c_int;
use std::path::PathBuf;

use fft_gpu::installation::named_by;

/// Each file's name comes from the version of CUDA.
pub struct Layout {
    pub driver: &'static str,
    pub fft: fn(c_int) -> String,
    pub compiler: fn(c_int) -> String,
    pub compilers_builtins: fn([c_int; 2]) -> String,
    /// nvJitLink, where cuFFT cannot find it alone.
    pub linker: Option<fn(c_int) -> String>,
    /// The variables that a user would set to have them found.
    pub variables: &'static str,
    pub in_toolkit: &'static [&'static str],
    pub in_conda: &'static [&'static str],
    /// Patterns. CUDA 12 has a folder for each wheel, and CUDA 13 has one for all.
    pub in_wheels: &'static [&'static str],
    /// Patterns for the installers' usual places, under `system_root`.
    pub in_system: &'static [&'static str],
    pub system_root: fn() -> Option<PathBuf>,
}

pub const LAYOUT: Layout = if cfg!(windows) { WINDOWS } else { LINUX };

const LINUX: Layout = Layout {
    driver: "libcuda.so.1",
    fft: |release| format!("libcufft.so.{}", release - 1),
    compiler: |release| format!("libnvrtc.so.{release}"),
    compilers_builtins: |[major, minor]| format!("libnvrtc-builtins.so.{major}.{minor}"),
    linker: None,
    variables: "CUDA_HOME or LD_LIBRARY_PATH",
    in_toolkit: &["lib64", "lib"],
    in_conda: &["lib"],
    in_wheels: &["nvidia/cu*/lib"],
    in_system: &[
        "usr/local/cuda/lib*",
        "usr/local/cuda-*/lib64",
        "opt/cuda/lib64",
        "opt/nvidia/hpc_sdk/*/*/*/lib64",
    ],
    system_root: || Some(PathBuf::new()),
};

/// CUDA 13 moved its libraries from `bin` to a folder for the architecture.
const WINDOWS: Layout = Layout {
    driver: "nvcuda.dll",
    fft: |release| format!("cufft64_{}.dll", release - 1),
    compiler: |release| format!("nvrtc64_{release}0_0.dll"),
    compilers_builtins: |[major, minor]| format!("nvrtc-builtins64_{major}{minor}.dll"),
    linker: Some(|release| format!("nvJitLink_{release}0_0.dll")),
    variables: "CUDA_PATH or PATH",
    in_toolkit: &["bin/x64", "bin"],
    in_conda: &["Library/bin/x64", "Library/bin"],
    in_wheels: &["nvidia/cu*/bin/x86_64", "nvidia/cu*/bin", "nvidia/nvjitlink/bin", "torch/lib"],
    in_system: &[
        "NVIDIA GPU Computing Toolkit/CUDA/v*/bin/x64",
        "NVIDIA GPU Computing Toolkit/CUDA/v*/bin",
    ],
    system_root: || named_by("ProgramFiles"),
};

#[test]
fn every_library_of_the_wheels_for_windows_is_found() {
    let in_12_9 = [
        "nvidia/cufft/bin/cufft64_11.dll",
        "nvidia/cuda_nvrtc/bin/nvrtc64_120_0.dll",
        "nvidia/cuda_nvrtc/bin/nvrtc-builtins64_129.dll",
        "nvidia/nvjitlink/bin/nvJitLink_120_0.dll",
    ];
    let in_13_5 = [
        "nvidia/cu13/bin/x86_64/cufft64_12.dll",
        "nvidia/cu13/bin/x86_64/nvrtc64_130_0.dll",
        "nvidia/cu13/bin/x86_64/nvrtc-builtins64_135.dll",
        "nvidia/cu13/bin/x86_64/nvJitLink_130_0.dll",
    ];
    let Layout { fft, compiler, compilers_builtins, linker, in_wheels, .. } = WINDOWS;
    for (version @ [major, _], files) in [([12, 9], in_12_9), ([13, 5], in_13_5)] {
        let packages = tempfile::tempdir().unwrap();
        let files = files.map(|file| packages.path().join(file));
        files.iter().for_each(|file| std::fs::create_dir_all(file).unwrap());
        let folders = fft_gpu::installation::matching_each([packages.path().into()], in_wheels);
        let find = |name| folders.iter().map(|it| it.join(&name)).find(|file| file.exists());
        let names =
            [fft(major), compiler(major), compilers_builtins(version), linker.unwrap()(major)];
        assert_eq!(names.map(find), files.map(Some));
    }
}
