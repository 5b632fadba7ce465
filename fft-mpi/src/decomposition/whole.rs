//! The whole transform, and the descriptors of its local parts.

use anyfft::{ArrayType, Descriptor, Error, Placement, PlanKind, Precision, Result};

/// A set of transform axes, with a bit for each.
pub(crate) type Axes = u64;

pub(crate) fn members(axes: Axes) -> impl Iterator<Item = usize> + Clone {
    (0..Axes::BITS as usize).filter(move |axis| axes >> axis & 1 == 1)
}

/// Whether the data has the input's shape and type, or the output's. Only a real transform's differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Input,
    Output,
}

/// A descriptor that can be distributed.
#[derive(Debug, Clone)]
pub(crate) struct Whole {
    pub descriptor: Descriptor,
    pub batch: usize,
    shapes: [Vec<usize>; 2],
    types: [ArrayType; 2],
}

impl Whole {
    pub fn new(descriptor: &Descriptor) -> Result<Self> {
        let batch = descriptor.validate()?.batch_count();
        let (kind, lengths) = (descriptor.kind(), descriptor.lengths());
        if kind == PlanKind::Copy || descriptor.precision() == Precision::Half || lengths.len() < 2
        {
            let reason =
                "a distributed transform has two axes or more, in single or double precision";
            return Err(Error::unsupported(reason));
        }
        let plain = Descriptor::new(kind, descriptor.precision(), lengths);
        let plain = plain.batch_axes(descriptor.batch_lengths());
        let layouts = [plain.input_layout(), plain.output_layout()];
        let is_plain = layouts == [descriptor.input_layout(), descriptor.output_layout()];
        if !is_plain || descriptor.placement() == Placement::InPlace {
            let rule = "must be out of place, and leave the layouts to the blocks";
            return Err(Error::invalid("descriptor", descriptor, rule));
        }
        Ok(Self {
            descriptor: descriptor.clone(),
            batch,
            shapes: layouts.each_ref().map(|layout| layout.lengths().to_vec()),
            types: layouts.map(|layout| layout.array_type()),
        })
    }

    pub fn shape(&self, side: Side) -> &[usize] {
        &self.shapes[side as usize]
    }

    pub fn is_complex(&self, side: Side) -> bool {
        self.types[side as usize] != ArrayType::Real
    }

    pub fn element_bytes(&self, side: Side) -> usize {
        self.types[side as usize].element_bytes(self.descriptor.precision())
    }

    pub fn last_axis(&self) -> usize {
        self.descriptor.lengths().len() - 1
    }

    pub fn every_axis(&self) -> Axes {
        Axes::MAX >> (Axes::BITS as usize - 1 - self.last_axis())
    }

    /// The side that the data is on, once the axes `done` are.
    pub fn side(&self, done: Axes) -> Side {
        if done >> self.last_axis() == 1 { Side::Output } else { Side::Input }
    }

    /// Which of the `local` axes can come next. A real transform starts with its halved axis, and a
    /// real inverse ends with it.
    pub fn next_axes(&self, done: Axes, local: Axes) -> Axes {
        let (halved, reached) = (1 << self.last_axis(), done | local);
        match self.descriptor.kind() {
            PlanKind::RealForward if reached & halved == 0 => 0,
            PlanKind::RealInverse if reached != self.every_axis() => local & !done & !halved,
            _ => local & !done,
        }
    }

    /// The transform along `axes` alone, with its share of the norm. The last axis takes the scale.
    pub fn along(&self, axes: Axes) -> Descriptor {
        let (whole, has_last) = (&self.descriptor, self.side(axes) == Side::Output);
        let kind = match whole.kind() {
            PlanKind::RealForward if !has_last => PlanKind::ComplexForward,
            PlanKind::RealInverse if !has_last => PlanKind::ComplexInverse,
            kind => kind,
        };
        let lengths = Vec::from_iter(members(axes).map(|axis| whole.lengths()[axis]));
        let kinds =
            Vec::from_iter(members(axes).filter_map(|it| whole.r2r_kinds().get(it).copied()));
        let hints = whole.hints();
        let part = Descriptor::new(kind, whole.precision(), lengths)
            .with_r2r_kinds(kinds)
            .norm(whole.normalization())
            .scale(if has_last { whole.scale_factor() } else { 1.0 })
            .threads(hints.threads())
            .optimize(hints.strategy());
        let part = hints.expected_calls().into_iter().fold(part, Descriptor::expected_calls);
        hints.measuring_limit().into_iter().fold(part, Descriptor::measuring_limit)
    }

    /// A copy of the side's elements, with no axes yet.
    pub fn copy(&self, side: Side) -> Descriptor {
        let array =
            if self.is_complex(side) { ArrayType::ComplexInterleaved } else { ArrayType::Real };
        let copy = Descriptor::new(PlanKind::Copy, self.descriptor.precision(), []);
        copy.input_type(array).output_type(array).threads(self.descriptor.hints().threads())
    }
}
