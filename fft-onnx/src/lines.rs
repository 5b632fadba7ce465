//! What a DFT comes down to: transforms along one axis of a 3-D view.

use anyfft::array::{Float, Scalar, Transform, fft, ifft, irfft, rfft};
use anyfft::{Complex, Device};
use bytemuck::{cast_slice, cast_slice_mut};
use ndarray::{ArrayView3, ArrayViewMut3, Ix3, ShapeBuilder};

use crate::Result;

/// What a node computes along an axis, and where.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Method<'a> {
    pub is_inverse: bool,
    pub is_onesided: bool,
    pub device: Option<&'a Device>,
    pub threads: usize,
}

/// Where the input's lines lie, counted in its real or complex numbers. The output is packed.
pub(crate) struct Lines {
    pub shape: [usize; 3],
    pub strides: [usize; 3],
    pub axis: usize,
    pub length: usize,
    pub is_complex: bool,
}

impl Method<'_> {
    pub const TWO_SIDED: Self =
        Self { is_inverse: false, is_onesided: false, device: None, threads: 1 };

    /// The input's last dimension, if only one will do.
    pub fn input_parts(&self) -> Option<usize> {
        self.is_onesided.then_some(if self.is_inverse { 2 } else { 1 })
    }

    pub fn output_parts(&self) -> usize {
        if self.is_onesided && self.is_inverse { 1 } else { 2 }
    }

    pub fn output_length(&self, length: usize) -> usize {
        if self.is_onesided && !self.is_inverse { length / 2 + 1 } else { length }
    }

    pub fn run<T: Float>(&self, lines: &Lines, input: &[T], output: &mut [T]) -> Result<()> {
        match (self.is_onesided, self.is_inverse) {
            (true, false) => self.finish(rfft(&lines.view::<T>(input)), lines, output),
            (true, true) => self.finish(irfft(&lines.view::<Complex<T>>(input)), lines, output),
            _ if lines.is_complex => self.two_sided::<Complex<T>>(lines, input, output),
            _ => self.two_sided::<T>(lines, input, output),
        }
    }

    fn two_sided<A: Scalar>(
        &self,
        lines: &Lines,
        input: &[A::Real],
        output: &mut [A::Real],
    ) -> Result<()> {
        let input = lines.view::<A>(input);
        self.finish(if self.is_inverse { ifft(&input) } else { fft(&input) }, lines, output)
    }

    fn finish<A: Scalar, B: Scalar<Real = A::Real>>(
        &self,
        transform: Transform<'_, A, B, Ix3>,
        lines: &Lines,
        output: &mut [A::Real],
    ) -> Result<()> {
        let mut shape = lines.shape;
        shape[lines.axis] = self.output_length(lines.length);
        let mut output = ArrayViewMut3::from_shape(shape, cast_slice_mut(output))
            .expect("the node checked the output's length");
        let transform =
            transform.axis(lines.axis as isize).length(lines.length).threads(self.threads);
        match self.device {
            Some(device) => transform.on(device).run_into(&mut output),
            None => transform.run_into(&mut output),
        }
    }
}

impl Lines {
    pub fn packed(shape: [usize; 3], axis: usize, length: usize, is_complex: bool) -> Self {
        let strides = if shape.contains(&0) { [0; 3] } else { [shape[1] * shape[2], shape[2], 1] };
        Self { shape, strides, axis, length, is_complex }
    }

    fn view<'a, A: Scalar>(&self, input: &'a [A::Real]) -> ArrayView3<'a, A> {
        ArrayView3::from_shape(self.shape.strides(self.strides), cast_slice(input))
            .expect("the node checked the input's length")
    }
}
