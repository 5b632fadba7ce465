//! The arguments that a plan takes, and the check of a call against them.

use crate::data::Argument;
use crate::{ArrayType, Data, Descriptor, Error, Layout, Placement, Precision, Result};
use fft_core::Problem;
use fft_core::backend::Number;

/// Which `execute` method a call came through, or a plan needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Preserving,
    Disposing,
    InPlace,
}

pub(crate) struct Signature {
    pub(super) style: Style,
    /// Whether a call writes all that the output's planes must hold, and reads none of it.
    pub(super) fills_output: bool,
    pub input: Parameter,
    pub output: Parameter,
}

pub(crate) struct Parameter {
    precision: Precision,
    array_type: ArrayType,
    /// What each plane must hold; in place, what the two sides need together.
    pub(super) plane_bytes: [usize; 2],
    /// Those of the batch axes and then of the transform's, without any that has one element.
    pub(super) strides: Vec<isize>,
}

impl Signature {
    pub fn new(descriptor: &Descriptor, problem: &Problem) -> Self {
        let precision = problem.precision();
        let [input_bytes, output_bytes] = problem.plane_bytes();
        let parameter = |layout: Layout, plane_bytes| {
            let lengths = descriptor.batch_lengths().iter().chain(layout.lengths());
            let axes = lengths.zip(layout.distances().iter().chain(layout.strides()));
            let strides = axes.filter(|(length, _)| **length > 1).map(|(_, &stride)| stride);
            Parameter {
                precision,
                array_type: layout.array_type(),
                plane_bytes,
                strides: strides.collect(),
            }
        };
        let input = parameter(descriptor.input_layout(), input_bytes);
        let output = parameter(descriptor.output_layout(), output_bytes);
        let style = if problem.placement() == Placement::InPlace {
            Style::InPlace
        } else if problem.is_input_disposable() {
            Style::Disposing
        } else {
            Style::Preserving
        };
        let fills_output = style != Style::InPlace
            && !problem.output().has_gaps()
            && problem.output().offsets() == [0; 2];
        Self { style, fills_output, input, output }
    }

    /// That of a filter's preparation, from a kernel to its spectrum. Both count as arrays of `number`.
    pub fn of_preparation(number: Number, bytes: [usize; 2]) -> Self {
        let array_type =
            if number.is_complex { ArrayType::ComplexInterleaved } else { ArrayType::Real };
        let [input, output] = bytes.map(|bytes| Parameter {
            precision: number.precision,
            array_type,
            plane_bytes: [bytes, 0],
            strides: Vec::new(),
        });
        Self { style: Style::Preserving, fills_output: true, input, output }
    }

    #[inline(always)]
    pub(super) fn check(&self, style: Style, input: &Argument, output: &Argument) -> Result<()> {
        if style != self.style && (style, self.style) != (Style::Disposing, Style::Preserving) {
            return Err(self.wrong_style(style));
        }
        if style != Style::InPlace {
            self.input.check(["input", "input length"], input)?;
            return self.output.check(["output", "output length"], output);
        }
        self.in_place(input).check(["data", "data length"], input)
    }

    #[inline(always)]
    pub(super) fn check_strides(
        &self,
        input: &(impl Data + ?Sized),
        output: &(impl Data + ?Sized),
    ) -> Result<()> {
        input.check_strides("input strides", &self.input.strides)?;
        output.check_strides("output strides", &self.output.strides)
    }

    /// The side whose elements `data` is taken to have.
    #[inline(always)]
    pub(super) fn in_place(&self, data: &Argument) -> &Parameter {
        let [from, to] = [&self.input, &self.output];
        let as_output =
            !from.array_type.is_planar() && (to.array_type.is_planar() || to.takes(data));
        if as_output { to } else { from }
    }

    #[cold]
    fn wrong_style(&self, style: Style) -> Error {
        let method = |style| match style {
            Style::Preserving => "execute",
            Style::Disposing => "execute_disposing",
            Style::InPlace => "execute_in_place",
        };
        let because = match self.style {
            Style::Preserving => "is out of place",
            Style::Disposing => "is out of place and may overwrite its input",
            Style::InPlace => "is in place",
        };
        let rule = format!("the plan {because}: call `{}`", method(self.style));
        Error::invalid("call", method(style), rule)
    }
}

impl Parameter {
    /// The elements that suffice for either plane.
    pub fn len(&self) -> usize {
        let [first, second] = self.plane_bytes;
        first.max(second).div_ceil(self.array_type.element_bytes(self.precision))
    }

    #[inline(always)]
    fn takes(&self, argument: &Argument) -> bool {
        argument.precision == self.precision
            && argument.is_complex == self.array_type.is_interleaved()
            && argument.second.is_some() == self.array_type.is_planar()
    }

    #[inline(always)]
    fn check(&self, [name, length_name]: [&'static str; 2], argument: &Argument) -> Result<()> {
        if !self.takes(argument) {
            let given = (argument.precision, argument.is_complex, argument.second.is_some());
            return Err(self.wrong_type(name, given));
        }
        for (plane, needed) in argument.planes().into_iter().zip(self.plane_bytes) {
            if let Some(plane) = plane
                && plane.bytes < needed
            {
                return Err(self.too_short(length_name, plane.bytes, needed));
            }
        }
        Ok(())
    }

    #[cold]
    fn wrong_type(&self, name: &'static str, given: (Precision, bool, bool)) -> Error {
        let describe = |(precision, is_complex, is_pair): (Precision, bool, bool)| {
            let real = format!("f{}", 8 * precision.bytes());
            let element = if is_complex { format!("Complex<{real}>") } else { real };
            format!("{} of {element}", if is_pair { "a pair of arrays" } else { "an array" })
        };
        let wanted =
            (self.precision, self.array_type.is_interleaved(), self.array_type.is_planar());
        Error::invalid(name, describe(given), format!("the plan takes {}", describe(wanted)))
    }

    #[cold]
    fn too_short(&self, name: &'static str, bytes: usize, needed: usize) -> Error {
        let element = self.array_type.element_bytes(self.precision);
        let rule = format!("the layout needs at least {} elements", needed.div_ceil(element));
        Error::invalid(name, bytes / element, rule)
    }
}
