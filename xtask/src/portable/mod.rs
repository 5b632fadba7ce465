//! anyfft on other platforms: run as WebAssembly and under Wine, and compiled for those that cannot be run here.

mod program;
mod toolchain;
mod weight;

use anyhow::Result;
use program::{Platform, Program};
use toolchain::{LINUX, MSVC, Toolchain};

use crate::process::{run, unoptimised};

/// All but `hip-sys`, which links HIP as it builds.
const FEATURES: &str = "cufft,ndarray,onemkl,realfft,rocfft,serde,wgpu";

/// A `sample` has fewer cases, in unoptimised builds, and weighs no program.
pub fn accept(sample: bool) -> Result<()> {
    weight::count_crates()?;
    let toolchain = Toolchain::install()?;
    for target in [LINUX, MSVC, "aarch64-apple-darwin", "i686-unknown-linux-gnu"] {
        eprintln!("Checking every feature for {target}");
        let mut check = toolchain.cargo("check", target)?;
        check.args(["--package", "anyfft", "--package", "fft-onnx", "--features", FEATURES]);
        if target == LINUX {
            check.args(["--package", "anyfft-conformance"]);
        }
        run(check.env("CARGO_ENCODED_RUSTFLAGS", "-Dwarnings").args(unoptimised()))?;
    }

    let every = if sample { "101" } else { "1" };
    for (platform, has_simd) in
        [(Platform::Web, true), (Platform::Wasi, false), (Platform::Windows, true)]
    {
        let program = Program { platform, has_simd, is_optimised: !sample, feature: "vendors" };
        program.run(&toolchain, &["check", program.level(), every])?;
    }
    if sample { Ok(()) } else { weight::weigh() }
}

/// anyfft beside rustfft with its feature `wasm_simd`, under Node.
pub fn race(words: &[String]) -> Result<()> {
    let program =
        Program { platform: Platform::Web, has_simd: true, is_optimised: true, feature: "race" };
    let arguments = Vec::from_iter(["race"].into_iter().chain(words.iter().map(String::as_str)));
    program.run(&Toolchain::install()?, &arguments)
}
