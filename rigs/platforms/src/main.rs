//! One program for every platform, even one that has no command line for the conformance runner.
//!
//! | Arguments | What it does |
//! |---|---|
//! | `check LEVEL EVERY` | Checks threads, measuring, files and absent vendors, and then one in `EVERY` of the standard suite's cases. The engine must be at the SIMD level `LEVEL` |
//! | `race [WORD...]` | Races rustfft on the cases whose names have all the words |

mod host;
#[cfg(feature = "race")]
mod race;
mod services;

use std::error::Error;
use std::process::ExitCode;

use anyfft::Device;
use anyfft_conformance::{Outcome, Suite};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    std::panic::set_hook(Box::new(|panic| host::print(&panic.to_string())));
    let arguments = host::arguments();
    let outcome = match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["check", level, every] => check(level, every),
        #[cfg(feature = "race")]
        ["race", ref words @ ..] => race::run(words),
        _ => Err("the arguments must be `check LEVEL EVERY`, or with that feature `race`".into()),
    };
    outcome.map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        host::print(&format!("error: {error}"));
        ExitCode::FAILURE
    })
}

fn check(level: &str, every: &str) -> Result<()> {
    let device = Device::best()?;
    assert!(device.to_string().ends_with(&format!("{level})")), "the best device is {device}");
    services::check(&device)?;
    let (mut passed, mut failed) = (0, 0);
    for case in
        Suite::Standard.cases(1).iter().step_by(every.parse::<std::num::NonZero<_>>()?.get())
    {
        match anyfft_conformance::check(&device, case) {
            Outcome::Passed { .. } => passed += 1,
            outcome => {
                failed += 1;
                host::print(&format!("{}: {outcome:?}", case.descriptor()));
            }
        }
    }
    host::print(&format!("{device}: {passed} passed, {failed} failed"));
    if failed == 0 { Ok(()) } else { Err("the suite failed".into()) }
}
