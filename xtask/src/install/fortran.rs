//! Makes `fftw3.f`, `fftw3.f03` and `fftw3-mpi.f03` from the C headers, so that they cannot drift apart.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use regex_lite::Regex;

use super::headers::source;

const NOTICE: &str = "! The FFTW 3 interface, as anyfft provides it. Made from its C headers.\n";

/// Fortran passes the arrays of a plan anew, or its optimiser would not know that they change. And it has
/// no use for a loop of threads.
const LEFT_OUT: [&str; 2] = ["execute", "threads_set_callback"];

pub fn write_includes(include: &Path) -> Result<()> {
    let constants = constants(&source("fftw3.h")?)?;
    // It must read the same in fixed form and in free form.
    let legacy = constants
        .iter()
        .map(|(name, value)| format!("      INTEGER {name}\n      PARAMETER ({name} = {value})\n"));
    fs::write(include.join("fftw3.f"), NOTICE.to_owned() + &legacy.collect::<String>())?;

    let head = "  integer, parameter :: C_FFTW_R2R_KIND = C_INT32_T\n";
    let types = [("iodim", "C_INT", "n, is, os"), ("iodim64", "C_INTPTR_T", "n, is, os")];
    write_modern(include, "fftw3", head, &types)
}

pub fn write_mpi_include(include: &Path) -> Result<()> {
    let types = [("mpi_ddim", "C_INTPTR_T", "n, ib, ob")];
    write_modern(include, "fftw3-mpi", "  include 'fftw3.f03'\n", &types)
}

/// Each of the `types` has a name, a kind of integer, and members.
fn write_modern(
    include: &Path,
    stem: &str,
    head: &str,
    types: &[(&str, &str, &str)],
) -> Result<()> {
    let header = |suffix| source(&format!("{stem}{suffix}.h"));
    let mut text = format!("{NOTICE}\n{head}");
    for (name, value) in constants(&header("")?)? {
        let kind = if name == "FFTW_MPI_DEFAULT_BLOCK" { "C_INTPTR_T" } else { "C_INT" };
        text += &format!("  integer({kind}), parameter :: {name} = {value}\n");
    }
    for (prefix, real) in [("fftw", "C_DOUBLE"), ("fftwf", "C_FLOAT")] {
        for (name, kind, members) in types {
            text += &format!(
                "\n  type, bind(C) :: {prefix}_{name}\n    integer({kind}) :: {members}\n  end type\n"
            );
        }
        text += &Precision { prefix, real }.interfaces(&header("-precision")?)?;
    }
    Ok(fs::write(include.join(format!("{stem}.f03")), text)?)
}

/// The integer macros and the enum's values.
fn constants(header: &str) -> Result<Vec<(String, i64)>> {
    let pattern = Regex::new(r"(FFTW_\w+) (?:\((0x)?([-+]?\d+)U?\)|= (\d+))")?;
    let constant = |found: regex_lite::Captures<'_>| {
        let digits = found.get(3).or(found.get(4)).map_or("", |it| it.as_str());
        let radix = if found.get(2).is_some() { 16 } else { 10 };
        Ok((found[1].to_owned(), i64::from_str_radix(digits, radix)?))
    };
    pattern.captures_iter(header).map(constant).collect()
}

/// The type and the name of each parameter in a C function's list.
pub fn parameters_of(list: &str) -> Result<Vec<(&str, &str)>> {
    let parameters = list.split(',').filter(|&it| it != "void").map(|parameter| {
        let start = parameter.rfind([' ', '*']).context("a parameter has no name")? + 1;
        Ok((parameter[..start].trim(), &parameter[start..]))
    });
    parameters.collect()
}

/// Their names, on lines that are short enough for Fortran.
pub fn continued(parameters: &[(&str, &str)]) -> String {
    let line = |part: &[(_, &str)]| Vec::from_iter(part.iter().map(|it| it.1)).join(", ");
    Vec::from_iter(parameters.chunks(6).map(line)).join(", &\n        ")
}

struct Precision {
    prefix: &'static str,
    real: &'static str,
}

impl Precision {
    fn interfaces(&self, header: &str) -> Result<String> {
        let mut text = String::from("\n  interface\n");
        let functions = Regex::new(r"(?m)^(\w+\s+\*?)ANYFFT_X\((\w+)\)\(([^;]*)\);")?;
        for found in functions.captures_iter(header).filter(|it| !LEFT_OUT.contains(&&it[2])) {
            text += &self.interface(found[1].trim(), &found[2], &found[3])?;
        }
        Ok(text + "  end interface\n")
    }

    fn interface(&self, result: &str, name: &str, parameters: &str) -> Result<String> {
        let (name, declared) = (format!("{}_{name}", self.prefix), parameters_of(parameters)?);
        let mut body = String::new();
        for (c_type, name) in &declared {
            body += &format!("      {} :: {name}\n", self.parameter(c_type)?);
        }
        let keyword = if result == "void" { "subroutine" } else { "function" };
        if result != "void" {
            body += &format!("      {} :: {name}\n", scalar(result).unwrap_or("type(C_PTR)"));
        }
        let names = continued(&declared);
        let twin = if parameters.contains("MPI_Comm") { "_f03" } else { "" };
        Ok(format!(
            "    {keyword} {name}( &\n        {names}) &\n        bind(C, name='{name}{twin}')\n      import\n{body}    end {keyword}\n\n"
        ))
    }

    fn parameter(&self, c_type: &str) -> Result<String> {
        let Self { prefix, real } = self;
        let list = |element: &str| format!("{element}, dimension(*), intent(in)");
        Ok(match c_type {
            _ if scalar(c_type).is_some() => {
                format!("{}, value", scalar(c_type).unwrap_or_default())
            }
            "ANYFFT_R *" => format!("real({real}), dimension(*), intent(inout)"),
            "ANYFFT_C *" => format!("complex({real}_COMPLEX), dimension(*), intent(inout)"),
            "double *" => "real(C_DOUBLE), intent(out)".into(),
            "ptrdiff_t *" => "integer(C_INTPTR_T), intent(out)".into(),
            "const ptrdiff_t *" => list("integer(C_INTPTR_T)"),
            "const int *" => list("integer(C_INT)"),
            "const char *" => list("character(C_CHAR)"),
            "const ANYFFT_KIND *" => list("integer(C_FFTW_R2R_KIND)"),
            "const ANYFFT_X(iodim) *" => list(&format!("type({prefix}_iodim)")),
            "const ANYFFT_X(iodim64) *" => list(&format!("type({prefix}_iodim64)")),
            other => bail!("Fortran has no type for `{other}`"),
        })
    }
}

/// The type of what C passes by value.
fn scalar(c_type: &str) -> Option<&'static str> {
    Some(match c_type {
        "int" | "unsigned" => "integer(C_INT)",
        "size_t" => "integer(C_SIZE_T)",
        "ptrdiff_t" => "integer(C_INTPTR_T)",
        "MPI_Comm" => "integer(C_INT32_T)",
        "double" => "real(C_DOUBLE)",
        "ANYFFT_KIND" => "integer(C_FFTW_R2R_KIND)",
        "ANYFFT_PLAN" | "void *" | "FILE *" => "type(C_PTR)",
        "ANYFFT_X(write_char_func)" | "ANYFFT_X(read_char_func)" => "type(C_FUNPTR)",
        _ => return None,
    })
}
