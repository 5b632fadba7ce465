//! Each rank's result is its block of the serial transform's.

use anyfft::{Complex, Descriptor, Device, Element, MAX_AXES, PlanKind, Precision, Real};
use bytemuck::{cast_slice, cast_slice_mut};
use fastrand::Rng;
use fft_mpi::{Block, Plan, Planner};

use crate::{Ranks, Verdict, random};

pub fn check(ranks: &mut Ranks, seed: u64) {
    let random = &mut Rng::with_seed(seed * 100 + ranks.count as u64);
    let transform = match seed {
        0 => Descriptor::real_forward::<f64>([&[7][..], &[1; MAX_AXES - 3], &[5, 6]].concat()),
        1 => Descriptor::real_inverse::<f32>([30]).batch(7),
        _ => random::transform(random),
    };
    let verdict = match transform.precision() {
        Precision::Single => of_precision(ranks, &transform, random, |it| it as f32),
        _ => of_precision(ranks, &transform, random, |it| it),
    };
    ranks.record(&format!("seed {seed}, {transform}"), verdict);
}

fn of_precision<T: Real + Into<f64>>(
    ranks: &Ranks,
    transform: &Descriptor,
    random: &mut Rng,
    round: fn(f64) -> T,
) -> Verdict {
    let compare = match transform.kind() {
        PlanKind::RealForward => compare::<T, T, Complex<T>>,
        PlanKind::RealInverse => compare::<T, Complex<T>, T>,
        PlanKind::RealToReal => compare::<T, T, T>,
        _ => compare::<T, Complex<T>, Complex<T>>,
    };
    let error = compare(ranks, transform, random, round).map_err(|error| error.to_string())?;
    // Both results may be off by what the contract allows.
    let points: usize = transform.lengths().iter().product();
    let bound = 8.0 * transform.precision().epsilon() * (2.0 * points as f64).log2().sqrt();
    if error <= bound { Ok(()) } else { Err(format!("the error is {error:e}, above {bound:e}")) }
}

/// The L2 error of this rank's block, over the norm of the whole result.
fn compare<T: Real + Into<f64>, I: Element, O: Element>(
    ranks: &Ranks,
    transform: &Descriptor,
    random: &mut Rng,
    round: fn(f64) -> T,
) -> anyfft::Result<f64> {
    let serial = transform.plan(&Device::cpu()?)?;
    let (mut all, mut expected) =
        (vec![I::zeroed(); serial.input_len()], vec![O::zeroed(); serial.output_len()]);
    cast_slice_mut(&mut all).fill_with(|| round(random.f64() - 0.5));
    serial.execute(&all, &mut expected)?;

    let [from, to] =
        [transform.input_layout(), transform.output_layout()].map(|it| it.lengths().to_vec());
    let batch = transform.batch_lengths().iter().product();
    let [held, wanted] = [&from, &to]
        .map(|it| random::blocks(random, it, batch, ranks.count).swap_remove(ranks.rank));
    let mut planner = Planner::new(&ranks.world, &ranks.device);
    if random.bool() && ranks.device.info().kind() == anyfft::DeviceKind::Cpu {
        // SAFETY: the memory of a device that is a CPU is the host's.
        planner = unsafe { planner.gpu_aware() };
    }
    let mut plan = match random.usize(..4) {
        0 => planner.plan_transposed(transform, &held),
        _ => planner.plan(transform, &held, &wanted),
    }?;

    let (input, expected_here) =
        (cut(&all, &from, &held), cut(&expected, &to, plan.output_block()));
    let mut output = vec![O::zeroed(); plan.output_len()];
    cast_slice_mut(&mut output).fill(round(f64::NAN));
    // The second call finds the plan's buffers dirty.
    let (on_device, mut result) = (ranks.device.upload(&input)?, ranks.device.upload(&output)?);
    // Ranks need not make the same one of the two calls.
    for turn in 0..2 {
        match (turn + ranks.rank) % 2 {
            0 => plan.execute(&input, &mut output),
            _ => plan.execute_on_device(&on_device, &mut result),
        }?;
    }
    let in_place = transform.clone().in_place();
    let in_place =
        run_in_place(ranks, planner.plan(&in_place, &held, plan.output_block())?, &input)?;
    let is_same = |a: &[u8], b: &[u8]| a == b;
    if !is_same(cast_slice(&result.to_vec()?), cast_slice(&output))
        || !is_same(cast_slice(&on_device.to_vec()?), cast_slice(&cut(&all, &from, &held)))
    {
        return Ok(f64::INFINITY);
    }

    let error = |result: &[O]| {
        relative_error::<T>(cast_slice(result), cast_slice(&expected_here), cast_slice(&expected))
    };
    Ok(error(&output).max(error(&in_place[..output.len()])))
}

fn run_in_place<I: Element, O: Element>(
    ranks: &Ranks,
    mut plan: Plan,
    input: &[I],
) -> anyfft::Result<Vec<O>> {
    let mut data = vec![O::zeroed(); plan.output_len()];
    cast_slice_mut::<O, u8>(&mut data)[..size_of_val(input)].copy_from_slice(cast_slice(input));
    if ranks.rank.is_multiple_of(2) {
        return plan.execute_in_place(&mut data).map(|()| data);
    }
    let mut data = ranks.device.upload(&data)?;
    plan.execute_in_place_on_device(&mut data).and_then(|()| data.to_vec())
}

/// The L2 error of a part, over the norm of the `whole`. A NaN counts as infinite.
pub fn relative_error<T: Copy + Into<f64>>(part: &[T], expected: &[T], whole: &[T]) -> f64 {
    let error: f64 = part.iter().zip(expected).map(|(&a, &b)| (a.into() - b.into()).powi(2)).sum();
    let size: f64 = whole.iter().map(|&it| it.into().powi(2)).sum();
    if error == 0.0 { 0.0 } else { (error / size).sqrt().min(f64::INFINITY) }
}

/// `block` of a batch of arrays of `shape`.
pub fn cut<E: Element>(all: &[E], shape: &[usize], block: &Block) -> Vec<E> {
    let (points, strides) = (shape.iter().product::<usize>(), block.strides());
    let members = block.members().unwrap_or(0..all.len() / points);
    let mut part = vec![E::zeroed(); members.len() * block.len()];
    for (position, &value) in all[members.start * points..members.end * points].iter().enumerate() {
        let (mut rest, mut place) = (position, Some(position / points * block.len()));
        for (axis, range) in block.ranges().iter().enumerate().rev() {
            let index = rest % shape[axis];
            place = place
                .filter(|_| range.contains(&index))
                .map(|it| it + (index - range.start) * strides[axis]);
            rest /= shape[axis];
        }
        place.into_iter().for_each(|place| part[place] = value);
    }
    part
}
