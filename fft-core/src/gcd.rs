//! Euclid's algorithm.

/// The greatest common divisor. That of 0 and a number is the number.
pub fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}
