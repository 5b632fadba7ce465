//! The devices, and the CPU's wisdom.

use std::path::PathBuf;

use anyfft::array::binding::Resources;
use anyfft::{Device, DeviceInfo, wisdom};
use pyo3::prelude::*;

use crate::error::Result;

/// The default is that of the one-line calls.
pub fn named_or_default(name: Option<&str>) -> anyfft::Result<Device> {
    name.map_or_else(|| Resources::new(None, 1).device().cloned(), Device::named)
}

/// A device's index, its kind and its model.
type Listed = (usize, String, String);

/// Each backend's name, its devices, and why it has none.
#[pyfunction]
pub fn backends(py: Python<'_>) -> Vec<(&'static str, Vec<Listed>, Option<String>)> {
    let listed = |it: &DeviceInfo| (it.index(), it.kind().to_string(), it.name().to_owned());
    let backends = py.detach(anyfft::backends);
    Vec::from_iter(backends.iter().map(|backend| {
        let devices = backend.devices().unwrap_or_default().iter().map(listed).collect();
        (backend.name(), devices, backend.devices().err().map(ToString::to_string))
    }))
}

#[pyfunction]
pub fn export_wisdom() -> String {
    wisdom::export()
}

#[pyfunction]
pub fn import_wisdom(text: &str) -> Result<()> {
    Ok(wisdom::import(text)?)
}

#[pyfunction]
pub fn forget_wisdom() {
    wisdom::forget();
}

#[pyfunction]
pub fn load_wisdom(py: Python<'_>, path: PathBuf) -> Result<()> {
    Ok(py.detach(|| wisdom::load(path))?)
}

#[pyfunction]
pub fn save_wisdom(py: Python<'_>, path: PathBuf) -> Result<()> {
    Ok(py.detach(|| wisdom::save(path))?)
}
