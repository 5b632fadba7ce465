//! What the cuFFT and rocFFT backends share: streams, devices, and lowering's kernels.

use std::ptr;

use anyfft::backend::Backend;
use anyfft::{Complex, Descriptor, Device, Error, Precision};

use crate::common::{Counted, assert_conforms, open};

/// Lengths that end within a tile, and one or more tiles along each axis, for each entry point.
pub fn copies() -> impl Iterator<Item = Descriptor> {
    let layouts = [
        "37_70_{}_op_istride_1_37_{}",
        "33_5_65_{}_op_istride_1_-33_165_{}",
        "700_3_{}_op_istride_1_700_{}",
        "3_700_{}_op_istride_1_3_{}",
        "2_1500_{}_op_istride_0_-1_{}",
    ];
    let formats =
        Precision::ALL.iter().flat_map(|precision| ["R", "CI", "CP"].map(|to| (precision, to)));
    formats.flat_map(move |(precision, array_type)| {
        layouts.map(|layout| {
            let layout = layout.replacen("{}", precision.as_str(), 1).replacen("{}", array_type, 1);
            let descriptor: Descriptor = format!("copy_len_{layout}_scale").parse().unwrap();
            descriptor.output_type(array_type.parse().unwrap())
        })
    })
}

pub fn every_kernel_is_right<B: Backend<Device: Counted>>() {
    let (device, _) = open::<B>();
    copies().for_each(|copy| assert_conforms(&device, &copy));
}

/// Each is used from a thread that has just used the other.
pub fn devices_are_kept_apart<B: Backend<Device: Counted>>() {
    let open = |index| Device::from_backend(B::open(index).unwrap()).unwrap();
    let [first, last] = [0, B::devices().unwrap().len() - 1].map(open);
    let lowered = Descriptor::real_inverse::<f32>([6, 10]);
    [&first, &last, &first].iter().for_each(|device| assert_conforms(device, &lowered));
    let outcome = first
        .create_queue()
        .unwrap()
        .start_upload(&last.pinned_zeros::<f32>(1).unwrap(), &mut first.zeros(1).unwrap());
    assert!(matches!(outcome, Err(Error::Invalid { .. })), "{outcome:?}");
}

pub fn the_default_stream_serves_but_not_each_threads_own<B: Backend<Device: Counted>>() {
    let (device, _) = open::<B>();
    // SAFETY: both are streams of every device.
    let [default, per_thread] =
        [0, 2].map(|it| unsafe { device.wrap_queue(ptr::without_provenance_mut(it)) });
    assert!(matches!(per_thread, Err(Error::Invalid { field: "queue", .. })), "{per_thread:?}");

    let plan =
        Descriptor::complex_forward::<f64>([100]).in_place().scale(0.5).plan(&device).unwrap();
    let mut data = device.upload(&[Complex::new(1.0, 0.0); 100]).unwrap();
    let mut workspace = device.zeros(plan.workspace_bytes()).unwrap();
    plan.on(&default.unwrap()).with_workspace(&mut workspace).execute_in_place(&mut data).unwrap();
    // Their drops must wait for the call.
    drop((plan, workspace));
    device.clear_plan_cache();
    assert!((data.to_vec().unwrap()[0].re - 50.0_f64).abs() < 1e-12);
}
