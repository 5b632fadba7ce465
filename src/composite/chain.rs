//! Turns a chain of links into phases: which links share a slab, and where the data lies between them.

use fft_core::backend::job::Held;

use super::array::Array;
use super::builder::{Builder, PhaseBuilder};
use super::link::{Link, Transform};
use super::slabs::{Shape, Slabs};
use crate::{ArrayType, PlanKind, Result};

/// Links share a slab of up to this size, although it may only fit the last cache. Apart, they would meet in memory.
const LARGEST_SHARED_SLAB: usize = 2 << 20;

/// Adds the phases that take `source` through `links` to `target`.
pub fn run(
    builder: &mut Builder<'_>,
    mut links: &[Link],
    source: &Array,
    target: &Array,
) -> Result<()> {
    let Some([budget, _]) = builder.cache_bytes() else {
        return builder
            .in_one_phase(|phase| on_slab(phase, links, &Slabs::default(), source, target));
    };
    let (mut source, order) = (source.clone(), builder.order(source.lengths.len()));
    while !links.is_empty() {
        let shape_of = |count: usize| shape(&links[..count], &source, &order);
        let shares = |&count: &usize| {
            let [before, after] = [count - 1, count].map(shape_of);
            before.whole_axes.is_empty()
                || after.least_slab_bytes() <= before.least_slab_bytes().max(LARGEST_SHARED_SLAB)
        };
        let count = (2..=links.len()).take_while(shares).last().unwrap_or(1);
        let (shape, (own, rest)) = (shape_of(count), links.split_at(count));
        let next = match rest {
            [] => target.clone(),
            _ => {
                builder.shared(&own.iter().fold(source.clone(), |data, link| after(link, &data)))?
            }
        };
        for slabs in shape.slabs(budget) {
            let bytes = shape.least_slab_bytes().max(budget);
            builder.phase(&slabs, bytes, |phase| on_slab(phase, own, &slabs, &source, &next))?;
        }
        (source, links) = (next, rest);
    }
    Ok(())
}

fn shape<'a>(links: &[Link], source: &Array, order: &'a [usize]) -> Shape<'a> {
    let (mut lengths, mut whole_axes, mut number) =
        (source.lengths.clone(), Vec::new(), source.number());
    for link in links {
        let Link::Transform(transform) = link else { continue };
        number.is_complex |= transform.kind == PlanKind::RealForward;
        for axis in transform.axes.iter() {
            lengths[axis.index] = axis.held[0].whole.min(axis.held[1].whole);
            whole_axes.extend((!whole_axes.contains(&axis.index)).then_some(axis.index));
        }
    }
    Shape { lengths, order, whole_axes, element_bytes: number.bytes() }
}

/// An array with the lengths and the number that `link` makes of `data`.
fn after(link: &Link, data: &Array) -> Array {
    let Link::Transform(transform) = link else { return data.clone() };
    resized(data, transform, 1, |held| held.len)
}

/// A model of one side of `transform`, with the `length` of what it holds of each axis. It has no place yet.
fn resized(data: &Array, transform: &Transform, side: usize, length: fn(&Held) -> usize) -> Array {
    let mut lengths = data.lengths.clone();
    transform.axes.iter().for_each(|axis| lengths[axis.index] = length(&axis.held[side]));
    let is_complex = match transform.kind {
        PlanKind::RealForward => side == 1,
        PlanKind::RealInverse => side == 0,
        _ => data.number().is_complex,
    };
    let array_type = if is_complex { ArrayType::ComplexInterleaved } else { ArrayType::Real };
    Array { lengths, array_type, ..data.clone() }
}

/// What a link is given.
enum Feed {
    /// Just what its input holds.
    Held(Array),
    /// That, already in its place among the zeros.
    Padded(Array),
}

fn on_slab(
    phase: &mut PhaseBuilder<'_, '_>,
    links: &[Link],
    slabs: &Slabs,
    source: &Array,
    target: &Array,
) -> Result<()> {
    let mut feed = Feed::Held(slabs.of(source));
    for (place, link) in links.iter().enumerate() {
        let (Feed::Held(data) | Feed::Padded(data)) = &feed;
        let result = after(link, data);
        // A link writes straight into the next one's padded input, where that is a plain view.
        let (padded, wanted) = match links.get(place + 1) {
            None => (None, Some(slabs.of(target))),
            Some(Link::Transform(next))
                if pads(next) && next.axes.iter().all(|it| it.held[0].is_range()) =>
            {
                let padded = zeros_around(phase, next, &result, None)?;
                (
                    Some(padded.clone()),
                    pieces(next, 0, &result, &padded).pop().map(|(_, inside)| inside),
                )
            }
            Some(_) => (None, None),
        };
        let result = match link {
            Link::Transform(transform) => pad_transform_and_crop(phase, transform, feed, wanted)?,
            Link::Product { weights, conjugates } => {
                let product = match wanted {
                    Some(wanted) => wanted,
                    None if data.is_local() => data.clone(),
                    None => phase.local(data)?,
                };
                phase.product(data, Some(&slabs.of(weights)), *conjugates, &product)?;
                product
            }
        };
        feed = padded.map_or(Feed::Held(result), Feed::Padded);
    }
    Ok(())
}

fn pads(transform: &Transform) -> bool {
    !transform.axes.iter().all(|axis| axis.held[0].is_whole())
}

/// An input for `transform`, in `room` or else new, with zeros wherever `held` will not go. They serve every slab.
fn zeros_around(
    phase: &mut PhaseBuilder<'_, '_>,
    transform: &Transform,
    held: &Array,
    room: Option<Array>,
) -> Result<Array> {
    let padded =
        room.map_or_else(|| phase.local(&resized(held, transform, 0, |held| held.whole)), Ok)?;
    for axis in &transform.axes {
        axis.held[0]
            .gaps()
            .try_for_each(|gap| phase.zero_once(&padded.clone().sliced(axis.index, gap)))?;
    }
    Ok(padded)
}

/// Each box that `held`, which is one side of `transform`, has in common with `whole`: as a view of each.
fn pieces(transform: &Transform, side: usize, held: &Array, whole: &Array) -> Vec<(Array, Array)> {
    transform.axes.iter().fold(vec![(held.clone(), whole.clone())], |boxes, axis| {
        let cut = |(held, whole): &(Array, Array)| {
            Vec::from_iter(axis.held[side].segments.iter().map(|segment| {
                let held = held.clone().sliced(axis.index, segment.elements.clone());
                (held, whole.clone().sliced(axis.index, segment.indices()))
            }))
        };
        boxes.iter().flat_map(cut).collect()
    })
}

/// Gives where the result lies, which is `wanted` if there is one.
fn pad_transform_and_crop(
    phase: &mut PhaseBuilder<'_, '_>,
    transform: &Transform,
    feed: Feed,
    wanted: Option<Array>,
) -> Result<Array> {
    let crops = !transform.axes.iter().all(|axis| axis.held[1].is_whole());
    let is_real = matches!(transform.kind, PlanKind::RealForward | PlanKind::RealInverse);
    let input = match feed {
        Feed::Held(held) if pads(transform) => {
            // A whole array is better padded where its result will lie than in one more.
            let room = wanted
                .clone()
                .filter(|it| !(crops || is_real || phase.repeats()) && it.is_packed_from(0));
            let padded = zeros_around(phase, transform, &held, room)?;
            pieces(transform, 0, &held, &padded)
                .iter()
                .try_for_each(|(from, to)| phase.copy(from, to))?;
            padded
        }
        Feed::Held(input) | Feed::Padded(input) => input,
    };
    let whole = match &wanted {
        Some(wanted) if !crops => wanted.clone(),
        _ => phase.local(&resized(&input, transform, 1, |held| held.whole))?,
    };
    let keeps_input = !input.is_local() || pads(transform) && phase.repeats();
    phase.transform(transform, &input, &whole, keeps_input)?;
    if !crops {
        return Ok(whole);
    }

    for axis in &transform.axes {
        let mut bins = axis.held[1].nyquist.into_iter();
        bins.try_for_each(|bin| phase.zero(&whole.clone().sliced(axis.index, bin..bin + 1)))?;
    }
    let cropped = match wanted {
        Some(wanted) => wanted,
        None if transform.axes.iter().all(|axis| axis.held[1].is_range()) => {
            return Ok(pieces(transform, 1, &whole, &whole).remove(0).1);
        }
        None => phase.local(&resized(&input, transform, 1, |held| held.len))?,
    };
    pieces(transform, 1, &cropped, &whole)
        .iter()
        .try_for_each(|(to, from)| phase.copy(from, to))?;
    Ok(cropped)
}
