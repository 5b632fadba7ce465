//! Element-wise arithmetic follows its formulas, and broadcasts as NumPy does.

use anyfft::{Complex, Device, Result, f16, shaped};
use fft_cpu::{CpuDevice, Simd};

use crate::{Number, assert_close, assert_invalid, complex, cpu, indices, noise, real_noise};

#[test]
fn each_operation_follows_its_formula_at_lengths_around_a_vectors() {
    let (queue, a) = (cpu().create_queue().unwrap(), Complex::new(0.5, -2.0));
    for len in [0, 1, 3, 4, 7, 8, 17, 67] {
        let ([x, y, z], real) = ([1, 2, 3].map(|seed| noise(len, seed)), real_noise(len, 4));
        let check = |name: &str,
                     run: &dyn Fn(&mut [Number]) -> Result<()>,
                     formula: &dyn Fn(usize) -> Number| {
            let mut result = [&z[..], &[a]].concat();
            run(&mut result[..len]).unwrap();
            let expected = Vec::from_iter((0..len).map(formula).chain([a]));
            assert_close(&result, &expected, &format!("{name} of {len}"));
        };
        check("fill", &|it| queue.fill(it, a), &|_| a);
        check("copy", &|it| queue.copy(&x, it), &|i| x[i]);
        check("widen", &|it| queue.copy(&real, it), &|i| real[i].into());
        check("scale", &|it| queue.scale(a, it), &|i| a * z[i]);
        check("product", &|it| queue.multiply(&x, &y, it), &|i| x[i] * y[i]);
        check("real product", &|it| queue.multiply(&real, &y, it), &|i| real[i] * y[i]);
        check("conjugate", &|it| queue.multiply_conjugate(&x, &y, it), &|i| x[i] * y[i].conj());
        check("real by conjugate", &|it| queue.multiply_conjugate(&real, &y, it), &|i| {
            real[i] * y[i].conj()
        });
        check("in place", &|it| queue.multiply_in_place(&x, it), &|i| x[i] * z[i]);
        check("multiply-add", &|it| queue.multiply_add(&x, &y, it), &|i| x[i] * y[i] + z[i]);
        check("add scaled", &|it| queue.add_scaled(a, &x, it), &|i| a * x[i] + z[i]);
        check("scaled sum", &|it| queue.scaled_sum(a, &x, &real, it), &|i| a * x[i] + real[i]);
    }
}

#[test]
fn any_two_shapes_broadcast_to_the_results() {
    let (queue, whole) = (cpu().create_queue().unwrap(), [2, 3, 5]);
    let shapes =
        [&[][..], &[1], &[5], &[3, 1], &[3, 5], &[2, 1, 1], &[2, 1, 5], &[2, 3, 1], &[2, 3, 5]];
    let spread = |values: &[Number], shape: &[usize]| {
        Vec::from_iter(indices(&whole).iter().map(|index| {
            let axes = shape.iter().zip(&index[whole.len() - shape.len()..]);
            values[axes.fold(0, |place, (length, at)| place * length + at % length)]
        }))
    };
    for (first, second) in shapes.into_iter().flat_map(|first| shapes.map(|it| (first, it))) {
        let (x, y) = (noise(first.iter().product(), 1), noise(second.iter().product(), 2));
        let (real, case) = (real_noise(x.len(), 3), format!("{first:?} and {second:?}"));
        let mut result = vec![Number::ZERO; 30];
        let (shaped_y, mut target) = (shaped(&y, second), shaped(&mut result, whole));
        queue.multiply_conjugate(&shaped(&x, first), &shaped_y, &mut target).unwrap();
        queue.multiply_add(&shaped(&real, first), &shaped_y, &mut target).unwrap();
        let [x, real, y] = [spread(&x, first), spread(&complex(&real), first), spread(&y, second)];
        let expected = Vec::from_iter((0..30).map(|i| x[i] * y[i].conj() + real[i] * y[i]));
        assert_close(&result, &expected, &case);
    }
}

#[test]
fn an_array_with_no_shape_is_a_row_or_else_has_the_results() {
    let (queue, mut result) = (cpu().create_queue().unwrap(), [0.0_f32; 4]);
    let (row, all) = ([1.0_f32, 10.0], [1.0_f32, 2.0, 3.0, 4.0]);
    queue.multiply(&row, &all, &mut shaped(&mut result, [2, 2])).unwrap();
    assert_eq!(result, [1.0, 20.0, 3.0, 40.0]);
}

#[test]
fn half_precision_is_rounded_only_once() {
    let queue = cpu().create_queue().unwrap();
    let (x, mut sum) = ([f16::from_f32(300.0)], [f16::from_f32(-60000.0)]);
    queue.multiply_add(&x, &x, &mut sum).unwrap();
    assert_eq!(sum, [f16::from_f32(30000.0)]);
}

#[test]
fn a_real_factor_and_a_fill_make_no_nan() {
    let queue = cpu().create_queue().unwrap();
    let mut x = [Complex::new(f32::INFINITY, 1.0); 19];
    queue.scale(2.0, &mut x).unwrap();
    queue.multiply_in_place(&[3.0_f32; 19], &mut x).unwrap();
    assert_eq!(x, [Complex::new(f32::INFINITY, 6.0); 19]);
    queue.fill(&mut x, Complex::ZERO).unwrap();
    assert_eq!(x, [Complex::ZERO; 19]);
}

#[test]
fn operands_that_do_not_suit_the_result_are_named_and_leave_it_alone() {
    let (queue, x, mut result) = (cpu().create_queue().unwrap(), [1.0_f32; 6], [7.0_f32; 6]);
    let mut rows = shaped(&mut result, [2, 3]);
    let expected = "shape `[3, 2]`: does not broadcast to the result's, [2, 3]";
    assert_invalid(queue.copy(&shaped(&x, [3, 2]), &mut rows), expected);
    assert_invalid(queue.multiply(&x, &x[..2], &mut rows), "shape `[2]`: does not broadcast");
    assert_invalid(queue.copy(&shaped(&x, [1, 2, 3]), &mut rows), "does not broadcast");
    assert_invalid(queue.copy(&x[..0], &mut rows), "shape `[0]`: does not broadcast");
    assert_invalid(queue.copy(&shaped(&x[..2], [3]), &mut rows), "must have the 2 elements");
    for shape in [[2, 4], [usize::MAX, 2], [0, 6]] {
        let outcome = queue.fill(&mut shaped(&mut result, shape), 0.0);
        assert_invalid(outcome, "must have the 6 elements");
    }
    assert_invalid(queue.copy(&[1.0_f64; 6], &mut result), "operand's precision");
    assert_invalid(queue.copy(&x.map(Complex::from), &mut result), "operand `complex`");
    assert_invalid(queue.scale(Complex::I, &mut result), "must be real, since the result is");
    let other = Device::from_backend(CpuDevice::new(Simd::Portable).unwrap()).unwrap();
    assert_invalid(queue.copy(&other.upload(&x).unwrap(), &mut result), "another device");
    assert_eq!(result, [7.0; 6]);
}

#[test]
fn wrapped_buffers_may_be_the_same_but_may_not_overlap() {
    let (device, mut memory) = (cpu(), [1.0_f32, 2.0, 3.0]);
    let (queue, start) = (device.create_queue().unwrap(), memory.as_mut_ptr());
    {
        // SAFETY: each lies within the array, which nothing else uses while they live.
        let wrap = |first| unsafe { device.wrap_buffer(start.add(first), 2) }.unwrap();
        let [x, mut same, mut shifted] = [0, 0, 1].map(wrap);
        assert_invalid(queue.copy(&x, &mut shifted), "overlaps the result");
        queue.multiply(&x, &x, &mut same).unwrap();
    }
    assert_eq!(memory, [1.0, 4.0, 3.0]);
}
