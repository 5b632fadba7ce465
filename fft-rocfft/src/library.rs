//! Loads rocFFT, HIP and hipRTC, and words their statuses.

use std::ffi::c_int;

use fft_core::{Error, Result};
use fft_gpu::ffi::{OUT_OF_MEMORY, Pinning, Runtime};
use fft_gpu::installation::{file_with, version_in};
use fft_gpu::loader::{Library, check_target};
use fft_gpu::{Api, Dialect, Explain, RuntimeCompiler, Source, Text, Version};
use once_cell::sync::Lazy;

use crate::NAME;
use crate::ffi::{self, Fft, Hip};
use crate::installation::INSTALLATION;
use crate::properties::Properties;

pub struct Rocm {
    pub api: Api,
    pub hip: Hip,
    pub(crate) properties: Properties,
    pub fft: Fft,
    /// That of rocFFT.
    pub version: Version,
}

pub fn rocm() -> Result<&'static Rocm> {
    static ROCM: Lazy<Result<Rocm, String>> = Lazy::new(|| {
        check_target()?;
        load().map_err(|cause| format!("{cause}: {}", INSTALLATION.how_to_install))
    });
    ROCM.as_ref().map_err(|reason| Error::unavailable(NAME, reason))
}

fn load() -> Result<Rocm, String> {
    let rocfft = (INSTALLATION.open_rocfft)()?;
    let from = |library, explain: Explain| Source { library, dialect: Dialect::Hip, explain };
    let beneath = from(hip_beside(rocfft), explain_hip);
    // SAFETY: these are the libraries whose headers declare the tables.
    unsafe {
        let (fft, hip) = (Fft::resolve(from(rocfft, explain_fft))?, Hip::resolve(beneath)?);
        let version = version_of(&fft)?;
        let compiler = RuntimeCompiler::new(from(rocfft, explain_compiler))
            .map_err(|cause| format!("{cause}: install the hipRTC of this ROCm"));
        let mut software = vec![
            (
                "HIP",
                version_in(hip_version(&hip), file_with(beneath.library, "hipInit").as_deref()),
            ),
            ("rocFFT", version_in(version, file_with(rocfft, "rocfft_setup").as_deref())),
            ("hipRTC", RuntimeCompiler::describe(&compiler)),
        ];
        // Only AMD's own package of the driver has a version. Linux's has that of the kernel.
        let driver = std::fs::read_to_string("/sys/module/amdgpu/version");
        software.extend(driver.map(|version| ("driver", version.trim().to_owned())));
        let (runtime, pinning) = (Runtime::resolve(beneath)?, Pinning::resolve(beneath));
        let api = Api { backend: NAME, runtime, pinning, compiler, software };
        Ok(Rocm { api, hip, properties: Properties::resolve(beneath)?, fft, version })
    }
}

fn hip_version(hip: &Hip) -> Version {
    let mut number = 0;
    // SAFETY: it takes a place for the version. It fails if there is no GPU, and then nobody sees the zeros.
    let _ = unsafe { hip.version(&mut number) };
    let number = number.unsigned_abs();
    Version(number / 10_000_000, number / 100_000 % 100, number % 100_000)
}

fn version_of(fft: &Fft) -> Result<Version, String> {
    let mut text = [0_u8; 256];
    // SAFETY: the string has the capacity given. A failure leaves it empty, which does not parse.
    let _ = unsafe { fft.version(text.as_mut_ptr().cast(), text.len()) };
    let Text(text) = Text::within(&text);
    Version::parse(&text).ok_or_else(|| format!("rocFFT gives its version as {text:?}"))
}

/// A search of a library covers its dependencies. So this is the very HIP that rocFFT runs on,
/// whichever release that is and however many are installed.
#[cfg(not(all(feature = "hip-sys", target_os = "linux", target_pointer_width = "64")))]
fn hip_beside(rocfft: &'static Library) -> &'static Library {
    rocfft
}

/// The HIP that the program is linked to. Its functions are still called through our own table,
/// since `hip-sys` returns statuses as enums, and lists only those of ROCm 5.
#[cfg(all(feature = "hip-sys", target_os = "linux", target_pointer_width = "64"))]
fn hip_beside(_: &'static Library) -> &'static Library {
    // The linker drops a library that nothing refers to.
    std::hint::black_box(hip_sys::hiprt::hipInit as *const ());
    Box::leak(Box::new(libloading::os::unix::Library::this().into()))
}

fn explain_hip(call: &'static str, status: c_int) -> Error {
    // SAFETY: both take any status. HIP keeps the last failure, which the user's next check of their
    // own kernel would find.
    let message = rocm().map(|Rocm { hip, .. }| unsafe {
        let _ = hip.take_last_error();
        hip.describe(status).0
    });
    fft_gpu::failure(call, status, OUT_OF_MEMORY, message.ok())
}

fn explain_compiler(call: &'static str, status: c_int) -> Error {
    let compiler = rocm().ok().and_then(|rocm| rocm.api.compiler.as_ref().ok());
    // SAFETY: it takes any status.
    let message = compiler.map(|compiler| unsafe { compiler.functions.describe(status) }.0);
    fft_gpu::failure(call, status, ffi::COMPILER_OUT_OF_MEMORY, message)
}

fn explain_fft(call: &'static str, status: c_int) -> Error {
    let name = ffi::STATUSES.iter().find(|(code, _)| *code == status).map(|(_, name)| *name);
    // rocFFT has no status for a lack of memory, but HIP remembers it.
    // SAFETY: it takes nothing.
    let beneath = rocm().map(|rocm| unsafe { rocm.hip.take_last_error() }.code());
    if beneath == Ok(OUT_OF_MEMORY) {
        return Error::out_of_memory_in(call, "HIP could not allocate");
    }
    Error::vendor(call, status.into(), name.unwrap_or("an unknown status"))
}
