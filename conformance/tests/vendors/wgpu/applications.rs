//! An application's own device, buffers and command encoders. wgpu's handler panics on any error that reaches it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyfft::{Complex, Descriptor, Error, Norm, WgpuDevice, wgpu};
use wgpu::BufferUsages;

use super::request;

pub const ANY_USE: BufferUsages =
    BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);

pub struct Application {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub ffts: WgpuDevice,
}

impl Application {
    pub fn new(limits: wgpu::Limits) -> Self {
        let (device, queue) = request(limits);
        Self { ffts: WgpuDevice::new(&device, &queue).unwrap(), device, queue }
    }

    pub fn buffer(&self, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }
}

/// The plan is long enough to need a workspace, and is gone before its work is submitted.
#[test]
#[ignore = "needs a wgpu adapter"]
fn recorded_work_runs_in_its_place_when_it_is_submitted() {
    const N: usize = 8192;
    let app @ Application { device, queue, ffts } = &Application::new(wgpu::Limits::default());
    let [ones, data, copy] = [0; 3].map(|_| app.buffer(8 * N as u64, ANY_USE));
    queue.write_buffer(&ones, 0, bytemuck::cast_slice(&[Complex::<f32>::ONE; N]));
    let first_two =
        |buffer| ffts.buffer::<Complex<f32>>(buffer).unwrap().view(..2).unwrap().to_vec().unwrap();

    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(&ones, 0, &data, 0, None);
    let transfers = ffts.device().host_transfers();
    ffts.record(&mut encoder, |recorder| {
        let plan = Descriptor::complex_forward::<f32>([N])
            .in_place()
            .norm(Norm::Forward)
            .plan(ffts.device())?;
        assert!(plan.workspace_bytes() > 0);
        let mut data = ffts.buffer::<Complex<f32>>(&data)?;
        plan.on(recorder).execute_in_place(&mut data)?;
        recorder.fill(&mut data.view_mut(1..2)?, Complex::<f32>::I)
    })
    .unwrap();
    assert_eq!(ffts.device().host_transfers(), transfers);
    ffts.device().clear_plan_cache();
    encoder.copy_buffer_to_buffer(&data, 0, &copy, 0, None);

    assert_eq!(first_two(&data), [Complex::ZERO; 2]);
    queue.submit([encoder.finish()]);
    assert_eq!(first_two(&copy), [Complex::ONE, Complex::I]);
}

#[test]
#[ignore = "needs a wgpu adapter"]
fn a_recording_refuses_what_it_cannot_record() {
    let Application { device, queue, ffts } = &Application::new(wgpu::Limits::default());
    let plan = Descriptor::real_to_real::<f32>([2], [anyfft::R2rKind::Dht])
        .in_place()
        .plan(ffts.device())
        .unwrap();
    let (mut data, mut pinned) =
        (ffts.device().upload(&[3.0_f32, 1.0]).unwrap(), ffts.device().pinned_zeros(2).unwrap());
    let is_invalid = |outcome| matches!(outcome, Err(Error::Invalid { .. }));

    let (mut encoder, mut kept) = (device.create_command_encoder(&Default::default()), None);
    let failed = ffts.record(&mut encoder, |recorder| {
        kept = Some(recorder.clone());
        plan.on(recorder).execute_in_place(&mut data)?;
        assert!(
            is_invalid(recorder.synchronize())
                && is_invalid(recorder.start_download(&data, &mut pinned))
        );
        plan.on(recorder).execute_in_place(&mut [0.0_f32; 2])
    });
    assert!(is_invalid(failed) && is_invalid(plan.on(&kept.unwrap()).execute_in_place(&mut data)));
    ffts.record(&mut encoder, |recorder| plan.on(recorder).execute_in_place(&mut data)).unwrap();
    queue.submit([encoder.finish()]);
    assert_eq!(data.to_vec().unwrap(), [4.0, 2.0], "only the second recording ran");
}

/// Their bindings would overlap, which WebGPU forbids.
#[test]
#[ignore = "needs a wgpu adapter"]
fn neighbouring_parts_of_one_buffer_serve_as_input_and_output() {
    let app = Application::new(wgpu::Limits::default());
    let mut data = app.ffts.buffer::<Complex<f32>>(&app.buffer(40, ANY_USE)).unwrap();
    data.write(&[3.0, 1.0, 9.0, 9.0, 9.0].map(Complex::from)).unwrap();
    let [input, mut output] = data.views_mut([0..2, 2..4]).unwrap();
    Descriptor::complex_forward::<f32>([2])
        .plan(app.ffts.device())
        .unwrap()
        .execute(&input, &mut output)
        .unwrap();
    assert_eq!(data.to_vec().unwrap(), [3.0, 1.0, 4.0, 2.0, 9.0].map(Complex::from));
}

/// Wherever wgpu runs one, no lock of anyfft's may be held.
#[test]
#[ignore = "needs a wgpu adapter"]
fn a_callback_may_call_the_plan_that_set_it_off() {
    let Application { queue: own, ffts, .. } = &Application::new(wgpu::Limits::default());
    let plan = Descriptor::complex_forward::<f32>([4096]).plan(ffts.device()).unwrap();
    let input = Arc::new(ffts.device().upload(&[Complex::<f32>::ONE; 4096]).unwrap());
    let device = ffts.device().clone();
    let transform = move |meanwhile: &dyn Fn()| {
        let queue = device.create_queue().unwrap();
        let (mut output, mut pinned) =
            (device.zeros::<Complex<f32>>(4096).unwrap(), device.pinned_zeros(4096).unwrap());
        for _ in 0..3 {
            meanwhile();
            plan.on(&queue).execute(&*input, &mut output).unwrap();
        }
        queue.start_download(&output, &mut pinned).unwrap();
        meanwhile();
        assert_eq!(pinned.as_slice().unwrap()[0], Complex::new(4096.0_f32, 0.0));
    };
    let finished = Arc::new(AtomicUsize::new(0));
    let add_callback = || {
        let (transform, finished) = (transform.clone(), finished.clone());
        own.on_submitted_work_done(move || {
            transform(&|| {});
            finished.fetch_add(1, Relaxed);
        });
    };
    (0..20).for_each(|_| transform(&add_callback));
    assert_eq!(finished.load(Relaxed), 80);
}
