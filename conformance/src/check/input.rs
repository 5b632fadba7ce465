//! Fills an arena with a case's input, and works out the exact result.

use anyfft::{Complex, Descriptor, PlanKind, Precision};

use super::accuracy::peak;
use super::arena::Arena;
use super::hermitian;
use super::scalar::Scalar;
use crate::Case;
use crate::oracle::{self, Exact};
use crate::random::Random;
use crate::subject::kernel_elements;

/// The reals of a filter's kernels, which are noise. A transform has none.
pub(super) fn kernel<T: Scalar>(descriptor: &Descriptor, random: &mut Random) -> Vec<T> {
    let (elements, is_complex) = kernel_elements(descriptor);
    let reals = if descriptor.kind().is_filter() { elements << usize::from(is_complex) } else { 0 };
    (0..reals).map(|_| T::narrow(random.uniform(-1.0, 1.0))).collect()
}

/// The arena's memory before the call, and the packed result that the call must give.
pub(super) fn prepare<T: Scalar>(
    case: &Case,
    arena: &Arena,
    kernel: &[T],
    random: &mut Random,
) -> (Vec<T>, Exact) {
    let descriptor = case.descriptor();
    let mut memory = arena.blank();
    // The oracle sees what the device sees: rounded, and with one value where elements coincide.
    let mut store = |values: Vec<Complex<f64>>| {
        arena.input.store(&values, &mut memory);
        arena.input.load(&memory)
    };

    let mut values = case.signal().draw(descriptor, random);
    // With extents or a window, that promise counts for nothing.
    let is_plain = descriptor.validate().is_ok_and(|problem| !problem.is_composite());
    if descriptor.kind() == PlanKind::RealInverse && descriptor.is_input_hermitian() && is_plain {
        hermitian::impose(descriptor.lengths(), &mut values);
        values = store(values);
        // Coinciding elements can break the symmetry again. A real constant has it in any layout.
        if !hermitian::holds(descriptor.lengths(), &values) {
            values.fill(Complex::ONE);
        }
    }
    values = store(values);

    let factor = oracle::factor(descriptor);
    let number =
        |parts: &[T]| Complex::new(parts[0].widen(), parts.get(1).map_or(0.0, |im| im.widen()));
    let kernel =
        Vec::from_iter(kernel.chunks(1 + usize::from(kernel_elements(descriptor).1)).map(number));
    let mut exact = oracle::exact(descriptor, values.clone(), &kernel);
    let gain = gain::<T>(peak(&values), peak(&exact.values), factor);
    if gain != 1.0 {
        values.iter_mut().for_each(|value| *value *= gain);
        exact = oracle::exact(descriptor, store(values), &kernel);
    }
    exact.values.iter_mut().for_each(|value| *value *= factor);
    exact.sizes.iter_mut().for_each(|size| *size *= factor.abs());
    (memory, exact)
}

/// The power of two that keeps the input and the result within a quarter of the format's range.
///
/// Half precision is always made that loud. Its results then stay clear of the subnormals, and a
/// backend that scales down only after it has rounded to `f16` overflows.
fn gain<T: Scalar>(input_peak: f64, unscaled_peak: f64, factor: f64) -> f64 {
    if input_peak == 0.0 {
        return 1.0;
    }
    let loudest = input_peak.log2().max(unscaled_peak.log2() + factor.abs().log2());
    let headroom = (f64::from(T::MAX_EXP - 2) - loudest).floor();
    if T::PRECISION == Precision::Half { headroom } else { headroom.min(0.0) }.exp2()
}
