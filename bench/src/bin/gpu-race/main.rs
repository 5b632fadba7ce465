//! Times anyfft on a GPU beside the vendor's library called directly, and beside a plain copy.
//!
//! `gpu-race cufft|rocfft|wgpu [SECONDS]`. `docs/performance.md` gives the method and the targets.

mod budget;
mod copies;
mod direct;
mod transforms;
mod wgpu;

use std::hint::black_box;

use anyfft::backend::{Backend, Device as _};
use anyfft::{Descriptor, Device, DeviceKind, Queue};
use anyhow::Result;
use bench::timing;
use budget::Budget;
use clap::{Parser, ValueEnum};
use direct::{Direct, DirectCufft, DirectRocfft};
use fft_gpu::{Context, FftLibrary, GpuDevice, GpuQueue};

/// Times anyfft on a GPU beside the vendor's library.
#[derive(Parser)]
struct Options {
    #[arg(ignore_case = true)]
    backend: Vendor,
    /// Start no row after this long [default: no limit]
    seconds: Option<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Vendor {
    Cufft,
    Rocfft,
    Wgpu,
}

/// One device and one stream, which anyfft and the direct calls share.
struct Track<'a> {
    device: Device,
    queue: Queue,
    stream: &'a GpuQueue,
    context: &'a Context,
    /// The side of a cube of the size to time. Shapes are made from it.
    side: usize,
    is_gpu: bool,
    budget: Budget,
}

fn main() -> Result<()> {
    let Options { backend, seconds } = Options::parse();
    let seconds = seconds.map_or(f64::INFINITY, f64::from);
    match backend {
        Vendor::Cufft => race::<DirectCufft, _>(&fft_cufft::Cufft::open(0)?, seconds),
        Vendor::Rocfft => race::<DirectRocfft, _>(&fft_rocfft::Rocfft::open(0)?, seconds),
        Vendor::Wgpu => wgpu::race(&Budget::new(seconds)),
    }
}

fn race<D: Direct, L: FftLibrary>(backend: &GpuDevice<L>, seconds: f64) -> Result<()> {
    let (device, stream) = (Device::from_backend(backend.clone())?, &backend.create_queue()?);
    // SAFETY: it is this device's stream, and outlives the track.
    let queue = unsafe { device.wrap_queue(stream.stream()) }?;
    println!("{device}");
    let is_gpu = device.info().kind() == DeviceKind::Gpu;
    if !is_gpu {
        println!("This is no GPU: the sizes are tiny, and only the last time means anything.");
    }
    let side = if is_gpu { 256 } else { 8 };
    let budget = Budget::new(seconds);
    let track = Track { device, queue, stream, context: backend.context(), side, is_gpu, budget };
    transforms::race::<D>(&track)?;
    copies::race(&track)?;

    let plan = || Descriptor::real_forward::<f32>([side; 3]).plan(&track.device).map(black_box);
    let [seconds] = track.medians(|_| plan().map(drop))?;
    println!("\nA cached plan takes {:.2} µs: {}", seconds * 1e6, verdict(seconds < 10e-6));
    println!("{}", track.budget);
    Ok(())
}

impl Track<'_> {
    /// The median seconds of one call of each rival, in runs that end when the stream is idle.
    fn medians<const RIVALS: usize>(
        &self,
        mut call: impl FnMut(usize) -> anyfft::Result<()>,
    ) -> Result<[f64; RIVALS]> {
        let mut outcome = Ok(());
        let seconds = timing::medians(RIVALS, |rival, calls| {
            let run = (0..calls).try_for_each(|_| call(rival)).and(self.queue.synchronize());
            outcome = std::mem::replace(&mut outcome, Ok(())).and(run);
        });
        Ok(outcome.map(|()| std::array::from_fn(|rival| seconds[rival]))?)
    }

    /// For a target that only a GPU can meet or miss.
    fn verdict(&self, is_met: bool) -> &'static str {
        if self.is_gpu { verdict(is_met) } else { "no GPU" }
    }
}

fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}
