//! A shader's whole source, for one way in which its planes lie in buffers.

use fft_core::Precision;

use super::description::{Plane, Shader};

/// Each has a start in the uniform `starts`.
pub const MOST_PLANES: usize = 8;

/// The bindings that come before those of the planes.
#[derive(Clone, Copy)]
pub enum Binding {
    Starts,
    Arguments,
    Table,
}

pub const FIRST_DATA_BINDING: u32 = 3;

/// What a binding is declared as an array of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum View {
    Reals,
    /// Aligned pairs, each of which is one access.
    Pairs,
    /// Words that hold pairs of halves, or that are only read.
    Words,
    /// Words of which a half is written alone. The other half may belong to another thread, or to someone else.
    SharedWords,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Variant {
    /// One for each binding of data.
    pub views: Vec<View>,
    /// For each plane, its binding and whether its pairs are aligned.
    pub planes: Vec<(usize, bool)>,
}

impl Variant {
    pub fn source(&self, shader: &Shader) -> String {
        let real = match shader.precision {
            Precision::Double => "enable wgpu_f64;\nalias Real = f64;",
            _ => "alias Real = f32;",
        };
        let mut source = format!("{real}\n{}\n", include_str!("complex.wgsl"));
        if shader.planes.iter().any(|plane| plane.precision == Precision::Half) {
            source += include_str!("half.wgsl");
        }
        let mut declare = |binding: u32, variable: &str| {
            source += &format!("@group(0) @binding({binding}) var{variable};\n");
        };
        declare(Binding::Starts as u32, "<uniform> starts: array<vec4u, 2>");
        if shader.has_arguments {
            declare(Binding::Arguments as u32, "<uniform> arguments: Arguments");
        }
        if shader.has_table {
            declare(Binding::Table as u32, "<storage> table: array<Entry>");
        }
        // Even an input is declared writable. wgpu refuses one buffer that is bound both ways, although in parts apart.
        for (index, view) in (0..).zip(&self.views) {
            let element = match view {
                View::Reals => "Real",
                View::Pairs => "Complex",
                View::Words => "u32",
                View::SharedWords => "atomic<u32>",
            };
            let variable = format!("<storage, read_write> data{index}: array<{element}>");
            declare(FIRST_DATA_BINDING + index, &variable);
        }
        for (index, (&plane, &(binding, is_aligned))) in
            shader.planes.iter().zip(&self.planes).enumerate()
        {
            let access = Access { plane, binding, view: self.views[binding], is_aligned };
            let number = if plane.is_paired { "Complex" } else { "Real" };
            let (signature, statements) = match plane.is_written {
                true => (format!("write{index}(offset: u32, value: {number})"), access.write()),
                false => (
                    format!("read{index}(offset: u32) -> {number}"),
                    format!("return {};", access.read()),
                ),
            };
            let start = format!("starts[{}][{}]", index / 4, index % 4);
            source += &format!(
                "\nfn {signature} {{\n    let at = {start} + offset;\n    {statements}\n}}\n"
            );
        }
        source + "\n" + &shader.body
    }
}

/// Spells one plane's access to the real `at` of its binding.
struct Access {
    plane: Plane,
    binding: usize,
    view: View,
    is_aligned: bool,
}

impl Access {
    fn load(&self, index: &str) -> String {
        let element = format!("data{}[{index}]", self.binding);
        if self.view == View::SharedWords { format!("atomicLoad(&{element})") } else { element }
    }

    fn store(&self, index: &str, value: &str) -> String {
        let element = format!("data{}[{index}]", self.binding);
        match self.view {
            View::SharedWords => format!("atomicStore(&{element}, {value});"),
            _ => format!("{element} = {value};"),
        }
    }

    fn read(&self) -> String {
        let half =
            |at: &str| format!("{} >> (16u * ({at} % 2u))", self.load(&format!("{at} / 2u")));
        let real = |at: &str| match self.view {
            View::Reals => self.load(at),
            _ => format!("bitcast<f32>({})", self.load(at)),
        };
        match (self.plane.precision == Precision::Half, self.plane.is_paired) {
            (true, true) if self.is_aligned => {
                format!("widen(vec2u({}) >> vec2u(0u, 16u))", self.load("at / 2u"))
            }
            (true, true) => format!("widen(vec2u({}, {}))", half("at"), half("(at + 1u)")),
            (true, false) => format!("widen(vec2u({})).x", half("at")),
            (false, true) if self.view == View::Pairs => self.load("at / 2u"),
            (false, true) => format!("Complex({}, {})", real("at"), real("at + 1u")),
            (false, false) => real("at"),
        }
    }

    fn write(&self) -> String {
        let half = |at: &str, bits: &str| {
            let (word, shift) =
                (format!("&data{}[{at} / 2u]", self.binding), format!("(16u * ({at} % 2u))"));
            format!(
                "\n    atomicAnd({word}, ~(0xffffu << {shift}));\n    atomicOr({word}, {bits} << {shift});"
            )
        };
        let real = |at: &str, value: &str| match self.view {
            View::Reals => self.store(at, value),
            _ => self.store(at, &format!("bitcast<u32>({value})")),
        };
        let narrowed = "let bits = narrow(vec2f(value));";
        match (self.plane.precision == Precision::Half, self.plane.is_paired) {
            (true, true) if self.is_aligned => {
                format!("{narrowed}\n    {}", self.store("at / 2u", "bits.x | (bits.y << 16u)"))
            }
            (true, true) => {
                format!("{narrowed}{}{}", half("at", "bits.x"), half("(at + 1u)", "bits.y"))
            }
            (true, false) => format!("{narrowed}{}", half("at", "bits.x")),
            (false, true) if self.view == View::Pairs => self.store("at / 2u", "value"),
            (false, true) => {
                format!("{}\n    {}", real("at", "value.x"), real("at + 1u", "value.y"))
            }
            (false, false) => real("at", "value"),
        }
    }
}
