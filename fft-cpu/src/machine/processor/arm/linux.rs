//! What Linux and Android show in sysfs. They show caches' sizes only if the firmware has told them.

use std::cmp::Reverse;

use super::reported::Reported;

/// The identification register of the first core. Stored wisdom is kept under it, even where that is a slow core.
pub fn model() -> Option<String> {
    read("cpu0/regs/identification/midr_el1")
}

pub fn caches() -> Vec<Reported> {
    caches_in(read)
}

fn read(file: &str) -> Option<String> {
    std::fs::read_to_string(format!("/sys/devices/system/cpu/{file}")).ok()
}

fn caches_in(read: impl Fn(&str) -> Option<String>) -> Vec<Reported> {
    let number = |file: &str| read(file)?.trim().trim_end_matches('K').parse::<usize>().ok();
    let capacities =
        (0_u32..).map_while(|core| Some((core, number(&format!("cpu{core}/cpu_capacity"))?)));
    let fastest = capacities.min_by_key(|&(_, capacity)| Reverse(capacity)).map_or(0, |it| it.0);

    let describe = |index| {
        let file = |name| format!("cpu{fastest}/cache/index{index}/{name}");
        let holds_data = read(&file("type"))?.trim() != "Instruction";
        let sharers = read(&file("shared_cpu_map")).unwrap_or_default();
        let sharers = sharers.chars().filter_map(|digit| digit.to_digit(16)).map(u32::count_ones);
        holds_data.then_some(Reported {
            level: number(&file("level"))?.try_into().ok()?,
            bytes: number(&file("size"))?.saturating_mul(1024),
            ways: number(&file("ways_of_associativity")).unwrap_or(0),
            sharers: sharers.sum::<u32>() as usize,
        })
    };
    // The first two levels come first, each as at most two caches.
    (0..4).filter_map(describe).collect()
}

#[test]
fn the_caches_are_the_data_caches_of_the_fastest_core() {
    let mut files = std::collections::HashMap::new();
    for (core, capacity) in ["381\n", "1024\n", "1024\n"].into_iter().enumerate() {
        files.insert(format!("cpu{core}/cpu_capacity"), capacity);
    }
    for (folder, values) in [
        ("cpu0/cache/index0", ["Data\n", "1\n", "16K\n", "4\n", "1\n"]),
        ("cpu1/cache/index0", ["Data\n", "1\n", "32K\n", "2\n", "2\n"]),
        ("cpu1/cache/index1", ["Instruction\n", "1\n", "48K\n", "3\n", "2\n"]),
        ("cpu1/cache/index2", ["Unified\n", "2\n", "1024K\n", "", "a0,00000006\n"]),
        ("cpu1/cache/index3", ["Unified\n", "3\n", "", "", "7\n"]),
    ] {
        let names = ["type", "level", "size", "ways_of_associativity", "shared_cpu_map"];
        files.extend(names.map(|name| format!("{folder}/{name}")).into_iter().zip(values));
    }
    let found = caches_in(|file| files.get(file).map(|text| text.to_string()));
    let found = Vec::from_iter(found.iter().map(|it| (it.level, it.bytes, it.ways, it.sharers)));
    assert_eq!(found, [(1, 32 << 10, 2, 1), (2, 1 << 20, 0, 4)]);
    assert!(caches_in(|_| None).is_empty());
}
