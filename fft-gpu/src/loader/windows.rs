//! `LoadLibraryExW` and its kin.

use std::error::Error as _;
use std::ffi::{CStr, OsString, c_void};
use std::os::windows::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::ptr;

pub use libloading::Library;
use libloading::os::windows::{
    self, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR,
};

#[link(name = "kernel32")]
unsafe extern "system" {
    fn GetModuleHandleExW(flags: u32, address: *const c_void, module: *mut *const u8) -> i32;
    fn GetModuleFileNameW(module: *const u8, file: *mut u16, capacity: u32) -> u32;
}

/// The library, or `None` if there is no such file. A bare name is sought among the loaded libraries, beside the
/// program and in the system's folder, but never in the working folder. Its imports are first sought beside it.
///
/// # Safety
/// Its initialisers are sound to run.
pub unsafe fn open(file: &Path) -> Result<Option<Library>, String> {
    let is_bare = file.parent() == Some(Path::new(""));
    let (file, beside) = match is_bare {
        true => (file.to_owned(), 0),
        // The flag takes only a whole path, with backslashes.
        false => {
            let whole = std::path::absolute(file).map_err(|error| error.to_string())?;
            (whole, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR)
        }
    };
    let flags = LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | beside;
    // SAFETY: the caller vouches for it.
    match unsafe { windows::Library::load_with_flags(&file, flags) } {
        Ok(library) => Ok(Some(library.into())),
        // Windows has one error for a missing library and for a missing import.
        Err(_) if is_bare || !file.is_file() => Ok(None),
        Err(error) => Err(error.source().unwrap_or(&error).to_string()),
    }
}

/// The function `name` of `library`, or of one that it imports.
///
/// # Safety
/// `F` is its type, and is not used once the library has been unloaded.
pub unsafe fn symbol<F: Copy>(library: &Library, name: &str) -> Result<F, String> {
    // SAFETY: the caller vouches for the type. An import stays loaded as long as `library` does.
    let within = |library: &Library| unsafe { library.get::<F>(name) }.ok().map(|it| *it);
    let found = within(library).or_else(|| imports(library).iter().find_map(within));
    found.ok_or_else(|| format!("undefined symbol: {name}"))
}

/// The libraries that the import table of `library` names. `GetProcAddress` does not search them, as `dlsym`
/// does, and nothing else tells which release of HIP a rocFFT runs on.
fn imports(library: &Library) -> Vec<Library> {
    /// Where an image has the offset of its header.
    const HEADER: usize = 0x3c;
    /// Where that header has the offset of the import table.
    const TABLE: usize = 112 + 4 * size_of::<usize>();
    const ENTRY_BYTES: usize = 20;
    /// Where an entry has the offset of its name. That of the last is zero.
    const NAME: usize = 12;

    // SAFETY: the copy only gives up its handle, and is never dropped.
    let handle = windows::Library::from(unsafe { ptr::read(library) }).into_raw();
    let image = ptr::with_exposed_provenance::<u8>(handle as usize);
    // SAFETY: a handle is the address of its image, in which the loader has followed these same offsets.
    let offset_at = |at: usize| unsafe { image.add(at).cast::<u32>().read_unaligned() } as usize;
    let table = offset_at(offset_at(HEADER) + TABLE);
    if table == 0 {
        return Vec::new();
    }
    let names = (table + NAME..).step_by(ENTRY_BYTES).map(offset_at).take_while(|&name| name != 0);
    let loaded = names.filter_map(|name| {
        // SAFETY: the loader has read a C string there.
        let name = unsafe { CStr::from_ptr(image.add(name).cast()) };
        windows::Library::open_already_loaded(name.to_str().ok()?).ok()
    });
    loaded.map(Library::from).collect()
}

/// The file that is loaded at `address`.
pub fn file_at(address: *const c_void) -> Option<PathBuf> {
    /// `GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT`
    const BY_ADDRESS: u32 = 4 | 2;
    const LONGEST_PATH: u32 = 1 << 15;

    let (mut module, mut file) = (ptr::null(), vec![0; LONGEST_PATH as usize]);
    // SAFETY: the first takes any address, and the name has the capacity given.
    let length = unsafe {
        let is_found = GetModuleHandleExW(BY_ADDRESS, address, &mut module) != 0;
        is_found.then(|| GetModuleFileNameW(module, file.as_mut_ptr(), LONGEST_PATH))
    }?;
    (length > 0).then(|| OsString::from_wide(&file[..length as usize]).into())
}
