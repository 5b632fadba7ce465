//! What the acceptance runs download and build, kept outside the source tree.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use anyhow::{Context, Result};

use crate::process::{in_workspace, run};

/// Variables that select an installation.
pub type Variables = Vec<(&'static str, PathBuf)>;

/// `name`, under `anyfft` in the user's cache folder.
pub fn cache_folder(name: &str) -> Result<PathBuf> {
    let named = env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty());
    let folder = named.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    let folder = folder.context("neither XDG_CACHE_HOME nor HOME is set")?;
    Ok(std::path::absolute(folder.join("anyfft").join(name))?)
}

/// Keeps other runs from `folder` until the result is dropped.
pub fn lock(folder: &Path) -> Result<fs::File> {
    fs::create_dir_all(folder.parent().unwrap_or(folder))?;
    let file = fs::File::create(folder.with_extension("lock"))?;
    file.lock()?;
    Ok(file)
}

/// Empties `folder` and has `fill` fill it, unless it was last filled for the same `receipt`.
pub fn once(folder: &Path, receipt: &str, fill: impl FnOnce() -> Result<()>) -> Result<()> {
    let _lock = lock(folder)?;
    // Written last, so that an interrupted installation is done again.
    let file = folder.join("installed.txt");
    if fs::read_to_string(&file).is_ok_and(|last| last == receipt) {
        return Ok(());
    }
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir_all(folder)?;
    fill()?;
    Ok(fs::write(file, receipt)?)
}

/// Installs Python wheels without their dependencies. `layout` is pip's `--prefix` or `--target`.
pub fn wheels(folder: &Path, layout: &str, packages: &[String]) -> Result<()> {
    once(folder, &packages.join("\n"), || {
        let mut pip = Command::new("python3");
        pip.args(["-m", "pip", "install", "--no-deps", "--ignore-installed"]);
        pip.args(["--disable-pip-version-check", layout]).arg(folder).args(packages);
        run(pip.stdout(io::stderr()))
    })
}

/// Installs packages of conda-forge, and gives their prefix. `arguments` are those of `micromamba create`.
pub fn conda_packages(name: &str, arguments: &[&str]) -> Result<PathBuf> {
    let folder = cache_folder(name)?;
    let prefix = folder.join("prefix");
    let receipt = arguments.join(" ");
    once(&folder, &receipt, || {
        let mut micromamba = Command::new("micromamba");
        micromamba.args(["create", "--yes", "--quiet", "--channel", "conda-forge"]);
        run(micromamba.arg("--prefix").arg(&prefix).args(arguments).stdout(io::stderr()))
            .with_context(|| format!("micromamba did not install {receipt} from conda-forge"))
    })?;
    Ok(prefix)
}

/// Unpacks packages of any Debian suite into `root` within `folder`.
pub fn unpack_from_debian(folder: &Path, suite: &str, packages: &str) -> Result<()> {
    once(folder, &format!("{suite} {packages}"), || {
        let mut download = Command::new(in_workspace("rigs/debian-packages.sh"));
        run(download.arg(folder).arg(suite).args(packages.split(' ')).stdout(io::stderr()))
    })
}

/// Installs those of Debian's packages that are missing, which needs root.
pub fn debian_packages(names: &str) -> Result<()> {
    let _lock = lock(&cache_folder("debian")?)?;
    let is_installed = |name: &&str| {
        let query =
            Command::new("dpkg-query").args(["--show", "--showformat=${Status}", name]).output();
        query.is_ok_and(|query| query.stdout.ends_with(b" installed"))
    };
    let missing: Vec<_> = names.split_whitespace().filter(|name| !is_installed(name)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let apt = |arguments: &[&str]| {
        let mut apt = Command::new("apt-get");
        run(apt
            .env("DEBIAN_FRONTEND", "noninteractive")
            .arg("-qq")
            .args(arguments)
            .stdout(io::stderr()))
    };
    apt(&["update"])
        .and_then(|()| {
            apt(&[&["install", "--yes", "--no-install-recommends"], &missing[..]].concat())
        })
        .with_context(|| format!("install these as root: {}", missing.join(" ")))
}
