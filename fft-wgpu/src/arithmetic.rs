//! Element-wise arithmetic. It has no plan, so only its formula is compiled in, and its shape is an argument.

use fft_core::backend::{Arithmetic, Formula, Number};
use fft_core::{Complex, Precision, Result};

use crate::runtime::{Compiled, Context, Dispatch, Span};
use crate::shader::{Index, Plane, Shader, elementwise_entry};

const ARGUMENTS: &str = "\
struct Axis { strides: vec4u, length: u32 }
struct Arguments { @size(16) factor: Complex, elements: u32, rank: u32, @align(16) axes: array<Axis, 8> }
";

/// The offsets of `x`, `y`, `z` and the target.
const WALK: &str = "    if item >= arguments.elements { return; }
    var rest = item;
    var at = vec4u();
    for (var axis = 0u; axis + 1u < arguments.rank; axis++) {
        at += rest % arguments.axes[axis].length * arguments.axes[axis].strides;
        rest /= arguments.axes[axis].length;
    }
    at += rest * arguments.axes[arguments.rank - 1u].strides;
";

/// An expression, and whether it is complex. A real one is never given a zero imaginary part to multiply by, which
/// would turn infinities into NaN.
type Value = (String, bool);

fn times((a, is_a_complex): Value, (b, is_b_complex): Value) -> Value {
    match is_a_complex && is_b_complex {
        true => (format!("times({a}, {b})"), true),
        false => (format!("({a} * {b})"), is_a_complex || is_b_complex),
    }
}

fn as_complex((value, is_complex): Value) -> String {
    if is_complex { value } else { format!("Complex({value}, 0.0)") }
}

/// The operands that it has, by their places in the formula. The last is the target.
fn present(formula: &Formula) -> impl Iterator<Item = (usize, Number)> + use<> {
    formula.numbers().into_iter().enumerate().filter_map(|(place, number)| Some((place, number?)))
}

fn shader(formula: &Formula, threads: usize) -> Shader {
    let mut values = [const { None::<Value> }; 4];
    let mut planes = Vec::new();
    for (place, Number { precision, is_complex }) in present(formula) {
        let read = format!("read{}(at[{place}])", planes.len());
        let is_conjugated = place == 1 && is_complex && formula.conjugates;
        values[place] =
            Some((if is_conjugated { format!("conjugate({read})") } else { read }, is_complex));
        planes.push(Plane {
            precision,
            is_paired: is_complex,
            has_even_steps: true,
            is_written: place == 3,
        });
    }
    let [x, y, z, _] = values;
    let factor = (formula.factor != Complex::ONE).then(|| match formula.factor.im == 0.0 {
        true => ("arguments.factor.x".to_owned(), false),
        false => ("arguments.factor".to_owned(), true),
    });
    let product = [x, y, factor].into_iter().flatten().reduce(times);
    let terms = [product.unwrap_or(("Real(1.0)".into(), false))].into_iter().chain(z);
    let terms = terms.map(|term| if formula.target.is_complex { as_complex(term) } else { term.0 });
    let (target, sum) = (planes.len() - 1, Vec::from_iter(terms).join(" + "));
    let entry = elementwise_entry(threads);
    let body = format!("{ARGUMENTS}\n{entry}{WALK}    write{target}(at[3], {sum});\n}}\n");
    Shader { body, precision: formula.precision(), planes, has_table: false, has_arguments: true }
}

pub fn prepare(context: &Context, formula: &Formula) -> Result<()> {
    let apart =
        |(buffer, number): (usize, Number)| Span::supposed(buffer, 0, 0..number.bytes() as i64);
    let spans = Vec::from_iter(present(formula).map(apart));
    Compiled::new(context, shader(formula, context.limits.threads), &spans).map(drop)
}

pub fn dispatch(
    context: &Context,
    arithmetic: &Arithmetic,
    operands: [*mut u8; 4],
) -> Result<Dispatch> {
    let (formula, threads) = (arithmetic.formula(), context.limits.threads);
    let span = |(place, number): (usize, Number)| {
        let axes = arithmetic.axes().iter().map(|axis| (axis.length, axis.strides[place]));
        let (reach, bytes) = (Index::new(axes).reach(), number.bytes() as i64);
        context.addresses.span(operands[place], reach.start * bytes..reach.end * bytes)
    };
    let spans = present(formula).map(span).collect::<Result<Vec<_>>>()?;

    let Complex { re, im } = formula.factor;
    let mut words = Vec::from(match formula.precision() {
        Precision::Double => bytemuck::cast::<_, [u32; 4]>([re, im]),
        _ => bytemuck::cast([re as f32, im as f32, 0.0, 0.0]),
    });
    words.extend([arithmetic.elements() as u32, arithmetic.axes().len() as u32, 0, 0]);
    for axis in arithmetic.axes() {
        let reals =
            formula.numbers().map(|it| if it.is_some_and(|it| it.is_complex) { 2 } else { 1 });
        words.extend((0..4).map(|place| (axis.strides[place] * reals[place]) as u32));
        words.extend([axis.length as u32, 0, 0, 0]);
    }
    words.resize(8 * (1 + Arithmetic::MAX_AXES), 0);
    let groups = arithmetic.elements().div_ceil(threads);
    Compiled::lazily(shader(formula, threads)).dispatch(context, &spans, None, &words, groups)
}
