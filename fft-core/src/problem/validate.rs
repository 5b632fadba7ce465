//! The rules that a description must keep. This is the only place that checks them.

use std::fmt::Debug;

use super::overlap::{self, Overlap};
use super::{Axis, MAX_AXES, Problem, Side, composite, merge_axes};
use crate::{
    ArrayType, Descriptor, Error, Layout, Norm, Placement, PlanKind, Precision, R2rKind, Result,
};

/// What errors call the fields of one side.
struct Fields {
    array_type: &'static str,
    strides: &'static str,
    distances: &'static str,
    offset: &'static str,
}

const INPUT: Fields = Fields {
    array_type: "input type",
    strides: "input strides",
    distances: "input distances",
    offset: "input offset",
};

const OUTPUT: Fields = Fields {
    array_type: "output type",
    strides: "output strides",
    distances: "output distances",
    offset: "output offset",
};

const MAX_BYTES: u128 = isize::MAX as u128;

fn invalid(field: &'static str, value: impl Debug, rule: impl Into<String>) -> Error {
    Error::invalid(field, format_args!("{value:?}"), rule)
}

/// Validating it.
impl Descriptor {
    /// Checks the description and gives its canonical form.
    pub fn validate(&self) -> Result<Problem> {
        let problem = Problem::with_distinct_output(self)?;
        check_distinct_output(self, &self.output_layout()).map(|()| problem)
    }
}

impl Problem {
    /// For part of a valid problem, which need not repeat the search for overlapping output.
    pub(crate) fn with_distinct_output(descriptor: &Descriptor) -> Result<Self> {
        check_shape(descriptor)?;
        check_r2r_kinds(descriptor)?;
        let layouts = [descriptor.input_layout(), descriptor.output_layout()];
        let is_composite = composite::check(descriptor, &layouts)?;
        let [input_types, output_types] = descriptor.kind().array_types();
        let mut input = check_side(descriptor, &layouts[0], input_types, &INPUT)?;
        let output = check_side(descriptor, &layouts[1], output_types, &OUTPUT)?;
        let is_real = |side: &Side| side.array_type == ArrayType::Real;
        if descriptor.kind() == PlanKind::Copy && is_real(&input) != is_real(&output) {
            let rule = "a copy's two sides must be both real or both complex";
            return Err(Error::invalid(OUTPUT.array_type, output.array_type, rule));
        }
        input.distinct = overlap::nest(all_axes(descriptor, &layouts[0]));
        input.has_gaps |= !input.distinct;

        let (axes, batch_axes) = canonical_axes(descriptor, &layouts);
        let in_place = descriptor.placement() == Placement::InPlace;
        let has_halved_ends = |axis: &Axis| {
            let mut both_ways = axis.r2r_kind.into_iter().flat_map(|kind| [kind, kind.inverse()]);
            both_ways.any(|kind| kind.halved_ends(axis.length()).next().is_some())
        };
        let has_weighted_ends =
            descriptor.normalization() == Norm::Ortho && axes.iter().any(has_halved_ends);
        Ok(Self {
            kind: if axes.is_empty() { PlanKind::Copy } else { descriptor.kind() },
            precision: descriptor.precision(),
            placement: descriptor.placement(),
            axes,
            batch_axes,
            input,
            output,
            scale: checked_scale(descriptor)?,
            has_weighted_ends,
            is_composite,
            disposable_input: in_place || descriptor.is_input_disposable(),
            hermitian_input: descriptor.is_input_hermitian(),
            hints: descriptor.hints(),
        })
    }
}

fn check_shape(descriptor: &Descriptor) -> Result<()> {
    let (lengths, batch) = (descriptor.lengths(), descriptor.batch_lengths());
    let is_real = matches!(descriptor.kind(), PlanKind::RealForward | PlanKind::RealInverse);
    if is_real && lengths.is_empty() {
        return Err(invalid("lengths", lengths, "a real transform needs at least one axis"));
    }
    if lengths.contains(&0) {
        return Err(invalid("lengths", lengths, "every length must be at least 1"));
    }
    let mut bytes = descriptor.precision().bytes() as u128;
    for (field, counts) in [("lengths", lengths), ("batch", batch)] {
        if counts.len() > MAX_AXES {
            return Err(invalid(field, counts, format!("must have at most {MAX_AXES} axes")));
        }
        bytes = counts.iter().fold(bytes, |bytes, &count| bytes.saturating_mul(count as u128));
        if bytes > MAX_BYTES {
            return Err(invalid(field, counts, "the data's size overflows the address space"));
        }
    }
    Ok(())
}

fn check_r2r_kinds(descriptor: &Descriptor) -> Result<()> {
    let (kinds, lengths) = (descriptor.r2r_kinds(), descriptor.lengths());
    let refuse = |rule: String| Err(invalid("real-to-real kinds", kinds, rule));
    match descriptor.kind() {
        PlanKind::RealToReal if kinds.len() != lengths.len() => {
            refuse(format!("must have one entry for each of the {} axes", lengths.len()))
        }
        PlanKind::RealToReal if kinds.iter().zip(lengths).any(|it| it == (&R2rKind::Dct1, &1)) => {
            Err(invalid("lengths", lengths, "a DCT-I needs a length of at least 2"))
        }
        PlanKind::RealToReal => Ok(()),
        _ if kinds.is_empty() => Ok(()),
        other => refuse(format!("{other} has none")),
    }
}

fn check_side(
    descriptor: &Descriptor,
    layout: &Layout,
    allowed: &[ArrayType],
    fields: &Fields,
) -> Result<Side> {
    let array_type = layout.array_type();
    if !allowed.contains(&array_type) {
        let names: Vec<_> = allowed.iter().map(|array_type| array_type.as_str()).collect();
        let rule = format!("for {} it must be {}", descriptor.kind(), names.join(" or "));
        return Err(Error::invalid(fields.array_type, array_type, rule));
    }
    let groups = [
        (fields.strides, layout.lengths(), layout.strides()),
        (fields.distances, descriptor.batch_lengths(), layout.distances()),
    ];
    for (field, lengths, strides) in groups {
        if strides.len() != lengths.len() {
            let rule = format!("must have one entry for each of the {} axes", lengths.len());
            return Err(invalid(field, strides, rule));
        }
    }
    let mut side = Side {
        array_type,
        offsets: [0; 2],
        plane_lengths: [0; 2],
        distinct: true,
        has_gaps: false,
    };
    if descriptor.batch_lengths().contains(&0) {
        return Ok(side);
    }

    let capacity = MAX_BYTES / array_type.element_bytes(descriptor.precision()) as u128;
    let too_large = "the buffer's size overflows the address space";
    let (mut before, mut after) = (0, 0);
    for (field, lengths, strides) in groups {
        for (&length, &stride) in lengths.iter().zip(strides) {
            let reach = (length as u128 - 1) * stride.unsigned_abs() as u128;
            *(if stride < 0 { &mut before } else { &mut after }) += reach;
            if before + after >= capacity {
                return Err(invalid(field, strides, too_large));
            }
        }
    }
    let elements: usize = layout.lengths().iter().chain(descriptor.batch_lengths()).product();
    side.has_gaps = elements as u128 != before + after + 1;
    for (plane, offset) in layout.offsets().into_iter().enumerate().take(array_type.planes()) {
        if (offset as u128) < before {
            let rule = format!("must be at least {before}, as far as negative strides reach back");
            return Err(invalid(fields.offset, offset, rule));
        }
        if offset as u128 + after >= capacity {
            return Err(invalid(fields.offset, offset, too_large));
        }
        side.offsets[plane] = offset;
        side.plane_lengths[plane] = offset + after as usize + 1;
    }
    Ok(side)
}

/// The length and stride of every axis of one side; none if the batch is empty.
fn all_axes(descriptor: &Descriptor, layout: &Layout) -> Vec<(usize, isize)> {
    let batch = descriptor.batch_lengths();
    if batch.contains(&0) {
        return Vec::new();
    }
    let lengths = layout.lengths().iter().chain(batch).copied();
    lengths.zip(layout.strides().iter().chain(layout.distances()).copied()).collect()
}

fn check_distinct_output(descriptor: &Descriptor, layout: &Layout) -> Result<()> {
    let mut axes = all_axes(descriptor, layout);
    match overlap::search(axes.clone()) {
        Overlap::None => Ok(()),
        Overlap::Found => {
            axes.truncate(layout.lengths().len());
            let rule = "output elements must not overlap";
            Err(match overlap::search(axes) {
                Overlap::Found => invalid(OUTPUT.strides, layout.strides(), rule),
                _ => invalid(OUTPUT.distances, layout.distances(), rule),
            })
        }
        Overlap::Undecided => Err(Error::unsupported(format!(
            "output strides {:?} and distances {:?} do not nest, and are too tangled to prove \
             that no two elements overlap",
            layout.strides(),
            layout.distances()
        ))),
    }
}

fn checked_scale(descriptor: &Descriptor) -> Result<f64> {
    let factor = descriptor.scale_factor();
    let r2r_axes = descriptor.r2r_kinds().iter().zip(descriptor.lengths());
    let points = match descriptor.kind() {
        PlanKind::Copy => 1.0,
        PlanKind::RealToReal => {
            r2r_axes.clone().map(|(kind, &length)| kind.logical_length(length) as f64).product()
        }
        _ => descriptor.lengths().iter().product::<usize>() as f64,
    };
    let dropped = r2r_axes.filter(|&(_, &length)| length == 1);
    let is_orthonormal = descriptor.normalization() == Norm::Ortho;
    let gain: f64 = dropped.map(|(kind, _)| kind.gain_at_length_one(is_orthonormal)).product();
    let inverse = descriptor.kind().is_inverse();
    let scale = factor * (gain * descriptor.normalization().factor(inverse, points));
    // Half precision is computed in single.
    let (is_normal, format) = match descriptor.precision() {
        Precision::Double => (scale.is_normal(), "f64"),
        _ => ((scale as f32).is_normal(), "f32"),
    };
    if is_normal || factor == 0.0 {
        return Ok(scale);
    }
    Err(invalid(
        "scale",
        factor,
        format!("must be zero or, with the norm, a finite normal {format}"),
    ))
}

fn canonical_axes(
    descriptor: &Descriptor,
    [input, output]: &[Layout; 2],
) -> (Vec<Axis>, Vec<Axis>) {
    let zip = |lengths: &[usize], inputs: &[isize], outputs: &[isize], kinds: &[R2rKind]| {
        let axis = |index: usize| Axis {
            r2r_kind: kinds.get(index).copied(),
            ..Axis::new(lengths[index], inputs[index], outputs[index])
        };
        (0..lengths.len()).map(axis).filter(|axis| axis.length() != 1).collect::<Vec<_>>()
    };
    let kinds = descriptor.r2r_kinds();
    let mut axes = zip(descriptor.lengths(), input.strides(), output.strides(), kinds);
    let mut batch_axes =
        zip(descriptor.batch_lengths(), input.distances(), output.distances(), &[]);
    match descriptor.kind() {
        PlanKind::Copy => batch_axes.append(&mut axes),
        PlanKind::RealForward | PlanKind::RealInverse if descriptor.lengths().ends_with(&[1]) => {
            axes.push(Axis::new(1, 1, 1));
        }
        _ => {}
    }
    if descriptor.batch_lengths().contains(&0) {
        return (axes, vec![Axis::new(0, 0, 0)]);
    }
    (axes, merge_axes(batch_axes))
}
