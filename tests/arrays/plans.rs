//! Plans, on ndarray's arrays as they are.

use anyfft::{Descriptor, Device, Filter, Plan};
use ndarray::{ArcArray, Array2, Array3, Ix2, ShapeBuilder};

use super::*;
use crate::invalid::assert_invalid;

fn plan(descriptor: Descriptor) -> Plan {
    descriptor.plan(&Device::cpu().unwrap()).unwrap()
}

fn image(shape: [usize; 2]) -> Array2<Complex<f64>> {
    noise(&shape, 1).into_dimensionality::<Ix2>().unwrap()
}

#[test]
fn arrays_and_views_come_out_as_from_the_functions() {
    let (input, mut output) = (image([4, 6]), Array2::<Complex<f64>>::zeros((4, 6)));
    let whole = Descriptor::complex_forward::<f64>([4, 6]);
    plan(whole.clone()).execute(&input, &mut output).unwrap();
    assert_close(&output, &fft2(&input).run().unwrap());

    let rows = plan(Descriptor::complex_forward::<f64>([6]).batch(2));
    rows.execute(&input.slice(s![1..3, ..]), &mut output.slice_mut(s![2.., ..])).unwrap();
    assert_close(&output.slice(s![2.., ..]), &fft(&input.slice(s![1..3, ..])).run().unwrap());

    let none = plan(Descriptor::complex_forward::<f64>([6]).batch(0));
    none.execute(&input.slice(s![..0, ..]), &mut output.slice_mut(s![..0, ..])).unwrap();

    let columns =
        Descriptor::complex_forward::<f64>([4]).batch(6).input_strides([6]).input_distance(1);
    let mut data = input.clone();
    plan(columns.output_strides([6]).output_distance(1).in_place())
        .execute_in_place(&mut *data)
        .unwrap();
    assert_close(&data, &fft(&input).axis(0).run().unwrap());

    // Writing to a shared array leaves its other owners' elements alone.
    let (mut shared, other): (ArcArray<_, _>, _) = {
        let shared = input.to_shared();
        (shared.clone(), shared)
    };
    plan(whole.in_place()).execute_in_place(&mut shared).unwrap();
    assert_close(&shared, &fft2(&input).run().unwrap());
    assert_eq!(other, input);
}

#[test]
fn a_real_plan_and_a_filter_take_them_too() {
    let frames = Array3::from_shape_fn((2, 3, 8), |(a, b, c)| ((a + 2 * b + c * c) as f64).sin());
    let mut bins = Array3::<Complex<f64>>::zeros((2, 3, 5));
    plan(Descriptor::real_forward::<f64>([8]).batch(6)).execute(&frames, &mut bins).unwrap();
    assert_close(&bins, &rfft(&frames).run().unwrap());

    let shift =
        Filter::circular::<f64>([3], &[0.0, 1.0], [2]).plan(&Device::cpu().unwrap()).unwrap();
    let mut shifted = Array1::<f64>::zeros(3);
    shift.execute(&array![1.0, 2.0, 3.0], &mut shifted).unwrap();
    assert_close(&shifted, &array![3.0, 1.0, 2.0]);
}

#[test]
fn a_column_major_array_needs_a_plan_with_its_strides() {
    let mut input = Array2::zeros((4, 4).f());
    input.assign(&image([4, 4]));
    let mut output = Array2::<Complex<f64>>::zeros((4, 4));
    let square = Descriptor::complex_forward::<f64>([4, 4]);
    assert_invalid(
        plan(square.clone()).execute(&input, &mut output),
        "input strides `[1, 4] of an array of shape [4, 4]`: must be row-major, or else the plan's, [4, 1]",
    );
    plan(square.input_strides([1, 4])).execute(&input, &mut output).unwrap();
    assert_close(&output, &fft2(&input).run().unwrap());
}

#[test]
fn an_array_that_lies_otherwise_is_refused_and_left_alone() {
    let (input, mut output) = (image([4, 8]), image([8, 4]));
    let whole = plan(Descriptor::complex_forward::<f64>([4, 8]));
    assert_invalid(
        whole.execute(&input, &mut output),
        "output strides `[4, 1] of an array of shape [8, 4]`",
    );

    let line = plan(Descriptor::complex_forward::<f64>([4]).in_place());
    for mut view in [s![0, ..;-1], s![..4, 0]].map(|part| output.clone().slice_move(part)) {
        let before = view.clone();
        assert_invalid(
            line.execute_in_place(&mut view),
            "must be contiguous, with no axis reversed",
        );
        assert_eq!(view, before);
    }
    assert_eq!(output, image([8, 4]));
}
