//! What the stress tests and the fuzzer share. `docs/acceptance.md` says what each checks.

pub mod fuzz;
pub mod heap;

use anyfft::{Descriptor, Device, Filter, Precision, Real, Result, f16};
use fft_cpu::{CpuDevice, Simd};

/// The CPU at each level of SIMD that it has. They cache no plans.
pub fn levels() -> Vec<Device> {
    let available = Simd::ALL.iter().filter_map(|&simd| CpuDevice::new(simd).ok());
    let devices = available.map(|cpu| Device::from_backend(cpu).expect("a CPU opens"));
    devices.inspect(|device| device.limit_plan_cache(0, 0)).collect()
}

/// Plans a filter, with a kernel of no special form.
pub fn filter(device: &Device, descriptor: &Descriptor) -> Result<Filter> {
    fn with<T: Real>(device: &Device, it: &Descriptor, round: fn(f32) -> T) -> Result<Filter> {
        let shape = it.kernel_batch_lengths().into_iter().chain(it.kernel_shape());
        let mut kernel = device.zeros::<T>(shape.fold(1, usize::saturating_mul))?;
        for (index, tap) in kernel.as_mut_slice().expect("it is a CPU's").iter_mut().enumerate() {
            *tap = round((index % 7 + 1) as f32 / 64.0);
        }
        Filter::new(device, it, &kernel)
    }
    descriptor.validate()?;
    match descriptor.precision() {
        Precision::Half => with(device, descriptor, f16::from_f32),
        Precision::Single => with(device, descriptor, |it| it),
        _ => with(device, descriptor, f64::from),
    }
}
