//! The oneMKL backend, on the real library.

mod compilers;
mod fresh;
mod host_code;
mod layouts;
mod users_queue;

use std::path::PathBuf;

use anyfft::backend::Backend;
use anyfft::{Descriptor, DeviceKind, Error, Norm};
use fft_onemkl::OneMkl;

use crate::{acceptance_tests, common};

/// The prefix in which Intel's wheels are installed.
fn wheels() -> PathBuf {
    std::env::var_os("MKLROOT").expect("MKLROOT is set").into()
}

acceptance_tests! { "cargo xtask accept onemkl":
    packed_is_one_call => common::packed_is_one_call::<OneMkl>(Norm::Backward);
    no_step_goes_through_the_host => common::no_step_goes_through_the_host::<OneMkl>(1);
    the_solver_stays => crate::jobs::the_solver_never_leaves_the_device::<OneMkl>();
    views => crate::jobs::a_view_is_transformed_where_it_lies::<OneMkl>();
    a_filter_stays => crate::jobs::a_filter_and_its_new_kernel_never_leave_the_device::<OneMkl>();
    one_plan_serves_many_threads => common::one_plan_serves_many_threads_and_queues::<OneMkl>();
    sixteen_threads => crate::load::sixteen_threads_plan_run_and_drop(&common::open::<OneMkl>().0, 20);
    a_nan_stays_in_its_member => crate::load::a_nan_stays_in_its_member(&common::open::<OneMkl>().0, &[&[15], &[64], &[101], &[6, 8]]);
    pinned_transfers_are_ordered => common::pinned_transfers_are_ordered_across_queues::<OneMkl>();
    too_large_a_request_is_an_error => common::too_large_a_request_is_an_error::<OneMkl>();
}

#[test]
#[ignore = "cargo xtask accept onemkl"]
fn the_cpu_device_is_listed_last_and_says_what_it_is() {
    let devices = OneMkl::devices().unwrap();
    assert!(devices.is_sorted_by_key(|info| info.kind() == DeviceKind::Cpu));
    assert!(devices.last().unwrap().name().starts_with("SYCL CPU device"));
}

#[test]
#[ignore = "cargo xtask accept onemkl"]
fn the_cpu_device_names_its_software() {
    let info = OneMkl::devices().unwrap().pop().unwrap();
    let software = Vec::from_iter(info.software());
    let [("oneMKL", onemkl), ("SYCL", sycl), ("platform", platform), ("driver", driver)] =
        software[..]
    else {
        panic!("{software:?}");
    };
    assert!(onemkl.starts_with("20") && onemkl.contains("/libmkl_"), "{onemkl}");
    assert!(sycl.contains("/libsycl.so"), "{sycl}");
    assert!(platform.contains("OpenCL") && driver.starts_with("20"), "{platform}, {driver}");
}

#[test]
#[ignore = "cargo xtask accept onemkl"]
fn the_cpu_device_names_its_limit_on_one_allocation() {
    if fresh::role().is_none() {
        let mut limited = fresh::again("allocate", &[]);
        limited.env("ONEAPI_DEVICE_SELECTOR", "opencl:cpu");
        return fresh::assert_passes(
            limited.env("CL_CONFIG_CPU_FORCE_MAX_MEM_ALLOC_SIZE", "256MB"),
        );
    }
    let error = common::open::<OneMkl>().0.zeros::<u8>(300 << 20).unwrap_err();
    assert!(matches!(error, Error::OutOfMemory { .. }), "{error}");
    assert!(error.to_string().contains("the 268435456 that the device allows at once"), "{error}");
}

#[test]
#[ignore = "cargo xtask accept onemkl"]
fn a_length_that_corrupts_its_heap_is_not_passed_on() {
    let outcome =
        Descriptor::complex_forward::<f32>([(1 << 31) + 11]).plan(&common::open::<OneMkl>().0);
    assert!(matches!(outcome, Err(Error::Unsupported { .. })), "{outcome:?}");
}

#[test]
#[ignore = "cargo xtask accept onemkl"]
fn real_rows_an_odd_step_apart_are_right() {
    let (device, _) = common::open::<OneMkl>();
    for descriptor in [
        Descriptor::real_inverse::<f64>([32, 64]).batch(6).output_strides([69, 1]),
        Descriptor::real_inverse::<f32>([16, 32, 16]).output_strides([515, 16, 1]),
    ] {
        common::assert_conforms(&device, &descriptor.hermitian_input());
    }
}

#[test]
#[ignore = "cargo xtask accept onemkl"]
fn a_real_inverse_leaves_its_input_alone() {
    let tokens = [
        "real_inverse_len_4096_single_op_hermitian",
        "real_inverse_len_4_6_8_single_op_batch_5_hermitian",
    ];
    common::assert_lowered_because::<OneMkl>(&tokens.map(|token| (token, "")));
}

#[test]
#[ignore = "cargo xtask accept onemkl"]
fn overlapping_frames_are_not_passed_on() {
    let frames = "real_forward_len_64_single_op_batch_5_idist_16";
    common::assert_lowered_because::<OneMkl>(&[(frames, "no overlapping input")]);
}
