//! Whole jobs on a backend that has only plain transforms: it gets the CPU's results, in order.

use std::sync::atomic::Ordering::SeqCst;

use anyfft::{
    ArrayType, Complex, Descriptor, Device, Error, Filter, Mode, StreamingFilter, Window, shaped,
};

use crate::{doubling, lazy_device};

fn noise(len: usize, seed: usize) -> Vec<f32> {
    (0..len).map(|index| ((index + seed) as f64).powi(2).sin() as f32).collect()
}

fn complex_noise(len: usize, seed: usize) -> Vec<Complex<f32>> {
    noise(2 * len, seed).chunks(2).map(|parts| Complex::new(parts[0], parts[1])).collect()
}

#[track_caller]
fn assert_agrees_with_the_cpu<E: Into<Complex<f32>>>(job: impl Fn(&Device) -> Vec<E>) {
    let [found, expected] = [lazy_device().0, Device::cpu().unwrap()]
        .map(|device| Vec::<Complex<f32>>::from_iter(job(&device).into_iter().map(E::into)));
    let largest = expected.iter().map(|it| it.norm()).fold(0.0, f32::max);
    assert_eq!(found.len(), expected.len());
    for (a, b) in found.iter().zip(&expected) {
        assert!((a - b).norm() < 1e-5 * largest, "{a} is not {b}");
    }
}

#[test]
fn a_plan_reads_and_writes_views_where_they_lie() {
    let (device, ledger) = lazy_device();
    let (plan, _, [first, second]) = doubling(&device);
    let mut buffer = device.upload(&[9.0_f32, 1.0, 2.0, 3.0, 9.0, 0.0, 0.0, 0.0, 9.0]).unwrap();
    let [mut a, mut b] = buffer.views_mut([1..4, 5..8]).unwrap();
    plan.on(&first).execute(&a, &mut b).unwrap();
    plan.on(&second).execute(&b, &mut a).unwrap();
    assert_eq!(ledger.transforms_run.load(SeqCst), 0);
    assert_eq!(buffer.contents().unwrap()[..], [9.0, 4.0, 8.0, 12.0, 9.0, 2.0, 4.0, 6.0, 9.0]);
    assert!(buffer.as_slice().is_none() && buffer.as_mut_slice().is_none());
}

#[test]
fn views_serve_as_planes_in_place() {
    let device = lazy_device().0;
    let planar = Descriptor::complex_forward::<f32>([2])
        .input_type(ArrayType::ComplexPlanar)
        .output_type(ArrayType::ComplexPlanar);
    let mut buffer = device.upload(&[9.0_f32, 1.0, 3.0, 2.0, 5.0]).unwrap();
    let [re, im] = buffer.views_mut([1..3, 3..5]).unwrap();
    planar.in_place().plan(&device).unwrap().execute_in_place(&mut (re, im)).unwrap();
    assert_eq!(buffer.to_vec().unwrap(), [9.0, 4.0, -2.0, 7.0, -3.0]);
}

#[test]
fn arithmetic_keeps_its_place_among_the_transforms_of_other_queues() {
    let (plan, [mut a, mut b, mut c], [first, second]) = doubling(&lazy_device().0);
    plan.on(&first).execute(&a, &mut b).unwrap();
    second.fill(&mut a, 5.0).unwrap();
    plan.on(&first).execute(&a, &mut c).unwrap();
    second.multiply_add(&[1.0_f32, 2.0, 3.0], &b, &mut c).unwrap();
    let mut host = [1.0_f32; 3];
    first.add_scaled(-1.0, &c, &mut host).unwrap();
    assert_eq!(host, [-11.0, -13.0, -15.0]);
}

#[test]
fn arithmetic_broadcasts_over_views() {
    assert_agrees_with_the_cpu(|device| {
        let (queue, column) =
            (device.create_queue().unwrap(), device.upload(&noise(3, 1)).unwrap());
        let mut all = device.upload(&complex_noise(20, 2)).unwrap();
        let [row, rows] = all.views_mut([1..5, 6..18]).unwrap();
        let mut rows = shaped(rows, [3, 4]);
        queue.multiply_conjugate(&shaped(&column, [3, 1]), &row, &mut rows).unwrap();
        queue.add_scaled(Complex::I, &row, &mut rows).unwrap();
        all.to_vec().unwrap()
    });
}

#[test]
fn extents_and_windows_are_composed_of_its_plans() {
    let whole = || Descriptor::complex_forward::<f32>([6, 10]).batch(2);
    for descriptor in [
        whole().input_extents([1..4, 0..7]).output_extents([0..5, 3..9]),
        whole().input_frequencies([4, 5]),
        whole().output_frequencies([4, 6]).window(Window::Hann),
        whole().window(Window::Kaiser(3.0)).output_strides([1, 6]),
    ] {
        assert_agrees_with_the_cpu(|device| {
            let (plan, queue) = (descriptor.plan(device).unwrap(), device.create_queue().unwrap());
            let input = device.upload(&complex_noise(plan.input_len(), 1)).unwrap();
            let mut output = device.zeros::<Complex<f32>>(plan.output_len()).unwrap();
            // The second call finds the first's workspace.
            (0..2).for_each(|_| plan.on(&queue).execute(&input, &mut output).unwrap());
            output.to_vec().unwrap()
        });
    }
}

#[test]
fn filters_are_composed_of_its_plans() {
    let kernel = noise(12, 2);
    for builder in [
        Filter::linear::<f32>([300], &kernel, [12]),
        Filter::linear::<f32>([9, 14], &kernel, [3, 4]).mode(Mode::Same).correlation(),
        Filter::linear::<f32>([20], &kernel, [4]).mode(Mode::Valid).batch(3).kernel_for_each(),
        Filter::circular::<f32>([17], &kernel, [12]).scale(3.0),
        Filter::from_spectrum::<f32>([3, 6], &kernel),
    ] {
        assert_agrees_with_the_cpu(|device| {
            let filter = builder.plan(device).unwrap();
            assert_eq!(filter.is_lowered(), !device.runs_on_host());
            let mut output = vec![f32::NAN; filter.output_len()];
            filter.execute(&noise(filter.input_len(), 1), &mut output).unwrap();
            output
        });
    }
}

#[test]
fn a_new_kernel_comes_between_the_calls_before_and_after_it() {
    assert_agrees_with_the_cpu(|device| {
        let [first, second] = [(); 2].map(|()| device.create_queue().unwrap());
        let (kernels, input) = (complex_noise(10, 1), device.upload(&complex_noise(8, 2)).unwrap());
        let builder = Filter::circular::<Complex<f32>>([8], &kernels[..5], [5]);
        let (mut filter, kernels) =
            (builder.plan(device).unwrap(), device.upload(&kernels).unwrap());
        let mut outputs = [(); 3].map(|()| device.zeros::<Complex<f32>>(8).unwrap());
        filter.on(&first).execute(&input, &mut outputs[0]).unwrap();
        filter.set_kernel_on(&second, &kernels.view(5..).unwrap()).unwrap();
        filter.on(&first).execute(&input, &mut outputs[1]).unwrap();
        filter.set_kernel_on(&second, &device.upload(&noise(5, 3)).unwrap()).unwrap();
        filter.on(&first).execute(&input, &mut outputs[2]).unwrap();
        device.clear_plan_cache();
        drop(filter);
        outputs.iter().flat_map(|it| it.to_vec().unwrap()).collect()
    });
}

#[test]
fn a_graph_takes_no_kernel_that_needs_a_temporary_copy() {
    let device = lazy_device().0;
    let builder = Filter::circular::<Complex<f32>>([4], &[Complex::<f32>::ONE], [1]);
    let (mut filter, real) = (builder.plan(&device).unwrap(), device.upload(&[2.0_f32]).unwrap());
    filter.reserve_workspace().unwrap();
    // SAFETY: this device takes any handle, as the number of a capture.
    let captured = unsafe { device.wrap_queue(std::ptr::without_provenance_mut(1)) }.unwrap();
    let outcome = filter.set_kernel_on(&captured, &real);
    assert!(matches!(outcome, Err(Error::Invalid { field: "kernel", .. })), "{outcome:?}");
}

#[test]
fn a_streaming_filter_keeps_its_partitions_on_the_device() {
    assert_agrees_with_the_cpu(|device| {
        let kernel = device.upload(&noise(27, 1)).unwrap();
        let mut filter = StreamingFilter::new(device, 8, &kernel).unwrap();
        let (input, mut output) =
            (device.upload(&noise(80, 2)).unwrap(), device.zeros(80).unwrap());
        for block in (0..10).map(|index| 8 * index..8 * (index + 1)) {
            let input = input.view(block.clone()).unwrap();
            filter.process(&input, &mut output.view_mut(block).unwrap()).unwrap();
        }
        output.to_vec().unwrap()
    });
}

#[test]
#[cfg(feature = "ndarray")]
fn short_time_transforms_and_correlations_reach_the_device() {
    use anyfft::array::{correlate, istft, stft};

    let x = ndarray::Array1::from(noise(100, 1));
    let bins = |device: &Device| stft(&x).frame_length(16).fft_length(20).on(device).run().unwrap();
    assert_agrees_with_the_cpu(|device| bins(device).into_iter().collect());
    assert_agrees_with_the_cpu(|device| {
        istft(&bins(device)).frame_length(16).on(device).run().unwrap().to_vec()
    });
    assert_agrees_with_the_cpu(|device| {
        correlate(&x, &x.slice(ndarray::s![..;7])).on(device).run().unwrap().to_vec()
    });
}
