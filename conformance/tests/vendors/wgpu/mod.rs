//! The wgpu backend, on its first adapter.

mod applications;
mod dispatches;
mod errors;

use anyfft::backend::Backend;
use anyfft::{Device, DeviceKind, f16};
use anyfft_conformance::{Suite, check};
use fft_wgpu::{Wgpu, WgpuDevice, wgpu};

use crate::common::{self, open};
use crate::{acceptance_tests, jobs};

/// A device as an application would open it.
fn request(limits: wgpu::Limits) -> (wgpu::Device, wgpu::Queue) {
    let request = wgpu::DeviceDescriptor { required_limits: limits, ..Default::default() };
    pollster::block_on(Wgpu::adapter(0).unwrap().request_device(&request)).unwrap()
}

fn with_limits(limits: wgpu::Limits) -> (Device, WgpuDevice) {
    let (device, queue) = request(limits);
    let backend = WgpuDevice::new(0, device, queue).unwrap();
    (Device::from_backend(backend.clone()).unwrap(), backend)
}

fn assert_sample_conforms(device: &Device, every: usize) {
    for case in Suite::Standard.cases(1).iter().step_by(every) {
        assert_eq!(check(device, case).failure(), None, "{case}");
    }
}

acceptance_tests! { "needs a wgpu adapter":
    one_plan_serves_many_threads_and_queues => common::one_plan_serves_many_threads_and_queues::<Wgpu>();
    pinned_transfers_are_ordered_across_queues => common::pinned_transfers_are_ordered_across_queues::<Wgpu>();
    too_large_a_request_is_an_error => common::too_large_a_request_is_an_error::<Wgpu>();
    the_solver_never_leaves_the_device => jobs::the_solver_never_leaves_the_device::<Wgpu>();
    a_filter_and_its_new_kernel_never_leave_the_device => jobs::a_filter_and_its_new_kernel_never_leave_the_device::<Wgpu>();
    a_view_is_transformed_where_it_lies => jobs::a_view_is_transformed_where_it_lies::<Wgpu>();
}

/// With short rows, the grid of almost any transform has several.
#[test]
#[ignore = "needs a wgpu adapter"]
fn small_limits_are_kept() {
    let (device, _) = with_limits(wgpu::Limits {
        max_compute_workgroup_storage_size: 4096,
        max_compute_invocations_per_workgroup: 64,
        max_compute_workgroups_per_dimension: 100,
        ..Default::default()
    });
    assert_sample_conforms(&device, 173);
}

#[test]
#[ignore = "needs a wgpu adapter"]
fn unrolled_kernels_conform_at_the_default_limits() {
    let (device, queue) = request(wgpu::Limits::default());
    let backend = WgpuDevice::with_gpu_kernels(device, queue).unwrap();
    assert_sample_conforms(&Device::from_backend(backend).unwrap(), 499);
}

#[test]
#[ignore = "needs a wgpu adapter"]
fn products_of_every_half_round_to_even() {
    let (device, _) = open::<Wgpu>();
    let (queue, halves) =
        (device.create_queue().unwrap(), Vec::from_iter((0..=u16::MAX).map(f16::from_bits)));
    // Each product is exact in single, so it is rounded only once.
    for factor in [1.0, 1.5, 0.375].map(f16::from_f32) {
        let mut products = vec![f16::ZERO; halves.len()];
        queue.multiply(&halves, &vec![factor; halves.len()], &mut products).unwrap();
        for (half, product) in halves.iter().zip(products) {
            let exact = f16::from_f32(half.to_f32() * factor.to_f32());
            assert!(
                product.to_bits() == exact.to_bits() || product.is_nan() && exact.is_nan(),
                "{half} · {factor} = {product}"
            );
        }
    }
}

#[test]
#[ignore = "needs a wgpu adapter"]
fn any_bytes_of_a_buffer_are_written_and_read_alone() {
    let (device, _) = open::<Wgpu>();
    let (mut expected, mut buffer) = ([0xff_u8; 11], device.upload(&[0xff_u8; 11]).unwrap());
    for (start, end) in (0..11).flat_map(|start| (start..=11).map(move |end| (start, end))) {
        expected[start..end]
            .iter_mut()
            .for_each(|byte| *byte = byte.wrapping_mul(5).wrapping_add(end as u8));
        buffer.view_mut(start..end).unwrap().write(&expected[start..end]).unwrap();
        assert_eq!(buffer.to_vec().unwrap(), expected);
        assert_eq!(buffer.view(start..end).unwrap().to_vec().unwrap(), expected[start..end]);
    }
}

#[test]
#[ignore = "needs a wgpu adapter"]
fn an_upload_sees_the_download_before_it() {
    let (device, _) = open::<Wgpu>();
    let [down, up] = [0, 1].map(|_| device.create_queue().unwrap());
    let (first, mut second) = (device.upload(&[7_u32; 99]).unwrap(), device.zeros(99).unwrap());
    let mut pinned = device.pinned_zeros(99).unwrap();
    down.start_download(&first, &mut pinned).unwrap();
    up.start_upload(&pinned, &mut second).unwrap();
    assert_eq!(second.to_vec().unwrap(), [7; 99]);
}

#[test]
#[ignore = "needs a wgpu adapter"]
fn software_is_only_used_when_it_is_named() {
    const CHILD: &str = "WGPU_TEST_CHILD";
    if std::env::var_os(CHILD).is_some() {
        let (best, first) = (Device::best().unwrap(), Wgpu::devices().unwrap().remove(0));
        assert_eq!(best.info().backend() == "cpu", first.kind() == DeviceKind::Cpu, "{best}");
        assert_eq!(*Device::named("wgpu").unwrap().info(), first);
        return;
    }
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    child.args(["--ignored", "--exact", "wgpu::software_is_only_used_when_it_is_named"]);
    let output = child.env(CHILD, "1").env_remove("ANYFFT_BACKEND").output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(printed.contains("1 passed"), "{printed}");
}
