//! How lengths are factored.

/// The largest butterfly. Every number up to it has one.
pub const LARGEST_RADIX: usize = 16;

/// Whether butterflies alone can transform it.
pub fn is_smooth(length: usize) -> bool {
    fft_core::is_smooth(length, LARGEST_RADIX)
}

/// The fewest factors of a smooth `length` that are at most `largest`, as even as they can be, in falling order.
pub fn factors(length: usize, largest: usize) -> Vec<usize> {
    fn exactly(count: u32, length: usize, largest: usize) -> Option<Vec<usize>> {
        if count == 1 {
            return (length <= largest).then(|| vec![length]);
        }
        let can_lead =
            |first: &usize| length.is_multiple_of(*first) && first.saturating_pow(count) >= length;
        (2..=largest).filter(can_lead).find_map(|first| {
            Some([vec![first], exactly(count - 1, length / first, first)?].concat())
        })
    }
    (1..usize::BITS)
        .find_map(|count| exactly(count, length, largest))
        .expect("the length is smooth")
}

/// The period of the convolution by which Bluestein's algorithm transforms `length` points.
pub fn bluestein_period(length: usize) -> usize {
    let period = |odd: usize| odd * (2 * length - 1).div_ceil(odd).next_power_of_two();
    period(1).min(period(3)).min(period(5))
}

#[test]
fn factors_are_few_and_even() {
    assert_eq!(factors(1, 16), [1]);
    assert_eq!(factors(2048, 16), [16, 16, 8]);
    assert_eq!(factors(1000, 16), [10, 10, 10]);
    assert_eq!(factors(2 * 11 * 13, 16), [13, 11, 2]);
    assert_eq!(factors(1 << 21, 1024), [128; 3]);
    assert_eq!([17, 33, 1021].map(bluestein_period), [40, 80, 2048]);
    assert_eq!([1, 30030, 34].map(is_smooth), [true, true, false]);
}
