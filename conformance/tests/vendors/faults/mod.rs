//! Each call that a backend makes of its vendor is made to fail, in turn.

mod watcher;

use anyfft::backend::{Backend, Location};
use anyfft::{Complex, Descriptor, Device, Error, Result};
use fft_cufft::Cufft;
use fft_rocfft::Rocfft;
use watcher::{Role, function};

use crate::common::{self, Counted};

/// In the driver, in HIP and in cuFFT alike.
const OUT_OF_MEMORY: i32 = 2;
/// No library lists it, as one from a later release would not be.
const UNKNOWN: i32 = 12345;

/// Makes every call that a backend can, on its first device and its second.
fn program<B: Backend<Device: Counted>>() -> Result<()> {
    let backend = B::open(0)?;
    let first = Device::from_backend(backend.clone())?;
    common::pipeline(&first, &backend)?;

    let second = Device::from_backend(B::open(1)?)?;
    let plan = Descriptor::complex_forward::<f32>([8]).input_strides([-1]).plan(&second)?;
    let mut spectrum = [Complex::<f32>::ZERO; 8];
    plan.execute(&[Complex::new(1.0_f32, 0.0); 8], &mut spectrum)?;
    assert_eq!(spectrum[0].re, 8.0);

    let (own, other) = (second.zeros::<u8>(8)?, first.zeros::<u8>(8)?);
    assert_eq!(second.locate(own.address())?, Location::Own);
    assert_eq!(second.locate(other.address())?, Location::Sibling(0));
    second.synchronize()
}

/// `survivable` are the functions whose failure need not fail the program, which checks its results.
fn every_failure_is_an_error_and_leaks_nothing<B: Backend<Device: Counted>>(survivable: &[&str]) {
    // The libraries load now, since they only do so once.
    B::devices().unwrap();
    let mut injected = 0;
    // These are only called while the libraries load.
    let is_for_loading = |name: &str| name.to_lowercase().contains("version");
    let is_fallible = |function: &watcher::Function| {
        function.record().role != Role::Reports && !is_for_loading(function.name())
    };
    for function in watcher::functions().filter(is_fallible) {
        let (name, role) = (function.name(), function.record().role);
        let mut errors = 0;
        for nth in 1.. {
            let outcomes = [OUT_OF_MEMORY, UNKNOWN].map(|status| {
                let outcome = function.failing(nth, status, program::<B>);
                assert_eq!(watcher::handles(), 0, "after call {nth} of {name}: {outcome:?}");
                outcome
            });
            let [Some(short), Some(unknown)] = outcomes else {
                assert!(nth > 1, "{name} is never called");
                break;
            };
            injected += 2;
            match unknown {
                Err(error) => {
                    errors += 1;
                    let message = error.to_string();
                    assert!(
                        message.contains(name) && message.contains("12345"),
                        "{name}: {message}"
                    );
                }
                // A drop has no one to tell.
                Ok(()) => assert!(
                    role == Role::Releases || survivable.contains(&name),
                    "call {nth} of {name}"
                ),
            }
            if name.contains("alloc") || name.ends_with("Alloc") || name.starts_with("cuMemAlloc") {
                assert!(
                    matches!(short, Err(Error::OutOfMemory { .. }) | Ok(())),
                    "{name}: {short:?}"
                );
            }
        }
        println!("{name}: {errors} errors");
    }
    assert!(injected > 400, "only {injected} failures were injected");
    program::<B>().unwrap();
}

#[test]
#[ignore = "cargo xtask accept cufft"]
fn cufft_fails_cleanly() {
    // Entering the device and waiting are part of drops too, and a query only tidies a list. The mode only
    // matters during a capture.
    let survivable = [
        "cuCtxPushCurrent_v2",
        "cuEventSynchronize",
        "cuEventQuery",
        "cuThreadExchangeStreamCaptureMode",
    ];
    every_failure_is_an_error_and_leaks_nothing::<Cufft>(&survivable);
}

#[test]
#[ignore = "cargo xtask accept rocfft"]
fn rocfft_fails_cleanly() {
    // With no device, `rocfft_setup` would abort.
    let outcome = function("hipGetDeviceCount").failing(1, 100, || Rocfft::open(0).map(drop));
    assert!(matches!(outcome, Some(Err(Error::Unavailable { .. }))), "{outcome:?}");
    assert_eq!(function("rocfft_setup").record().calls, 0);

    // As for cuFFT. And lowering finds another way around a plan that is refused.
    let survivable = [
        "hipGetDevice",
        "hipSetDevice",
        "hipEventSynchronize",
        "hipEventQuery",
        "hipThreadExchangeStreamCaptureMode",
        "rocfft_plan_create",
    ];
    every_failure_is_an_error_and_leaks_nothing::<Rocfft>(&survivable);

    let (device, _) = common::open::<Rocfft>();
    let plans = function("rocfft_plan_create");
    let before = plans.record().calls;
    // A length of zero would hang it.
    assert!(Descriptor::complex_forward::<f32>([0]).plan(&device).is_err());
    assert_eq!(plans.record().calls, before);
    std::thread::scope(|scope| {
        for length in [8, 12, 64, 1009] {
            let device = &device;
            scope.spawn(move || {
                (1..20).for_each(|batch| {
                    Descriptor::complex_forward::<f32>([length])
                        .batch(batch)
                        .in_place()
                        .plan(device)
                        .unwrap();
                })
            });
        }
    });
    assert_eq!(plans.record().most_at_once, 1);
}

fn only_a_lowered_plan_compiles<B: Backend<Device: Counted>>(compile: &str) {
    let ((device, _), compilations) = (common::open::<B>(), || function(compile).record().calls);
    let (native, before) = (Descriptor::complex_forward::<f32>([8]), compilations());
    common::assert_conforms(&device, &native);
    assert_eq!(compilations(), before);
    common::assert_conforms(&device, &native.input_strides([-1]));
    assert_eq!(compilations(), before + 1);
}

#[test]
#[ignore = "cargo xtask accept cufft"]
fn cufft_only_compiles_for_a_lowered_plan() {
    only_a_lowered_plan_compiles::<Cufft>("nvrtcCompileProgram");
}

#[test]
#[ignore = "cargo xtask accept rocfft"]
fn rocfft_only_compiles_for_a_lowered_plan() {
    only_a_lowered_plan_compiles::<Rocfft>("hiprtcCompileProgram");
}

/// From 1.0.38 rocFFT gives the workspace's size for the current device, which is none on another.
#[test]
#[ignore = "cargo xtask accept rocfft"]
fn rocfft_is_only_called_on_the_plans_device() {
    let second = Device::from_backend(Rocfft::open(1).unwrap()).unwrap();
    common::assert_conforms(&second, &Descriptor::complex_forward::<f32>([1009]).in_place());
    drop(second);
    let is_about_a_plan =
        |name: &str| name.starts_with("rocfft_plan") || name.starts_with("rocfft_exec");
    let devices = watcher::functions().filter(|it| is_about_a_plan(it.name()));
    let devices = Vec::from_iter(devices.map(|it| (it.name(), it.record().last_device)));
    assert!(devices.len() > 10 && devices.iter().all(|(_, device)| *device == 1), "{devices:?}");
}
