//! Element-wise arithmetic between transforms, on the device that has the data.

mod broadcast;
mod submit;

use broadcast::Term;
pub use broadcast::{Shaped, shaped};

use crate::{Complex, Element, Operand, OperandMut, Queue, Result};

/// # Arithmetic
///
/// These run on the queue's device, in order with its transforms. As for a [`Call`](crate::Call), they may return at once
/// if all their data is in buffers; host arrays are copied to a GPU and back.
///
/// - All the arrays have one precision. If the result is complex, any operand may be real.
/// - Shapes broadcast to the result's, as in NumPy. An array is 1-D unless it is [`shaped`], but one that has as many
///   elements as the result takes the result's shape.
///
/// ```
/// use anyfft::{Complex, Device, shaped};
///
/// let device = Device::best()?;
/// let queue = device.create_queue()?;
/// let (weights, field) = (device.upload(&[1.0_f32, 10.0])?, device.upload(&[Complex::new(0.0_f32, 1.0); 6])?);
/// let mut rows = device.zeros::<Complex<f32>>(6)?;
/// queue.multiply(&shaped(&weights, [2, 1]), &field, &mut shaped(&mut rows, [2, 3]))?;
/// queue.add_scaled(Complex::I, &field, &mut rows)?;
/// assert_eq!(rows.to_vec()?[5], Complex::new(-1.0, 10.0));
/// # Ok::<(), anyfft::Error>(())
/// ```
impl Queue {
    /// `result = value`
    pub fn fill<R: OperandMut + ?Sized>(&self, result: &mut R, value: R::Element) -> Result<()> {
        self.compute(widened(value), [None; 3], false, Term::of_mut(result))
    }

    /// `result = x`. From one buffer to another, it stays on the device.
    pub fn copy(
        &self,
        x: &(impl Operand + ?Sized),
        result: &mut (impl OperandMut + ?Sized),
    ) -> Result<()> {
        self.compute(Complex::ONE, [Some(Term::of(x)), None, None], false, Term::of_mut(result))
    }

    /// `x *= factor`
    pub fn scale(
        &self,
        factor: impl Into<Complex<f64>>,
        x: &mut (impl OperandMut + ?Sized),
    ) -> Result<()> {
        let x = Term::of_mut(x);
        self.compute(factor.into(), [Some(x), None, None], false, x)
    }

    /// `result = x·y`
    pub fn multiply(
        &self,
        x: &(impl Operand + ?Sized),
        y: &(impl Operand + ?Sized),
        result: &mut (impl OperandMut + ?Sized),
    ) -> Result<()> {
        self.compute(
            Complex::ONE,
            [Some(Term::of(x)), Some(Term::of(y)), None],
            false,
            Term::of_mut(result),
        )
    }

    /// `result = x·conj(y)`
    pub fn multiply_conjugate(
        &self,
        x: &(impl Operand + ?Sized),
        y: &(impl Operand + ?Sized),
        result: &mut (impl OperandMut + ?Sized),
    ) -> Result<()> {
        self.compute(
            Complex::ONE,
            [Some(Term::of(x)), Some(Term::of(y)), None],
            true,
            Term::of_mut(result),
        )
    }

    /// `y *= x`
    pub fn multiply_in_place(
        &self,
        x: &(impl Operand + ?Sized),
        y: &mut (impl OperandMut + ?Sized),
    ) -> Result<()> {
        let y = Term::of_mut(y);
        self.compute(Complex::ONE, [Some(Term::of(x)), Some(y), None], false, y)
    }

    /// `sum += x·y`
    pub fn multiply_add(
        &self,
        x: &(impl Operand + ?Sized),
        y: &(impl Operand + ?Sized),
        sum: &mut (impl OperandMut + ?Sized),
    ) -> Result<()> {
        let sum = Term::of_mut(sum);
        self.compute(Complex::ONE, [Some(Term::of(x)), Some(Term::of(y)), Some(sum)], false, sum)
    }

    /// `y += a·x`
    pub fn add_scaled(
        &self,
        a: impl Into<Complex<f64>>,
        x: &(impl Operand + ?Sized),
        y: &mut (impl OperandMut + ?Sized),
    ) -> Result<()> {
        let y = Term::of_mut(y);
        self.compute(a.into(), [Some(Term::of(x)), None, Some(y)], false, y)
    }

    /// `result = a·x + y`
    pub fn scaled_sum(
        &self,
        a: impl Into<Complex<f64>>,
        x: &(impl Operand + ?Sized),
        y: &(impl Operand + ?Sized),
        result: &mut (impl OperandMut + ?Sized),
    ) -> Result<()> {
        self.compute(
            a.into(),
            [Some(Term::of(x)), None, Some(Term::of(y))],
            false,
            Term::of_mut(result),
        )
    }
}

fn widened<E: Element>(value: E) -> Complex<f64> {
    let parts = bytemuck::bytes_of(&value).chunks(E::PRECISION.bytes());
    // SAFETY: each chunk is one aligned real of the element.
    let mut parts = parts.map(|part| unsafe { E::PRECISION.read(part.as_ptr()) });
    Complex::new(parts.next().unwrap_or(0.0), parts.next().unwrap_or(0.0))
}
