//! What the stress tests and the fuzzer share. `docs/acceptance.md` says what each checks.

pub mod fuzz;
pub mod heap;

use anyfft::Device;
use fft_cpu::{CpuDevice, Simd};

/// The CPU at each level of SIMD that it has. They cache no plans.
pub fn levels() -> Vec<Device> {
    let available = Simd::ALL.iter().filter_map(|&simd| CpuDevice::new(simd).ok());
    let devices = available.map(|cpu| Device::from_backend(cpu).expect("a CPU opens"));
    devices.inspect(|device| device.limit_plan_cache(0, 0)).collect()
}
