//! Where ROCm is on Windows.

use std::path::{Path, PathBuf};

use fft_gpu::installation::{
    loaders_path, matching_each, named_by, open_first, prefixes, site_packages,
};
use fft_gpu::loader::Library;

use super::Installation;

pub const WINDOWS: Installation = Installation {
    open_rocfft,
    how_to_install: "install AMD's HIP SDK 6 or 7 with rocFFT, and set HIP_PATH if it is not in a usual place",
    needs: "it needs an AMD GPU and its driver",
};

/// From `HIP_PATH` or `ROCM_PATH`, else from where the loader looks, else from pip, conda or the SDK's usual place.
fn open_rocfft() -> Result<&'static Library, String> {
    let named = ["HIP_PATH", "ROCM_PATH"].into_iter().filter_map(named_by);
    let folders = (named.map(|root| root.join("bin")))
        .chain(loaders_path())
        .chain(matching_each(site_packages(), &["_rocm_sdk_libraries*/bin"]))
        .chain(prefixes().into_iter().map(|prefix| prefix.join("Library/bin")))
        .chain(matching_each(named_by("ProgramFiles"), &["AMD/ROCm/*/bin"]));
    // The loader finds rocFFT's imports beside it, or among what is loaded. Only a rocFFT whose turn has come
    // gets its own loaded, since they would also serve any other.
    let files = folders.map(|folder| folder.join("rocfft.dll")).inspect(|rocfft| {
        for import in imports_in_other_wheel(rocfft) {
            // SAFETY: AMD's libraries are made to be loaded. If this one does not, nor does rocFFT.
            let _ = unsafe { open_first([import]) };
        }
    });
    // SAFETY: as above.
    unsafe { open_first(files) }
}

/// HIP and hipRTC, if `rocfft` is a file of AMD's wheels. They have names such as `amdhip64_7.dll` and `hiprtc0701.dll`.
fn imports_in_other_wheel(rocfft: &Path) -> Vec<PathBuf> {
    let is_wheel = |folder: &&Path| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with("_rocm_sdk_libraries") && rocfft.is_file()
    };
    let packages = rocfft.ancestors().nth(2).filter(is_wheel).and_then(Path::parent);
    let patterns = ["_rocm_sdk_core*/bin/amdhip64*.dll", "_rocm_sdk_core*/bin/hiprtc[0-9]*.dll"];
    matching_each(packages.map(Path::to_owned), &patterns)
}

#[test]
fn only_the_rocfft_of_a_wheel_gets_the_hip_of_the_wheel_beside_it() {
    let packages = tempfile::tempdir().unwrap();
    let [hip, compiler, _, of_wheel, other] = [
        "_rocm_sdk_core/bin/amdhip64_7.dll",
        "_rocm_sdk_core/bin/hiprtc0701.dll",
        "_rocm_sdk_core/bin/hiprtc-builtins0701.dll",
        "_rocm_sdk_libraries_gfx1151/bin/rocfft.dll",
        "other/bin/rocfft.dll",
    ]
    .map(|file| {
        let file = packages.path().join(file);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(&file, "").unwrap();
        file
    });
    assert_eq!(imports_in_other_wheel(&of_wheel), [hip, compiler]);
    for rocfft in [other, "rocfft.dll".into(), of_wheel.with_file_name("absent.dll")] {
        assert!(imports_in_other_wheel(&rocfft).is_empty(), "{rocfft:?}");
    }
}
