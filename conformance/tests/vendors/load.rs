//! What any device must bear, the CPU's included.

use anyfft::{Descriptor, Device, Element, PlanKind, Precision, R2rKind, Real, f16};
use anyfft_conformance::{Case, Suite, check};
use bytemuck::{cast_slice, cast_slice_mut};

/// Each thread plans, runs and drops `each` cases, half of which its neighbour has too.
pub fn sixteen_threads_plan_run_and_drop(device: &Device, each: usize) {
    // So that plans are evicted while other threads run them.
    device.limit_plan_cache(3, usize::MAX);
    let is_small = |case: &Case| {
        let it = case.descriptor();
        (1..2000).contains(&it.lengths().iter().chain(it.batch_lengths()).product::<usize>())
    };
    let small = Vec::from_iter(Suite::Standard.cases(0).into_iter().filter(is_small));
    let cases = Vec::from_iter(small.iter().step_by(small.len() / (9 * each)));
    let start = std::sync::Barrier::new(16);
    std::thread::scope(|scope| {
        for thread in 0..16 {
            let (own, start) = (&cases[thread * each / 2..][..each], &start);
            scope.spawn(move || {
                start.wait();
                for case in own {
                    assert_eq!(check(device, case).failure(), None, "{case}");
                }
                device.clear_plan_cache();
            });
        }
    });
}

/// For each of `shapes`, of every kind and precision, with the members one after another and interleaved.
pub fn a_nan_stays_in_its_member(device: &Device, shapes: &[&[usize]]) {
    use PlanKind::*;
    for shape in shapes {
        for kind in [ComplexForward, RealForward, RealInverse, RealToReal] {
            let kinds = vec![R2rKind::Dct2; if kind == RealToReal { shape.len() } else { 0 }];
            let of = |precision| Descriptor::new(kind, precision, shape).with_r2r_kinds(&kinds);
            in_either_order(device, of(Precision::Half), f16::from_f64);
            in_either_order(device, of(Precision::Single), |it| it as f32);
            if device.info().supports(Precision::Double) {
                in_either_order(device, of(Precision::Double), |it| it);
            }
        }
    }
}

/// More than fill the widest vector, and odd.
const MEMBERS: usize = 19;

fn in_either_order<T: Real + Into<f64>>(device: &Device, one: Descriptor, round: fn(f64) -> T) {
    type C<T> = anyfft::Complex<T>;
    let spoil = match one.kind() {
        PlanKind::RealForward => spoil::<T, T, C<T>>,
        PlanKind::RealInverse => spoil::<T, C<T>, T>,
        PlanKind::RealToReal => spoil::<T, T, T>,
        _ => spoil::<T, C<T>, C<T>>,
    };
    let [input, output] = [one.input_layout(), one.output_layout()]
        .map(|side| Vec::from_iter(side.strides().iter().map(|it| it * MEMBERS as isize)));
    let batch = one.batch(MEMBERS).norm(anyfft::Norm::Ortho);
    spoil(device, &batch, false, round);
    let interleaved = batch.input_strides(input).output_strides(output);
    spoil(device, &interleaved.input_distance(1).output_distance(1), true, round);
}

fn spoil<T: Real + Into<f64>, I: Element, O: Element>(
    device: &Device,
    batch: &Descriptor,
    is_interleaved: bool,
    round: fn(f64) -> T,
) {
    let plan = batch.plan(device).unwrap();
    let member = |index: usize, len: usize| {
        if is_interleaved { index % MEMBERS } else { index * MEMBERS / len }
    };
    let bad = [(3, f64::NAN), (10, f64::INFINITY), (MEMBERS - 1, f64::NEG_INFINITY)];
    let [clean, spoilt] = [&bad[..0], &bad].map(|bad| {
        let (mut input, mut output) =
            (vec![I::zeroed(); plan.input_len()], vec![O::zeroed(); plan.output_len()]);
        for (index, element) in input.chunks_mut(1).enumerate() {
            let value = bad.iter().find(|it| it.0 == member(index, plan.input_len()));
            cast_slice_mut(element).fill(round(value.map_or((index % 7) as f64 / 8.0, |it| it.1)));
        }
        plan.execute(&input, &mut output).unwrap();
        output
    });
    let mut is_spoilt = [false; MEMBERS];
    for (index, (clean, spoilt)) in clean.chunks(1).zip(spoilt.chunks(1)).enumerate() {
        let reals =
            |it: &[O]| Vec::<f64>::from_iter(cast_slice::<O, T>(it).iter().map(|&it| it.into()));
        is_spoilt[member(index, plan.output_len())] |= reals(clean) != reals(spoilt);
    }
    let found = Vec::from_iter((0..MEMBERS).filter(|&member| is_spoilt[member]));
    assert_eq!(found, bad.map(|it| it.0), "{batch} on {device}");
}

#[test]
fn sixteen_threads_on_the_cpu() {
    sixteen_threads_plan_run_and_drop(&Device::cpu().unwrap(), 200);
}

#[test]
fn a_nan_on_the_cpu() {
    let lines = Vec::from_iter((1..=130).chain([256, 257, 1000, 1009, 4096]).map(|it| [it]));
    let shapes = lines.iter().map(|it| &it[..]).chain([&[6, 10][..], &[17, 9], &[4, 5, 32]]);
    a_nan_stays_in_its_member(&Device::cpu().unwrap(), &Vec::from_iter(shapes));
}
