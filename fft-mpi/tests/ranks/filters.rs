//! Each rank's result is its block of the serial filter's.

use anyfft::{Complex, Descriptor, Device, Element, Filter, PlanKind, Result};
use bytemuck::{cast_slice, cast_slice_mut};
use fastrand::Rng;
use fft_mpi::{Block, Planner};

use crate::transforms::{cut, relative_error};
use crate::{Ranks, random};

pub fn check(ranks: &mut Ranks, seed: u64) {
    let random = &mut Rng::with_seed(seed * 100 + ranks.count as u64);
    let like = random::transform(random);
    let kind = if random.bool() { PlanKind::RealFilter } else { PlanKind::ComplexFilter };
    let filter = Descriptor::new(kind, anyfft::Precision::Double, like.lengths())
        .batch(random.usize(1..4))
        .scale(like.scale_factor());
    let compare =
        if kind == PlanKind::RealFilter { compare::<f64> } else { compare::<Complex<f64>> };
    // Each of two results comes from two transforms.
    let points: usize = filter.lengths().iter().product();
    let bound = 16.0 * f64::EPSILON * (2.0 * points as f64).log2().sqrt();
    let verdict = match compare(ranks, &filter, random) {
        Ok(error) if error <= bound => Ok(()),
        outcome => Err(format!("the error is {outcome:?}, and the bound {bound:e}")),
    };
    ranks.record(&format!("seed {seed}, {filter}"), verdict);
}

fn compare<E: Element>(ranks: &Ranks, filter: &Descriptor, random: &mut Rng) -> Result<f64> {
    let (shape, batch) = (filter.lengths(), filter.batch_lengths()[0]);
    let mut bins = shape.to_vec();
    if !E::IS_COMPLEX {
        bins[shape.len() - 1] = shape[shape.len() - 1] / 2 + 1;
    }
    let mut spectrum = vec![Complex::<f64>::ZERO; bins.iter().product()];
    let mut all = vec![E::zeroed(); batch * shape.iter().product::<usize>()];
    cast_slice_mut(&mut spectrum).fill_with(|| random.f64() - 0.5);
    cast_slice_mut(&mut all).fill_with(|| random.f64() - 0.5);
    let mut expected = all.clone();
    Filter::new(&Device::cpu()?, filter, &spectrum)?.execute(&all, &mut expected)?;

    let [held, wanted] =
        [(); 2].map(|()| random::blocks(random, shape, batch, ranks.count).swap_remove(ranks.rank));
    let mut distributed =
        Planner::new(&ranks.world, &ranks.device).filter(filter, &held, &wanted)?;
    // The members of a batch share their factors.
    let own_bins = Block::new(distributed.spectrum_block().ranges().to_vec());
    distributed.set_spectrum(&cut(&spectrum, &bins, &own_bins))?;

    let (mut data, expected_here) = (cut(&all, shape, &held), cut(&expected, shape, &wanted));
    let mut apart = vec![E::zeroed(); distributed.output_len()];
    distributed.execute(&data, &mut apart)?;
    data.resize(data.len().max(apart.len()), E::zeroed());
    let mut data = ranks.device.upload(&data)?;
    distributed.execute_in_place_on_device(&mut data)?;
    let error = |result: &[E]| {
        relative_error::<f64>(cast_slice(result), cast_slice(&expected_here), cast_slice(&expected))
    };
    Ok(error(&apart).max(error(&data.to_vec()?)))
}

/// Slabs need one exchange each way, where a transform and its inverse would each take two.
pub fn check_exchanges(ranks: &mut Ranks) {
    let shape = [12 * ranks.count; 3];
    let slab = Block::of_grid(shape, [ranks.count, 1, 1], ranks.rank).expect("it is valid");
    let filter = Descriptor::new(PlanKind::RealFilter, anyfft::Precision::Single, shape);
    let planned = Planner::new(&ranks.world, &ranks.device).filter(&filter, &slab, &slab);
    let verdict = match planned.map(|it| it.exchanges()) {
        Ok(exchanges) if exchanges == 2 * usize::from(ranks.count > 1) => Ok(()),
        other => Err(format!("{other:?}")),
    };
    ranks.record("a filter's exchanges", verdict);
}
