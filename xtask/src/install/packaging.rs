//! The files by which pkg-config and CMake find the libraries.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::Package;
use crate::process::in_workspace;

/// The first of the `libraries` is the package's main one.
pub fn describe(package: &Package, libraries: &[String], lib: &Path) -> Result<()> {
    let Package { library, version, cmake: [name, namespace], .. } = *package;
    // FFTW's package gives a library's name, which projects pass to `find_library`.
    let target = format!("{namespace}::{library}");
    let values = [
        ("@LIBRARY@", library),
        ("@LIBRARIES@", &libraries.join(" ")),
        ("@LIBRARY_TO_LINK@", if package.precision.is_some() { library } else { &target }),
        ("@VERSION@", version),
        ("@PACKAGE@", name),
        ("@NAMESPACE@", namespace),
    ];
    let cmake = lib.join("cmake").join(library);
    fs::create_dir_all(&cmake)?;
    fill("Config.cmake.in", &values, &cmake.join(format!("{name}Config.cmake")))?;
    fill("ConfigVersion.cmake.in", &values, &cmake.join(format!("{name}ConfigVersion.cmake")))?;
    write_pkg_config(library, version, &[library], lib)
}

/// pkg-config has a package for each addition to `anyfft`, and one for both.
pub fn describe_additions(has_mpi: bool, has_fortran: bool, lib: &Path) -> Result<()> {
    let packages: [(_, _, &[_]); 3] = [
        (has_mpi, "anyfft-mpi", &["anyfft_mpi", "anyfft"]),
        (has_fortran, "anyfft-fortran", &["anyfft_fortran", "anyfft"]),
        (has_mpi && has_fortran, "anyfft-mpi-fortran", &["anyfft_fortran", "anyfft_mpi", "anyfft"]),
    ];
    packages.into_iter().filter(|it| it.0).try_for_each(|(_, name, libraries)| {
        write_pkg_config(name, env!("CARGO_PKG_VERSION"), libraries, lib)
    })
}

fn write_pkg_config(name: &str, version: &str, libraries: &[&str], lib: &Path) -> Result<()> {
    let values = [("@NAME@", name), ("@VERSION@", version), ("@LINKED@", &libraries.join(" -l"))];
    fill("library.pc.in", &values, &lib.join(format!("pkgconfig/{name}.pc")))
}

fn fill(template: &str, values: &[(&str, &str)], file: &Path) -> Result<()> {
    let text = fs::read_to_string(in_workspace("fft-capi/packaging").join(template))?;
    let text = values.iter().fold(text, |text, (name, value)| text.replace(name, value));
    Ok(fs::write(file, text)?)
}
