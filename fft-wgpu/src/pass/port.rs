//! How a pass finds the element of an array that belongs to each point of each line.

use std::ops::Range;

use fft_core::Precision;
use fft_core::backend::job::{Held, Segment};

use crate::shader::{Index, Plane};

/// Which of a call's arrays it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Input,
    Output,
    Window,
    Spectrum,
    /// One of two regions.
    Workspace(usize),
}

/// Where an element's imaginary part lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Parts {
    /// Nowhere: it is read as zero, and is not written.
    Real,
    Adjacent,
    Planar,
}

/// A sum of the indices of a pass's loops and of its point, each times a weight.
#[derive(Debug, Clone)]
pub struct Affine {
    pub loops: Vec<isize>,
    pub point: isize,
}

/// A pass's loops, in the order in which lines are counted: each one's place in an [`Affine`], and its length.
pub struct Lines(pub Vec<(usize, usize)>);

impl Lines {
    pub fn count(&self) -> usize {
        self.0.iter().map(|&(_, length)| length).product()
    }

    /// From a line's number to the sum of its loops' indices, with these weights.
    pub fn index(&self, weights: &[isize]) -> Index {
        Index::new(self.0.iter().map(|&(place, length)| (length, weights[place])))
    }

    /// In terms of `line` and `point`.
    pub fn wgsl(&self, sum: &Affine) -> String {
        format!("point * {}u + {}", sum.point, self.index(&sum.loops).wgsl("line"))
    }
}

/// Offsets and strides count reals.
#[derive(Debug, Clone)]
pub struct Port {
    pub role: Role,
    pub precision: Precision,
    pub parts: Parts,
    pub origins: [isize; 2],
    /// For each loop of the pass.
    pub line_strides: Vec<isize>,
    /// Along the axis that is transformed.
    pub stride: isize,
    /// The index along that axis, which is less than `indices`. A long axis is shared among several loops.
    pub index: Affine,
    pub indices: usize,
    /// Any other index is read as zero, and is not written.
    pub held: Held,
    /// If it holds half of a real signal's spectrum and is read as the whole, the length of that signal.
    pub hermitian_length: Option<usize>,
    /// Whether a point is two successive reals of the axis.
    pub pairs_reals: bool,
}

/// Where one plane of a kernel lies, in bytes.
pub struct Site {
    pub role: Role,
    pub plane: usize,
    pub origin: isize,
    /// From the origin.
    pub reach: Range<i64>,
}

impl Port {
    /// How far each loop and the point move through memory.
    pub fn steps(&self) -> Affine {
        let loops = self.line_strides.iter().zip(&self.index.loops);
        Affine {
            loops: loops.map(|(line, index)| line + index * self.stride).collect(),
            point: self.index.point * self.stride * if self.pairs_reals { 2 } else { 1 },
        }
    }

    /// What one point takes of one plane.
    pub fn point_bytes(&self) -> usize {
        self.precision.bytes() << usize::from(self.parts == Parts::Adjacent || self.pairs_reals)
    }

    /// Reads two successive reals as a point, and in one access if they always lie side by side.
    pub fn pairing_reals(self) -> Self {
        if self.stride != 1 || !self.held.is_whole() {
            return Self { pairs_reals: true, ..self };
        }
        let indices = self.indices / 2;
        Self {
            parts: Parts::Adjacent,
            stride: 2,
            indices,
            held: Held::range(indices, 0..indices),
            ..self
        }
    }

    pub(super) fn planes(
        &self,
        lines: &Lines,
        is_written: bool,
    ) -> impl Iterator<Item = (Plane, Site)> {
        let is_paired = self.parts == Parts::Adjacent;
        let has_even_steps = self.line_strides.iter().chain([&self.stride]).all(|it| it % 2 == 0);
        let plane = Plane { precision: self.precision, is_paired, has_even_steps, is_written };
        let (across, along) = (
            lines.index(&self.line_strides).reach(),
            Index::new([(self.held.len, self.stride)]).reach(),
        );
        let bytes = self.precision.bytes() as i64;
        let end = across.end + along.end - 1 + i64::from(is_paired);
        let reach = (across.start + along.start) * bytes..end * bytes;
        (0..=usize::from(self.parts == Parts::Planar)).map(move |index| {
            let origin = self.origins[index] * bytes as isize;
            (plane, Site { role: self.role, plane: index, origin, reach: reach.clone() })
        })
    }

    /// Statements that turn `index` into `at`, or else run `otherwise`.
    fn locate(&self, lines: &Lines, indices: usize, otherwise: &str) -> String {
        let within =
            |indices: Range<usize>| format!("index - {}u < {}u", indices.start, indices.len());
        let shift = |segment: &Segment| {
            format!("index + {}u", segment.elements.start.wrapping_sub(segment.start) as u32)
        };
        let (is_held, element) = match &self.held.segments[..] {
            [low, high] => (
                format!("({}) || ({})", within(low.indices()), within(high.indices())),
                format!("select({}, {}, index >= {}u)", shift(low), shift(high), high.start),
            ),
            segments => (within(segments[0].indices()), shift(&segments[0])),
        };
        let guard = match self.held.segments[0].indices() == (0..indices) {
            true => String::new(),
            false => format!("    if !({is_held}) {{ {otherwise} }}\n"),
        };
        let line = lines.index(&self.line_strides).wgsl("line");
        format!("{guard}    let at = ({element}) * {}u + {line};\n", self.stride as u32)
    }

    /// The function `name(line, point) -> Complex`, on the planes from `plane`.
    pub(super) fn reader(&self, name: &str, lines: &Lines, plane: usize) -> String {
        let value = match self.parts {
            Parts::Real => format!("Complex(read{plane}(at), 0.0)"),
            Parts::Adjacent => format!("read{plane}(at)"),
            Parts::Planar => format!("Complex(read{plane}(at), read{}(at))", plane + 1),
        };
        let indices = self.hermitian_length.map_or(self.indices, |length| length / 2 + 1);
        let locate = self.locate(lines, indices, "return Complex();");
        let element = |index: &str| format!("{name}_element(line, {index})");
        let point = match self.hermitian_length {
            // The imaginary parts of the zero and Nyquist bins are ignored, whatever they are.
            Some(length) => format!(
                "if index >= {length}u {{ return Complex(); }}
    let bin = {};
    let imaginary = select(bin.y, -bin.y, 2u * index > {length}u);
    return Complex(bin.x, select(imaginary, Real(), index == 0u || 2u * index == {length}u));",
                element(&format!("min(index, {length}u - index)"))
            ),
            None if self.pairs_reals => {
                format!(
                    "return Complex({}.x, {}.x);",
                    element("2u * index"),
                    element("2u * index + 1u")
                )
            }
            None => format!("return {};", element("index")),
        };
        format!(
            "fn {name}_element(line: u32, index: u32) -> Complex {{
{locate}    return {value};
}}

fn {name}(line: u32, point: u32) -> Complex {{
    let index = {};
    {point}
}}

",
            lines.wgsl(&self.index)
        )
    }

    /// The function `name(line, point, value)`, on the planes from `plane`.
    pub(super) fn writer(&self, name: &str, lines: &Lines, plane: usize) -> String {
        let kept = self.held.nyquist.map_or("value".into(), |nyquist| {
            format!("select(value, Complex(), index == {nyquist}u)")
        });
        let write = match self.parts {
            Parts::Real => format!("write{plane}(at, kept.x);"),
            Parts::Adjacent => format!("write{plane}(at, kept);"),
            Parts::Planar => {
                format!("write{plane}(at, kept.x);\n    write{}(at, kept.y);", plane + 1)
            }
        };
        let element = |index: &str, value: &str| format!("{name}_element(line, {index}, {value});");
        let point = match self.pairs_reals {
            true => {
                element("2u * index", "value") + "\n    " + &element("2u * index + 1u", "value.yx")
            }
            false => element("index", "value"),
        };
        format!(
            "fn {name}_element(line: u32, index: u32, value: Complex) {{
{}    let kept = {kept};
    {write}
}}

fn {name}(line: u32, point: u32, value: Complex) {{
    let index = {};
    {point}
}}

",
            self.locate(lines, self.indices, "return;"),
            lines.wgsl(&self.index)
        )
    }
}
