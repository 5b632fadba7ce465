//! The cuFFT backend, on a GPU or on the double.

#[cfg(feature = "cufft")]
mod cudarc_programs;

use anyfft::backend::Backend;
use anyfft::{Descriptor, DeviceKind, Norm};
use fft_cufft::Cufft;

use crate::graphs::{self, Gpu};
use crate::{acceptance_tests, common, streams};

acceptance_tests! { "cargo xtask accept cufft":
    packed_is_one_call => common::packed_is_one_call::<Cufft>(Norm::None);
    no_step_goes_through_the_host => common::no_step_goes_through_the_host::<Cufft>(10);
    the_solver_stays => crate::jobs::the_solver_never_leaves_the_device::<Cufft>();
    views => crate::jobs::a_view_is_transformed_where_it_lies::<Cufft>();
    a_filter_stays => crate::jobs::a_filter_and_its_new_kernel_never_leave_the_device::<Cufft>();
    one_plan_serves_many_threads => common::one_plan_serves_many_threads_and_queues::<Cufft>();
    sixteen_threads => crate::load::sixteen_threads_plan_run_and_drop(&common::open::<Cufft>().0, 20);
    a_nan_stays_in_its_member => crate::load::a_nan_stays_in_its_member(&common::open::<Cufft>().0, &[&[15], &[6, 8]]);
    pinned_transfers_are_ordered => common::pinned_transfers_are_ordered_across_queues::<Cufft>();
    too_large_a_request_is_an_error => common::too_large_a_request_is_an_error::<Cufft>();
    every_kernel_is_right => streams::every_kernel_is_right::<Cufft>();
    devices_are_kept_apart => streams::devices_are_kept_apart::<Cufft>();
    legacy_default_stream => streams::the_legacy_default_stream_serves::<Cufft>();
    per_thread_default_stream => streams::threads_own_streams_are_ordered_by_their_buffers::<Cufft>();
    destroyed_streams => streams::a_users_stream_may_be_destroyed_before_what_it_used::<Cufft>();
    native_handle => streams::a_users_own_work_follows_ours_on_the_native_handle::<Cufft>();
    graph_launches => graphs::captured_calls_run_at_each_launch(&Gpu::cuda());
    graph_of_several_queues => graphs::queues_that_have_joined_a_capture_are_ordered(&Gpu::cuda());
    graph_refusals => graphs::a_call_that_cannot_be_captured_says_why_and_ruins_nothing(&Gpu::cuda());
    graph_beside_other_work => graphs::other_work_goes_on_beside_a_capture(&Gpu::cuda());
    graph_rules => graphs::the_runtime_refuses_what_the_manual_forbids(&Gpu::cuda());
}

#[test]
#[ignore = "cargo xtask accept cufft"]
fn each_limit_of_the_manual_is_kept() {
    common::assert_lowered_because::<Cufft>(&[
        // Slowest axis first, and strides that only count because the embedding is not null.
        ("complex_forward_len_3_5_7_single_op_batch_2_istride_96_16_2_idist_300", ""),
        ("complex_inverse_len_64_double_op_batch_3_istride_3_ostride_3_idist_1_odist_1", ""),
        // A lone transform's distance, which must not be passed as zero, and offsets.
        ("complex_forward_len_8_single_op_idist_0_odist_0_ioffset_3_ooffset_5", ""),
        ("complex_forward_len_8_single_op_batch_2_idist_0", "positive strides"),
        ("complex_forward_len_2_3_4_5_single", "at most 3 axes"),
        ("complex_forward_len_4_5_single_op_istride_11_2", "a multiple of the next"),
        ("complex_forward_len_4_5_single_op_istride_3_1", "a multiple of the next"),
        ("real_inverse_len_4_4_4_single_hermitian", "overwrites a real inverse's input"),
        ("real_inverse_len_4_6_single_op_istride_8_1_hermitian_disposable", "the gaps"),
        ("real_inverse_len_8192_single_disposable", "unless the input is Hermitian"),
        ("real_forward_len_35_35_35_double_op_ioffset_42875", "complex number's boundary"),
        ("complex_forward_len_1000_half", "computed in single"),
        ("real_forward_len_64_half_op_istride_2", "computed in single"),
        ("complex_forward_len_8_single_op_istride_1_CP", "no planar"),
        ("complex_forward_len_8_single_scale", "no scale"),
    ]);
}

#[test]
#[ignore = "cargo xtask accept cufft"]
fn sizes_past_32_bits_are_planned() {
    let (device, _) = common::open::<Cufft>();
    let plan = |length, batch| {
        Descriptor::complex_forward::<f32>([length]).batch(batch).in_place().plan(&device)
    };
    assert!(!plan(1024, (1 << 22) + 1).unwrap().is_lowered());
    // From there on cuFFT may refuse a large prime factor, so the batch is cut.
    for (length, batch) in [(131 << 18, 128), (131 << 10, 50_001)] {
        let explanation = plan(length, batch).unwrap().explain();
        assert!(explanation.contains("too large for one call"), "{explanation}");
    }
}

#[test]
#[ignore = "cargo xtask accept cufft"]
fn only_a_gpu_is_reported_as_cufft() {
    for device in Cufft::devices().unwrap() {
        assert_eq!(device.name().contains("cuFFT"), device.kind() == DeviceKind::Gpu, "{device}");
        assert_eq!(device.name().contains("double"), device.kind() == DeviceKind::Cpu, "{device}");
    }
}
