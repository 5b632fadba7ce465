//! The number theory that planning needs.

/// The primes that have butterflies. A length with no other factor is *smooth*.
pub const SMALL_PRIMES: [usize; 6] = [2, 3, 5, 7, 11, 13];

/// The largest prime that has a column pass. From about here a convolution is faster.
pub const LARGEST_PASS: usize = 127;

pub fn is_smooth(length: usize) -> bool {
    rough_part(length) == 1
}

/// Whether `radix` is a prime that has a column pass but no butterfly.
pub fn is_rough_pass(radix: usize) -> bool {
    rough_pass(radix) == Some(radix)
}

/// The least such prime that divides `length`.
pub fn rough_pass(length: usize) -> Option<usize> {
    let rough = rough_part(length);
    (17..=LARGEST_PASS.min(rough)).step_by(2).find(|&divisor| rough.is_multiple_of(divisor))
}

/// Whether each prime factor has a column pass.
pub fn has_passes(length: usize) -> bool {
    rough_pass(length).map_or_else(|| is_smooth(length), |prime| has_passes(length / prime))
}

/// The largest smooth number whose square divides `length`.
pub fn square_side(length: usize) -> usize {
    SMALL_PRIMES.into_iter().fold(1, |mut side, prime| {
        while (length / side / side).is_multiple_of(prime * prime) {
            side *= prime;
        }
        side
    })
}

fn rough_part(length: usize) -> usize {
    let without = |mut rest: usize, prime: usize| {
        while rest.is_multiple_of(prime) {
            rest /= prime;
        }
        rest
    };
    SMALL_PRIMES.into_iter().fold(length, without)
}

pub fn is_prime(number: u32) -> bool {
    number > 1 && (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor))
}

/// The least generator modulo `prime`, which fits 32 bits and follows a number that [`has_passes`].
pub fn primitive_root(prime: u64) -> u64 {
    let order = prime - 1;
    let divisors = (2..=LARGEST_PASS as u32).filter(|&it| order.is_multiple_of(it.into()));
    let factors: Vec<_> = divisors.filter(|&it| is_prime(it)).map(u64::from).collect();
    let generates = |&candidate: &u64| {
        factors.iter().all(|factor| power(candidate, order / factor, prime) != 1)
    };
    (1..prime).find(generates).expect("every prime has a generator")
}

fn power(base: u64, exponent: u64, modulus: u64) -> u64 {
    (0..=exponent.ilog2()).rev().fold(1, |result, bit| {
        let square = result * result % modulus;
        if exponent >> bit & 1 == 1 { square * base % modulus } else { square }
    })
}

/// Smooth lengths from `least` that are worth considering, the next power of two among them.
pub fn padded_lengths(least: usize) -> Vec<usize> {
    // These are about 2% apart, and larger odd parts leave too few factors of two to be fast.
    const LARGEST_ODD_PART: usize = 625;
    let mut odd_parts = vec![1];
    for prime in [3, 5, 7] {
        let times = |&part: &usize| Some(part * prime).filter(|&part| part <= LARGEST_ODD_PART);
        let multiples = |part| std::iter::successors(Some(part), times);
        odd_parts = odd_parts.into_iter().flat_map(multiples).collect();
    }
    let limit = least.next_power_of_two();
    let doubled = |part: usize| part.checked_mul(least.div_ceil(part).next_power_of_two());
    let lengths = odd_parts.into_iter().filter_map(doubled);
    lengths.filter(|&length| length == limit || length < limit.min(least + least / 4)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_least_generators() {
        assert_eq!([17, 23, 41, 97, 1009, 65537].map(primitive_root), [3, 5, 6, 5, 11, 3]);
        // Each has a smaller candidate that only a factor above 13 rules out.
        assert_eq!([191, 409, 683].map(primitive_root), [19, 21, 5]);
    }

    #[test]
    fn paddings_are_near_or_a_power_of_two() {
        let mut lengths = padded_lengths(101);
        lengths.sort();
        assert_eq!(lengths, [105, 108, 112, 120, 125, 128]);
    }
}
