//! Intel's offline compiler, as a library. SYCL would call it too, but keeps the SPIR-V to itself.

use std::ffi::{CStr, CString, c_char, c_int};
use std::path::PathBuf;
use std::{ptr, slice};

use fft_core::{Error, Result};
use fft_gpu::installation::{build_of, file_with, open_first, prefixes};
use fft_gpu::loader::{Library, symbol};
use once_cell::sync::OnceCell;
use parking_lot::Mutex;

/// As `ocloc_api.h` has it: the arguments, the sources, the headers, and places for the outputs.
#[rustfmt::skip]
type Invoke = unsafe extern "C" fn(
    u32, *const *const c_char,
    u32, *const *const c_char, *const u64, *const *const c_char,
    u32, *const *const c_char, *const u64, *const *const c_char,
    *mut u32, *mut *mut *mut u8, *mut *mut u64, *mut *mut *mut c_char,
) -> c_int;
type FreeOutput = unsafe extern "C" fn(
    *mut u32,
    *mut *mut *mut u8,
    *mut *mut u64,
    *mut *mut *mut c_char,
) -> c_int;

/// `OCLOC_OUT_OF_HOST_MEMORY`, which is also its answer when a library of its own does not load.
const INCOMPLETE: c_int = -6;

const FILE: &CStr = c"kernels.cl";

struct Ocloc {
    library: &'static Library,
    /// A compilation swaps the process's handlers of signals, so only one may run.
    invoke: Mutex<Invoke>,
    free_output: FreeOutput,
}

/// The name and the contents of each file that it writes.
type Outputs = Vec<(String, Vec<u8>)>;

impl Ocloc {
    fn get() -> Result<&'static Self, String> {
        static OCLOC: OnceCell<Ocloc> = OnceCell::new();
        OCLOC.get_or_try_init(|| {
            let installed = prefixes().into_iter().map(|prefix| prefix.join("lib/libocloc.so"));
            let candidates = [PathBuf::from("libocloc.so")].into_iter().chain(installed);
            let words = |error| format!("libocloc.so is incomplete: {error}");
            // SAFETY: it is Intel's library, which stays loaded, and the types are its header's.
            unsafe {
                let library = open_first(candidates)?;
                let invoke = Mutex::new(symbol(library, "oclocInvoke").map_err(words)?);
                let free_output = symbol(library, "oclocFreeOutput").map_err(words)?;
                Ok(Self { library, invoke, free_output })
            }
        })
    }

    /// For a plan that cannot do without it.
    fn required() -> Result<&'static Self> {
        Self::get().map_err(|why| absent(&why))
    }

    fn file(&self) -> Option<PathBuf> {
        file_with(self.library, "oclocInvoke")
    }

    #[rustfmt::skip]
    fn run(&self, arguments: &[&CStr], source: &CStr) -> (c_int, Outputs) {
        let arguments = Vec::from_iter(arguments.iter().map(|argument| argument.as_ptr()));
        let source_bytes = source.to_bytes_with_nul().len() as u64;
        let (mut count, mut contents, mut sizes, mut names) =
            (0, ptr::null_mut(), ptr::null_mut(), ptr::null_mut());
        // SAFETY: each array has the length beside it, and the outputs are copied before they are freed.
        unsafe {
            let status = (self.invoke.lock())(
                arguments.len() as u32, arguments.as_ptr(),
                1, &source.as_ptr(), &source_bytes, &FILE.as_ptr(),
                0, ptr::null(), ptr::null(), ptr::null(),
                &mut count, &mut contents, &mut sizes, &mut names,
            );
            let outputs = (0..count as usize).filter(|&at| *sizes.add(at) > 0).map(|at| {
                let name = CStr::from_ptr(*names.add(at)).to_string_lossy().into_owned();
                (name, slice::from_raw_parts(*contents.add(at), *sizes.add(at) as usize).to_vec())
            });
            let outputs = outputs.collect();
            (self.free_output)(&mut count, &mut contents, &mut sizes, &mut names);
            (status, outputs)
        }
    }
}

/// Its file, or why there is none.
pub fn whereabouts() -> String {
    Ocloc::get()
        .map_or_else(|why| why, |ocloc| ocloc.file().unwrap_or_default().display().to_string())
}

/// What tells this ocloc from every other.
pub fn build() -> Result<String> {
    Ok(build_of(Ocloc::required()?.file().as_deref()))
}

fn absent(why: &str) -> Error {
    Error::unsupported(format!(
        "this plan needs kernels of its own, and so Intel's compiler ({why}): install the \
         package intel-ocloc, or intel-opencl-icd where there is none"
    ))
}

/// No device is named, so the result suits every GPU, even one that is newer than the compiler.
pub fn spirv(source: &CStr, options: &str, needs_double: bool) -> Result<Vec<u8>> {
    let options = CString::new(options).unwrap_or_default();
    let mut arguments = vec![c"ocloc", c"-q", c"-spv_only", c"-file", FILE, c"-options", &options];
    if needs_double {
        arguments.extend([c"-internal_options", c"-cl-ext=+cl_khr_fp64,+__opencl_c_fp64"]);
    }
    let (status, outputs) = Ocloc::required()?.run(&arguments, source);
    let output = |suffix| outputs.iter().find(|(name, _)| name.ends_with(suffix)).map(|it| &it.1);
    let log = String::from_utf8_lossy(output("stdout.log").map_or(&[], |log| log));
    match (status, output(".spv")) {
        (0, Some(spirv)) => Ok(spirv.clone()),
        (INCOMPLETE, _) => Err(absent(log.lines().next().unwrap_or("it does not start"))),
        _ => Err(Error::vendor("oclocInvoke", status.into(), log.trim_end_matches(['\0', '\n']))),
    }
}
