//! The terms in which a processor of any architecture is described.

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
pub const USUAL: [Cache; 2] =
    [Cache { bytes: 32 << 10, ways: 8 }, Cache { bytes: 512 << 10, ways: 8 }];

/// The model of one that does not say.
#[cfg_attr(target_arch = "x86_64", allow(dead_code))]
pub const UNKNOWN: &str = "unknown";

/// Takes what is reported for a level, within reason. A virtual machine may report anything, such as a cache that
/// several cores share.
#[allow(dead_code, reason = "some architectures report nothing")]
pub fn record(caches: &mut [Cache; 2], level: u32, Cache { bytes, ways }: Cache) {
    match level {
        1 => caches[0] = Cache { bytes: bytes.clamp(16 << 10, 128 << 10), ways },
        2 => caches[1] = Cache { bytes: bytes.clamp(256 << 10, 2 << 20), ways },
        _ => {}
    }
}
