//! Writes the butterflies: for each radix, a forward DFT as straight-line code over any `Vector`.
//!
//! [`dft`] has the algorithms, and [`program`] turns their arithmetic into Rust.

mod constant;
mod dft;
mod program;

use std::path::PathBuf;
use std::{env, fs, io};

use program::Program;

/// Radix 1 is a copy, for plans that need one pass more.
const RADICES: [usize; 20] =
    [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 20, 25, 27, 32];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=generator");
    // A dependent's debug build leaves out whatever only pays when it is optimised.
    println!("cargo::rustc-check-cfg=cfg(unoptimised)");
    if env::var("OPT_LEVEL").is_ok_and(|level| level == "0") {
        println!("cargo::rustc-cfg=unoptimised");
    }
    let mut source = dispatch_macro();
    source.extend(RADICES.map(butterfly));
    let folder = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("OUT_DIR is not set"))?;
    fs::write(PathBuf::from(folder).join("butterflies.rs"), source)
}

fn butterfly(radix: usize) -> String {
    let mut program = Program::default();
    let inputs: Vec<_> = (0..radix).map(|leg| program.input(leg)).collect();
    let outputs = dft::dft(&mut program, &inputs);
    let body = program.render(&outputs);
    format!(
        "impl Butterfly for Radix<{radix}> {{
    #[inline(always)]
    #[allow(clippy::approx_constant, clippy::excessive_precision)]
    unsafe fn apply<V: Vector>(legs: &mut impl Legs<V>) {{
        // SAFETY: the caller vouches for legs 0 to {radix}, exclusive, and no other is named.
        unsafe {{
{body}        }}
    }}
}}
"
    )
}

fn dispatch_macro() -> String {
    let arms = RADICES.map(|radix| format!("{radix} => {{ const $R: usize = {radix}; $body }}"));
    format!(
        "/// Evaluates `$body`, an `Option`, with the constant `$R` set to a radix known at run time.
macro_rules! with_radix {{
    ($radix:expr, $R:ident => $body:expr) => {{
        match $radix {{ {} _ => None }}
    }};
}}
",
        arms.join(" ")
    )
}
