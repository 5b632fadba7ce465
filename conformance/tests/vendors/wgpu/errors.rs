//! What goes wrong is an error that names its cause. wgpu's handler panics on any that reaches it.

use std::fmt::Debug;

use anyfft::{Complex, Descriptor, Result, WgpuDevice, wgpu};
use wgpu::BufferUsages;

use super::applications::{ANY_USE, Application};
use crate::common::assert_conforms;

#[track_caller]
fn assert_names(outcome: Result<impl Debug>, cause: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
#[ignore = "needs a wgpu adapter"]
fn what_is_past_a_limit_names_that_limit() {
    let limits = wgpu::Limits {
        max_storage_buffer_binding_size: 1 << 16,
        max_buffer_size: 1 << 17,
        max_storage_buffers_per_shader_stage: 3,
        // wgpu raises that one to these.
        max_storage_buffers_in_vertex_stage: 3,
        max_storage_buffers_in_fragment_stage: 3,
        ..Default::default()
    };
    let app = Application::new(limits);
    let device = app.ffts.device();
    let line = |length: usize| Descriptor::complex_forward::<f32>([length]);
    for descriptor in [
        line(1 << 40),
        line(64).batch(129),
        line(2).input_strides([1 << 40]),
        line(4099),
        line(3067),
        line(2).input_strides([1 << 59]),
        line(1 << 12).input_extents([anyfft::Extent::Range(0..2)]).input_strides([1 << 58]),
    ] {
        assert_names(descriptor.plan(device), "max_storage_buffer_binding_size");
    }
    assert_names(
        Descriptor::copy::<f32>([1 << 40]).plan(device),
        "max_storage_buffer_binding_size",
    );
    assert_names(Descriptor::complex_forward::<f64>([8]).plan(device), "no double precision");
    let planar = line(64).input_type(anyfft::ArrayType::ComplexPlanar);
    assert_names(planar.plan(device), "max_storage_buffers_per_shader_stage");
    let cosine = Descriptor::real_to_real::<f32>([1 << 36], [anyfft::R2rKind::Dct2]);
    assert_names(cosine.plan(device), "max_storage_buffer_binding_size");
    assert_names(line(1 << 36).window(anyfft::Window::Hann).plan(device), "max_buffer_size");
    assert_names(device.zeros::<u8>((1 << 17) + 1), "max_buffer_size");
    let mut whole = device.zeros::<f32>(1 << 15).unwrap();
    assert_names(
        device.create_queue().unwrap().fill(&mut whole, 1.0_f32),
        "max_storage_buffer_binding_size",
    );
    assert_conforms(device, &line(64).batch(8));
}

#[test]
#[ignore = "needs a wgpu adapter"]
fn an_unfit_buffer_is_refused() {
    let (app, other) =
        (Application::new(wgpu::Limits::default()), Application::new(wgpu::Limits::default()));
    let plan = Descriptor::complex_forward::<f32>([4]).in_place().plan(app.ffts.device()).unwrap();
    let adopt = |buffer: &wgpu::Buffer| app.ffts.buffer::<Complex<f32>>(buffer);
    let transform = |buffer: &wgpu::Buffer| plan.execute_in_place(&mut adopt(buffer)?);
    assert_names(transform(&app.buffer(32, BufferUsages::UNIFORM)), "STORAGE");
    assert_names(transform(&app.buffer(34, ANY_USE)), "multiple of 4");
    assert_names(transform(&other.buffer(32, ANY_USE)), "Device");
    assert_names(adopt(&app.buffer(32, BufferUsages::STORAGE)).unwrap().to_vec(), "COPY_SRC");
    assert_names(
        adopt(&app.buffer(8, BufferUsages::STORAGE)).unwrap().write(&[Complex::ONE]),
        "COPY_DST",
    );
    assert_names(WgpuDevice::new(&app.device, &other.queue), "another wgpu device");
    let destroyed = app.buffer(32, ANY_USE);
    destroyed.destroy();
    assert_names(transform(&destroyed), "destroyed");
    let host = [[0.0_f32; 8].as_mut_ptr().cast(); 2];
    // SAFETY: this backend never dereferences an address.
    assert_names(unsafe { plan.call().execute_raw(host, host) }, "one buffer of this wgpu device");
    transform(&app.buffer(32, ANY_USE)).unwrap();
}

#[test]
#[ignore = "needs a wgpu adapter"]
fn a_lost_device_fails_every_call_and_can_be_dropped() {
    let app = Application::new(wgpu::Limits::default());
    let device = app.ffts.device();
    let plan = Descriptor::complex_forward::<f32>([64]).in_place().plan(device).unwrap();
    let (queue, mut data) =
        (device.create_queue().unwrap(), device.zeros::<Complex<f32>>(64).unwrap());
    let mut pinned = device.pinned_zeros(64).unwrap();
    plan.on(&queue).execute_in_place(&mut data).unwrap();
    queue.start_download(&data, &mut pinned).unwrap();
    app.device.destroy();
    assert_names(pinned.as_slice(), "lost");
    assert_names(plan.on(&queue).execute_in_place(&mut data), "lost");
    assert_names(queue.synchronize(), "lost");
    assert_names(data.to_vec(), "lost");
    assert_names(device.zeros::<u8>(1), "lost");
    assert_names(Descriptor::real_forward::<f32>([6]).plan(device), "lost");
}
