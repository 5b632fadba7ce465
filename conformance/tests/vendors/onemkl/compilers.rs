//! Lowering's kernels under Intel's real compiler for GPUs, without it, and in the cache.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyfft::{Descriptor, Device, Error};
use fft_onemkl::{OneMkl, Variant};

use super::fresh::{again, assert_passed, assert_passes, role};
use crate::common::{assert_conforms, open};

/// It needs one kernel, a copy.
fn reversed() -> Descriptor {
    Descriptor::complex_forward::<f32>([12]).input_strides([-1])
}

fn with_ocloc() -> Device {
    Device::from_backend(OneMkl::open_with_ocloc(0).unwrap()).unwrap()
}

fn ocloc_prefix() -> PathBuf {
    env::var_os("OCLOC_PREFIX").expect("OCLOC_PREFIX is set").into()
}

/// The calling test, with ocloc installed but for the libraries whose names start with `missing`.
fn again_with_ocloc(role: &str, missing: Option<&str>, cache: &Path) -> Command {
    let own = ocloc_prefix().join("lib/x86_64-linux-gnu");
    let folders = [&own, Path::new("/usr/lib/x86_64-linux-gnu"), Path::new("/usr/local/lib")];
    let files = folders.into_iter().flat_map(fs::read_dir).flatten().map(Result::unwrap);
    let hidden = files.filter(|file| {
        missing.is_some_and(|start| file.file_name().to_string_lossy().starts_with(start))
    });
    let mut command = again(role, &Vec::from_iter(hidden.map(|file| file.path())));
    command.env("LD_LIBRARY_PATH", own).env("ANYFFT_KERNEL_CACHE", cache);
    command
}

#[test]
#[ignore = "cargo xtask accept onemkl"]
fn ocloc_compiles_every_kernel_for_gpus_with_and_without_double() {
    if role().is_none() {
        return assert_passes(&mut again_with_ocloc("compile", None, Path::new("off")));
    }
    let folder = tempfile::tempdir().unwrap();
    let ocloc = |arguments: &[&str]| {
        let mut command = Command::new(ocloc_prefix().join("bin/ocloc"));
        command.args(["-q", "-output", "out", "-output_no_suffix", "-exclude_ir"]).args(arguments);
        let output = command.current_dir(&folder).output().unwrap();
        // With `-q` it prints only warnings and errors.
        assert!(output.status.success() && output.stdout.is_empty(), "{command:?}: {output:?}");
    };
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/../fft-onemkl/src/kernels.cl");
    for variant in Variant::all() {
        fs::write(folder.path().join("in.spv"), variant.spirv().unwrap()).unwrap();
        for (gpu, has_double) in [("pvc", true), ("dg2", false)] {
            if variant.is_double() && !has_double {
                continue;
            }
            // The first step of OpenCL's driver, and then what Level Zero's does with our SPIR-V.
            let options = variant.definitions() + " -Werror";
            ocloc(&["-device", gpu, "-file", source, "-spv_only", "-options", &options]);
            let options = "-ze-opt-greater-than-4GB-buffer-required";
            ocloc(&["-device", gpu, "-file", "in.spv", "-spirv_input", "-options", options]);
            let binary = folder.path().join("out");
            let (code, name) = (fs::read(&binary).unwrap(), variant.name().to_bytes_with_nul());
            assert!(code.windows(name.len()).any(|it| it == name), "{variant:?} for {gpu}");
            fs::remove_file(binary).unwrap();
        }
    }
}

#[test]
#[ignore = "cargo xtask accept onemkl"]
fn the_spirv_for_level_zero_computes_rightly_and_is_cached() {
    if role().is_none() {
        let cache = tempfile::tempdir().unwrap();
        assert_passes(&mut again_with_ocloc("all", None, cache.path()));
        // Without its front end, the same ocloc can compile nothing.
        return assert_passes(&mut again_with_ocloc("one", Some("libigdfcl"), cache.path()));
    }
    let device = with_ocloc();
    assert_conforms(&device, &reversed());
    if role().unwrap() == "all" {
        for (token, step) in [
            ("real_inverse_len_4_6_double_disposable", "elements Hermitian"),
            ("real_to_real_len_8_half_kinds_dct2", "blend"),
        ] {
            let descriptor: Descriptor = token.parse().unwrap();
            if device.info().supports(descriptor.precision()) {
                assert!(descriptor.plan(&device).unwrap().explain().contains(step));
                assert_conforms(&device, &descriptor);
            }
        }
    }
}

#[test]
#[ignore = "cargo xtask accept onemkl"]
fn without_ocloc_only_plans_with_kernels_fail_and_say_what_to_install() {
    let Some(missing) = role() else {
        return ["libocloc", "libigdfcl", "libigc", "libopencl-clang"].into_iter().for_each(
            |missing| {
                assert_passes(&mut again_with_ocloc(missing, Some(missing), Path::new("off")));
            },
        );
    };
    let device = with_ocloc();
    let error = reversed().plan(&device).unwrap_err();
    assert!(matches!(error, Error::Unsupported { .. }), "{missing}: {error}");
    assert!(error.to_string().contains("install the package intel-ocloc"), "{missing}: {error}");

    assert_conforms(&device, &Descriptor::complex_forward::<f32>([12]));
    let (queue, mut data) = (device.create_queue().unwrap(), device.zeros::<f32>(8).unwrap());
    let error = queue.scale(2.0, &mut data).unwrap_err();
    assert!(error.to_string().contains("install the package intel-ocloc"), "{missing}: {error}");

    // The check of a smaller copy would go on to arithmetic.
    for token in
        ["copy_len_400_600_single", "copy_len_240000_half_istride_1_CP_ostride_1_CP_ooffset_3_5"]
    {
        let descriptor: Descriptor = token.parse().unwrap();
        assert!(descriptor.plan(&device).unwrap().explain().contains("kernel: copy"));
        assert_conforms(&device, &descriptor);
    }
}

#[test]
#[ignore = "cargo xtask accept onemkl"]
fn processes_share_opencl_binaries_and_replace_a_damaged_one() {
    if role().is_some() {
        return assert_conforms(&open::<OneMkl>().0, &reversed());
    }
    let cache = tempfile::tempdir().unwrap();
    let start = || {
        let mut command = again("run", &[]);
        command.env("ANYFFT_KERNEL_CACHE", cache.path()).env("ONEAPI_DEVICE_SELECTOR", "opencl:*");
        command.spawn().unwrap()
    };
    // A file that is written again is a new file.
    let only_file = || {
        let files = Vec::from_iter(cache.path().read_dir().unwrap().map(Result::unwrap));
        assert_eq!(files.len(), 1, "{files:?}");
        (files[0].path(), files[0].metadata().unwrap().ino())
    };
    [start(), start()].into_iter().for_each(assert_passed);
    let written = only_file();
    assert_passed(start());
    assert_eq!(only_file(), written);

    fs::File::options().write(true).open(&written.0).unwrap().set_len(100).unwrap();
    assert_passed(start());
    assert_ne!(only_file(), written);
}
