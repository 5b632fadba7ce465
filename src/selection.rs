//! Which backends there are, and which device a program gets.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use fft_core::backend::{self, Backend};
use fft_core::fork::{PerProcess, Process};
use once_cell::race::OnceBox;

use crate::{
    Descriptor, Device, DeviceInfo, DeviceKind, Error, Precision, Result, inherited, trial, verbose,
};

const CPU: &str = "cpu";
const WGPU: &str = "wgpu";

/// A backend that users can name.
struct Entry {
    name: &'static str,
    driver: Result<Driver, &'static str>,
    /// Each device is opened once, so that buffers and cached plans serve the whole process.
    opened: OnceBox<Opened>,
    /// Held while one is being opened or tried.
    trials: PerProcess<Mutex<Trials>>,
    /// The process that first called a vendor's runtime.
    started_by: OnceBox<Process>,
}

/// A list that only grows, so that a child of `fork` finds it whole.
struct Opened {
    device: Device,
    next: OnceBox<Opened>,
}

/// How the trial of each device came out, by its index.
type Trials = BTreeMap<usize, Result<()>>;

#[derive(Clone, Copy, PartialEq)]
enum Opening {
    Untried,
    OnTrial,
}

struct Driver {
    devices: fn() -> Result<Vec<DeviceInfo>>,
    open: fn(usize) -> Result<Device>,
    runs_on_host: bool,
}

/// Every backend, in the order in which [`Device::best`] looks for a GPU.
static BACKENDS: [Entry; 5] = [
    #[cfg(feature = "cufft")]
    Entry::of::<fft_cufft::Cufft>(),
    #[cfg(not(feature = "cufft"))]
    Entry::absent("cufft", "it is not compiled in: enable the `cufft` feature of anyfft"),
    #[cfg(feature = "rocfft")]
    Entry::of::<fft_rocfft::Rocfft>(),
    #[cfg(not(feature = "rocfft"))]
    Entry::absent("rocfft", "it is not compiled in: enable the `rocfft` feature of anyfft"),
    #[cfg(feature = "onemkl")]
    Entry::of::<fft_onemkl::OneMkl>(),
    #[cfg(not(feature = "onemkl"))]
    Entry::absent("onemkl", "it is not compiled in: enable the `onemkl` feature of anyfft"),
    #[cfg(all(feature = "wgpu", target_pointer_width = "64"))]
    Entry::of::<fft_wgpu::Wgpu>(),
    #[cfg(all(feature = "wgpu", not(target_pointer_width = "64")))]
    Entry::absent(WGPU, "it needs a 64-bit target, on which it can wait for the GPU"),
    #[cfg(not(feature = "wgpu"))]
    Entry::absent(WGPU, "it is not compiled in: enable the `wgpu` feature of anyfft"),
    #[cfg(feature = "cpu")]
    Entry::of::<fft_cpu::Cpu>(),
    #[cfg(not(feature = "cpu"))]
    Entry::absent(CPU, "it is not compiled in: enable the `cpu` feature of anyfft"),
];

impl Entry {
    #[allow(dead_code, reason = "a build may have no backend")]
    const fn of<B: Backend>() -> Self {
        let open = |index| Device::from_backend(B::open(index)?);
        let runs_on_host = <B::Device as backend::Device>::RUNS_ON_HOST;
        Self::new(B::NAME, Ok(Driver { devices: B::devices, open, runs_on_host }))
    }

    #[allow(dead_code, reason = "a build may have every backend")]
    const fn absent(name: &'static str, reason: &'static str) -> Self {
        Self::new(name, Err(reason))
    }

    const fn new(name: &'static str, driver: Result<Driver, &'static str>) -> Self {
        Self {
            name,
            driver,
            opened: OnceBox::new(),
            trials: PerProcess::new(),
            started_by: OnceBox::new(),
        }
    }

    fn driver(&self) -> Result<&Driver> {
        let driver =
            self.driver.as_ref().map_err(|&reason| Error::unavailable(self.name, reason))?;
        let starter = || self.started_by.get_or_init(|| Box::new(Process::current()));
        let is_usable = driver.runs_on_host || starter().is_current();
        if is_usable { Ok(driver) } else { Err(inherited::refusal(self.name)) }
    }

    fn devices(&self) -> Result<Vec<DeviceInfo>> {
        (self.driver()?.devices)()
    }

    /// A device that fails its trial is closed again, unless it was open before.
    fn open(&self, index: usize, opening: Opening) -> Result<Device> {
        let driver = self.driver()?;
        let mut trials = self.trials.get().lock().unwrap_or_else(PoisonError::into_inner);
        let needs_trial = match (opening, trials.get(&index)) {
            (Opening::OnTrial, None) => true,
            (Opening::OnTrial, Some(Err(failure))) => return Err(failure.clone()),
            (Opening::OnTrial, Some(Ok(()))) | (Opening::Untried, _) => false,
        };
        let mut link = &self.opened;
        while let Some(other) = link.get().filter(|it| it.device.info().index() != index) {
            link = &other.next;
        }
        let device =
            link.get().map_or_else(|| self.open_anew(driver, index), |it| Ok(it.device.clone()))?;
        if needs_trial {
            match trial::run(device.default_queue()) {
                // There may be room next time.
                Err(error @ Error::OutOfMemory { .. }) => return Err(error),
                verdict => trials.entry(index).or_insert(verdict).clone()?,
            }
        }
        Ok(link.get_or_init(|| Box::new(Opened { device, next: OnceBox::new() })).device.clone())
    }

    fn open_anew(&self, driver: &Driver, index: usize) -> Result<Device> {
        let count = (driver.devices)()?.len();
        if index >= count {
            let reason = format!("it has no device {index}; it has {count}, numbered from 0");
            return Err(Error::unavailable(self.name, reason));
        }
        (driver.open)(index)
    }

    /// Its first GPU that has the precision and opens.
    fn first_gpu(&self, precision: Option<Precision>, opening: Opening) -> Option<Device> {
        let listed =
            self.devices().inspect_err(|error| verbose::say(|| format!("passed over: {error}")));
        listed.ok()?.iter().find_map(|info| {
            if info.kind() != DeviceKind::Gpu {
                verbose::say(|| format!("passed over: {info} is not a GPU"));
                return None;
            }
            let supported = precision.map_or(Ok(()), |precision| require(info, precision));
            let opened = supported.and_then(|()| self.open(info.index(), opening));
            opened
                .inspect_err(|error| verbose::say(|| format!("passed over: {info}: {error}")))
                .ok()
        })
    }
}

/// Refuses a precision that the device has declared it lacks.
pub(crate) fn require(device: &DeviceInfo, precision: Precision) -> Result<()> {
    if device.supports(precision) {
        return Ok(());
    }
    Err(Error::unsupported(format!("{device} has no {precision} precision")))
}

/// A backend, and what it finds on this machine.
#[derive(Debug, Clone)]
pub struct BackendStatus {
    name: &'static str,
    devices: Result<Vec<DeviceInfo>>,
}

impl BackendStatus {
    /// The name that [`Device::named`] and `ANYFFT_BACKEND` take.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its devices, or why it is absent.
    pub fn devices(&self) -> Result<&[DeviceInfo], &Error> {
        self.devices.as_deref()
    }
}

/// Lists every backend that anyfft knows, present or not.
///
/// ```
/// for backend in anyfft::backends() {
///     match backend.devices() {
///         Ok(devices) => devices.iter().for_each(|device| println!("{device}")),
///         Err(why) => println!("{why}"),
///     }
/// }
/// ```
pub fn backends() -> Vec<BackendStatus> {
    let status = |entry: &Entry| BackendStatus { name: entry.name, devices: entry.devices() };
    BACKENDS.iter().map(status).collect()
}

/// Choosing a device.
impl Device {
    /// The device that `ANYFFT_BACKEND` names, else the first working GPU, else the CPU. A vendor's own
    /// library comes before `wgpu`.
    ///
    /// A GPU works if it gets a tiny transform right, which takes both its FFT library and its run-time
    /// compiler. `ANYFFT_VERBOSE=1` says why one was passed over.
    ///
    /// A named device that is absent is an error: it is never swapped for another.
    pub fn best() -> Result<Self> {
        choose(None, Opening::OnTrial)
    }

    /// Like [`best`](Self::best), but passes over GPUs that lack the descriptor's precision.
    pub fn best_for(descriptor: &Descriptor) -> Result<Self> {
        choose(Some(descriptor.precision()), Opening::OnTrial)
    }

    /// For the C API, whose caller has data on the first GPU. If that one fails, the caller must hear why, and
    /// not get another.
    #[doc(hidden)]
    pub fn first_for(descriptor: &Descriptor) -> Result<Self> {
        choose(Some(descriptor.precision()), Opening::Untried)
    }

    /// The device that `ANYFFT_BACKEND` names, else the CPU. It suits data that lives on the host,
    /// since copying it to a GPU and back usually costs more than the transform.
    pub fn named_or_cpu() -> Result<Self> {
        named_by_environment().unwrap_or_else(Self::cpu)
    }

    /// The CPU backend, whatever `ANYFFT_BACKEND` says.
    pub fn cpu() -> Result<Self> {
        Self::named(CPU)
    }

    /// The device called `backend` or `backend:index`, such as `cpu` or `cufft:1`.
    pub fn named(name: &str) -> Result<Self> {
        open_named("device name", name)
    }

    /// One of the devices that [`backends`] lists.
    pub fn open(info: &DeviceInfo) -> Result<Self> {
        Self::named(&format!("{}:{}", info.backend(), info.index()))
    }
}

fn open_named(field: &'static str, name: &str) -> Result<Device> {
    let (backend, index) = name.split_once(':').unwrap_or((name, "0"));
    let entry = BACKENDS.iter().find(|entry| entry.name.eq_ignore_ascii_case(backend.trim()));
    match (entry, index.trim().parse()) {
        (Some(entry), Ok(index)) => entry.open(index, Opening::Untried),
        _ => {
            let names: Vec<_> = BACKENDS.iter().map(|entry| entry.name).collect();
            let rule = format!("must be one of {}, with an optional `:index`", names.join(", "));
            Err(Error::invalid(field, name, rule))
        }
    }
}

fn named_by_environment() -> Option<Result<Device>> {
    const VARIABLE: &str = "ANYFFT_BACKEND";
    match std::env::var_os(VARIABLE)?.to_string_lossy().trim() {
        "" => None,
        name => Some(open_named(VARIABLE, name)),
    }
}

fn choose(precision: Option<Precision>, opening: Opening) -> Result<Device> {
    let device = named_by_environment().unwrap_or_else(|| {
        // The C API's caller has pointers to its data, and no pointer reaches a buffer of wgpu's.
        let suits = |name| name != CPU && (name != WGPU || opening == Opening::OnTrial);
        let mut vendors = BACKENDS.iter().filter(|entry| suits(entry.name));
        vendors.find_map(|entry| entry.first_gpu(precision, opening)).map_or_else(Device::cpu, Ok)
    })?;
    precision.map_or(Ok(()), |precision| require(device.info(), precision))?;
    verbose::say(|| format!("chose {}", device.info()));
    Ok(device)
}
