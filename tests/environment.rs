//! The environment variables. Each case runs `probe` in a process of its own.
#![cfg(feature = "cpu")]

use std::process::Command;

use anyfft::{Descriptor, Device, Error};
use fft_cpu::Simd;

#[test]
#[ignore = "the other tests run it, each with its own environment"]
fn probe() {
    let plan =
        Device::best().and_then(|device| Descriptor::complex_forward::<f32>([257]).plan(&device));
    match plan {
        Ok(plan) => println!("ran on {}", plan.device_info()),
        Err(error) => println!("refused: {error}"),
    }
}

/// What `probe` prints on standard output and on standard error.
fn probe_with(variable: &str, value: &str) -> [String; 2] {
    let mut command = Command::new(std::env::current_exe().unwrap());
    for name in ["ANYFFT_BACKEND", "ANYFFT_SIMD", "ANYFFT_VERBOSE"] {
        command.env_remove(name);
    }
    let no_gpus = [
        ("CUDA_VISIBLE_DEVICES", "-1"),
        ("HIP_VISIBLE_DEVICES", "-1"),
        ("ONEAPI_DEVICE_SELECTOR", "*:cpu"),
    ];
    let output = command
        .envs(no_gpus)
        .env(variable, value)
        .args(["probe", "--exact", "--ignored", "--nocapture"])
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}

#[track_caller]
fn assert_prints(variable: &str, value: &str, expected: &str) {
    let [printed, _] = probe_with(variable, value);
    assert!(printed.contains(expected), "{printed}");
}

#[test]
fn a_named_backend_is_used_or_refused_and_never_swapped() {
    assert_prints("ANYFFT_BACKEND", " CPU:0 ", "ran on cpu:0");
    assert_prints("ANYFFT_BACKEND", "", "ran on cpu:0");
    assert_prints("ANYFFT_BACKEND", "cpu:1", "refused: cpu is unavailable: it has no device 1");
    assert_prints("ANYFFT_BACKEND", "cufft", "refused: cufft is unavailable");
    assert_prints("ANYFFT_BACKEND", "fftw", "invalid ANYFFT_BACKEND `fftw`: must be one of cufft,");
    assert_prints("ANYFFT_BACKEND", "cpu:first", "invalid ANYFFT_BACKEND `cpu:first`");
}

#[test]
fn a_named_instruction_set_is_used_or_refused() {
    for simd in Simd::ALL {
        let expected = match simd.is_available() {
            true => format!(", {simd})"),
            false => format!("refused: cpu is unavailable: this processor has no {simd}"),
        };
        assert_prints("ANYFFT_SIMD", &simd.as_str().to_uppercase(), &expected);
    }
    assert_prints("ANYFFT_SIMD", "sse", "invalid ANYFFT_SIMD `sse`: must be one of");
}

#[test]
fn verbose_tells_of_the_choice_and_the_plan() {
    let [_, told] = probe_with("ANYFFT_VERBOSE", "1");
    for expected in ["passed over: cufft", "chose cpu:0", "complex_forward_len_257", "Rader"] {
        assert!(told.contains(expected), "{told}");
    }
    assert_eq!(probe_with("ANYFFT_VERBOSE", "0")[1], "");
}

#[test]
fn every_backend_is_listed_with_its_devices_or_a_reason() {
    let backends = anyfft::backends();
    let names: Vec<_> = backends.iter().map(|backend| backend.name()).collect();
    assert_eq!(names, ["cufft", "rocfft", "onemkl", "wgpu", "cpu"]);
    for backend in backends {
        match (backend.devices(), Device::named(backend.name())) {
            (Ok(devices), Ok(device)) => assert_eq!(&devices[0], device.info()),
            (Err(listed @ Error::Unavailable { .. }), Err(opened)) => assert_eq!(listed, &opened),
            other => panic!("{other:?}"),
        }
    }
    assert_eq!(Device::cpu(), Device::named("cpu:0"));
}
