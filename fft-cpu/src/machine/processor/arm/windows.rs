//! What Windows says of its processors.

use super::reported::Reported;

/// `SYSTEM_LOGICAL_PROCESSOR_INFORMATION`, with its union as a `CACHE_DESCRIPTOR`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
struct Entry {
    processors: usize,
    relationship: u32,
    cache: CacheDescriptor,
}

/// The union's other members give it its alignment and its 16 bytes.
#[repr(C, align(8))]
#[derive(Clone, Copy, Default)]
struct CacheDescriptor {
    level: u8,
    ways: u8,
    line_bytes: u16,
    bytes: u32,
    kind: u32,
}

/// `RelationCache`
const CACHE: u32 = 2;
/// `CacheUnified` and `CacheData`
const HOLDING_DATA: [u32; 2] = [0, 2];
/// Only the thread's own group is listed, which has at most 64 processors with a few entries each.
const MOST_ENTRIES: usize = 1024;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn GetLogicalProcessorInformation(entries: *mut Entry, bytes: *mut u32) -> i32;
}

/// Such as `ARMv8 (64-bit) Family 8 Model D4B Revision 0, Qualcomm Technologies Inc`.
pub fn model() -> Option<String> {
    std::env::var("PROCESSOR_IDENTIFIER").ok()
}

/// The fastest cores are taken to be those with the most cache.
pub fn caches() -> Vec<Reported> {
    let mut entries = vec![Entry::default(); MOST_ENTRIES];
    let mut bytes = size_of_val(&*entries) as u32;
    // SAFETY: the list has the capacity given. What it leaves unwritten, as on failure, is zero and so no cache.
    unsafe { GetLogicalProcessorInformation(entries.as_mut_ptr(), &mut bytes) };
    entries.retain(|it| it.relationship == CACHE && HOLDING_DATA.contains(&it.cache.kind));
    let reported = entries.iter().map(|Entry { processors, cache, .. }| Reported {
        level: cache.level.into(),
        bytes: cache.bytes as usize,
        ways: cache.ways.into(),
        sharers: processors.count_ones() as usize,
    });
    let largest = |level| {
        let of_level = reported.clone().filter(|it| it.level == level);
        of_level.max_by_key(|it| it.bytes / it.sharers.max(1))
    };
    [1, 2].into_iter().filter_map(largest).collect()
}
