//! What the processor says of itself.

#[cfg(any(target_arch = "aarch64", target_arch = "arm", all(test, target_os = "linux")))]
#[cfg_attr(test, allow(dead_code, reason = "its parsing is tested on any processor"))]
mod arm;
#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(any(target_arch = "aarch64", target_arch = "arm"))]
pub use arm::{caches, model};
#[cfg(not(any(target_arch = "aarch64", target_arch = "arm", target_arch = "x86_64")))]
pub use unknown::{caches, model};
#[cfg(target_arch = "x86_64")]
pub use x86::{caches, model};

/// Those that have a table of costs.
#[derive(Clone, Copy)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub enum Family {
    /// AMD's Zen and Zen+, which take a 256-bit vector in two halves.
    FirstZen,
    Other,
}

/// A data cache that belongs to one core, or its share of one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cache {
    pub bytes: usize,
    pub ways: usize,
}

/// For a processor that does not say.
const USUAL: [Cache; 2] = [Cache { bytes: 32 << 10, ways: 8 }, Cache { bytes: 512 << 10, ways: 8 }];

/// The model of one that does not say.
#[cfg_attr(target_arch = "x86_64", allow(dead_code))]
const UNKNOWN: &str = "unknown";

/// Takes what is reported for a level, within reason. A virtual machine may report anything, such as a cache that
/// several cores share.
#[allow(dead_code, reason = "some architectures report nothing")]
fn record(caches: &mut [Cache; 2], level: u32, Cache { bytes, ways }: Cache) {
    match level {
        1 => caches[0] = Cache { bytes: bytes.clamp(16 << 10, 128 << 10), ways },
        2 => caches[1] = Cache { bytes: bytes.clamp(256 << 10, 2 << 20), ways },
        _ => {}
    }
}

#[cfg(not(any(target_arch = "aarch64", target_arch = "arm", target_arch = "x86_64")))]
mod unknown {
    use super::{Cache, Family, UNKNOWN, USUAL};

    pub fn model() -> (Family, String) {
        (Family::Other, UNKNOWN.into())
    }

    pub fn caches() -> [Cache; 2] {
        USUAL
    }
}
