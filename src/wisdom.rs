//! What measured planning has found on the CPU, kept so that it need not be measured again.
//!
//! A plan measures when it [expects many calls](Descriptor::expected_calls). From then on each plan of
//! that problem uses the result, whatever its hints. Wisdom belongs to the whole process. It only
//! chooses among algorithms that are all right, so it can change speed and rounding, and nothing else.
//!
//! ```
//! use anyfft::{Descriptor, Device, wisdom};
//!
//! let descriptor = Descriptor::complex_forward::<f32>([360]).expected_calls(1_000_000);
//! descriptor.plan(&Device::cpu()?)?;
//! let text = wisdom::export();
//!
//! wisdom::forget();
//! wisdom::import(&text)?;
//! assert!(wisdom::covers(&descriptor)?);
//! # Ok::<(), anyfft::Error>(())
//! ```

use std::path::Path;

use fft_cpu::Simd;
use fft_cpu::wisdom::{self, Interface};

use crate::{Descriptor, Device, Error, Result, file};

/// All the wisdom, as text that later releases read too.
pub fn export() -> String {
    Interface::Native.export()
}

/// Adds the wisdom of one or more exports. If any of it is damaged, nothing changes. Entries from
/// another kind of processor, and FFTW's own wisdom, are kept and exported again, but are not used.
pub fn import(text: &str) -> Result<()> {
    Interface::Native.import(text).map(|()| plan_afresh())
}

/// Drops all the wisdom. Plans that you hold are not affected.
pub fn forget() {
    Interface::Native.forget();
    plan_afresh();
}

/// Whether `descriptor` would be planned on the CPU from wisdom, with no measuring.
pub fn covers(descriptor: &Descriptor) -> Result<bool> {
    let problem = descriptor.validate()?;
    Ok(problem.is_empty() || wisdom::recall(&problem, Simd::select()?).is_some())
}

/// [Imports](import) a file.
pub fn load(path: impl AsRef<Path>) -> Result<()> {
    import(&read(path.as_ref())?)
}

/// [Exports](export) to a file. Wherever the file can be replaced, readers see the old one or the new
/// one, and never a part of either. Where it cannot, as under a bind mount, it is overwritten.
pub fn save(path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    file::save(path, export().as_bytes()).map_err(|cause| failed(path, "written", &cause))
}

/// A wisdom file's text.
#[doc(hidden)]
pub fn read(path: &Path) -> Result<String> {
    let bytes =
        file::read(path, wisdom::MAX_BYTES).map_err(|cause| failed(path, "read", &cause))?;
    // Wisdom is ASCII but for its comments, so without these a file in UTF-16 reads the same too.
    Ok(String::from_utf8_lossy(&bytes.ok_or_else(wisdom::too_large)?)
        .replace(['\0', '\u{fffd}'], ""))
}

/// Empties the CPU's cache, whose plans were made with the wisdom as it was.
#[doc(hidden)]
pub fn plan_afresh() {
    Device::cpu().iter().for_each(Device::clear_plan_cache);
}

fn failed(path: &Path, verb: &str, cause: &std::io::Error) -> Error {
    Error::io(format_args!("the wisdom file `{}` cannot be {verb}", path.display()), cause)
}
