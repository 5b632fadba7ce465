//! The rocFFT backend, on the real library.

use std::ptr;

use anyfft::{Descriptor, Norm};
use fft_rocfft::library::rocm;
use fft_rocfft::{Rocfft, ffi};

use crate::common::{assert_conforms, open};
use crate::graphs::{self, Gpu};
use crate::{acceptance_tests, common, streams};

acceptance_tests! { "cargo xtask accept rocfft":
    packed_is_one_call => common::packed_is_one_call::<Rocfft>(Norm::Backward);
    no_step_goes_through_the_host => common::no_step_goes_through_the_host::<Rocfft>(100);
    the_solver_stays => crate::jobs::the_solver_never_leaves_the_device::<Rocfft>();
    views => crate::jobs::a_view_is_transformed_where_it_lies::<Rocfft>();
    a_filter_stays => crate::jobs::a_filter_and_its_new_kernel_never_leave_the_device::<Rocfft>();
    one_plan_serves_many_threads => common::one_plan_serves_many_threads_and_queues::<Rocfft>();
    sixteen_threads => crate::load::sixteen_threads_plan_run_and_drop(&common::open::<Rocfft>().0, 2);
    a_nan_stays_in_its_member => crate::load::a_nan_stays_in_its_member(&common::open::<Rocfft>().0, &[&[15]]);
    pinned_transfers_are_ordered => common::pinned_transfers_are_ordered_across_queues::<Rocfft>();
    too_large_a_request_is_an_error => common::too_large_a_request_is_an_error::<Rocfft>();
    every_kernel_is_right => streams::every_kernel_is_right::<Rocfft>();
    devices_are_kept_apart => streams::devices_are_kept_apart::<Rocfft>();
    legacy_default_stream => streams::the_legacy_default_stream_serves::<Rocfft>();
    per_thread_default_stream => streams::threads_own_streams_are_ordered_by_their_buffers::<Rocfft>();
    destroyed_streams => streams::a_users_stream_may_be_destroyed_before_what_it_used::<Rocfft>();
    native_handle => streams::a_users_own_work_follows_ours_on_the_native_handle::<Rocfft>();
    graph_launches => graphs::captured_calls_run_at_each_launch(&Gpu::hip());
    graph_of_several_queues => graphs::queues_that_have_joined_a_capture_are_ordered(&Gpu::hip());
    graph_refusals => graphs::a_call_that_cannot_be_captured_says_why_and_ruins_nothing(&Gpu::hip());
    graph_beside_other_work => graphs::other_work_goes_on_beside_a_capture(&Gpu::hip());
    graph_rules => graphs::the_runtime_refuses_what_the_manual_forbids(&Gpu::hip());
}

#[test]
#[ignore = "cargo xtask accept rocfft"]
fn each_known_trap_is_avoided() {
    common::assert_lowered_because::<Rocfft>(&[
        // Fastest axis first, offsets that it would ignore, planar, a scale, and a distance of zero.
        ("complex_forward_len_3_5_7_single_op_ioffset_3_ooffset_5_disposable", ""),
        ("real_forward_len_12_double_op_batch_2_ostride_1_HP_scale_disposable", ""),
        ("complex_forward_len_8_single_op_batch_2_idist_0_disposable", "positive strides"),
        ("complex_forward_len_2_3_4_5_single_ip", "at most 3 axes"),
        ("real_inverse_len_6_single_hermitian", "overwrite this input"),
        ("real_forward_len_4_double_op_batch_3_idist_2", "overlapping input"),
        // An input that is only read may have gaps, and a plane may start anywhere.
        ("complex_forward_len_6_10_single_op_istride_25_2", ""),
        ("real_forward_len_64_single_op_batch_5_idist_70", ""),
        ("complex_forward_len_8_single_op_istride_1_CP_ostride_1_CP_ioffset_1_2_ooffset_3_1", ""),
        ("complex_forward_len_8_single_ip_istride_2_ostride_2", "the gaps"),
        ("complex_forward_len_8_single_ip_ostride_1_CP", "matching layouts"),
        ("real_forward_len_8_single_ip_ostride_1_HP", "matching layouts"),
        ("real_inverse_len_6_single_disposable", "unless the input is Hermitian"),
        ("complex_forward_len_100_half_ip", "computed in single"),
        // These it gets wrong, and reports success.
        ("real_forward_len_8_single_op_batch_3_idist_9_disposable", "even steps"),
        ("real_inverse_len_8_single_op_batch_3_odist_9_hermitian_disposable", "the gaps"),
        ("complex_forward_len_4_4_4_single_op_ostride_4_16_1_disposable", "permuted"),
        ("complex_forward_len_4_4_4_single_op_istride_4_16_1_disposable", "permuted"),
        (
            "complex_forward_len_16_16_16_single_op_batch_2_ostride_512_32_1_odist_16_disposable",
            "between the axes",
        ),
        (
            "real_forward_len_19_6_12_single_op_batch_2_ostride_84_7_1_odist_42_disposable",
            "between the axes",
        ),
        // These crash it, or fail to launch.
        (
            "complex_forward_len_2053_single_ip_batch_4_istride_4_ostride_4_idist_1_odist_1",
            "large prime factor",
        ),
        ("complex_forward_len_4913_single_ip", ""),
        ("complex_forward_len_4913_single_op_disposable", "past the end"),
        ("real_forward_len_4_single_op_batch_65537_ostride_1_HP_disposable", "too large"),
    ]);
}

#[test]
#[ignore = "cargo xtask accept rocfft"]
fn a_length_that_it_cannot_plan_in_place_runs_all_the_same() {
    let forward = Descriptor::real_forward::<f32>([76]).batch(2).in_place();
    let (device, _) = open::<Rocfft>();
    [forward.inverse(), forward].iter().for_each(|descriptor| assert_conforms(&device, descriptor));
}

/// A complex plan that the program makes with rocFFT itself.
struct OwnPlan(ffi::Plan);

impl OwnPlan {
    fn new(lengths: [usize; 2]) -> Self {
        let (fft, mut plan) = (&rocm().unwrap().fft, ptr::null_mut());
        let (lengths, defaults) = (lengths.as_ptr(), ptr::null_mut());
        // SAFETY: a device has been opened, and there are two lengths.
        let status = unsafe {
            fft.create_plan(
                &mut plan,
                ffi::IN_PLACE,
                ffi::COMPLEX_FORWARD,
                ffi::DOUBLE,
                2,
                lengths,
                1,
                defaults,
            )
        };
        status.check().map(|()| Self(plan)).unwrap()
    }
}

impl Drop for OwnPlan {
    fn drop(&mut self) {
        // SAFETY: it owns the plan, which never ran.
        unsafe { rocm().unwrap().fft.destroy_plan(self.0) }.check().unwrap();
    }
}

#[test]
#[ignore = "cargo xtask accept rocfft"]
fn a_real_plan_is_right_beside_the_programs_own_complex_one() {
    let (device, _) = open::<Rocfft>();
    let _alive = [[16, 32], [32, 16]].map(OwnPlan::new);
    for shape in ["forward_len_16_64", "inverse_len_32_32", "inverse_len_8_32_32"] {
        assert_conforms(&device, &format!("real_{shape}_double_ip_hermitian").parse().unwrap());
    }
}

#[test]
#[ignore = "cargo xtask accept rocfft"]
fn a_batch_that_would_overflow_its_indices_is_cut() {
    let huge = Descriptor::complex_forward::<f32>([2053]).batch(1 << 20).in_place();
    let explanation = huge.plan(&open::<Rocfft>().0).unwrap().explain();
    assert!(explanation.contains("too large") && explanation.contains(" times"), "{explanation}");
}
