//! The caches that an operating system reports, and one core's share of them.

use super::super::description::{Cache, USUAL, record};

/// A data cache of the fastest cores, which is where a long computation runs.
pub struct Reported {
    pub level: u32,
    pub bytes: usize,
    /// Zero if it is not known.
    pub ways: usize,
    /// How many processors share it, as a cluster often does its second level.
    pub sharers: usize,
}

pub fn shares_of(reported: &[Reported]) -> [Cache; 2] {
    // Processors that share a first level are threads of one core.
    let threads = reported.iter().find(|it| it.level == 1).map_or(1, |it| it.sharers.max(1));
    let mut caches = USUAL;
    for cache in reported.iter().filter(|it| it.bytes > 0) {
        let bytes = cache.bytes / (cache.sharers / threads).max(1);
        let ways = if (1..=64).contains(&cache.ways) { cache.ways } else { USUAL[0].ways };
        record(&mut caches, cache.level, Cache { bytes, ways });
    }
    caches
}

#[test]
fn a_core_gets_its_share_of_a_cache_and_nonsense_is_bounded() {
    let shares = |levels: [(usize, usize, usize); 2]| {
        let reported = (1..).zip(levels).map(|(level, (kib, ways, sharers))| Reported {
            level,
            bytes: kib << 10,
            ways,
            sharers,
        });
        shares_of(&Vec::from_iter(reported)).map(|cache| (cache.bytes >> 10, cache.ways))
    };
    assert_eq!(shares([(32, 2, 1), (2048, 16, 4)]), [(32, 2), (512, 16)]);
    assert_eq!(shares([(64, 4, 2), (1024, 8, 2)]), [(64, 4), (1024, 8)]);
    assert_eq!(shares([(128, 0, 1), (12 << 10, 0, 4)]), [(128, 8), (2048, 8)]);
    assert_eq!(shares([(0, 0, 0), (1, 1 << 20, 0)]), [(32, 8), (256, 8)]);
}
