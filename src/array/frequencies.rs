//! The frequency of each bin, and lengths that are fast to transform.

use ndarray::{Array1, Ix1};

use super::Float;
use super::storage::collect;
use crate::{Error, Result};

/// The frequency of each bin of an [`fft`](super::fft) of `length` samples that lie `spacing` apart.
///
/// ```
/// # use {anyfft::array::fftfreq, ndarray::array};
/// assert_eq!(fftfreq(4, 0.25)?, array![0.0, 1.0, -2.0, -1.0]);
/// # Ok::<(), anyfft::Error>(())
/// ```
pub fn fftfreq<T: Float>(length: usize, spacing: T) -> Result<Array1<T>> {
    let positive = (0..length.div_ceil(2)).map(|bin| bin as f64);
    let negative = (1..=length / 2).rev().map(|bin| -(bin as f64));
    collect(Ix1(length), positive.chain(negative).map(frequency(length, spacing)?))
}

/// The same for the `length/2 + 1` bins of an [`rfft`](super::rfft).
///
/// ```
/// # use {anyfft::array::rfftfreq, ndarray::array};
/// assert_eq!(rfftfreq(4, 0.25)?, array![0.0, 1.0, 2.0]);
/// # Ok::<(), anyfft::Error>(())
/// ```
pub fn rfftfreq<T: Float>(length: usize, spacing: T) -> Result<Array1<T>> {
    let bins = (0..=length / 2).map(|bin| bin as f64);
    collect(Ix1(length / 2 + 1), bins.map(frequency(length, spacing)?))
}

fn frequency<T: Float>(length: usize, spacing: T) -> Result<impl Fn(f64) -> T> {
    if length == 0 {
        return Err(Error::invalid("length", length, "must be at least 1"));
    }
    let spacing = spacing.to_f64().unwrap_or(f64::NAN);
    if !spacing.is_finite() || spacing == 0.0 {
        return Err(Error::invalid("spacing", spacing, "must be finite, and not zero"));
    }
    Ok(move |bin: f64| T::round_from(bin / length as f64 / spacing))
}

/// The least length from `target` that has no prime factor above 11, as in SciPy.
///
/// ```
/// assert_eq!(anyfft::array::next_fast_len(93_059)?, 93_170);
/// # Ok::<(), anyfft::Error>(())
/// ```
pub fn next_fast_len(target: usize) -> Result<usize> {
    next_smooth(target, &[3, 5, 7, 11])
}

/// The least length from `target` that has no prime factor above 5: SciPy's `real=True`.
///
/// An even real transform is faster than an odd one, and `2 * next_fast_real_len(n.div_ceil(2))` is
/// always even.
///
/// ```
/// assert_eq!(anyfft::array::next_fast_real_len(93_059)?, 93_312);
/// # Ok::<(), anyfft::Error>(())
/// ```
pub fn next_fast_real_len(target: usize) -> Result<usize> {
    next_smooth(target, &[3, 5])
}

fn next_smooth(target: usize, odd_primes: &[u128]) -> Result<usize> {
    let least = if target == 0 { 0 } else { least_multiple(1, target as u128, odd_primes) };
    least.try_into().map_err(|_| Error::invalid("length", target, "the next fast one overflows"))
}

/// The least product from `target` of `factor`, twos, and `odd_primes`.
fn least_multiple(mut factor: u128, target: u128, odd_primes: &[u128]) -> u128 {
    let Some((prime, others)) = odd_primes.split_first() else {
        return factor * target.div_ceil(factor).next_power_of_two();
    };
    let mut least = least_multiple(factor, target, others);
    while factor < target {
        factor *= prime;
        least = least.min(least_multiple(factor, target, others));
    }
    least
}

/// The greatest length up to `target` that has no prime factor above 11, as in SciPy.
///
/// ```
/// assert_eq!(anyfft::array::prev_fast_len(93_059), 92_928);
/// ```
pub fn prev_fast_len(target: usize) -> usize {
    greatest_product(target, &[3, 5, 7, 11])
}

/// The greatest length up to `target` that has no prime factor above 5: SciPy's `real=True`.
///
/// ```
/// assert_eq!(anyfft::array::prev_fast_real_len(93_059), 92_160);
/// ```
pub fn prev_fast_real_len(target: usize) -> usize {
    greatest_product(target, &[3, 5])
}

/// The greatest product up to `target` of twos and `odd_primes`.
fn greatest_product(target: usize, odd_primes: &[usize]) -> usize {
    let Some((&prime, others)) = odd_primes.split_first() else {
        return target.checked_ilog2().map_or(0, |twos| 1 << twos);
    };
    let powers = std::iter::successors(Some(1_usize), |power| power.checked_mul(prime));
    let powers = powers.take_while(|&power| power <= target);
    powers.map(|power| power * greatest_product(target / power, others)).max().unwrap_or(0)
}
