//! Blurs an image that never leaves the GPU, within an application's own wgpu device and command encoder.
//!
//! The application's kernel draws it, anyfft filters it, and a second kernel counts the pixels that are as
//! theory says. Only that count comes back.

use std::error::Error;

use anyfft::{Filter, Mode, WgpuDevice, wgpu};
use wgpu::BufferUsages;

const SIDE: usize = 512;
const BINOMIAL: [f32; 5] = [0.0625, 0.25, 0.375, 0.25, 0.0625];

fn main() -> Result<(), Box<dyn Error>> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let buffer = |size: usize, usage| {
        device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size as u64,
            usage,
            mapped_at_creation: false,
        })
    };
    let drawn = buffer(4 * SIDE * SIDE, BufferUsages::STORAGE);
    let blurred = buffer(4 * SIDE * SIDE, BufferUsages::STORAGE);
    let count = buffer(4, BufferUsages::STORAGE | BufferUsages::COPY_SRC);

    let ffts = WgpuDevice::new(&device, &queue)?;
    let taps = Vec::from_iter(BINOMIAL.iter().flat_map(|row| BINOMIAL.map(|tap| row * tap)));
    let blur =
        Filter::linear::<f32>([SIDE, SIDE], &taps, [5, 5]).mode(Mode::Same).plan(ffts.device())?;
    let (input, mut output) = (ffts.buffer::<f32>(&drawn)?, ffts.buffer::<f32>(&blurred)?);

    let mut encoder = device.create_command_encoder(&Default::default());
    own_kernel(&device, &mut encoder, "draw", &[&drawn]);
    ffts.record(&mut encoder, |recorder| blur.on(recorder).execute(&input, &mut output))?;
    own_kernel(&device, &mut encoder, "inspect", &[&blurred, &count]);
    queue.submit([encoder.finish()]);

    // The two pixels along each edge are blurred with the zeros beyond it.
    let (right, inner) = (ffts.buffer::<u32>(&count)?.to_vec()?[0] as usize, (SIDE - 4).pow(2));
    println!("{right} of {} pixels on {} are the blurred stripes", SIDE * SIDE, ffts.device());
    if right < inner { Err(format!("at least {inner} should be").into()) } else { Ok(()) }
}

fn own_kernel(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    name: &str,
    buffers: &[&wgpu::Buffer],
) {
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(name),
        layout: None,
        module: &device.create_shader_module(wgpu::include_wgsl!("image.wgsl")),
        entry_point: Some(name),
        compilation_options: Default::default(),
        cache: None,
    });
    let entry = |(binding, buffer): (u32, _)| wgpu::BindGroupEntry {
        binding,
        resource: wgpu::Buffer::as_entire_binding(buffer),
    };
    let entries = &Vec::from_iter((0..).zip(buffers.iter().copied()).map(entry));
    let layout = &pipeline.get_bind_group_layout(0);
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(
        0,
        &device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }),
        &[],
    );
    pass.dispatch_workgroups(SIDE as u32 / 16, SIDE as u32 / 16, 1);
}
