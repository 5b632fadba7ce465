//! The FFTW 3 ABI. `docs/fftw.md` lists how it differs from FFTW.
//!
//! `exports/` is compiled once for each precision, under that precision's names. The rest knows the
//! precision only as a value.

mod distributed;
mod local;
mod plan;
mod planner;
mod shape;
mod wisdom;

use std::io::Write;

macro_rules! precision {
    ($module:ident: $precision:ident, $c:literal, $fortran:literal) => {
        #[path = "exports"]
        #[allow(clippy::duplicate_mod, reason = "it is the same code under other names")]
        mod $module {
            use super::planner::Planner;

            static PLANNER: Planner = Planner::new(anyfft::Precision::$precision);

            macro_rules! c_name {
                ($name:ident) => {
                    concat!($c, stringify!($name))
                };
            }

            mod distribution;
            mod execution;
            mod planning;
            mod services;

            // Compilers add one underscore, or two.
            macro_rules! fortran_name {
                ($name:ident) => {
                    concat!($fortran, stringify!($name), "_")
                };
            }
            mod fortran;

            macro_rules! fortran_name {
                ($name:ident) => {
                    concat!($fortran, stringify!($name), "__")
                };
            }
            #[path = "fortran.rs"]
            mod fortran_again;
        }
    };
}

precision!(double: Double, "fftw_", "dfftw_");
precision!(single: Single, "fftwf_", "sfftw_");

/// Tells the user what the interface has no way to return.
fn complain(what: &str, error: &anyfft::Error) {
    // There is no one to tell if standard error is closed.
    let _ = writeln!(std::io::stderr(), "anyfft: {what}: {error}");
}
