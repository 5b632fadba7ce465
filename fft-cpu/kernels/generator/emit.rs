//! A complex butterfly as source: Rust for the CPU engine, and WGSL for the wgpu backend.

use crate::program::{Ratio, Statement};

/// The body of `Butterfly::apply`.
pub fn rust(statements: &[Statement]) -> String {
    let line = |statement: &Statement| match statement {
        Statement::Load { variable, leg } => format!("let v{variable} = legs.load({leg});"),
        Statement::Store { variable, leg } => format!("legs.store({leg}, v{variable});"),
        Statement::Sum { variable, left, right, ratio } => {
            let operation = if ratio.is_negative { "sub" } else { "add" };
            // The vector `i` is -i in an inverse transform, which conjugates every constant.
            let (suffix, turn) = if ratio.is_imaginary { ("_i", ", i") } else { ("", "") };
            let call = match ratio.size {
                None => format!("{operation}{suffix}(v{right}{turn})"),
                Some(size) => format!("{operation}{suffix}_times(v{right}{turn}, {size:?})"),
            };
            format!("let v{variable} = v{left}.{call};")
        }
    };
    statements.iter().map(|statement| format!("            {}\n", line(statement))).collect()
}

/// The forward transform, as a function of an array. The shader defines `Complex`, a vector of two reals.
pub fn wgsl(radix: usize, statements: &[Statement]) -> String {
    let line = |statement: &Statement| match *statement {
        Statement::Load { variable, leg } => format!("let v{variable} = legs[{leg}];"),
        Statement::Store { variable, leg } => format!("let bin{leg} = v{variable};"),
        Statement::Sum { variable, left, right, ref ratio } => {
            let Ratio { is_negative, is_imaginary, size } = *ratio;
            let term = match is_imaginary {
                true => format!("Complex(-v{right}.y, v{right}.x)"),
                false => format!("v{right}"),
            };
            let sum = match (size, is_negative) {
                (None, false) => format!("v{left} + {term}"),
                (None, true) => format!("v{left} - {term}"),
                (Some(size), false) => format!("fma({term}, Complex({size:?}), v{left})"),
                (Some(size), true) => format!("fma({term}, Complex(-{size:?}), v{left})"),
            };
            format!("let v{variable} = {sum};")
        }
    };
    let body = String::from_iter(statements.iter().map(|it| format!("    {}\n", line(it))));
    let bins = Vec::from_iter((0..radix).map(|leg| format!("bin{leg}"))).join(", ");
    let legs = format!("array<Complex, {radix}>");
    format!("fn butterfly{radix}(legs: {legs}) -> {legs} {{\n{body}    return array({bins});\n}}\n")
}
