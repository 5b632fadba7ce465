//! Checks any anyfft backend against the whole contract, with rustfft in `f64` as the oracle.
//!
//! ```
//! use anyfft::{Descriptor, Device};
//! use anyfft_conformance::{Case, Outcome, Signal, check};
//!
//! let device = Device::cpu()?; // or `Device::from_backend(yours)`
//! let case = Case::new(Descriptor::real_inverse::<f32>([6, 35]).in_place(), Signal::Random, 7);
//! let outcome = check(&device, &case);
//! assert!(matches!(outcome, Outcome::Passed { .. }), "{outcome:?}");
//! # Ok::<(), anyfft::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Say what to run, and on which data | [`Case`], [`Signal`] |
//! | Generate cases | [`Suite`] |
//! | Check one | [`check`](check()), which gives an [`Outcome`] |
//! | Give your own backend the `fft-conformance` command | [`run_command`] |

#![cfg_attr(target_family = "wasm", allow(dead_code, reason = "some of it only serves the runner"))]

#[cfg(all(doctest, feature = "cpu"))]
#[doc = include_str!("../../docs/conformance.md")]
struct Manual;

mod arguments;
mod case;
mod check;
mod oracle;
mod outcome;
mod random;
#[cfg(not(target_family = "wasm"))]
mod runner;
mod signal;
mod subject;
mod suite;

pub use case::Case;
pub use check::check;
pub use outcome::{Failure, Outcome, Violation};
#[cfg(not(target_family = "wasm"))]
pub use runner::run_command;
pub use signal::Signal;
pub use suite::Suite;
