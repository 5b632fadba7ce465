//! The array functions on a device with memory of its own, and their use of its cache.

use std::sync::atomic::Ordering::SeqCst;

use anyfft::array::{dct, fft, fftconvolve, shuffle};
use anyfft::{Complex, Norm};
use ndarray::{Array1, Array2, s};

use crate::lazy_device;

#[test]
fn views_with_gaps_reach_the_device_and_their_gaps_stay() {
    let (device, ledger) = lazy_device();
    let base = Array2::from_shape_fn((6, 8), |(row, column)| (row * column % 5) as f32);
    for x in [base.slice(s![..;-1, ..]), base.slice(s![.., ..;2]), base.t()] {
        for kind in [2, 3] {
            let call = dct(&x, kind).norm(Norm::Ortho);
            let mut wide = Array2::zeros((x.nrows(), 2 * x.ncols()));
            call.clone().on(&device).run_into(&mut wide.slice_mut(s![.., ..;2])).unwrap();
            let errors = &wide.slice(s![.., ..;2]) - call.run().unwrap();
            assert!(errors.iter().all(|error| error.abs() < 1e-5));
            assert!(wide.slice(s![.., 1..;2]).iter().all(|&gap| gap == 0.0));
        }
        assert_eq!(shuffle(&x, 1, 2).on(&device).run(), shuffle(&x, 1, 2).run());
    }
    fftconvolve(&base, &base).on(&device).run().unwrap();
    // This device does not weight end points itself. That adds one copy to a DCT-II, and two to a DCT-III.
    // Each of the convolution's three transforms has a copy that pads or crops it on the device.
    assert_eq!(ledger.transforms_run.load(SeqCst), 3 * (2 + 3 + 1) + 3 * 2);
}

#[test]
fn a_repeated_call_keeps_no_plan_that_the_cache_has_dropped() {
    let [(device, ledger), (other, others_ledger)] = [lazy_device(), lazy_device()];
    let x = Array1::<Complex<f32>>::ones(8);
    for device in [&device, &other, &device] {
        fft(&x).on(device).run().unwrap();
    }
    assert_eq!([&ledger, &others_ledger].map(|it| it.built.load(SeqCst)), [1, 1]);
    assert_eq!([&ledger, &others_ledger].map(|it| it.transforms_run.load(SeqCst)), [2, 1]);
    device.clear_plan_cache();
    assert_eq!(ledger.live_plans.load(SeqCst), 0);
    assert_eq!(fft(&x).on(&device).run().unwrap()[0].re, 8.0);
    assert_eq!(ledger.built.load(SeqCst), 2);
}

#[test]
fn a_repeated_call_counts_as_a_use_of_its_plan() {
    let (device, ledger) = lazy_device();
    device.limit_plan_cache(2, usize::MAX);
    let x = Array1::<Complex<f32>>::ones(8);
    for length in [8, 1, 8, 2, 8, 3, 8] {
        fft(&x).length(length).on(&device).run().unwrap();
    }
    assert_eq!(ledger.built.load(SeqCst), 4);
}
