//! Element-wise arithmetic, a row at a time through the vector kernel.

use std::convert::Infallible;
use std::ptr::null;

use fft_core::backend::{Arithmetic, Number};
use fft_core::{Complex, Precision};
use fft_kernels::{Combination, Weights};

use crate::compiled::Compiled;
use crate::simd::Simd;

/// # Safety
/// As for [`Device::compute`](fft_core::backend::Device::compute), and `T` is what the target's precision is computed in.
pub unsafe fn compute<T: Compiled>(arithmetic: &Arithmetic, operands: [*mut u8; 4], simd: Simd) {
    // SAFETY: the caller keeps the same contract.
    let Ok(()) = unsafe {
        match Roles::of(arithmetic) {
            Some(roles) => roles.compute::<T>(arithmetic, operands, simd),
            None => arithmetic.for_each_row(operands, |row| {
                arithmetic.compute_row(row);
                Ok(())
            }),
        }
    };
}

/// Which of `x` and `y` the kernel takes as its source, and which as its weights. One that is the same along a row is
/// neither, and joins the factor.
struct Roles {
    source: Option<usize>,
    weights: Option<(usize, Weights)>,
}

impl Roles {
    /// `None` for what is rare: half precision, a constant addend, and rows that change from real to complex.
    fn of(arithmetic: &Arithmetic) -> Option<Self> {
        let (formula, strides) = (arithmetic.formula(), arithmetic.axes()[0].strides);
        let varying = |operand: usize| formula.operands[operand].filter(|_| strides[operand] == 1);
        let has_half =
            formula.numbers().iter().flatten().any(|number| number.precision == Precision::Half);
        if has_half || formula.operands[2].is_some() && varying(2) != Some(formula.target) {
            return None;
        }
        let kind = |operand: usize, number: Number| match number.is_complex {
            true if operand == 1 && formula.conjugates => Weights::Conjugate,
            true => Weights::Complex,
            false => Weights::Real,
        };
        let is_source = |&operand: &usize| {
            varying(operand)
                .is_some_and(|it| it == formula.target && kind(operand, it) != Weights::Conjugate)
        };
        let source = (0..2).find(is_source);
        let weights = (0..2)
            .filter(|&it| Some(it) != source)
            .find_map(|it| Some((it, kind(it, varying(it)?))));
        (source.is_some() || weights.is_none()).then_some(Self { source, weights })
    }

    /// # Safety
    /// As for [`compute`], and these are the arithmetic's roles.
    unsafe fn compute<T: Compiled>(
        &self,
        arithmetic: &Arithmetic,
        operands: [*mut u8; 4],
        simd: Simd,
    ) -> Result<(), Infallible> {
        let (formula, row, combine) =
            (arithmetic.formula(), arithmetic.axes()[0], T::kernel_sets(simd)[0].combine);
        arithmetic.for_each_row(operands, |starts| {
            let mut factor = formula.factor;
            for operand in (0..2).filter(|&operand| row.strides[operand] == 0) {
                let Some(number) = formula.operands[operand] else { continue };
                // SAFETY: the caller vouches for the element, which has a second part if it is complex.
                let part =
                    |part: usize| unsafe { (*starts[operand].cast::<T>().add(part)).into_f64() };
                let sign = if operand == 1 && formula.conjugates { -1.0 } else { 1.0 };
                let value =
                    Complex::new(part(0), if number.is_complex { sign * part(1) } else { 0.0 });
                factor = match (factor.im == 0.0, value.im == 0.0) {
                    (true, true) => (factor.re * value.re).into(),
                    (true, false) => value * factor.re,
                    (false, _) => factor * value,
                };
            }
            let start = |operand: Option<usize>| {
                operand.map_or(null(), |operand| starts[operand].cast_const())
            };
            let setup = Combination {
                is_complex: formula.target.is_complex,
                factor: fft_kernels::Complex::new(factor.re, factor.im).cast(),
                kind: self.weights.map_or(Weights::Absent, |(_, kind)| kind),
                weights: start(self.weights.map(|(operand, _)| operand)),
                addend: start(formula.operands[2].map(|_| 2)),
            };
            // SAFETY: the caller vouches for the rows, and each has the type that its role needs.
            unsafe { combine(&setup, start(self.source), starts[3], row.length) };
            Ok(())
        })
    }
}
