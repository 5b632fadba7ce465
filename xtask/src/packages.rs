//! Uses the crates as a stranger would: from their packages, and from a git URL.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::docs::code_blocks;
use crate::process::{in_workspace, output, run, unoptimised};

const PUBLISHED: &str = "anyfft anyfft-conformance fft-core fft-cpu fft-cufft fft-gpu fft-kernels \
    fft-kernels-avx2 fft-kernels-avx512 fft-kernels-neon fft-kernels-portable fft-kernels-simd128 \
    fft-mpi fft-onemkl fft-onnx fft-rocfft fft-wgpu";
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A `sample` leaves out git, and the installation of the runner.
pub fn accept(sample: bool) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let root = scratch.path();
    make_registry(root)?;
    let mut sources = vec![("version", VERSION.to_owned())];
    if !sample {
        sources.push(("git", make_repository(root)?));
    }
    let cargo = |folder: &Path| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(folder).env("CARGO_TARGET_DIR", root.join("target"));
        cargo.env("CARGO_PROFILE_DEV_DEBUG", "false").env_remove("ANYFFT_BACKEND").arg("--quiet");
        cargo
    };
    let example = code_blocks(&in_workspace("README.md"), "rust")?.remove(0);

    for (option, value) in &sources {
        eprintln!("The README's example, with {option} = {value}");
        let dependency = format!("anyfft = {{ {option} = {value:?} }}");
        let printed = output(cargo(&project(root, &dependency, &example)?).arg("run"))?;
        ensure!(printed.ends_with("bin 50 holds 0.500\n"), "the example printed {printed}");
        if sample {
            continue;
        }

        eprintln!("The runner, with {option} = {value}");
        let mut install = cargo(root);
        install.args(["install", "--debug", "--force", "anyfft-conformance"]);
        // It reads no folder's configuration unless told to.
        install.args(["--config", ".cargo/config.toml", &format!("--{option}"), value, "--root"]);
        install.arg(root);
        run(install.args(unoptimised()))?;
        run(Command::new(root.join("bin/fft-conformance")).args([
            "--backend",
            "cpu",
            "--shard",
            "1/200",
        ]))?;
    }

    eprintln!("A backend outside the workspace, with none of ours compiled in");
    let dependencies = ["anyfft", "anyfft-conformance"]
        .map(|name| format!("{name} = {{ version = {VERSION:?}, default-features = false }}\n"));
    let backend = fs::read_to_string(in_workspace("conformance/examples/minimal_backend.rs"))?;
    let folder = project(root, &(dependencies.concat() + "rustfft = \"6\""), &backend)?;
    run(cargo(&folder).args(["run", "--", "--shard", "1/20"]))
}

/// Has projects under `root` take every crate from a folder there, to which it adds our packages.
fn make_registry(root: &Path) -> Result<()> {
    let (registry, manifest) = (root.join("registry"), in_workspace("Cargo.toml"));
    let cargo = |subcommand: &str| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args([subcommand, "--quiet", "--locked", "--manifest-path"]).arg(&manifest);
        cargo
    };
    output(cargo("vendor").arg("--respect-source-config").arg(&registry))?;
    let mut package = cargo("package");
    package.args(["--no-verify", "--allow-dirty", "--target-dir"]).arg(root.join("target"));
    run(package.args(PUBLISHED.split(' ').flat_map(|name| ["--package", name])))?;
    for name in PUBLISHED.split(' ').map(|name| format!("{name}-{VERSION}")) {
        let archive = root.join(format!("target/package/{name}.crate"));
        run(Command::new("tar").arg("xzf").arg(archive).current_dir(&registry))?;
        for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
            let packed = fs::read(registry.join(&name).join(licence)).ok();
            ensure!(packed == Some(fs::read(in_workspace(licence))?), "{name} lacks {licence}");
        }
        fs::write(registry.join(name).join(".cargo-checksum.json"), r#"{"files":{}}"#)?;
    }
    fs::create_dir(root.join(".cargo"))?;
    let sources =
        format!("source.crates-io.replace-with = \"ours\"\nsource.ours.directory = {registry:?}\n");
    Ok(fs::write(root.join(".cargo/config.toml"), sources)?)
}

/// Commits the source tree as it is to a new repository, and gives its URL.
pub fn make_repository(root: &Path) -> Result<String> {
    let repository = root.join("anyfft.git");
    output(Command::new("git").args(["init", "--quiet", "--bare"]).arg(&repository))?;
    for arguments in [&["add", "--all"][..], &["commit", "--quiet", "--message", "All"]] {
        let mut git = Command::new("git");
        git.env("GIT_DIR", &repository)
            .env("GIT_WORK_TREE", in_workspace(""))
            .current_dir(in_workspace(""));
        run(git
            .args(["-c", "user.name=anyfft", "-c", "user.email=anyfft@example.org"])
            .args(arguments))?;
    }
    Ok(format!("file://{}", repository.display()))
}

fn project(root: &Path, dependencies: &str, main: &str) -> Result<std::path::PathBuf> {
    let folder = tempfile::tempdir_in(root)?.keep();
    let package = "[package]\nname = \"user\"\nedition = \"2024\"\n";
    fs::write(folder.join("Cargo.toml"), format!("{package}[dependencies]\n{dependencies}\n"))?;
    fs::create_dir(folder.join("src"))?;
    fs::write(folder.join("src/main.rs"), main)?;
    Ok(folder)
}
