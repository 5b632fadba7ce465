//! The contract's error bound, `c·ε·√log₂(2N)`, applied to each member of a batch.

use anyfft::{Complex, Descriptor, Precision};

use super::elements::Elements;
use super::scalar::Scalar;
use crate::oracle::{self, Exact};
use crate::{Failure, Violation};

/// The largest real or imaginary part.
pub(super) fn peak(values: &[Complex<f64>]) -> f64 {
    values.iter().map(|value| value.re.abs().max(value.im.abs())).fold(0.0, f64::max)
}

fn relative_bound(descriptor: &Descriptor) -> f64 {
    let precision = descriptor.precision();
    let c = match precision {
        Precision::Half => 1.0,
        _ if descriptor.kind().is_filter() => 8.0,
        _ => 4.0,
    };
    c * precision.epsilon() * (2.0 * oracle::points(descriptor) as f64).log2().sqrt()
}

/// The L2 error of one member, over what it is allowed beside its `size`. NaN counts as infinitely wrong.
fn error_share(
    actual: &[Complex<f64>],
    exact: &[Complex<f64>],
    size: f64,
    bound: f64,
    subnormal: f64,
) -> f64 {
    // In these units no square overflows or vanishes, whatever the scale.
    let unit = size.max(subnormal).max(f64::MIN_POSITIVE).recip();
    let error: f64 = actual.iter().zip(exact).map(|(a, b)| ((a - b) * unit).norm_sqr()).sum();
    let allowed = bound * size * unit + subnormal * unit * (exact.len() as f64).sqrt();
    if error.is_nan() { f64::INFINITY } else { error.sqrt() / allowed }
}

/// The worst member's error as a share of the bound, unless that is above 1.
pub(super) fn measure<T: Scalar>(
    descriptor: &Descriptor,
    output: &Elements,
    memory: &[T],
    Exact { values: exact, sizes }: &Exact,
) -> Result<f64, Failure> {
    let actual = output.load(memory);
    let member_len = descriptor.output_layout().lengths().iter().product();
    let bound = relative_bound(descriptor);
    let (member, share) = (actual.chunks(member_len).zip(exact.chunks(member_len)).zip(sizes))
        .map(|((actual, exact), &size)| {
            error_share(actual, exact, size, bound, T::smallest_subnormal())
        })
        .enumerate()
        .max_by(|(_, a), (_, b)| a.total_cmp(b))
        .unwrap_or_default();
    if share <= 1.0 {
        return Ok(share);
    }
    let miss = |ordinal: usize| (actual[ordinal] - exact[ordinal]).l1_norm().abs();
    let worst = (member * member_len..(member + 1) * member_len)
        .max_by(|&a, &b| miss(a).total_cmp(&miss(b)))
        .unwrap_or_default();
    let detail = format!(
        "the error is {share:.3e} times the bound of {bound:.2e}; {} is {:e}, not {:e}",
        output.name(worst),
        actual[worst],
        exact[worst]
    );
    Err(Failure::new(Violation::Inaccurate, detail).with_error_share(share))
}

#[cfg(test)]
mod tests {
    use anyfft::f16;

    use super::*;

    #[test]
    fn the_bound_is_the_contracts() {
        let bound = |descriptor| relative_bound(&descriptor);
        assert_eq!(bound(Descriptor::complex_forward::<f64>([8]).batch(9)), 8.0 * f64::EPSILON);
        assert_eq!(bound(Descriptor::real_inverse::<f32>([16, 16])), 12.0 / f64::from(1 << 23));
        assert_eq!(bound(Descriptor::real_forward::<f16>([8])), 2.0 / 1024.0);
        assert_eq!(bound(Descriptor::filter::<f64>([8], Default::default())), 16.0 * f64::EPSILON);
        assert_eq!(bound(Descriptor::copy::<f64>([1000])), 4.0 * f64::EPSILON);
    }

    #[test]
    fn the_share_is_relative_at_any_scale() {
        for scale in [1e-300, 1.0, 1e300] {
            let (exact, actual) = (Complex::new(3.0, 4.0), Complex::new(3.0, 4.5));
            let share = error_share(&[actual * scale], &[exact * scale], 5.0 * scale, 0.2, 0.0);
            assert!((share - 0.5).abs() < 1e-12, "{share} at {scale}");
        }
    }

    #[test]
    fn each_element_may_be_off_by_one_subnormal_and_none_may_be_nan() {
        let subnormal = f16::smallest_subnormal();
        let share = |exact: f64, actual: f64| {
            error_share(&[actual.into(); 4], &[exact.into(); 4], 2.0 * exact, 1e-3, subnormal)
        };
        assert!(share(0.0, subnormal) <= 1.0);
        assert!(share(subnormal / 4.0, subnormal) <= 1.0);
        assert!(share(0.0, 2.0 * subnormal) > 1.0);
        assert_eq!(share(1.0, f64::NAN), f64::INFINITY);
    }
}
