//! Builds the program of `rigs/platforms` for a platform, and runs it there.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::toolchain::{Toolchain, WASM};
use crate::cache::{cache_folder, debian_packages, once, unpack_from_debian};
use crate::process::{artifact, in_workspace, run, unoptimised};

const MINGW: &str = "x86_64-pc-windows-gnu";

#[derive(Clone, Copy, PartialEq)]
pub enum Platform {
    /// WebAssembly with nothing of a system, as in a browser.
    Web,
    Wasi,
    Windows,
}

pub struct Program {
    pub platform: Platform,
    /// Windows always has what the processor has.
    pub has_simd: bool,
    pub is_optimised: bool,
    pub feature: &'static str,
}

impl Program {
    /// The engine's level that it should get.
    pub fn level(&self) -> &'static str {
        match self.platform {
            #[cfg(target_arch = "x86_64")]
            Platform::Windows if is_x86_feature_detected!("avx512f") => "avx512",
            #[cfg(target_arch = "x86_64")]
            Platform::Windows if is_x86_feature_detected!("avx2") => "avx2",
            Platform::Web | Platform::Wasi if self.has_simd => "simd128",
            _ => "portable",
        }
    }

    pub fn run(&self, toolchain: &Toolchain, arguments: &[&str]) -> Result<()> {
        let mut flags = vec![String::from("-Dwarnings")];
        let target = match self.platform {
            Platform::Web => WASM,
            Platform::Wasi => {
                // Debian 12's is too old for Rust's standard library.
                let folder = cache_folder("wasi-libc")?;
                unpack_from_debian(&folder, "trixie", "wasi-libc")?;
                flags.push(format!("-Lnative={}/root/usr/lib/wasm32-wasi", folder.display()));
                "wasm32-wasip1"
            }
            Platform::Windows => {
                flags.push(format!("-Lnative={}", windows_parts(toolchain)?.display()));
                MINGW
            }
        };
        if self.has_simd && self.platform != Platform::Windows {
            flags.push("-Ctarget-feature=+simd128".into());
        }
        eprintln!("{target}, at the level {}", self.level());
        let mut build = toolchain.cargo("build", target)?;
        build.args(["--package", "platforms", "--features", self.feature]);
        match self.is_optimised {
            true => build.arg("--release"),
            false => build.args(unoptimised()),
        };
        let program =
            artifact(build.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")), "platforms")?;

        let scratch = tempfile::tempdir()?;
        let mut command = match self.platform {
            Platform::Windows => wine(&windows_parts(toolchain)?)?,
            _ => node(),
        };
        command.arg(program).args(arguments).current_dir(scratch.path());
        run(command.env_remove("ANYFFT_BACKEND").env_remove("ANYFFT_SIMD"))
    }
}

fn node() -> Command {
    let mut node = Command::new("node");
    node.arg("--no-warnings").arg(in_workspace("rigs/platforms/node.mjs"));
    node
}

fn wine(libraries: &Path) -> Result<Command> {
    let mut wine = Command::new("wine");
    wine.env("WINEPREFIX", cache_folder("wine")?)
        .env("WINEPATH", libraries)
        .env("WINEDEBUG", "-all");
    // It would otherwise offer to download .NET and a browser.
    wine.env("WINEDLLOVERRIDES", "mscoree,mshtml=");
    Ok(wine)
}

/// A folder with the two objects that come with a prebuilt standard library, and a DLL that Debian's Wine lacks.
fn windows_parts(toolchain: &Toolchain) -> Result<std::path::PathBuf> {
    debian_packages("wine wine64 gcc-mingw-w64-x86-64-win32")?;
    let folder = cache_folder("windows-parts")?;
    once(&folder, &toolchain.prefix.to_string_lossy(), || {
        for name in ["rsbegin", "rsend"] {
            let source = format!("lib/rustlib/src/rust/library/rtstartup/{name}.rs");
            let mut rustc = Command::new(toolchain.prefix.join("bin/rustc"));
            rustc.env("RUSTC_BOOTSTRAP", "1").args(["--target", MINGW, "--emit=obj", "--out-dir"]);
            run(rustc.arg(&folder).arg(toolchain.prefix.join(source)))?;
        }
        let mut linker = Command::new("x86_64-w64-mingw32-gcc");
        linker.args(["-shared", "-o"]).arg(folder.join("bcryptprimitives.dll"));
        run(linker.arg(in_workspace("rigs/platforms/bcryptprimitives.def")))
    })?;
    Ok(folder)
}
