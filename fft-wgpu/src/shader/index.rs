//! Turns a counter into an offset. The kernels and the model of their addresses both use it, so they cannot disagree.

use std::ops::Range;

/// Reads a counter as a number of mixed radix, and sums each digit times its weight.
#[derive(Debug, Clone)]
pub struct Index {
    /// Each one's radix and weight, the fastest first.
    digits: Vec<(usize, isize)>,
}

impl Index {
    pub fn new(digits: impl IntoIterator<Item = (usize, isize)>) -> Self {
        let mut digits = Vec::from_iter(digits.into_iter().filter(|&(radix, _)| radix > 1));
        // A digit that goes on where the last one ended needs no division of its own.
        digits.dedup_by(|(radix, weight), (last_radix, last_weight)| {
            let continues = last_weight.checked_mul(*last_radix as isize) == Some(*weight);
            *last_radix *= if continues { *radix } else { 1 };
            continues
        });
        Self { digits }
    }

    pub fn at(&self, mut counter: usize) -> isize {
        let term = |&(radix, weight): &(usize, isize)| {
            let digit = counter % radix;
            counter /= radix;
            digit as isize * weight
        };
        self.digits.iter().map(term).sum()
    }

    /// From its least value to one past its greatest.
    pub fn reach(&self) -> Range<i64> {
        let ends = self.digits.iter().map(|&(radix, weight)| (radix as i64 - 1) * weight as i64);
        ends.fold(0..1, |reach, end| reach.start + end.min(0)..reach.end + end.max(0))
    }

    /// As a `u32`, in which a negative sum wraps round. The counter must be less than the product of the radices.
    pub fn wgsl(&self, counter: &str) -> String {
        let (mut below, mut terms) = (1, Vec::new());
        for (place, &(radix, weight)) in self.digits.iter().enumerate() {
            let mut term = counter.to_owned();
            if below > 1 {
                term += &format!(" / {below}u");
            }
            if place + 1 < self.digits.len() {
                term += &format!(" % {radix}u");
            }
            match weight {
                0 => {}
                1 => terms.push(term),
                _ => terms.push(format!("{term} * {}u", weight as u32)),
            }
            below *= radix;
        }
        if terms.is_empty() { "0u".into() } else { terms.join(" + ") }
    }
}

#[test]
fn digits_are_joined_weighted_and_spelled() {
    let index = Index::new([(4, 1), (1, 9), (2, 4), (3, 0), (5, -16)]);
    assert_eq!([0, 7, 8, 24 + 5].map(|counter| index.at(counter)), [0, 7, 0, -11]);
    assert_eq!(index.reach(), -64..8);
    assert_eq!(index.wgsl("i"), "i % 8u + i / 24u * 4294967280u");
}
