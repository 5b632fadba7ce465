//! How many dispatches a call takes, at WebGPU's default limits.

use anyfft::lowering::Action;
use anyfft::{Descriptor, Filter, Plan, Precision, Response, f16};
use fft_wgpu::wgpu;

use super::with_limits;
use crate::common::assert_conforms;

/// Each of these conforms, and one call of it takes so many dispatches, with no part for the host.
fn assert_dispatches(expected: u64, tokens: &[&str]) {
    let (device, backend) = with_limits(wgpu::Limits::default());
    let (queue, memory) = (device.create_queue().unwrap(), device.zeros::<u8>(64 << 20).unwrap());
    for token in tokens {
        let descriptor: Descriptor = token.parse().unwrap();
        assert_conforms(&device, &descriptor);
        let plane = |index: usize| memory.address().wrapping_add(index << 24);
        let input = [plane(0), plane(1)];
        let output = if token.contains("_ip") { input } else { [plane(2), plane(3)] };
        let (plan, filter): (Plan, Filter);
        let call = if descriptor.kind().is_filter() {
            let taps = descriptor.kernel_shape().iter().product();
            assert!(*descriptor.response() != Response::Spectrum);
            filter = match descriptor.precision() {
                Precision::Half => Filter::new(&device, &descriptor, &vec![f16::ONE; taps]),
                _ => Filter::new(&device, &descriptor, &vec![1.0_f32; taps]),
            }
            .unwrap();
            filter.on(&queue)
        } else {
            plan = descriptor.plan(&device).unwrap();
            plan.on(&queue)
        };
        let counts = || {
            [Action::KernelLaunch, Action::HostTransfer, Action::HostWait]
                .map(|it| backend.as_ref().count(it))
        };
        let [launches, transfers, waits] = counts();
        // SAFETY: each plane has 16 MiB of the buffer to itself, which is enough for any of these.
        unsafe { call.execute_raw(input, output) }.unwrap();
        assert_eq!(counts(), [launches + expected, transfers, waits], "{token}");
        queue.synchronize().unwrap();
    }
}

#[test]
#[ignore = "needs a wgpu adapter"]
fn an_axis_that_fits_takes_one_dispatch() {
    assert_dispatches(
        1,
        &[
            "complex_forward_len_2048_single_op_batch_3",
            "complex_inverse_len_2048_single_ip_batch_3_norm_backward",
            "complex_forward_len_2048_half_op_batch_3_istride_3_CP_ostride_-1_CI_idist_1_scale_0.125",
            "complex_forward_len_2002_single_ip_batch_5_istride_5_CP_ostride_5_CP_idist_1_odist_1",
            "real_forward_len_4096_single_ip_batch_3",
            "real_inverse_len_2025_half_op_batch_2_norm_backward",
            "real_forward_len_2048_single_op_batch_3_iextent_0to1000_oextent_low100_window_hann",
            "complex_forward_len_1021_single_op_batch_3",
        ],
    );
}

#[test]
#[ignore = "needs a wgpu adapter"]
fn a_filter_that_fits_takes_one_dispatch() {
    assert_dispatches(
        1,
        &[
            "complex_filter_len_2048_single_op_batch_3_convolve_2048",
            "real_filter_len_4096_single_ip_batch_3_correlate_33",
            "real_filter_len_1200_half_op_batch_2_iextent_0to1000_window_hann_convolve_201",
        ],
    );
}

#[test]
#[ignore = "needs a wgpu adapter"]
fn a_million_points_take_two_dispatches_and_so_do_two_axes() {
    assert_dispatches(
        2,
        &[
            "complex_forward_len_1048576_single_op",
            "real_inverse_len_1048576_single_ip_norm_backward",
            "complex_forward_len_2048_6_half_op_norm_forward",
            "real_inverse_len_30_64_single_op",
        ],
    );
}

#[test]
#[ignore = "needs a wgpu adapter"]
fn more_axes_take_one_dispatch_each() {
    assert_dispatches(
        3,
        &["real_forward_len_12_10_16_single_ip", "real_filter_len_16_32_single_op_convolve_3_3"],
    );
    assert_dispatches(
        4,
        &["complex_inverse_len_3_4_5_6_single_op_batch_2_iextent_low2_all_low3_1to4"],
    );
}
