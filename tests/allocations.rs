//! A plan that has run once allocates nothing when it runs again.
#![cfg(feature = "cpu")]

#[path = "common/counting.rs"]
mod counting;

use anyfft::{Complex, Descriptor, Device, Filter, Mode, StreamingFilter, Window, shaped};
use counting::allocations_in;

#[test]
fn only_the_first_call_allocates() {
    for lengths in [&[4099][..], &[1 << 19], &[30, 17, 40]] {
        let plan = Descriptor::real_inverse::<f64>(lengths).plan(&Device::cpu().unwrap()).unwrap();
        let (input, mut output) =
            (vec![Complex::<f64>::ONE; plan.input_len()], vec![0.0; plan.output_len()]);
        let allocates =
            [(); 3].map(|()| allocations_in(|| plan.execute(&input, &mut output).unwrap()) > 0);
        assert_eq!(allocates, [true, false, false], "{plan}");
    }
}

#[test]
fn a_plan_that_is_made_reserved_and_dropped_again_and_again_keeps_one_workspace() {
    let descriptor = Descriptor::complex_forward::<f32>([5003]);
    let [first, second] = [(); 2].map(|()| {
        let plan = descriptor.plan(&Device::cpu().unwrap()).unwrap();
        allocations_in(|| plan.reserve_workspace().unwrap())
    });
    assert!(second < first, "{first}, {second}");
}

#[test]
#[cfg(feature = "ndarray")]
fn a_repeated_call_on_views_copies_nothing() {
    use anyfft::array::{dct, fft, hfft, shuffle};
    use ndarray::{Array2, s};

    let (base, row) = (Array2::<f32>::ones((24, 12)), Array2::ones((1, 12)));
    let (mut real, mut complex) = (Array2::zeros((12, 12)), Array2::zeros((12, 12)));
    for x in [base.slice(s![..;-2, ..]).reversed_axes(), row.broadcast((12, 12)).unwrap()] {
        let [_, allocations] = [(); 2].map(|()| {
            allocations_in(|| {
                fft(&x).axis(0).run_into(&mut complex).unwrap();
                hfft(&complex.t()).length(12).run_into(&mut real).unwrap();
                dct(&x, 3).norm(anyfft::Norm::Ortho).run_into(&mut real).unwrap();
                shuffle(&x, 0, 3).run_into(&mut real).unwrap();
            })
        });
        assert_eq!(allocations, 0);
    }
}

#[test]
fn a_reserved_filter_allocates_neither_to_run_nor_to_change_its_kernel() {
    let kernel = [1.0_f32; 35];
    for builder in [
        Filter::circular::<f32>([101], &kernel, [35]).batch(3),
        Filter::circular::<f32>([4096], &kernel, [35]),
        Filter::circular::<f32>([4099], &kernel, [35]),
        Filter::linear::<f32>([100_000], &kernel, [35]),
        Filter::linear::<f32>([60, 70], &kernel, [5, 7]).mode(Mode::Same).correlation(),
    ] {
        let mut filter = builder.plan(&Device::cpu().unwrap()).unwrap();
        filter.reserve_workspace().unwrap();
        let (input, mut output) =
            (vec![1.0_f32; filter.input_len()], vec![0.0_f32; filter.output_len()]);
        let allocations = allocations_in(|| {
            filter.execute(&input, &mut output).unwrap();
            filter.set_kernel(&[2.0_f32; 35]).unwrap();
            filter.execute(&input, &mut output).unwrap();
        });
        let middle = output[output.len() / 2 + 35];
        assert_eq!((allocations, middle.round()), (0, 70.0), "{filter}");
    }
}

#[test]
fn extents_windows_and_arithmetic_allocate_nothing() {
    let device = Device::cpu().unwrap();
    let descriptor = Descriptor::real_forward::<f32>([48, 48]).input_extents([0..40, 0..40]);
    let plan = descriptor.window(Window::Hann).output_frequencies([32, 32]).plan(&device).unwrap();
    plan.reserve_workspace().unwrap();
    let (queue, mut bins) = (device.create_queue().unwrap(), [Complex::<f32>::ZERO; 32 * 17]);
    let allocations = allocations_in(|| {
        plan.execute(&[1.0_f32; 1600], &mut bins).unwrap();
        queue.multiply_in_place(&[2.0_f32; 17], &mut shaped(&mut bins, [32, 17])).unwrap();
    });
    assert_eq!((allocations, bins[0].re.round()), (0, 800.0));
}

#[test]
fn a_streaming_filter_never_allocates() {
    for block in [64, 1009, 8192] {
        let (kernel, input, mut output) =
            (vec![0.5_f32; 3 * block], vec![2.0_f32; block], vec![0.0_f32; block]);
        let mut filter = StreamingFilter::new(&Device::cpu().unwrap(), block, &kernel).unwrap();
        let allocations = allocations_in(|| {
            filter.process(&input, &mut output).unwrap();
            filter.set_kernel(&kernel[1..]).unwrap();
            filter.reset().unwrap();
            (0..5).for_each(|_| filter.process(&input, &mut output).unwrap());
        });
        assert_eq!((allocations, output[0].round() as usize), (0, 3 * block - 1));
    }
}

#[test]
#[cfg(feature = "ndarray")]
fn convolving_a_long_signal_needs_little_beyond_its_result() {
    use ndarray::Array1;

    let (signal, kernel) = (Array1::<f64>::ones(10_000_000), Array1::ones(500));
    let mut result = Array1::zeros(0);
    let peak = counting::peak_bytes_in(|| {
        result = anyfft::array::fftconvolve(&signal, &kernel).run().unwrap();
    });
    let own = result.len() * size_of::<f64>();
    assert!((own..own + (16 << 20)).contains(&peak), "{peak} bytes, for a result of {own}");
    assert_eq!([0, 5_000_000, 10_000_497].map(|at| result[at].round()), [1.0, 500.0, 2.0]);
}
