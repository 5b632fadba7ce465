//! Writes the butterflies: for each radix, a DFT as straight-line code over any vector type.
//!
//! [`dft`] has the algorithms, [`program`] their complex arithmetic, [`real`] specialises that to real data, and
//! [`emit`] writes the complex ones out. The approach is that of Frigo, "A fast Fourier transform compiler" (PLDI 1999).

mod constant;
mod dft;
mod double_double;
mod emit;
mod program;
mod real;

use std::path::PathBuf;
use std::{env, fs, io};

use program::Program;
use real::Network;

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
    let (mut operations, mut shaders) = ([0; 33], vec![String::new(); 33]);
    source.extend(
        RADICES.map(|radix| butterflies(radix, &mut operations[radix], &mut shaders[radix])),
    );
    source += &format!(
        "/// Each radix's complex butterfly up to 16, as the WGSL function `butterfly<radix>`.\npub const WGSL_BUTTERFLIES: [&str; 17] = {:?};\n",
        &shaders[..17]
    );
    source += &format!(
        "/// The instructions of each radix's butterfly, or 0.\npub const OPERATIONS: [usize; 33] = {operations:?};\n"
    );
    let folder = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("OUT_DIR is not set"))?;
    fs::write(PathBuf::from(folder).join("butterflies.rs"), source)
}

fn butterflies(radix: usize, operations: &mut usize, shader: &mut String) -> String {
    let mut program = Program::default();
    let inputs: Vec<_> = (0..radix).map(|leg| program.input(leg)).collect();
    let outputs = dft::dft(&mut program, &inputs);
    let (forward, cosine) = (Network::dft(&program, &outputs), Network::dct2(&program, &outputs));
    let (program, outputs) = forward.on_complex_points();
    let statements = program.statements(&outputs);
    (*operations, *shader) = (program.operations(), emit::wgsl(radix, &statements));
    [
        complex_butterfly(radix, &emit::rust(&statements)),
        real_butterfly("RealForward", radix, &forward),
        real_butterfly("RealInverse", radix, &forward.inverse_dft()),
        real_butterfly("Dct2", radix, &cosine),
        real_butterfly("Dct3", radix, &cosine.dct3()),
    ]
    .concat()
}

fn complex_butterfly(radix: usize, body: &str) -> String {
    format!(
        "impl Butterfly for Radix<{radix}> {{
    #[inline(always)]
    #[allow(clippy::approx_constant, clippy::excessive_precision, unused_variables)]
    unsafe fn apply<V: Point>(legs: &mut impl Legs<V>, i: V::Turn) {{
        // SAFETY: the caller vouches for legs 0 to {radix}, exclusive, and no other is named.
        unsafe {{
{body}        }}
    }}
}}
"
    )
}

fn real_butterfly(kind: &str, radix: usize, network: &Network) -> String {
    format!(
        "#[allow(clippy::approx_constant, clippy::excessive_precision)]
impl RealButterfly for {kind}<{radix}> {{
    const FACTORS: &[f64] = &{:?};

    #[inline(always)]
    unsafe fn apply<V: Register>(legs: &mut impl Legs<V>) {{
        // SAFETY: the caller vouches for legs 0 to {radix}, exclusive, and no other is named.
        unsafe {{
{}        }}
    }}
}}
",
        network.factors(),
        network.render()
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

/// The radices that have butterflies.
pub const RADICES: &[usize] = &{:?};
",
        arms.join(" "),
        &RADICES[1..]
    )
}
