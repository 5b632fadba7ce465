//! Each element-wise operation, on arrays of a case's shape that lie between sentinels in one buffer.

use anyfft::{Complex, Device, Element, Operand, OperandMut, Queue, Result, Shaped, shaped};
use bytemuck::{cast_slice, cast_slice_mut};

use super::arena::GUARD;
use super::scalar::Scalar;
use crate::random::Random;
use crate::{Failure, Violation};

#[derive(Debug, Clone, Copy)]
enum Operation {
    Fill,
    Copy,
    Scale,
    Multiply,
    MultiplyConjugate,
    MultiplyInPlace,
    MultiplyAdd,
    AddScaled,
    ScaledSum,
}

use Operation::*;

const OPERATIONS: [Operation; 9] = [
    Fill,
    Copy,
    Scale,
    Multiply,
    MultiplyConjugate,
    MultiplyInPlace,
    MultiplyAdd,
    AddScaled,
    ScaledSum,
];

impl Operation {
    /// The two terms of the result, given the constant, the operands, and what the result held before.
    fn terms(self, [a, x, y, old]: [Complex<f64>; 4]) -> [Complex<f64>; 2] {
        let zero = Complex::ZERO;
        match self {
            Fill => [a, zero],
            Copy => [x, zero],
            Scale => [a * old, zero],
            Multiply => [x * y, zero],
            MultiplyConjugate => [x * y.conj(), zero],
            MultiplyInPlace => [x * old, zero],
            MultiplyAdd => [x * y, old],
            AddScaled => [a * x, old],
            ScaledSum => [a * x, y],
        }
    }

    fn reads_result(self) -> bool {
        matches!(self, Scale | MultiplyInPlace | MultiplyAdd | AddScaled)
    }

    fn run<R: OperandMut>(
        self,
        queue: &Queue,
        a: (Complex<f64>, R::Element),
        x: &impl Operand,
        y: &impl Operand,
        result: &mut R,
    ) -> Result<()> {
        match self {
            Fill => queue.fill(result, a.1),
            Copy => queue.copy(x, result),
            Scale => queue.scale(a.0, result),
            Multiply => queue.multiply(x, y, result),
            MultiplyConjugate => queue.multiply_conjugate(x, y, result),
            MultiplyInPlace => queue.multiply_in_place(x, result),
            MultiplyAdd => queue.multiply_add(x, y, result),
            AddScaled => queue.add_scaled(a.0, x, result),
            ScaledSum => queue.scaled_sum(a.0, x, y, result),
        }
    }
}

/// One of `x`, `y` and the result.
#[derive(Debug)]
struct Array {
    shape: Vec<usize>,
    is_complex: bool,
    /// Its reals in the buffer.
    reals: std::ops::Range<usize>,
}

impl Array {
    /// The element that broadcasting brings to the result's `ordinal`th, whose shape is `whole`.
    fn at<T: Scalar>(&self, memory: &[T], whole: &[usize], mut ordinal: usize) -> Complex<f64> {
        let (mut element, mut stride) = (0, 1);
        for (&own, &length) in self.shape.iter().rev().zip(whole.iter().rev()) {
            element += ordinal % length % own * stride;
            (ordinal, stride) = (ordinal / length, stride * own);
        }
        let parts = &memory[self.reals.clone()];
        match self.is_complex {
            true => Complex::new(parts[2 * element].widen(), parts[2 * element + 1].widen()),
            false => parts[element].widen().into(),
        }
    }
}

/// One run of an operation.
struct Trial<'a> {
    device: &'a Device,
    operation: Operation,
    constant: Complex<f64>,
    arrays: [Array; 3],
    on_host: bool,
}

/// Gives the worst error as a share of the bound, which is 2ε times the sum of the two terms' magnitudes.
pub(super) fn check<T: Scalar>(
    device: &Device,
    shape: &[usize],
    is_complex: bool,
    random: &mut Random,
) -> Result<f64, Failure> {
    OPERATIONS.into_iter().try_fold(0.0, |worst: f64, operation| {
        let mut end = 0;
        let arrays = [false, false, true].map(|is_result| {
            let broadcasts = !is_result && random.one_in(2);
            let first =
                if broadcasts && random.one_in(2) { random.within(0..=shape.len()) } else { 0 };
            let shape = Vec::from_iter(
                shape[first..]
                    .iter()
                    .map(|&length| if broadcasts && random.one_in(2) { 1 } else { length }),
            );
            let is_complex = is_complex && (is_result || !random.one_in(3));
            let start = end + GUARD + random.within(0..=3);
            end = start + (shape.iter().product::<usize>() << usize::from(is_complex));
            Array { shape, is_complex, reals: start..end }
        });
        let mut before = Vec::from_iter((0..end + GUARD).map(T::sentinel));
        for array in &arrays[..2 + usize::from(operation.reads_result())] {
            before[array.reals.clone()].fill_with(|| T::narrow(random.uniform(-2.0, 2.0)));
        }
        // These use every bit of the precision, so that a backend which rounds them is caught.
        let mut part = |choices: &[f64]| T::narrow(random.pick(choices)).widen();
        let constant =
            Complex::new(part(&[1.0, -0.7, 2.3]), if is_complex { part(&[0.0, 1.6]) } else { 0.0 });
        let trial = Trial { device, operation, constant, arrays, on_host: random.one_in(3) };
        let after = trial.run(&before).map_err(Failure::refused)?;
        Ok(worst.max(trial.audit(&before, &after)?))
    })
}

impl Trial<'_> {
    fn run<T: Scalar>(&self, before: &[T]) -> Result<Vec<T>> {
        match self.arrays.each_ref().map(|array| array.is_complex) {
            [_, _, false] => self.run_as::<T, T, T, T>(before),
            [false, false, true] => self.run_as::<T, T, T, Complex<T>>(before),
            [false, true, true] => self.run_as::<T, T, Complex<T>, Complex<T>>(before),
            [true, false, true] => self.run_as::<T, Complex<T>, T, Complex<T>>(before),
            [true, true, true] => self.run_as::<T, Complex<T>, Complex<T>, Complex<T>>(before),
        }
    }

    fn run_as<T: Scalar, X: Element, Y: Element, R: Element>(
        &self,
        before: &[T],
    ) -> Result<Vec<T>> {
        let (queue, [x, y, result]) = (&self.device.create_queue()?, &self.arrays);
        let parts = [self.constant.re, self.constant.im].map(T::narrow);
        let constant = (self.constant, cast_slice::<T, R>(&parts)[0]);
        if self.on_host {
            let mut after = before.to_vec();
            let mut target =
                shaped(cast_slice_mut::<T, R>(&mut after[result.reals.clone()]), &result.shape);
            let x = shaped(cast_slice::<T, X>(&before[x.reals.clone()]), &x.shape);
            let y = shaped(cast_slice::<T, Y>(&before[y.reals.clone()]), &y.shape);
            return self.operation.run(queue, constant, &x, &y, &mut target).map(|()| after);
        }
        let memory = self.device.upload(before)?;
        // SAFETY: the arrays are disjoint parts of `memory`, which outlives them and is not used until their work has ended.
        unsafe {
            let (x, y) = (
                self.wrapped::<T, X>(memory.address(), x)?,
                self.wrapped::<T, Y>(memory.address(), y)?,
            );
            self.operation.run(
                queue,
                constant,
                &x,
                &y,
                &mut self.wrapped::<T, R>(memory.address(), result)?,
            )?;
        }
        queue.synchronize()?;
        memory.to_vec()
    }

    /// # Safety
    /// As for [`Device::wrap_buffer`], on that array's part of `memory`.
    unsafe fn wrapped<'a, T, E: Element>(
        &self,
        memory: *mut T,
        array: &'a Array,
    ) -> Result<Shaped<anyfft::Buffer<E>, &'a [usize]>> {
        let start = memory.wrapping_add(array.reals.start).cast();
        // SAFETY: the caller keeps the same contract.
        unsafe { self.device.wrap_buffer(start, array.shape.iter().product()) }
            .map(|it| shaped(it, &array.shape[..]))
    }

    fn audit<T: Scalar>(&self, before: &[T], after: &[T]) -> Result<f64, Failure> {
        let (Self { operation, constant, arrays, .. }, result) = (self, &self.arrays[2]);
        let fail = |violation, detail: String| {
            Err(Failure::new(violation, format!("{operation:?} of {arrays:?}: {detail}")))
        };
        let is_stray =
            |at: &usize| before[*at].bits() != after[*at].bits() && !result.reals.contains(at);
        if let Some(at) = (0..before.len()).find(is_stray) {
            let is_input = arrays.iter().any(|array| array.reals.contains(&at));
            return fail(
                if is_input { Violation::InputChanged } else { Violation::GuardWritten },
                format!("real {at} was written"),
            );
        }
        if let Some(at) =
            result.reals.clone().find(|&at| after[at].bits() == T::sentinel(at).bits())
        {
            return fail(Violation::Unwritten, format!("real {at} holds its sentinel"));
        }
        let mut worst = 0.0;
        for ordinal in 0..result.shape.iter().product() {
            let [x, y, old] =
                arrays.each_ref().map(|array| array.at(before, &result.shape, ordinal));
            let ([first, second], found) =
                (operation.terms([*constant, x, y, old]), result.at(after, &result.shape, ordinal));
            let allowed = 2.0 * T::PRECISION.epsilon() * (first.norm() + second.norm())
                + T::smallest_subnormal();
            let share = (found - first - second).norm() / allowed;
            if share.is_nan() || share > 1.0 {
                return fail(
                    Violation::Inaccurate,
                    format!("element {ordinal} is {found:e}, not {:e}", first + second),
                );
            }
            worst = share.max(worst);
        }
        Ok(worst)
    }
}
