//! Our own kernels beside the `cufft` backend, if that has a device, and beside wgpu's copy of as many bytes.

use anyfft::backend::Backend;
use anyfft::{
    Complex, Descriptor, Device, DeviceKind, Element, Filter, Norm, Queue, Response, f16,
};
use anyhow::{Result, ensure};
use bench::timing;
use fft_wgpu::{Wgpu, WgpuDevice, wgpu};

use crate::budget::Budget;
use crate::verdict;

/// The share of cuFFT's speed that plain transforms should reach. The others should be ahead of it.
const PLAIN_TARGET: f64 = 0.8;

struct Track<'a> {
    own: (wgpu::Device, wgpu::Queue),
    /// Ours, and then cuFFT's if there is one.
    rivals: Vec<(Device, Queue)>,
    are_gpus: bool,
    budget: &'a Budget,
}

pub fn race(budget: &Budget) -> Result<()> {
    let adapter = Wgpu::adapter(0)?;
    let request =
        wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let own = pollster::block_on(adapter.request_device(&request))?;
    let mut devices =
        vec![Device::from_backend(WgpuDevice::new(0, own.0.clone(), own.1.clone())?)?];
    match fft_cufft::Cufft::open(0) {
        Ok(cufft) => devices.push(Device::from_backend(cufft)?),
        Err(why) => println!("{why}"),
    }
    devices.iter().for_each(|device| println!("{device}"));
    let are_gpus = devices.iter().all(|device| device.info().kind() == DeviceKind::Gpu);
    if !are_gpus {
        println!("This is no GPU: the sizes are tiny, and the times mean nothing.");
    }
    let with_queue = |device: Device| device.create_queue().map(|queue| (device, queue));
    let rivals = devices.into_iter().map(with_queue).collect::<Result<_, _>>()?;
    let track = Track { own, rivals, are_gpus, budget };

    println!(
        "\nPlain transforms at 80% of cuFFT's speed, and the others ahead of it. Times are in µs."
    );
    println!("{:<52}{:>9}{:>9}{:>9}", "", "copy", "wgpu", "cufft");
    // 128 MiB of complex singles.
    let (points, side) = if are_gpus { (1_usize << 24, 256) } else { (1 << 12, 4) };
    let shapes = [
        vec![4 * side],
        vec![side / 4 * 15],
        vec![16 * side * side],
        vec![4 * side; 2],
        vec![side; 3],
    ];
    for shape in shapes {
        let batch = points.div_ceil(shape.iter().product());
        let complex = Descriptor::complex_forward::<f32>(&shape).batch(batch);
        let real = Descriptor::real_forward::<f32>(&shape).batch(2 * batch);
        let half = Descriptor::complex_forward::<f16>(&shape).batch(batch).norm(Norm::Ortho);
        let filter = Descriptor::filter::<Complex<f32>>(&shape, Response::Spectrum).batch(batch);
        track.row::<Complex<f32>, Complex<f32>>("complex", &complex, PLAIN_TARGET)?;
        track.row::<f32, Complex<f32>>("real", &real, PLAIN_TARGET)?;
        track.row::<Complex<f32>, Complex<f32>>("scaled", &complex.norm(Norm::Ortho), 1.0)?;
        track.row::<Complex<f16>, Complex<f16>>("half", &half, 1.0)?;
        track.row::<Complex<f32>, Complex<f32>>("filtered", &filter, 1.0)?;
    }
    println!("{budget}");
    Ok(())
}

/// Waits for its work, and gives the start of its output if asked.
type Runner<'a> = Box<dyn FnMut(u32, bool) -> anyfft::Result<Vec<f64>> + 'a>;

/// Runs `descriptor` so many times, on an input that is the same on any device.
fn runner<'a, I: Element, O: Element>(
    (device, queue): &'a (Device, Queue),
    descriptor: &Descriptor,
) -> Result<Runner<'a>> {
    // Earlier rows' plans would hold on to their memory.
    device.clear_plan_cache();
    let (mut plan, mut filter) = (None, None);
    let [input_len, output_len] = if descriptor.kind().is_filter() {
        let spectrum = vec![Complex::<f32>::I; descriptor.lengths().iter().product()];
        let filter = filter.insert(Filter::new(device, descriptor, &spectrum)?);
        [filter.input_len(), filter.output_len()]
    } else {
        let plan = plan.insert(descriptor.plan(device)?);
        [plan.input_len(), plan.output_len()]
    };
    let (mut input, mut output) = (device.zeros::<I>(input_len)?, device.zeros::<O>(output_len)?);
    let mut impulse = [I::zeroed(); 2];
    // SAFETY: an element starts with a real number of its precision.
    unsafe { I::PRECISION.write((&raw mut impulse[1]).cast(), 1.0) };
    input.view_mut(..2)?.write(&impulse)?;
    Ok(Box::new(move |calls, reads| {
        for _ in 0..calls {
            let call =
                plan.iter().map(|it| it.on(queue)).chain(filter.iter().map(|it| it.on(queue)));
            call.into_iter().try_for_each(|call| call.execute(&input, &mut output))?;
        }
        queue.synchronize()?;
        let head = if reads { output.view(..64)?.to_vec()? } else { Vec::new() };
        let reals = bytemuck::cast_slice::<O, u8>(&head).chunks(O::PRECISION.bytes());
        // SAFETY: each chunk is one real number, where it lies in an array of them.
        Ok(reals.map(|real| unsafe { O::PRECISION.read(real.as_ptr()) }).collect())
    }))
}

impl Track<'_> {
    fn row<I: Element, O: Element>(
        &self,
        name: &str,
        descriptor: &Descriptor,
        target: f64,
    ) -> Result<()> {
        if !self.budget.admits(1.0) {
            return Ok(());
        }
        let runners = self.rivals.iter().map(|rival| runner::<I, O>(rival, descriptor));
        let mut runners = runners.collect::<Result<Vec<_>>>()?;
        let results = runners.iter_mut().map(|run| run(1, true)).collect::<Result<Vec<_>, _>>()?;
        let agree = |other: &Vec<f64>| bench::relative_error::<f64>(other, &results[0]) < 1e-2;
        ensure!(results.iter().all(agree), "{descriptor}: the results differ");

        let (lengths, batch) = (descriptor.lengths(), descriptor.batch_lengths()[0]);
        let mut copier = self.copier(lengths.iter().product::<usize>() * batch * size_of::<I>());
        let mut outcome = Ok(Vec::new());
        let seconds = timing::medians(1 + runners.len(), |rival, calls| {
            let run = if rival == 0 { &mut copier } else { &mut runners[rival - 1] };
            outcome = std::mem::replace(&mut outcome, Ok(Vec::new())).and(run(calls, false));
        });
        outcome?;
        let times =
            String::from_iter(seconds.iter().map(|seconds| format!("{:>9.1}", seconds * 1e6)));
        let judged = seconds.get(2).filter(|_| self.are_gpus).map_or(String::new(), |cufft| {
            let share = cufft / seconds[1];
            format!("{:>7.0}%{:>8}", 100.0 * share, verdict(share >= target))
        });
        println!("{:<52}{times}{judged}", format!("{name} {lengths:?} x {batch}"));
        Ok(())
    }

    fn copier(&self, bytes: usize) -> Runner<'_> {
        let (device, queue) = &self.own;
        let usage = wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
        let options = wgpu::BufferDescriptor {
            label: None,
            size: bytes as u64,
            usage,
            mapped_at_creation: false,
        };
        let [from, to] = [0, 1].map(|_| device.create_buffer(&options));
        Box::new(move |calls, _| {
            for _ in 0..calls {
                let mut encoder = device.create_command_encoder(&Default::default());
                encoder.copy_buffer_to_buffer(&from, 0, &to, 0, None);
                queue.submit([encoder.finish()]);
            }
            self.rivals[0].1.synchronize().map(|()| Vec::new())
        })
    }
}
