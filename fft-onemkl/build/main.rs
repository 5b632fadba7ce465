//! Builds the C++ shim as a shared library, for the crate to embed.
//!
//! Nothing here fails the build. Without a usable oneAPI the library is left empty, and the reason
//! becomes the backend's answer when someone asks for it.

#[path = "../src/layout.rs"]
mod layout;
mod oneapi;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use oneapi::OneApi;

const SOURCES: [&str; 4] =
    ["shim/host_code.cpp", "shim/runtime.cpp", "shim/transform.cpp", "shim/kernels.cpp"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=shim");
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    let library = folder.join("shim.so");
    let outcome = check_target()
        .and_then(|()| OneApi::find())
        .and_then(|oneapi| compile(&oneapi, &library).map(|()| oneapi));
    if outcome.is_err() {
        fs::write(&library, "")?;
    }
    let oneapi = outcome.as_ref().ok();
    let folders = env::join_paths(oneapi.iter().flat_map(|it| &it.library_folders));
    println!("cargo::rustc-env=BUILD_LIBRARY_FOLDERS={}", folders.unwrap_or_default().display());
    println!("cargo::rustc-env=BUILD_RELEASE={}", oneapi.map_or("", |it| &it.release));
    fs::write(folder.join("why-absent.txt"), outcome.err().unwrap_or_default())
}

/// The oneAPI that a build finds is the build machine's, and so serves only a target like it.
fn check_target() -> Result<(), String> {
    const SUPPORTED: [(&str, &str); 4] =
        [("ARCH", "x86_64"), ("POINTER_WIDTH", "64"), ("OS", "linux"), ("ENV", "gnu")];
    let holds =
        |(key, value)| env::var(format!("CARGO_CFG_TARGET_{key}")).is_ok_and(|it| it == value);
    if !SUPPORTED.into_iter().all(holds) {
        return Err("the backend runs on x86-64 Linux with glibc only".into());
    }
    if !cfg!(all(target_arch = "x86_64", target_os = "linux")) {
        return Err("it was cross-compiled: build it on x86-64 Linux, with oneAPI".into());
    }
    Ok(())
}

fn compile(oneapi: &OneApi, library: &Path) -> Result<(), String> {
    let compiler = cc::Build::new().cpp(true).opt_level(1).debug(false).try_get_compiler();
    let mut command = compiler.map_err(|cause| format!("no C++ compiler: {cause}"))?.to_command();
    command
        .args(["-std=c++17", "-shared", "-fvisibility=hidden"])
        .args(SOURCES)
        .arg("-o")
        .arg(library);
    for folder in &oneapi.include_folders {
        command.arg("-isystem").arg(folder);
    }
    command.arg(format!("-Wl,-rpath,{}", layout::blank_search_path()));
    // An RPATH, unlike a RUNPATH, also finds what those libraries need. oneMKL's layers refer to one
    // another without saying so, and a wrong overload of `compute_*` is only an undefined symbol.
    // Binding at once makes an older release fail at load, and not end the program at a call.
    command.arg("-Wl,--disable-new-dtags,--no-as-needed,-z,defs,-z,now").args(&oneapi.libraries);

    let failure = match command.output() {
        Ok(output) if output.status.success() => return Ok(()),
        Ok(output) => String::from_utf8_lossy(&output.stderr).into_owned(),
        Err(cause) => format!("{:?}: {cause}", command.get_program()),
    };
    failure.lines().take(30).for_each(|line| println!("cargo::warning={line}"));
    let cause = failure.lines().find(|line| line.contains("error")).unwrap_or(&failure);
    Err(format!("its C++ shim did not compile against the oneAPI that was found: {cause}"))
}
