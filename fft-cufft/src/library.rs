//! Loads the driver, cuFFT and NVRTC, and words their statuses.

use std::ffi::c_int;

use fft_core::{Error, Result};
use fft_gpu::ffi::{OUT_OF_MEMORY, Pinning, Runtime};
use fft_gpu::installation::{file_with, open_first, version_in};
use fft_gpu::loader::{Library, check_target};
use fft_gpu::{Api, Dialect, Explain, RuntimeCompiler, Source, Status, Text, failure};
use once_cell::sync::Lazy;

use crate::NAME;
use crate::ffi::{self, Cuda, Fft, Nvrtc, Version};
use crate::installation::{RELEASES, candidates, releases};
use crate::layout::LAYOUT;

pub struct Toolkit {
    pub api: Api,
    pub cuda: Cuda,
    /// There is one if the `api` has a compiler.
    pub nvrtc: Option<Nvrtc>,
    pub fft: Fft,
    /// That of cuFFT.
    pub version: fft_gpu::Version,
}

pub fn toolkit() -> Result<&'static Toolkit> {
    static TOOLKIT: Lazy<Result<Toolkit, String>> = Lazy::new(load);
    TOOLKIT.as_ref().map_err(|reason| Error::unavailable(NAME, reason))
}

fn source(library: &'static Library, explain: Explain) -> Source {
    Source { library, dialect: Dialect::Cuda, explain }
}

/// cudarc tries several names, and a program that uses both must have one driver.
#[cfg(target_os = "linux")]
fn open_driver() -> Option<&'static Library> {
    use cudarc::driver::sys::{culib, is_culib_present};
    // SAFETY: NVIDIA's libraries are made to be loaded. cudarc would panic if this one were absent.
    unsafe { is_culib_present().then(|| culib()) }
}

#[cfg(not(target_os = "linux"))]
fn open_driver() -> Option<&'static Library> {
    let folders = fft_gpu::installation::loaders_path();
    // SAFETY: NVIDIA's libraries are made to be loaded.
    unsafe { open_first(folders.iter().map(|folder| folder.join(LAYOUT.driver))) }.ok()
}

fn load() -> Result<Toolkit, String> {
    check_target()?;
    let driver = open_driver().map(|driver| source(driver, explain_driver)).ok_or_else(|| {
        let file = LAYOUT.driver;
        format!("cannot find {file}: install NVIDIA's driver, and cuFFT and NVRTC of CUDA 12 or 13")
    })?;
    let [driver_major, driver_minor] = newest_cuda(driver)?;
    // SAFETY: this is the library whose header declares the tables.
    let (runtime, cuda, pinning) =
        unsafe { (Runtime::resolve(driver)?, Cuda::resolve(driver)?, Pinning::resolve(driver)) };
    let least_capability = least_capability(&runtime, &cuda).unwrap_or(c_int::MAX);
    let open = |what: &str, groups: &[Vec<c_int>], name| {
        // SAFETY: as for the driver.
        unsafe { open_first(candidates(name, groups)) }.map_err(|cause| {
            format!(
                "{cause}: install {what} of CUDA {}, with the toolkit, pip or conda, and set \
                 {} if it is not in a usual place",
                groups[0][0], LAYOUT.variables
            )
        })
    };

    let groups = releases(driver_major, least_capability);
    let library = open("cuFFT", &groups, LAYOUT.fft)?;
    // SAFETY: this is cuFFT.
    let fft = unsafe { Fft::resolve(source(library, explain_fft)) }?;
    let version = version_of(&fft)?;

    // cuFFT loads the NVRTC of its own release by name, and finds it if we have loaded it first.
    let own_first = [vec![version.0 as c_int + 1], groups.concat()];
    let nvrtc = open("NVRTC", &own_first, LAYOUT.compiler);
    let (compiler, nvrtc) = match nvrtc.and_then(resolve_nvrtc) {
        Ok((compiler, nvrtc)) => (Ok(compiler), Some(nvrtc)),
        Err(why) => (Err(why), None),
    };

    if let Some(linker) = LAYOUT.linker {
        // The same goes for nvJitLink. If a plan needs it and it is absent, that plan's error says so.
        let _ = open("nvJitLink", &own_first[..1], linker);
    }

    let driver_version = format!("for CUDA {driver_major}.{driver_minor}");
    let software = vec![
        ("driver", version_in(driver_version, file_with(driver.library, "cuInit").as_deref())),
        ("cuFFT", version_in(version, file_with(library, "cufftCreate").as_deref())),
        ("NVRTC", RuntimeCompiler::describe(&compiler)),
    ];
    let api = Api { backend: NAME, runtime, pinning, compiler, software };
    Ok(Toolkit { api, cuda, nvrtc, fft, version })
}

fn resolve_nvrtc(library: &'static Library) -> Result<(RuntimeCompiler, Nvrtc), String> {
    let source = source(library, explain_compiler);
    // SAFETY: this is NVRTC.
    let (compiler, nvrtc) = unsafe { (RuntimeCompiler::new(source)?, Nvrtc::resolve(source)?) };
    // NVRTC loads its built-in headers by name when it first compiles, and does not always look beside itself.
    let builtins = (LAYOUT.compilers_builtins)(compiler.version);
    // SAFETY: it is a part of NVRTC. If it is not there, NVRTC looks for it, and its log tells the rest.
    let _ = unsafe { open_first(compiler.file.iter().map(|file| file.with_file_name(&builtins))) };
    Ok((compiler, nvrtc))
}

/// Among all the GPUs. It is `None` if the driver does not start, which listing the devices then reports.
fn least_capability(runtime: &Runtime, cuda: &Cuda) -> Option<c_int> {
    let mut count = 0;
    // SAFETY: they take no flags, and a place for the count or the handle.
    unsafe {
        let has_started =
            runtime.initialize(0).code() == 0 && runtime.count_devices(&mut count).code() == 0;
        let capabilities = (0..count).filter(|_| has_started).filter_map(|index| {
            let mut device = 0;
            (runtime.device(&mut device, index).code() == 0)
                .then(|| cuda.capability(device).ok())?
        });
        capabilities.min()
    }
}

impl Cuda {
    /// The compute capability of `device`, as in `sm_90`. A failure stays a status, since wording it needs the
    /// toolkit, which may still be loading.
    pub fn capability(&self, device: c_int) -> Result<c_int, Status> {
        let attribute = |attribute| {
            let mut value = 0;
            // SAFETY: it takes a place for the value.
            let status = unsafe { self.attribute(&mut value, attribute, device) };
            if status.code() == 0 { Ok(value) } else { Err(status) }
        };
        Ok(10 * attribute(ffi::CAPABILITY_MAJOR)? + attribute(ffi::CAPABILITY_MINOR)?)
    }
}

fn version_of(fft: &Fft) -> Result<fft_gpu::Version, String> {
    let mut number = 0;
    // SAFETY: it takes a place for the version.
    match (unsafe { fft.version(&mut number) }.code(), number.unsigned_abs()) {
        (0, number) => Ok(fft_gpu::Version(number / 1000, number / 100 % 10, number % 100)),
        (status, _) => Err(format!("cuFFT gives status {status} for its version")),
    }
}

/// The major and the minor version of the last CUDA that the driver runs.
fn newest_cuda(driver: Source) -> Result<[c_int; 2], String> {
    let mut version = 0;
    // SAFETY: it takes a place for the version, and works before the driver has started.
    match (unsafe { Version::resolve(driver)?.newest_cuda(&mut version) }.code(), version / 1000) {
        (0, major) if major >= RELEASES[1] => Ok([major, version % 1000 / 10]),
        (0, major) => {
            Err(format!("the driver only runs CUDA {major}: install one for CUDA 12 or 13"))
        }
        (status, _) => Err(format!(
            "libcuda gives status {status} for its version, as the toolkit's stub does: install NVIDIA's driver"
        )),
    }
}

fn explain_driver(call: &'static str, status: c_int) -> Error {
    let mut message = std::ptr::null();
    // SAFETY: it takes any status, and stores a C string or null.
    let message = toolkit().map(|toolkit| unsafe {
        let _ = toolkit.cuda.describe(status, &mut message);
        Text::at(message).0
    });
    failure(call, status, OUT_OF_MEMORY, message.ok())
}

fn explain_compiler(call: &'static str, status: c_int) -> Error {
    let compiler = toolkit().ok().and_then(|toolkit| toolkit.api.compiler.as_ref().ok());
    // SAFETY: it takes any status.
    let message = compiler.map(|compiler| unsafe { compiler.functions.describe(status) }.0);
    failure(call, status, ffi::COMPILER_OUT_OF_MEMORY, message)
}

fn explain_fft(call: &'static str, status: c_int) -> Error {
    let name = ffi::STATUSES.iter().find(|(code, _)| *code == status).map(|(_, name)| *name);
    let advice = match status {
        ffi::MISSING_DEPENDENCY => {
            ": install NVRTC and nvJitLink of the same CUDA release as cuFFT"
        }
        _ => "",
    };
    failure(call, status, ffi::ALLOC_FAILED, name.map(|name| format!("{name}{advice}")))
}

#[test]
fn a_missing_dependency_says_what_to_install() {
    let message = explain_fft("cufftXtMakePlanMany", 17).to_string();
    assert!(message.contains("CUFFT_MISSING_DEPENDENCY: install NVRTC and nvJitLink"), "{message}");
    assert!(explain_fft("cufftXtExec", 20).to_string().ends_with("CUFFT_NVSHMEM_FAILURE"));
}
