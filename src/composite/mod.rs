//! Extents, windows and filters on any backend, composed of its plain plans and its element-wise arithmetic.
//!
//! ```text
//! Descriptor ──▶ a chain of links ──▶ phases, each a loop over slabs ──▶ Sequence
//! ```
//!
//! A *link* is a transform along some axes, between a pad and a crop, or a product. On a vendor's GPU the chain
//! runs once, on whole arrays. On the CPU each padded or cropped axis is a link of its own, so that lines which are zero
//! or unwanted are never transformed, and neighbouring links finish one slab while it is in the cache. A device whose
//! kernels do all that as they go needs no chain, and gets the [whole] job.

mod array;
mod blocks;
mod builder;
mod chain;
mod filter;
mod link;
mod sequence;
mod slabs;
mod whole;

use fft_core::Problem;

use array::{Array, Home};
use builder::Builder;
use link::{Link, Transform};
use sequence::Sequence;
use whole::Whole;

use crate::erased::DynPlan;
use crate::{Descriptor, Placement, PlanKind, Precision, Queue, Result};

/// For a filter: the plan that makes its spectrum of a kernel, and the bytes of that spectrum.
type Preparation = (Box<dyn DynPlan>, usize);

/// `problem` is the descriptor's, and is not empty.
pub(crate) fn build(
    queue: &Queue,
    descriptor: &Descriptor,
    problem: &Problem,
) -> Result<(Box<dyn DynPlan>, Option<Preparation>)> {
    let mut builder = Builder::new(queue, descriptor);
    let mut input = Array::of_user(Home::Input, descriptor, &descriptor.input_layout());
    let output = Array::of_user(Home::Output, descriptor, &descriptor.output_layout());
    let is_half = descriptor.precision() == Precision::Half;
    let working = if is_half { Precision::Single } else { descriptor.precision() };
    let filter =
        descriptor.kind().is_filter().then(|| filter::Blocks::new(&builder, descriptor, working));

    let window = descriptor.input_window().map(|window| builder.weights(window, &input, working));
    let mut window = window.transpose()?;
    if builder.takes_jobs() && !matches!(descriptor.kind(), PlanKind::Copy | PlanKind::RealToReal) {
        let preparation = match filter {
            Some(filter) => Some(filter.build_whole(&mut builder, input, window, output)?),
            None => {
                let transform = Transform::of(descriptor, input.lengths.len());
                let is_in_place = descriptor.placement() == Placement::InPlace;
                let whole = Whole { window, is_in_place, ..Whole::new(transform, input, output) };
                whole.add_to(&mut builder).map(|()| None)?
            }
        };
        return finish(builder, preparation);
    }
    // In place, one slab's or one block's output must not overwrite another's input.
    let keeps_to_slabs = descriptor.input_layout() == descriptor.output_layout()
        && problem.input().has_distinct_elements()
        && filter.as_ref().is_none_or(|blocks| !blocks.are_several());
    let overwrites = descriptor.placement() == Placement::InPlace && !keeps_to_slabs;
    if is_half || overwrites || filter.is_some() && window.is_some() {
        let copy = builder.shared(&input.with_precision(working))?;
        builder
            .in_one_phase(|phase| phase.product(&input, window.take().as_ref(), false, &copy))?;
        input = copy;
    }

    let result =
        if is_half { builder.shared(&output.with_precision(working))? } else { output.clone() };
    let preparation = match filter {
        Some(blocks) => Some(blocks.build(&mut builder, &input, &result)?),
        None => {
            // A window's weights lie in the descriptor's order, and so should what they multiply.
            if window.is_none() {
                builder.lay_out_like(&output);
            }
            let window = window.map(|weights| Link::Product { weights, conjugates: false });
            let transforms = Transform::of(descriptor, input.lengths.len()).links(builder.prunes());
            chain::run(
                &mut builder,
                &Vec::from_iter(window.into_iter().chain(transforms)),
                &input,
                &result,
            )?;
            None
        }
    };
    if is_half {
        builder.in_one_phase(|phase| phase.product(&result, None, false, &output))?;
    }
    finish(builder, preparation)
}

fn finish(
    builder: Builder<'_>,
    preparation: Option<(Sequence, usize)>,
) -> Result<(Box<dyn DynPlan>, Option<Preparation>)> {
    Ok((Box::new(builder.finish()?), preparation.map(|(plan, bytes)| (Box::new(plan) as _, bytes))))
}
