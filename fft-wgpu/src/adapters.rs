//! Lists wgpu's adapters, and opens one with all that it can do.

use std::sync::OnceLock;

use fft_core::backend::{Backend, DeviceInfo};
use fft_core::{Error, Result};
use wgpu::{Adapter, DeviceType, DownlevelFlags, Features};

use crate::WgpuDevice;
use crate::runtime::{NAME, describe};

/// The backend.
#[derive(Debug)]
pub struct Wgpu;

/// Discrete GPUs first, and software last. A GPU that two APIs reach is listed for each.
fn adapters() -> Result<&'static [Adapter]> {
    static ADAPTERS: OnceLock<Vec<Adapter>> = OnceLock::new();
    let adapters = ADAPTERS.get_or_init(|| {
        // By default a debug build would load Vulkan's validation layer, and run many times slower.
        let options = wgpu::InstanceDescriptor {
            backends: wgpu::Backends::PRIMARY,
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        if wgpu::Instance::enabled_backend_features().is_empty() {
            return Vec::new();
        }
        let instance = wgpu::Instance::new(options.with_env());
        let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        adapters.retain(|it| {
            it.get_downlevel_capabilities().flags.contains(DownlevelFlags::COMPUTE_SHADERS)
        });
        adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
            DeviceType::DiscreteGpu => 0,
            DeviceType::IntegratedGpu => 1,
            DeviceType::VirtualGpu | DeviceType::Other => 2,
            DeviceType::Cpu => 3,
        });
        adapters
    });
    if adapters.is_empty() {
        let reason = "it finds no adapter: install the GPU's driver for Vulkan, Metal or Direct3D 12, \
            and on Linux the Vulkan loader (libvulkan.so.1)";
        return Err(Error::unavailable(NAME, reason));
    }
    Ok(adapters)
}

impl Wgpu {
    /// The adapter at `index` of [`devices`](Backend::devices).
    pub fn adapter(index: usize) -> Result<&'static Adapter> {
        let absent = || Error::unavailable(NAME, format!("it has no device {index}"));
        adapters()?.get(index).ok_or_else(absent)
    }
}

impl Backend for Wgpu {
    const NAME: &'static str = NAME;
    type Device = WgpuDevice;

    fn devices() -> Result<Vec<DeviceInfo>> {
        let info = |(index, it): (usize, &Adapter)| describe(index, &it.get_info(), it.features());
        Ok(adapters()?.iter().enumerate().map(info).collect())
    }

    fn open(index: usize) -> Result<WgpuDevice> {
        let adapter = Self::adapter(index)?;
        let request = wgpu::DeviceDescriptor {
            label: Some("anyfft"),
            required_features: adapter.features() & Features::SHADER_F64,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&request))
            .map_err(|error| Error::unavailable(NAME, error.to_string()))?;
        WgpuDevice::new(index, device, queue)
    }
}
