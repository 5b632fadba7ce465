//! What anyfft asks of a system. Each either works, or degrades as documented where the target lacks it.

use std::fs;
use std::io::ErrorKind;

use anyfft::{Complex, Descriptor, Device, Error, wisdom};
use anyfft_conformance::{Case, Outcome, Signal};

use crate::Result;

const HAS_THREADS: bool = cfg!(not(target_family = "wasm"));
const HAS_CLOCK_AND_FILES: bool = cfg!(not(target_os = "unknown"));

pub fn check(device: &Device) -> Result<()> {
    threads(device)?;
    measuring_and_wisdom(device)?;
    memory(device);
    vendors();
    Ok(())
}

fn assert_right(device: &Device, descriptor: &Descriptor) {
    let outcome =
        anyfft_conformance::check(device, &Case::new(descriptor.clone(), Signal::Random, 1));
    assert!(matches!(outcome, Outcome::Passed { .. }), "{descriptor}: {outcome:?}");
}

fn threads(device: &Device) -> Result<()> {
    let has_cores = HAS_THREADS && std::thread::available_parallelism()?.get() > 1;
    for threads in [0, 2] {
        let descriptor = Descriptor::complex_forward::<f64>([128, 128]).threads(threads);
        let steps = descriptor.plan(device)?.steps();
        assert_eq!(steps.iter().any(|step| step.to_string().contains(" threads")), has_cores);
        assert_right(device, &descriptor);
    }
    Ok(())
}

fn measuring_and_wisdom(device: &Device) -> Result<()> {
    const FILE: &str = "wisdom of é.txt";
    let descriptor = Descriptor::complex_forward::<f32>([360]).expected_calls(1_000_000);
    assert_right(device, &descriptor);
    assert_eq!(wisdom::covers(&descriptor)?, HAS_CLOCK_AND_FILES);

    let text = wisdom::export();
    if HAS_CLOCK_AND_FILES {
        // A second name for the old file shows that it is replaced, and not overwritten.
        fs::write(FILE, "old")?;
        fs::hard_link(FILE, "link")?;
        wisdom::save(FILE)?;
        assert_eq!(fs::read_to_string("link")?, "old");
        wisdom::forget();
        assert!(!wisdom::covers(&descriptor)?);
        wisdom::load(FILE)?;
        fs::remove_file(FILE)?;
        assert!(wisdom::covers(&descriptor)?);
        assert!(matches!(wisdom::load(FILE), Err(Error::Io { kind: ErrorKind::NotFound, .. })));
    } else {
        for outcome in [wisdom::save(FILE), wisdom::load(FILE)] {
            assert!(matches!(outcome, Err(Error::Io { kind: ErrorKind::Unsupported, .. })));
        }
    }
    assert_eq!(wisdom::export(), text);

    wisdom::import(include_str!("../../../tests/stored/wisdom-1.txt"))?;
    assert!(wisdom::export().len() > text.len());
    Ok(())
}

/// With 32 bits, sizes overflow and memory ends far sooner.
fn memory(device: &Device) {
    let most = isize::MAX as usize;
    for length in [usize::MAX, most / 2, most / 16, most / 16 - 4] {
        let lengths = [[length, 1], [length / 3, 3]];
        for descriptor in lengths.map(Descriptor::complex_forward::<f64>) {
            let call = |plan: anyfft::Plan| {
                plan.execute(&[Complex::<f64>::ZERO], &mut [Complex::<f64>::ZERO])
            };
            assert!(descriptor.plan(device).and_then(call).is_err(), "{descriptor}");
        }
    }
}

fn vendors() {
    for name in ["cufft", "onemkl", "rocfft"] {
        let device = Device::named(name);
        assert!(matches!(device, Err(Error::Unavailable { .. })), "{name}: {device:?}");
    }
}
