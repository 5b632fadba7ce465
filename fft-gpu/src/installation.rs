//! Finds a vendor's libraries where people install them, and says which file was loaded.
//!
//! pip and conda put libraries where the loader does not look, and count on the program to know. Nothing here
//! starts another program, so a Python is known by its folders alone.

use std::env;
use std::ffi::{OsStr, c_void};
use std::path::{Path, PathBuf};

use crate::loader::{self, Library};

/// The folder that an environment variable names, unless it is empty.
pub fn named_by(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// What matches the shell's `pattern` under `root`, with the highest numbers first.
pub fn matching(root: impl AsRef<Path>, pattern: &str) -> Vec<PathBuf> {
    let root = glob::Pattern::escape(&root.as_ref().to_string_lossy());
    let found = glob::glob(&format!("{root}/{pattern}")).into_iter().flatten().flatten();
    let mut found: Vec<_> = found.collect();
    found.sort_by_cached_key(|path| {
        let text = path.to_string_lossy();
        let numbers = text.split(|it: char| !it.is_ascii_digit()).flat_map(str::parse::<u64>);
        std::cmp::Reverse(numbers.collect::<Vec<_>>())
    });
    found
}

/// What matches any of `patterns`, under each of `roots` in turn.
pub fn matching_each(roots: impl IntoIterator<Item = PathBuf>, patterns: &[&str]) -> Vec<PathBuf> {
    let under = |root| patterns.iter().flat_map(move |pattern| matching(&root, pattern));
    roots.into_iter().flat_map(under).collect()
}

/// The folders that make up the loader's own path, of which the empty one leaves the search to the loader. That
/// also finds a library that the program has already loaded.
pub fn loaders_path() -> Vec<PathBuf> {
    let listed = if cfg!(windows) { listed_in("PATH") } else { Vec::new() };
    [PathBuf::new()].into_iter().chain(listed).collect()
}

/// The prefixes of the active virtual environment and conda environment, of the first Python on the `PATH`,
/// and of pip's installations for one user and for all.
pub fn prefixes() -> Vec<PathBuf> {
    let active = ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(named_by);
    let python = listed_in("PATH").into_iter().find_map(|folder| prefix_of_python_in(&folder));
    let (users, everyones) = match cfg!(windows) {
        true => (named_by("APPDATA").map(|data| data.join("Python")), None),
        false => (env::home_dir().map(|home| home.join(".local")), Some("/usr/local".into())),
    };
    active.chain(python).chain(named_by("PYTHONUSERBASE").or(users)).chain(everyones).collect()
}

fn prefix_of_python_in(folder: &Path) -> Option<PathBuf> {
    // On Windows, only a virtual environment keeps its Python in a folder beneath the prefix.
    let is_prefix = cfg!(windows) && !folder.ends_with("Scripts");
    let prefix = if is_prefix { folder } else { folder.parent()? };
    let python = if cfg!(windows) { "python.exe" } else { "python3" };
    folder.join(python).is_file().then(|| prefix.to_owned())
}

/// Each folder into which pip may have unpacked wheels.
pub fn site_packages() -> Vec<PathBuf> {
    let patterns: &[_] = match cfg!(windows) {
        true => &["Lib/site-packages", "Python3*/site-packages"],
        false => &["lib*/python3*/*-packages"],
    };
    [listed_in("PYTHONPATH"), matching_each(prefixes(), patterns)].concat()
}

/// Relative entries are left out, so that no library is loaded from whatever folder the program runs in.
fn listed_in(variable: &str) -> Vec<PathBuf> {
    let list = env::var_os(variable).unwrap_or_default();
    env::split_paths(&list).filter(|folder| folder.is_absolute()).collect()
}

/// Loads the first of `candidates` that loads, or says why none does. The loader looks for a bare name itself.
/// A library is never unloaded, as vendors' libraries keep threads and exit handlers.
///
/// # Safety
/// Each is a vendor's library, whose initialisers are sound to run.
pub unsafe fn open_first(
    candidates: impl IntoIterator<Item: Into<PathBuf>>,
) -> Result<&'static Library, String> {
    let (mut absent, mut broken) = (Vec::new(), None);
    for candidate in candidates.into_iter().map(Into::into) {
        let path = candidate.display();
        // SAFETY: the caller vouches for it.
        match unsafe { loader::open(&candidate) } {
            Ok(Some(library)) => return Ok(Box::leak(Box::new(library))),
            Ok(None) => {
                let name = candidate.file_name().map(OsStr::to_string_lossy).map(String::from);
                absent.extend(name.filter(|name| !absent.contains(name)));
            }
            // One that is there but lacks a dependency tells the user more than those that are not.
            Err(why) => broken = broken.or(Some(format!("{path} does not load ({why})"))),
        }
    }
    Err(broken.unwrap_or_else(|| format!("cannot find {}", absent.join(" or "))))
}

/// The file in which `library`, or one that it depends on, has the function `symbol`.
pub fn file_with(library: &Library, symbol: &str) -> Option<PathBuf> {
    // SAFETY: only the symbol's address is taken.
    loader::file_at(unsafe { loader::symbol::<*const c_void>(library, symbol) }.ok()?)
}

/// What tells this build of a library from every other. Its version may not, since it often has no patch number.
pub fn build_of(file: Option<&Path>) -> String {
    let metadata = file.and_then(|file| file.metadata().ok());
    format!("{:?}", (file, metadata.map(|it| (it.len(), it.modified().ok()))))
}

/// A version for a bug report, with the file that it comes from.
pub fn version_in(version: impl std::fmt::Display, file: Option<&Path>) -> String {
    file.map_or_else(|| version.to_string(), |file| format!("{version} ({})", file.display()))
}

#[test]
fn the_newest_release_comes_first_whatever_its_root_is_called() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join(if cfg!(windows) { "[a]" } else { "[a]*" });
    let releases = ["cuda-13.0", "cuda-12.10", "cuda-12.9"].map(|name| root.join(name));
    releases.iter().for_each(|release| std::fs::create_dir_all(release).unwrap());
    assert_eq!(matching(&root, "cuda-*"), releases);
}
