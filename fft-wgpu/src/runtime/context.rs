//! A wgpu device with its caches, whose errors are values.
//!
//! Left alone, wgpu sends an error to a handler that panics, and says nothing of a lost device but through a callback,
//! of which there is one. Both belong to the application. So each call here is made within error scopes, and the
//! device's state is read from wgpu-core, whose `poll` also returns an error where wgpu's own would panic.

use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use fft_core::backend::{DeviceInfo, DeviceKind};
use fft_core::lowering::Activity;
use fft_core::{Error, Result};
use lru::LruCache;
use parking_lot::Mutex;
use wgpu::wgc::device::{self as core, WaitIdleError};
use wgpu::wgc::resource::ParentDevice;
use wgpu::{BufferUsages, ComputePipeline, ErrorFilter};

use super::addresses::Addresses;
use crate::shader::Limits;

pub const NAME: &str = "wgpu";

const CACHED: NonZero<usize> = NonZero::new(512).unwrap();
const MOST_THREADS: u32 = 256;

pub struct Context {
    pub info: DeviceInfo,
    pub limits: Limits,
    pub activity: Activity,
    pub addresses: Addresses,
    pub(super) binding_alignment: u64,
    pub(super) longest_grid_side: usize,
    pub(super) most_storage_bindings: usize,
    queue: wgpu::Queue,
    device: wgpu::Device,
    core: (Arc<core::Device>, Arc<core::queue::Queue>),
    largest_buffer: u64,
    /// By their source.
    pipelines: Mutex<LruCache<String, ComputePipeline>>,
    /// By their contents, which never change.
    uniforms: Mutex<LruCache<Vec<u32>, wgpu::Buffer>>,
}

pub fn describe(index: usize, adapter: &wgpu::AdapterInfo, features: wgpu::Features) -> DeviceInfo {
    let is_software = adapter.device_type == wgpu::DeviceType::Cpu;
    let kind = if is_software { DeviceKind::Cpu } else { DeviceKind::Gpu };
    let driver = format!("{} {}", adapter.driver, adapter.driver_info);
    let info = DeviceInfo::new(NAME, index, kind, &adapter.name)
        .with_software("API", adapter.backend.to_str())
        .with_software("driver", driver.trim());
    if features.contains(wgpu::Features::SHADER_F64) { info } else { info.without_double() }
}

fn lost(call: &'static str) -> Error {
    Error::vendor(call, -1, "the wgpu device has been lost or destroyed")
}

impl Context {
    pub fn new(
        index: usize,
        device: wgpu::Device,
        queue: wgpu::Queue,
        unrolls: bool,
    ) -> Result<Self> {
        let core = device.as_core().zip(queue.as_core());
        let core = core.ok_or_else(|| Error::unsupported("a custom backend of wgpu"))?;
        if !Arc::ptr_eq(core.1.device(), &core.0) {
            return Err(Error::invalid(
                "queue",
                "of another wgpu device",
                "must be the device's own",
            ));
        }
        let own = device.limits();
        let threads =
            own.max_compute_invocations_per_workgroup.min(own.max_compute_workgroup_size_x);
        if threads < 64 || own.max_compute_workgroup_storage_size < 4096 {
            return Err(Error::unsupported(
                "a wgpu device whose limits leave no room for compute shaders",
            ));
        }
        let info = describe(index, &device.adapter_info(), device.features());
        let limits = Limits {
            threads: threads.min(MOST_THREADS) as usize,
            workgroup_bytes: own.max_compute_workgroup_storage_size as usize,
            // Kernels count in 32 bits, with a sign.
            binding_bytes: own.max_storage_buffer_binding_size.min(1 << 31) as usize,
            unrolls,
        };
        Ok(Self {
            info,
            limits,
            activity: Activity::default(),
            addresses: Addresses::default(),
            // No pair of doubles may straddle the start.
            binding_alignment: own.min_storage_buffer_offset_alignment.max(16).into(),
            longest_grid_side: own.max_compute_workgroups_per_dimension.max(1) as usize,
            most_storage_bindings: own.max_storage_buffers_per_shader_stage as usize,
            queue,
            device,
            core,
            largest_buffer: own.max_buffer_size,
            pipelines: Mutex::new(LruCache::new(CACHED)),
            uniforms: Mutex::new(LruCache::new(CACHED)),
        })
    }

    /// Gives what `work` makes, unless wgpu finds fault with it.
    pub(super) fn checked<R>(
        &self,
        call: &'static str,
        work: impl FnOnce(&wgpu::Device) -> R,
    ) -> Result<R> {
        let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let made = work(&self.device);
        // A lack of memory comes first, since what it leaves invalid causes other errors.
        let popped = scopes.into_iter().rev().map(|scope| pollster::block_on(scope.pop()));
        match popped.fold(None, Option::or) {
            _ if !self.core.0.is_valid() => Err(lost(call)),
            Some(wgpu::Error::OutOfMemory { .. }) => {
                Err(Error::out_of_memory_in(call, "the device has no room"))
            }
            Some(error) => Err(Error::vendor(call, -1, error.to_string().trim())),
            None => Ok(made),
        }
    }

    /// Submits what `encode` writes, after any writes that wgpu has staged.
    pub(super) fn submit(&self, encode: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<()> {
        self.checked("submit", |device| {
            let mut encoder = device.create_command_encoder(&Default::default());
            encode(&mut encoder);
            self.queue.submit([encoder.finish()]);
        })
    }

    /// The number of the last submission, the application's too, unless it is known to have ended.
    pub(super) fn last_submission(&self) -> Option<u64> {
        self.core.1.on_submitted_work_done(Box::new(|| {}))
    }

    /// Whether `submission` has ended within `timeout`. It also lets wgpu map buffers, and free what is done with.
    pub(super) fn poll(&self, submission: Option<u64>, timeout: Option<Duration>) -> Result<bool> {
        let request = match submission {
            Some(_) => wgpu::wgt::PollType::Wait { submission_index: submission, timeout },
            None => wgpu::wgt::PollType::Poll,
        };
        match self.core.0.poll(request) {
            _ if !self.core.0.is_valid() => Err(lost("poll")),
            Ok(_) => Ok(true),
            Err(WaitIdleError::Timeout) => Ok(false),
            Err(error) => Err(Error::vendor("poll", -1, error.to_string())),
        }
    }

    pub(super) fn buffer(&self, bytes: usize, usage: BufferUsages) -> Result<wgpu::Buffer> {
        let size = (bytes as u64).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT);
        if size > self.largest_buffer {
            let limit = self.largest_buffer;
            let reason =
                format!("{bytes} bytes are more than this device's {limit} (max_buffer_size)");
            return Err(Error::out_of_memory_in("create_buffer", reason));
        }
        let mapped_at_creation = usage.contains(BufferUsages::MAP_WRITE);
        let options =
            wgpu::BufferDescriptor { label: Some("anyfft"), size, usage, mapped_at_creation };
        self.checked("create_buffer", |device| device.create_buffer(&options))
    }

    /// Submits a copy of whole words from the host. If `write_buffer` had no room to stage them, it would lose the device.
    pub(super) fn write(&self, buffer: &wgpu::Buffer, offset: usize, words: &[u8]) -> Result<()> {
        let staging = self.buffer(words.len(), BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC)?;
        let mapped = staging.get_mapped_range_mut(..).map(|mut view| view.copy_from_slice(words));
        mapped.map_err(|error| Error::vendor("get_mapped_range", -1, error.to_string()))?;
        self.submit(|encoder| {
            staging.unmap();
            encoder.copy_buffer_to_buffer(&staging, 0, buffer, offset as u64, staging.size());
        })
    }

    pub fn table(&self, contents: &[u8]) -> Result<wgpu::Buffer> {
        self.limits.check_binding(contents.len())?;
        let table = self.buffer(contents.len(), BufferUsages::STORAGE | BufferUsages::COPY_DST)?;
        self.write(&table, 0, contents).map(|()| table)
    }

    /// wgpu fills it ahead of the next submission, whoever makes that.
    pub(super) fn uniform(&self, words: &[u32]) -> Result<wgpu::Buffer> {
        let make = || {
            let buffer =
                self.buffer(size_of_val(words), BufferUsages::UNIFORM | BufferUsages::COPY_DST)?;
            let fill = |_: &_| self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(words));
            self.checked("write_buffer", fill).map(|()| buffer)
        };
        self.uniforms.lock().try_get_or_insert_ref(words, make).cloned()
    }

    /// `bindings` are those that `source` declares.
    pub(super) fn pipeline(
        &self,
        source: String,
        bindings: &[(u32, wgpu::BufferBindingType)],
    ) -> Result<ComputePipeline> {
        if let Some(pipeline) = self.pipelines.lock().get(&source) {
            return Ok(pipeline.clone());
        }
        let pipeline =
            self.checked("create_compute_pipeline", |device| compile(device, &source, bindings))?;
        self.pipelines.lock().put(source, pipeline.clone());
        Ok(pipeline)
    }

    pub fn take_shaders(&self) -> Vec<String> {
        let mut pipelines = self.pipelines.lock();
        std::iter::from_fn(|| pipelines.pop_lru()).map(|(source, _)| source).collect()
    }
}

fn compile(
    device: &wgpu::Device,
    source: &str,
    bindings: &[(u32, wgpu::BufferBindingType)],
) -> ComputePipeline {
    let label = Some("anyfft");
    let entries =
        Vec::from_iter(bindings.iter().map(|&(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        }));
    let group = device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label,
        bind_group_layouts: &[Some(&group)],
        immediate_size: 0,
    });
    // A counter in each loop would keep drivers from unrolling it. Bounds are still checked.
    let checks = wgpu::ShaderRuntimeChecks {
        force_loop_bounding: false,
        ..wgpu::ShaderRuntimeChecks::checked()
    };
    let text =
        wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(source.into()) };
    // SAFETY: every loop that is generated counts up to a small bound.
    let module = unsafe { device.create_shader_module_trusted(text, checks) };
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label,
        layout: Some(&layout),
        module: &module,
        entry_point: Some("main"),
        // A kernel writes each cell before it reads it.
        compilation_options: wgpu::PipelineCompilationOptions {
            constants: &[],
            zero_initialize_workgroup_memory: false,
        },
        cache: None,
    })
}

/// lavapipe grants any amount of memory, so the lack of it is reported here as a driver's would be.
#[test]
fn a_lack_of_memory_is_named_ahead_of_what_it_causes_and_the_device_goes_on() {
    let (device, queue) = wgpu::Device::noop(&Default::default());
    let context = Context::new(0, device, queue, true).unwrap();
    let unusable = |device: &wgpu::Device| {
        let usage = BufferUsages::empty();
        device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 4,
            usage,
            mapped_at_creation: false,
        })
    };
    let starved = context.checked("create_buffer", |device| {
        context.core.0.handle_error_nolabel(core::DeviceError::OutOfMemory, "create_buffer");
        unusable(device)
    });
    assert!(matches!(starved, Err(Error::OutOfMemory { .. })), "{starved:?}");
    assert!(matches!(context.checked("create_buffer", unusable), Err(Error::Vendor { .. })));
    context.table(&[0; 8]).unwrap();
}
