//! The number theory that planning needs.

use fft_kernels::LARGEST_PRIME_PASS;

/// The primes that have butterflies. A length with no other factor is *smooth*.
pub const SMALL_PRIMES: [usize; 6] = [2, 3, 5, 7, 11, 13];

pub fn is_smooth(length: usize) -> bool {
    rough_part(length) == 1
}

/// Whether `radix` is a prime that has a column pass but no butterfly.
pub fn is_prime_pass(radix: usize) -> bool {
    prime_pass(radix) == Some(radix)
}

/// The least such prime that divides `length`.
pub fn prime_pass(length: usize) -> Option<usize> {
    let rough = rough_part(length);
    (17..=LARGEST_PRIME_PASS.min(rough)).step_by(2).find(|&divisor| rough.is_multiple_of(divisor))
}

/// Whether each prime factor has a column pass.
pub fn has_passes(length: usize) -> bool {
    large_part(length) == 1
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

/// `length` without the prime factors that have column passes.
pub fn large_part(length: usize) -> usize {
    prime_pass(length).map_or_else(|| rough_part(length), |prime| large_part(length / prime))
}

/// The least prime factor of `number`, if that is small enough to be found quickly and is not all of it.
pub fn least_factor(number: usize) -> Option<usize> {
    (2..=number.isqrt().min(1 << 16)).find(|&divisor| number.is_multiple_of(divisor))
}

/// The divisors of `number` up to `limit`, rising.
pub fn divisors(number: usize, limit: usize) -> impl DoubleEndedIterator<Item = usize> {
    (1..=limit.min(number)).filter(move |&divisor| number.is_multiple_of(divisor))
}

/// The largest divisor of `number` up to `limit`, or 1.
pub fn largest_divisor(number: usize, limit: usize) -> usize {
    divisors(number, limit).next_back().unwrap_or(1)
}

pub fn is_prime(number: u32) -> bool {
    number > 1 && (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor))
}

/// The least generator modulo `prime`, which fits 32 bits, and for which `prime - 1` [`has_passes`].
pub fn primitive_root(prime: u64) -> u64 {
    let order = prime - 1;
    let divisors = (2..=LARGEST_PRIME_PASS as u32).filter(|&it| order.is_multiple_of(it.into()));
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
