//! The rocFFT backend, on the real library.

use anyfft::{Descriptor, Norm};
use fft_rocfft::Rocfft;

use crate::common::{assert_conforms, open};
use crate::{acceptance_tests, common, streams};

acceptance_tests! { "cargo xtask accept rocfft":
    packed_is_one_call => common::packed_is_one_call::<Rocfft>(|packed| packed.norm(Norm::Backward).disposable_input());
    no_step_goes_through_the_host => common::no_step_goes_through_the_host::<Rocfft>(100);
    one_plan_serves_many_threads => common::one_plan_serves_many_threads_and_queues::<Rocfft>();
    sixteen_threads => crate::load::sixteen_threads_plan_run_and_drop(&common::open::<Rocfft>().0, 2);
    a_nan_stays_in_its_member => crate::load::a_nan_stays_in_its_member(&common::open::<Rocfft>().0, &[&[15]]);
    pinned_transfers_are_ordered => common::pinned_transfers_are_ordered_across_queues::<Rocfft>();
    too_large_a_request_is_an_error => common::too_large_a_request_is_an_error::<Rocfft>();
    every_kernel_is_right => streams::every_kernel_is_right::<Rocfft>();
    devices_are_kept_apart => streams::devices_are_kept_apart::<Rocfft>();
    default_streams => streams::the_default_stream_serves_but_not_each_threads_own::<Rocfft>();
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
        ("complex_forward_len_4_4_4_single", "overwrite its input"),
        ("complex_forward_len_8_single_ip_istride_2_ostride_2", "the gaps"),
        ("complex_forward_len_8_single_ip_ostride_1_CP", "matching layouts"),
        ("real_forward_len_8_single_ip_ostride_1_HP", "matching layouts"),
        ("real_inverse_len_6_single_disposable", "unless the input is Hermitian"),
        ("complex_forward_len_100_half_ip", "computed in single"),
        // These it gets wrong, and reports success.
        ("real_forward_len_8_single_op_batch_3_idist_9_disposable", "the gaps"),
        ("real_inverse_len_8_single_op_batch_3_odist_9_hermitian_disposable", "the gaps"),
        ("complex_forward_len_4_4_4_single_op_ostride_4_16_1_disposable", "permuted"),
        ("complex_forward_len_4_4_4_single_op_istride_4_16_1_disposable", "permuted"),
    ]);
}

#[test]
#[ignore = "cargo xtask accept rocfft"]
fn a_length_that_it_cannot_plan_in_place_runs_all_the_same() {
    let forward = Descriptor::real_forward::<f32>([76]).batch(2).in_place();
    let (device, _) = open::<Rocfft>();
    [forward.inverse(), forward].iter().for_each(|descriptor| assert_conforms(&device, descriptor));
}

#[test]
#[ignore = "cargo xtask accept rocfft"]
fn plans_that_would_share_twiddles_are_right_in_any_order() {
    let packed =
        |token: &str| format!("{token}_double_ip_hermitian").parse::<Descriptor>().unwrap();
    let tokens = [
        "complex_forward_len_16_32",
        "complex_forward_len_32_16",
        "real_forward_len_16_64",
        "real_forward_len_32_32",
        "real_inverse_len_16_64",
        "real_inverse_len_32_32",
        "real_inverse_len_8_32_32",
    ];
    let squares = ["complex_forward_len_16_16", "real_forward_len_16_32", "real_inverse_len_16_32"];
    let (device, _) = open::<Rocfft>();
    for group in [&tokens[..], &squares] {
        for (first, second) in
            group.iter().flat_map(|first| group.iter().map(move |second| (first, second)))
        {
            device.clear_plan_cache();
            assert!(!packed(first).plan(&device).unwrap().is_lowered(), "{first}");
            assert_conforms(&device, &packed(second));
        }
    }
    // A transform and its inverse are often held together, and do not clash.
    device.clear_plan_cache();
    let pair = ["real_forward_len_32_32", "real_inverse_len_32_32"]
        .map(|token| packed(token).plan(&device).unwrap());
    assert!(!pair.iter().any(anyfft::Plan::is_lowered));
}
