//! The C headers. Projects copy `fftw3.h` by itself, so each is installed as one file.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::process::in_workspace;

/// A header as it stands in the source tree.
pub fn source(name: &str) -> Result<String> {
    Ok(fs::read_to_string(in_workspace("fft-capi/include").join(name))?)
}

pub fn write(include: &Path, has_mpi: bool) -> Result<()> {
    for name in ["anyfft.h"].into_iter().chain(has_mpi.then_some("anyfft_mpi.h")) {
        fs::write(include.join(name), source(name)?)?;
    }
    for stem in ["fftw3"].into_iter().chain(has_mpi.then_some("fftw3-mpi")) {
        let (name, part) = (format!("{stem}.h"), format!("{stem}-precision.h"));
        let whole = source(&name)?.replace(&format!("#include \"{part}\"\n"), &source(&part)?);
        fs::write(include.join(name), whole)?;
    }
    Ok(())
}
