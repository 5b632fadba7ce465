//! Compiled kernels on disk, so that only the first process to need one waits for the compiler.
//!
//! Each file is named by the hash of all that went into its code, and holds the hash of the code and then
//! the code. It is written under another name and renamed, so processes share the folder with no lock. The
//! cache is only a shortcut: a file that is missing, damaged or cannot be written costs a compilation.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use fft_core::Result;
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::installation::named_by;

/// A folder of compiled kernels, or none.
pub struct KernelCache(Option<PathBuf>);

impl KernelCache {
    /// The folder that `ANYFFT_KERNEL_CACHE` names, or none if it says `off`. By default it is
    /// `anyfft/kernels` in the user's cache folder.
    pub fn from_environment() -> Self {
        let users = || match cfg!(windows) {
            true => named_by("LOCALAPPDATA"),
            false => named_by("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache"))),
        };
        Self(match named_by("ANYFFT_KERNEL_CACHE") {
            Some(word) if word.as_os_str().eq_ignore_ascii_case("off") => None,
            named => named.or_else(|| Some(users()?.join("anyfft/kernels"))),
        })
    }

    /// Gives `load` the code for `key`, from the cache or else from `compile`. The key is all that the code
    /// depends on: the source, the options, the device's architecture and the compiler's release.
    pub fn load<T>(
        &self,
        key: impl IntoIterator<Item: AsRef<[u8]>>,
        compile: impl FnOnce() -> Result<Vec<u8>>,
        load: impl Fn(&[u8]) -> Result<T>,
    ) -> Result<T> {
        let file = self.0.as_ref().map(|folder| folder.join(file_name(key)));
        if let Some(Ok(loaded)) = file.as_deref().and_then(read).map(|code| load(&code)) {
            return Ok(loaded);
        }
        let code = compile()?;
        let loaded = load(&code)?;
        if let Some(file) = file {
            let _ = write(&file, &code);
        }
        Ok(loaded)
    }
}

fn file_name(key: impl IntoIterator<Item: AsRef<[u8]>>) -> String {
    // Each part is hashed alone, so that text cannot move from one part to the next unnoticed.
    let parts = key.into_iter().map(Sha256::digest);
    format!("{:x}.kernel", parts.fold(Sha256::new(), Sha256::chain_update).finalize())
}

/// The code in `file`, if it is whole. A driver given a damaged image may crash, and not fail.
fn read(file: &Path) -> Option<Vec<u8>> {
    let contents = fs::read(file).ok()?;
    let (hash, code) = contents.split_at_checked(Sha256::output_size())?;
    (*hash == Sha256::digest(code)[..]).then(|| code.to_vec())
}

fn write(file: &Path, code: &[u8]) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)?;
    let mut unnamed = NamedTempFile::new_in(folder)?;
    unnamed.write_all(&[&Sha256::digest(code), code].concat())?;
    Ok(unnamed.persist(file).map(drop)?)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use fft_core::Error;

    use super::*;

    /// The code that is loaded for `key`, and whether it was compiled now, as `fresh`.
    fn fetch(cache: &KernelCache, key: &[&str], fresh: &[u8]) -> (Vec<u8>, bool) {
        let has_compiled = Cell::new(false);
        let compile = || {
            has_compiled.set(true);
            Ok(fresh.to_vec())
        };
        (cache.load(key, compile, |code| Ok(code.to_vec())).unwrap(), has_compiled.get())
    }

    fn in_new_folder() -> (tempfile::TempDir, KernelCache) {
        let root = tempfile::tempdir().unwrap();
        let cache = KernelCache(Some(root.path().join("kernels")));
        (root, cache)
    }

    fn files(cache: &KernelCache) -> Vec<PathBuf> {
        let entries = fs::read_dir(cache.0.as_ref().unwrap()).unwrap();
        entries.map(|entry| entry.unwrap().path()).collect()
    }

    #[test]
    fn each_key_is_compiled_once() {
        let (_root, cache) = in_new_folder();
        assert_eq!(fetch(&cache, &["a", "bc"], b"first"), (b"first".into(), true));
        assert_eq!(fetch(&cache, &["ab", "c"], b"second"), (b"second".into(), true));
        assert_eq!(fetch(&cache, &["a", "bc"], b"third"), (b"first".into(), false));
    }

    #[test]
    fn a_damaged_file_is_replaced_and_never_loaded() {
        let (_root, cache) = in_new_folder();
        fetch(&cache, &["key"], b"code");
        let file = &files(&cache)[0];
        let whole = fs::read(file).unwrap();
        for at in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[at] ^= 1;
            for damaged in [&whole[..at], &flipped] {
                fs::write(file, damaged).unwrap();
                assert_eq!(fetch(&cache, &["key"], b"code"), (b"code".into(), true));
                assert_eq!(fs::read(file).unwrap(), whole);
            }
        }
    }

    #[test]
    fn only_code_that_loads_is_kept() {
        let (_root, cache) = in_new_folder();
        fetch(&cache, &["key"], b"stale");
        let picky =
            |code: &[u8]| if code == b"good" { Ok(()) } else { Err(Error::unsupported("no")) };
        assert!(cache.load(["key"], || Ok(b"bad".into()), picky).is_err());
        assert_eq!(fetch(&cache, &["key"], b""), (b"stale".into(), false));
        cache.load(["key"], || Ok(b"good".into()), picky).unwrap();
        assert_eq!(fetch(&cache, &["key"], b""), (b"good".into(), false));
    }

    #[test]
    fn a_folder_that_cannot_be_made_only_costs_compilations() {
        let file = NamedTempFile::new().unwrap();
        for cache in [KernelCache(Some(file.path().join("kernels"))), KernelCache(None)] {
            (0..2)
                .for_each(|_| assert_eq!(fetch(&cache, &["key"], b"code"), (b"code".into(), true)));
        }
    }

    #[test]
    fn writers_that_race_leave_one_whole_file() {
        let (_root, cache) = in_new_folder();
        let file = cache.0.as_ref().unwrap().join(file_name(["key"]));
        fetch(&cache, &["key"], &[0; 1 << 12]);
        std::thread::scope(|scope| {
            for byte in 1..=4 {
                let (cache, file) = (&cache, &file);
                scope.spawn(move || {
                    for _ in 0..50 {
                        write(file, &[byte; 1 << 12]).unwrap();
                        let (code, has_compiled) = fetch(cache, &["key"], b"");
                        assert!(!has_compiled && code == [code[0]; 1 << 12]);
                    }
                });
            }
        });
        assert_eq!(files(&cache), [file]);
    }
}
