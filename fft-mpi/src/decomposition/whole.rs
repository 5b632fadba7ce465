//! The whole transform, and the descriptors of its local parts.

use std::fmt;

use anyfft::{ArrayType, Descriptor, Error, Hints, PlanKind, Precision, Result};

use crate::Block;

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

/// A descriptor that can be distributed. Its array may have other axes around those that it transforms.
#[derive(Debug, Clone)]
pub struct Whole {
    pub(crate) descriptor: Descriptor,
    pub(crate) batch: usize,
    /// The array's axis that is the descriptor's first.
    first: usize,
    shapes: [Vec<usize>; 2],
    types: [ArrayType; 2],
}

impl Whole {
    /// Its placement is left to the caller.
    pub fn new(descriptor: &Descriptor) -> Result<Self> {
        let descriptor = &descriptor.clone().out_of_place();
        descriptor.validate()?;
        if descriptor.kind() == PlanKind::Copy {
            return Err(Error::unsupported("a distributed copy"));
        }
        Self::within(descriptor, &[], &[])
    }

    /// The transform within an array that has axes of these lengths `before` and `after` its own. Blocks
    /// have a range for those too. A copy has no axes of its own.
    pub fn within(descriptor: &Descriptor, before: &[usize], after: &[usize]) -> Result<Self> {
        let problem = descriptor.validate()?;
        problem.require_plain("a distributed transform")?;
        let batch = problem.batch_count();
        let (kind, precision, lengths) =
            (descriptor.kind(), descriptor.precision(), descriptor.lengths());
        let around = |lengths: &[usize]| [before, lengths, after].concat();
        if precision == Precision::Half || around(lengths).len() + usize::from(batch > 1) < 2 {
            let reason = "a distributed transform has two axes or more, or a batch, in single or double precision";
            return Err(Error::unsupported(reason));
        }
        // This refuses an array with too many axes or bytes.
        Descriptor::new(PlanKind::Copy, precision, around(lengths)).validate()?;

        let layouts = [descriptor.input_layout(), descriptor.output_layout()];
        let plain =
            Descriptor::new(kind, precision, lengths).batch_axes(descriptor.batch_lengths());
        let is_plain =
            kind == PlanKind::Copy || layouts == [plain.input_layout(), plain.output_layout()];
        if !is_plain {
            let rule = "must leave the layouts to the blocks";
            return Err(Error::invalid("descriptor", descriptor, rule));
        }
        Ok(Self {
            descriptor: descriptor.clone(),
            batch,
            first: before.len(),
            shapes: layouts.each_ref().map(|layout| around(layout.lengths())),
            types: layouts.map(|layout| layout.array_type()),
        })
    }

    /// The same with its batch as a first axis, along which blocks can be cut like along any other.
    pub(crate) fn with_batch_as_axis(&self) -> Result<Self> {
        Self::within(&self.descriptor.clone().batch(1), &[self.batch], &[])
    }

    /// Refuses a block that does not lie within a side, and within the batch.
    pub(crate) fn check(&self, side: Side, block: &Block) -> Result<()> {
        let name = ["input block", "output block"][side as usize];
        block.check(name, self.shape(side))?;
        match block.members().filter(|members| members.end > self.batch) {
            Some(_) => Err(Error::invalid(
                name,
                block,
                format!("must lie within the batch of {}", self.batch),
            )),
            None => Ok(()),
        }
    }

    pub(crate) fn shape(&self, side: Side) -> &[usize] {
        &self.shapes[side as usize]
    }

    pub(crate) fn is_complex(&self, side: Side) -> bool {
        self.types[side as usize] != ArrayType::Real
    }

    pub(crate) fn element_bytes(&self, side: Side) -> usize {
        self.types[side as usize].element_bytes(self.descriptor.precision())
    }

    /// That of a transform axis.
    pub(crate) fn length(&self, axis: usize) -> usize {
        self.descriptor.lengths()[axis - self.first]
    }

    /// Those that are transformed.
    pub(crate) fn every_axis(&self) -> Axes {
        (0..self.descriptor.lengths().len()).map(|axis| 1 << (self.first + axis)).sum()
    }

    /// The one of them that a real transform halves.
    fn last_axis(&self) -> Axes {
        self.every_axis() & !(self.every_axis() >> 1)
    }

    /// The side that the data is on, once the axes `done` are.
    pub(crate) fn side(&self, done: Axes) -> Side {
        if done & self.last_axis() != 0 { Side::Output } else { Side::Input }
    }

    /// Which of the `local` axes can come next. A real transform starts with its halved axis, and a
    /// real inverse ends with it.
    pub(crate) fn next_axes(&self, done: Axes, local: Axes) -> Axes {
        let local = local & self.every_axis();
        let (halved, reached) = (self.last_axis(), done | local);
        match self.descriptor.kind() {
            PlanKind::RealForward if reached & halved == 0 => 0,
            PlanKind::RealInverse if reached != self.every_axis() => local & !done & !halved,
            _ => local & !done,
        }
    }

    /// The transform along `axes` alone, with its share of the norm. The last axis takes the scale.
    pub(crate) fn along(&self, axes: Axes) -> Descriptor {
        let (whole, has_last) = (&self.descriptor, self.side(axes) == Side::Output);
        let kind = match whole.kind() {
            PlanKind::RealForward if !has_last => PlanKind::ComplexForward,
            PlanKind::RealInverse if !has_last => PlanKind::ComplexInverse,
            kind => kind,
        };
        let lengths = Vec::from_iter(members(axes).map(|axis| self.length(axis)));
        let kinds = Vec::from_iter(
            members(axes).filter_map(|it| whole.r2r_kinds().get(it - self.first).copied()),
        );
        let part = Descriptor::new(kind, whole.precision(), lengths)
            .with_r2r_kinds(kinds)
            .norm(whole.normalization())
            .scale(if has_last { whole.scale_factor() } else { 1.0 });
        with_hints(part, whole.hints())
    }

    /// A copy of the side's elements, with no axes yet.
    pub(crate) fn copy(&self, side: Side) -> Descriptor {
        let array =
            if self.is_complex(side) { ArrayType::ComplexInterleaved } else { ArrayType::Real };
        let copy = Descriptor::new(PlanKind::Copy, self.descriptor.precision(), []);
        copy.input_type(array).output_type(array).threads(self.descriptor.hints().threads())
    }
}

pub(crate) fn with_hints(descriptor: Descriptor, hints: Hints) -> Descriptor {
    let descriptor = descriptor.threads(hints.threads()).optimize(hints.optimize());
    let descriptor =
        hints.expected_calls().into_iter().fold(descriptor, Descriptor::expected_calls);
    hints.measuring_limit().into_iter().fold(descriptor, Descriptor::measuring_limit)
}

/// All that the ranks must agree on. Hints may differ.
impl fmt::Display for Whole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (own, shape) = (&self.descriptor, self.shape(Side::Input));
        let plain = Descriptor::new(own.kind(), own.precision(), own.lengths())
            .with_r2r_kinds(own.r2r_kinds())
            .batch_axes(own.batch_lengths())
            .norm(own.normalization())
            .scale(own.scale_factor());
        write!(f, "{plain}")?;
        if shape.len() > own.lengths().len() {
            write!(f, " from axis {} of {shape:?}", self.first)?;
        }
        Ok(())
    }
}
