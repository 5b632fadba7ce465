//! The fuzzer's targets, on seeded input.

use std::sync::Mutex;

use anyfft_conformance::Suite;
use fastrand::Rng;
use stress::{fuzz, heap};

#[global_allocator]
static ALLOCATOR: heap::Metered = heap::Metered;

/// The cap on memory, and wisdom, belong to the whole process.
static ALONE: Mutex<()> = Mutex::new(());

/// `text`, with a few words put in and a few bytes changed or cut.
fn damaged(text: &str, random: &mut Rng) -> Vec<u8> {
    let words = include_str!("../src/words.dict").lines().skip(1).map(|it| it.trim_matches('"'));
    let (words, mut bytes) = (Vec::from_iter(words), text.as_bytes().to_vec());
    for _ in 0..random.usize(..4) {
        let start = random.usize(..=bytes.len());
        let end = bytes.len().min(start + random.choice([0, 0, 1, 3, 999]).unwrap());
        let (byte, word) = ([random.u8(..)], random.choice(&words).unwrap().as_bytes());
        bytes.splice(start..end, random.choice([&byte, word, word, &[]]).unwrap().to_vec());
    }
    bytes
}

#[test]
fn tokens() {
    let (_alone, random) = (ALONE.lock(), &mut Rng::with_seed(1));
    for case in Suite::Standard.cases(0) {
        (0..4).for_each(|_| fuzz::token(&damaged(&case.descriptor().to_string(), random)));
    }
}

#[test]
fn wisdom() {
    let (_alone, random) = (ALONE.lock(), &mut Rng::with_seed(2));
    let stored = include_str!("../../../tests/stored/wisdom-1.txt");
    let methods = stored.lines().filter_map(|line| line.strip_suffix(';')?.splitn(3, ' ').nth(2));
    for text in methods.chain([stored]) {
        (0..500).for_each(|_| fuzz::wisdom(&damaged(text, random)));
    }
}

#[test]
fn descriptors_to_execution() {
    let (_alone, random) = (ALONE.lock(), &mut Rng::with_seed(3));
    let ran = (0..6000).filter(|_| fuzz::execution(&[(); 80].map(|()| random.u8(..)))).count();
    assert!(ran > 1500, "only {ran} were valid and small");
}
