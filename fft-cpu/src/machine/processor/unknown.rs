//! An architecture whose processors are not asked.

use super::description::{Cache, Family, UNKNOWN, USUAL};

pub fn model() -> (Family, String) {
    (Family::Other, UNKNOWN.into())
}

pub fn caches() -> [Cache; 2] {
    USUAL
}
