//! The factors of whole numbers.

/// The greatest common divisor. That of 0 and a number is the number.
pub fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Whether `length`, which is not zero, has no prime factor above `largest`.
pub fn is_smooth(mut length: usize, largest: usize) -> bool {
    for factor in 2..=largest {
        while length.is_multiple_of(factor) {
            length /= factor;
        }
    }
    length == 1
}
