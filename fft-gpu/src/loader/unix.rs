//! `dlopen` and its kin.

use std::error::Error as _;
use std::ffi::{CStr, c_void};
use std::mem::MaybeUninit;
use std::path::{Path, PathBuf};

pub use libloading::Library;

/// The library, or `None` if there is no such file. A bare name is sought on the loader's path.
///
/// # Safety
/// Its initialisers are sound to run.
pub unsafe fn open(file: &Path) -> Result<Option<Library>, String> {
    // SAFETY: the caller vouches for it.
    match unsafe { Library::new(file) }.map_err(loaders_words) {
        Err(why) if why.starts_with(&format!("{}: cannot open", file.display())) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// The function `name` of `library`, or of one that it depends on.
///
/// # Safety
/// `F` is its type, and is not used once the library has been unloaded.
pub unsafe fn symbol<F: Copy>(library: &Library, name: &str) -> Result<F, String> {
    // SAFETY: the caller vouches for the type.
    unsafe { library.get::<F>(name) }.map(|function| *function).map_err(loaders_words)
}

/// The file that is loaded at `address`. Links are followed, since its own name usually has the whole version.
pub fn file_at(address: *const c_void) -> Option<PathBuf> {
    let mut info = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: it takes any address, and on success gives the name of a library, which stays loaded.
    let file = unsafe {
        let is_found = libc::dladdr(address, info.as_mut_ptr()) != 0;
        is_found.then(|| CStr::from_ptr(info.assume_init().dli_fname))
    }?;
    Path::new(&*file.to_string_lossy()).canonicalize().ok()
}

fn loaders_words(error: libloading::Error) -> String {
    error.source().unwrap_or(&error).to_string()
}
