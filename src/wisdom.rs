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

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use fft_cpu::{Simd, wisdom};

use crate::{Descriptor, Device, Error, Result};

/// All the wisdom, as text that later releases read too.
pub fn export() -> String {
    wisdom::export()
}

/// Adds the wisdom of one or more exports. If any of it is damaged, nothing changes. Entries from
/// another kind of processor are kept and exported again, but are not used.
pub fn import(text: &str) -> Result<()> {
    wisdom::import(text).map(|()| plan_afresh())
}

/// Drops all the wisdom. Plans that you hold are not affected.
pub fn forget() {
    wisdom::forget();
    plan_afresh();
}

/// Whether `descriptor` would be planned on the CPU from wisdom, with no measuring.
pub fn covers(descriptor: &Descriptor) -> Result<bool> {
    let problem = descriptor.validate()?;
    Ok(problem.is_empty() || wisdom::recall(&problem, Simd::select()?).is_some())
}

/// [Imports](import) a file.
pub fn load(path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    let read = |file: File| io::read_to_string(file.take(wisdom::MAX_BYTES as u64 + 1));
    import(&File::open(path).and_then(read).map_err(|cause| failed(path, "read", &cause))?)
}

/// [Exports](export) to a file. Readers see the old file or the new one, never a part of either.
pub fn save(path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    replace(path, &export()).map_err(|cause| failed(path, "written", &cause))
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let is_stream =
        path.starts_with("/dev/") && !path.starts_with("/dev/shm/") || path.starts_with("/proc/");
    let target = match path.canonicalize() {
        Ok(file) if file.is_file() && !is_stream => {
            // Replacing a file would not ask whether it may be written.
            File::options().append(true).open(&file)?;
            file
        }
        Err(_) if !path.is_symlink() => path.into(),
        // A device such as `/dev/stdout` stays one, and so does a link.
        _ => return fs::write(path, text),
    };
    let mut file = atomic_write_file::AtomicWriteFile::open(target)?;
    file.write_all(text.as_bytes())?;
    file.commit()
}

fn failed(path: &Path, verb: &str, cause: &io::Error) -> Error {
    Error::io(format_args!("the wisdom file `{}` cannot be {verb}", path.display()), cause)
}

/// Cached plans were made with the wisdom as it was.
fn plan_afresh() {
    Device::cpu().iter().for_each(Device::clear_plan_cache);
}
