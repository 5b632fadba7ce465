//! Where ROCm is on Linux.

use std::path::PathBuf;

use fft_gpu::installation::{matching, named_by, open_first, prefixes, site_packages};
use fft_gpu::loader::Library;

use super::Installation;

pub const LINUX: Installation = Installation {
    open_rocfft,
    // Before 5.4, rocFFT has no scale.
    how_to_install: "install ROCm 5.4 or later with rocFFT, and set ROCM_PATH if it is not in a usual place",
    needs: "it needs an AMD GPU, the amdgpu driver, and access to /dev/kfd",
};

/// The major versions of ROCm, which HIP's libraries have in their names. rocFFT's is always 0.
const RELEASES: [u32; 3] = [7, 6, 5];
const FILE: &str = "librocfft.so.0";

/// From `ROCM_PATH`, else from where the loader looks, else from ROCm's usual place, pip or conda.
fn open_rocfft() -> Result<&'static Library, String> {
    let named = named_by("ROCM_PATH").map(|root| root.join("lib"));
    // A ROCm that was moved may not find its own parts, but the loader reuses what is loaded.
    for folder in named.iter().filter(|_| !cfg!(feature = "hip-sys")) {
        for stem in ["libamdhip64", "libhiprtc"] {
            // SAFETY: AMD's libraries are made to be loaded. If rocFFT needs this one, it says so.
            let _ = unsafe { open_first(RELEASES.map(|n| folder.join(format!("{stem}.so.{n}")))) };
        }
    }
    // AMD's own wheels, and PyTorch's, whose copy may have no number in its name.
    let wheels = site_packages().into_iter().flat_map(|packages| {
        let patterns = ["_rocm_sdk_libraries*/lib/librocfft.so.0", "torch/lib/librocfft.so*"];
        patterns.into_iter().flat_map(move |pattern| matching(&packages, pattern))
    });
    let conda = prefixes().into_iter().map(|prefix| prefix.join("lib"));
    // A program that links HIP most likely has it from /opt/rocm, and a wheel would bring a second HIP.
    let first = named
        .into_iter()
        .chain(["", "/opt/rocm/lib"].map(PathBuf::from))
        .map(|folder| folder.join(FILE));
    let last = conda.chain(matching("/opt", "rocm-*/lib")).map(|folder| folder.join(FILE));
    // SAFETY: as above.
    unsafe { open_first(first.chain(wheels).chain(last)) }
}
