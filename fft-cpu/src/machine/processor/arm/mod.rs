//! An Arm processor describes itself only to the operating system, so this asks that.

mod reported;
#[cfg_attr(target_vendor = "apple", path = "apple.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(target_vendor = "apple", windows)), path = "linux.rs")]
mod system;

use super::description::{Cache, Family, UNKNOWN};
use reported::shares_of;

/// Its family, and a word that names its model.
pub fn model() -> (Family, String) {
    (Family::Other, as_word(&system::model().unwrap_or_default()))
}

/// The first level and the second.
pub fn caches() -> [Cache; 2] {
    shares_of(&system::caches())
}

/// Wisdom gives a meaning to spaces and to some punctuation.
fn as_word(name: &str) -> String {
    let parts = name.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let word = Vec::from_iter(parts).join("-");
    if word.is_empty() { UNKNOWN.into() } else { word }
}

#[test]
fn a_model_is_one_word() {
    let names = ["0x00000000413fd0c1\n", "Apple M2 Pro (Virtual)\0", "a;b #c/d", " \n"];
    let words = ["0x00000000413fd0c1", "Apple-M2-Pro-Virtual", "a-b-c-d", "unknown"];
    assert_eq!(names.map(as_word), words);
}
