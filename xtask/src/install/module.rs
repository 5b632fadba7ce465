//! Builds the Fortran module `anyfft`. Its constants and its view of C are made from the headers.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail};
use regex_lite::Regex;

use super::fortran::{continued, parameters_of};
use super::headers::source;
use crate::process::{in_workspace, run};

/// Each comes after the modules that it uses.
const SOURCES: [&str; 8] =
    ["c", "descriptors", "devices", "boxes", "distributed", "communicators", "arrays", "anyfft"];

/// The library is static, since it suits only the compiler that made it.
pub fn install(lib: &Path, include: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let headers = source("anyfft.h")? + &source("anyfft_mpi.h")?;
    let headers = Regex::new(r"(?s)/\*.*?\*/")?.replace_all(&headers, "");
    fs::write(scratch.path().join("constants.inc"), constants(&headers)?)?;
    fs::write(scratch.path().join("interfaces.inc"), interfaces(&headers)?)?;

    let compiler = env::var_os("FC").unwrap_or("gfortran".into());
    let flags = shlex::split(&env::var("FFLAGS").unwrap_or_default()).context("FFLAGS")?;
    for name in SOURCES {
        // Compilers differ in the option that names a folder for modules, but all use the current one.
        let mut compile = Command::new(&compiler);
        compile.current_dir(scratch.path()).args(["-c", "-O2", "-fPIC", "-I."]).args(&flags);
        run(compile.arg(in_workspace(&format!("fft-capi/fortran/{name}.f90"))))
            .context("--fortran needs a compiler of Fortran 2018, which $FC names")?;
    }
    let (archive, objects) = ("libanyfft_fortran.a", SOURCES.map(|name| format!("{name}.o")));
    run(Command::new("ar").current_dir(scratch.path()).args(["rcs", archive]).args(objects))?;
    fs::copy(scratch.path().join(archive), lib.join(archive))?;
    for entry in fs::read_dir(scratch.path())? {
        let entry = entry?;
        if entry.path().extension().is_some_and(|it| it == "mod") {
            fs::copy(entry.path(), include.join(entry.file_name()))?;
        }
    }
    Ok(())
}

fn constants(headers: &str) -> Result<String> {
    let pattern = Regex::new(r"(ANYFFT_\w+) = (-?\d+)")?;
    let constants = pattern.captures_iter(headers);
    Ok(constants.map(|it| format!("integer, parameter :: {} = {}\n", &it[1], &it[2])).collect())
}

/// An absent argument is a null pointer.
fn interfaces(headers: &str) -> Result<String> {
    let mut text = String::from("interface\n");
    let functions =
        Regex::new(r"(?m)^(anyfft_status |void |const char \*)anyfft_(\w+)\(([^;]*)\);")?;
    for found in functions.captures_iter(headers) {
        let (name, parameters) = (&found[2], parameters_of(&found[3])?);
        let (result, keyword) = match &found[1] {
            "void " => ("", "subroutine"),
            "anyfft_status " => ("integer(c_int) ", "function"),
            _ => ("type(c_ptr) ", "function"),
        };
        let twin = if found[3].contains("MPI_Comm") { "_f" } else { "" };
        text += &format!(
            "{result}{keyword} c_{name}( &\n{}) &\nbind(C, name='anyfft_{name}{twin}')\nimport\n",
            continued(&parameters)
        );
        for (c_type, name) in parameters {
            text += &(declaration(c_type, name)? + "\n");
        }
        text += &format!("end {keyword}\n");
    }
    Ok(text + "end interface\n")
}

fn declaration(c_type: &str, name: &str) -> Result<String> {
    let bare = c_type.trim_start_matches("const ");
    let intent = if bare == c_type { "intent(inout)" } else { "intent(in)" };
    let pointer = |to: &str, shape: &str| format!("{to}, {intent}, optional :: {name}{shape}");
    let value = |of: &str| format!("{of}, value :: {name}");
    let shape = if bare != c_type || name == "values" { "(*)" } else { "" };
    Ok(match bare {
        "int" | "MPI_Comm" => value("integer(c_int)"),
        "size_t" => value("integer(c_size_t)"),
        "int64_t" => value("integer(c_int64_t)"),
        "double" => value("real(c_double)"),
        "size_t *" => pointer("integer(c_size_t)", shape),
        "int64_t *" => pointer("integer(c_int64_t)", shape),
        "double *" => pointer("real(c_double)", shape),
        "char *" => pointer("character(kind=c_char)", "(*)"),
        "anyfft_box *" => pointer("type(c_box)", ""),
        "anyfft_array *" => pointer("type(c_array)", ""),
        "void *const *" => format!("type(c_ptr), intent(in), optional :: {name}"),
        _ if bare.ends_with("**") => pointer("type(c_ptr)", ""),
        _ if bare.ends_with('*') => value("type(c_ptr)"),
        _ => bail!("Fortran has no type for `{c_type}`"),
    })
}
