//! A transform's options, and the shapes that follow from them.

mod compute;

use std::marker::PhantomData;

use ndarray::{Array, ArrayRef, Dimension};

use super::Scalar;
use super::axes::{AxisIndex, PerAxis, named_axes, resolve_axes};
use super::resources::Resources;
use super::storage::{check_output_shape, zeros};
use crate::{Device, Error, Norm, Result};

/// A transform of an array of `A` to one of `B`, which has not run yet.
///
/// [`fft`](super::fft), [`fft2`](super::fft2) and [`fftn`](super::fftn) differ only in their default
/// axes, and so do their relatives.
#[derive(Debug, Clone)]
#[must_use = "nothing runs until `run` or `run_into` is called"]
pub struct Transform<'a, A, B, D: Dimension> {
    input: &'a ArrayRef<A, D>,
    family: Family,
    direction: Direction,
    default_axes: DefaultAxes,
    axes: Option<PerAxis<isize>>,
    /// An entry of `None` stands for the input's own length.
    lengths: Option<PerAxis<Option<usize>>>,
    norm: Norm,
    orthogonalizes: Option<bool>,
    resources: Resources<'a>,
    output: PhantomData<B>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    Complex,
    RealToHermitian,
    HermitianToReal,
    /// With its type, which is checked when it runs.
    Cosine(u8),
    Sine(u8),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Forward,
    Inverse,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum DefaultAxes {
    Last(usize),
    /// Or as many of the last as there are lengths.
    All,
}

struct Shapes<D> {
    axes: PerAxis<usize>,
    /// What the input is truncated or padded to.
    input: D,
    output: D,
}

impl<'a, A: Scalar, B: Scalar<Real = A::Real>, D: Dimension> Transform<'a, A, B, D> {
    #[inline]
    pub(super) fn new(
        input: &'a ArrayRef<A, D>,
        family: Family,
        direction: Direction,
        default_axes: DefaultAxes,
    ) -> Self {
        Self {
            input,
            family,
            direction,
            default_axes,
            axes: None,
            lengths: None,
            norm: Norm::Backward,
            orthogonalizes: None,
            resources: Resources::DEFAULT,
            output: PhantomData,
        }
    }

    /// Transforms along this axis. A negative one counts from the end.
    ///
    /// ```
    /// # use {anyfft::array::rfft, ndarray::{Array2, Axis}};
    /// let x = Array2::<f32>::ones((8, 3));
    /// assert_eq!(rfft(&x).axis(-2).run()?.dim(), (5, 3));
    /// assert_eq!(rfft(&x).axis(Axis(1)).run()?.dim(), (8, 2));
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    #[inline]
    pub fn axis(self, axis: impl AxisIndex) -> Self {
        self.axes([axis])
    }

    /// Transforms along these axes, none of them twice. A real transform halves the last one named.
    ///
    /// ```
    /// # use {anyfft::array::rfftn, ndarray::Array3};
    /// let x = Array3::<f32>::ones((8, 3, 6));
    /// assert_eq!(rfftn(&x).axes([2, 0]).run()?.dim(), (5, 3, 6));
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    #[inline]
    pub fn axes(self, axes: impl IntoIterator<Item: AxisIndex>) -> Self {
        Self { axes: named_axes(axes), ..self }
    }

    /// The transform's length, for which the input is cut short or padded with zeros. That of a real
    /// transform is the real side's.
    ///
    /// ```
    /// # use {anyfft::array::{irfft, rfft}, ndarray::array};
    /// let spectrum = rfft(&array![1.0, 2.0, 3.0]).length(7).run()?;
    /// assert_eq!(spectrum.len(), 4);
    /// assert_eq!(irfft(&spectrum).length(7).run()?.len(), 7);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    #[inline]
    pub fn length(self, length: usize) -> Self {
        self.lengths([length])
    }

    /// A [`length`](Self::length) for each axis. An N-D function that is given no axes takes as many
    /// of the last ones.
    ///
    /// ```
    /// # use {anyfft::array::fftn, ndarray::Array3};
    /// let x = Array3::<f64>::ones((2, 3, 6));
    /// assert_eq!(fftn(&x).lengths([8, 4]).run()?.dim(), (2, 8, 4));
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    #[inline]
    pub fn lengths(self, lengths: impl AsRef<[usize]>) -> Self {
        self.lengths_or_own(lengths.as_ref().iter().copied().map(Some))
    }

    /// For bindings. `None` is Python's -1: the input's own length along that axis.
    #[doc(hidden)]
    #[inline]
    pub fn lengths_or_own(self, lengths: impl IntoIterator<Item = Option<usize>>) -> Self {
        let mut all = PerAxis::new();
        lengths.into_iter().for_each(|length| all.push(length));
        Self { lengths: Some(all), ..self }
    }

    /// Which direction divides by the number of points. The default is [`Norm::Backward`], which is
    /// what Python's `None` means; [`Norm::None`] scales neither. With [`Norm::Ortho`], cosine and sine
    /// transforms also reweight their end points, which makes their matrices orthogonal.
    ///
    /// ```
    /// # use {anyfft::{Norm, array::fft}, ndarray::array};
    /// let mean = fft(&array![1.0, 2.0, 3.0, 6.0]).norm(Norm::Forward).run()?[0];
    /// assert_eq!(mean.re, 3.0);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    #[inline]
    pub fn norm(self, norm: Norm) -> Self {
        Self { norm, ..self }
    }

    /// SciPy's `orthogonalize`: whether a cosine or sine transform weights its end points, which makes its matrix
    /// orthogonal. By default it does just when the norm is `Ortho`. A Fourier transform's matrix always is.
    ///
    /// ```
    /// # use {anyfft::array::dct, ndarray::array};
    /// let spectrum = dct(&array![1.0_f64, 1.0], 2).orthogonalize(true).run()?;
    /// assert!((spectrum[0] - 8.0_f64.sqrt()).abs() < 1e-12);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    #[inline]
    pub fn orthogonalize(self, orthogonalizes: bool) -> Self {
        Self { orthogonalizes: Some(orthogonalizes), ..self }
    }

    #[doc(hidden)]
    #[inline]
    pub fn with_resources(self, resources: Resources<'a>) -> Self {
        Self { resources, ..self }
    }

    /// The shape of the result, which [`run_into`](Self::run_into) needs.
    ///
    /// ```
    /// # use {anyfft::array::rfft, ndarray::{Array2, Ix2}};
    /// assert_eq!(rfft(&Array2::<f32>::zeros((3, 8))).output_shape()?, Ix2(3, 5));
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    pub fn output_shape(&self) -> Result<D> {
        Ok(self.shapes()?.output)
    }

    /// Runs on `device`. If that has memory of its own, the arrays are copied there and back.
    ///
    /// ```
    /// # use {anyfft::{Device, array::fft}, ndarray::array};
    /// let device = Device::best()?;
    /// assert_eq!(fft(&array![1.0_f32, 2.0]).on(&device).run()?[1].re, -1.0);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    #[inline]
    pub fn on(mut self, device: &'a Device) -> Self {
        self.resources.device = Some(device);
        self
    }

    /// The most CPU threads to use. The default is 1; 0 is one for each core.
    ///
    /// ```
    /// # use {anyfft::array::fft2, ndarray::Array2};
    /// let image = Array2::<f32>::ones((512, 512));
    /// assert_eq!(fft2(&image).threads(0).run()?[[0, 0]].re, 512.0 * 512.0);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    #[inline]
    pub fn threads(mut self, threads: usize) -> Self {
        self.resources.threads = threads;
        self
    }

    /// Gives the result as a new array.
    ///
    /// ```
    /// # use {anyfft::array::dct, ndarray::array};
    /// assert_eq!(dct(&array![1.0, 2.0], 1).run()?, array![3.0, -1.0]);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    #[inline]
    pub fn run(&self) -> Result<Array<B, D>> {
        let shapes = self.shapes()?;
        let mut output = zeros(shapes.output.clone())?;
        self.compute(&shapes, &mut output)?;
        Ok(output)
    }

    /// Writes the result to `output`, which must have its shape.
    ///
    /// ```
    /// # use {anyfft::array::dct, ndarray::{Array2, array}};
    /// let mut table = Array2::zeros((2, 2));
    /// dct(&array![1.0, 2.0], 1).run_into(&mut table.column_mut(1))?;
    /// assert_eq!(table, array![[0.0, 3.0], [0.0, -1.0]]);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    #[inline]
    pub fn run_into(&self, output: &mut ArrayRef<B, D>) -> Result<()> {
        let shapes = self.shapes()?;
        check_output_shape(output.shape(), shapes.output.slice())?;
        self.compute(&shapes, output)
    }

    // Inlined, since moving the result would take as long as working it out.
    #[inline(always)]
    fn shapes(&self) -> Result<Shapes<D>> {
        let (rank, lengths) = (self.input.ndim(), self.lengths.as_deref());
        let default_count = match self.default_axes {
            DefaultAxes::Last(count) => count,
            DefaultAxes::All => lengths.map_or(rank, |lengths| lengths.len().min(rank)),
        };
        let axes = resolve_axes(self.axes.as_deref(), default_count, rank)?;
        if let Some(lengths) = lengths.filter(|lengths| lengths.len() != axes.len()) {
            let rule = format!("must have one entry for each of the {} axes", axes.len());
            let signed = lengths.iter().map(|length| length.map_or(-1, |length| length as i128));
            let lengths = Vec::from_iter(signed);
            return Err(Error::invalid("lengths", format_args!("{lengths:?}"), rule));
        }
        let is_real = matches!(self.family, Family::RealToHermitian | Family::HermitianToReal);
        if is_real && axes.is_empty() {
            return Err(Error::invalid("axes", "[]", "a real transform needs at least one"));
        }

        let mut shapes = [self.input.raw_dim(), self.input.raw_dim()];
        let [input, output] = shapes.each_mut().map(D::slice_mut);
        for (position, &axis) in axes.iter().enumerate() {
            let family = if position + 1 == axes.len() { self.family } else { Family::Complex };
            let default = match family {
                Family::HermitianToReal => 2 * input[axis].saturating_sub(1),
                _ => input[axis],
            };
            let length =
                lengths.map_or(default, |lengths| lengths[position].unwrap_or(input[axis]));
            let least = if self.family == Family::Cosine(1) { 2 } else { 1 };
            if length < least {
                let rule = format!("must be at least {least} along axis {axis}");
                return Err(Error::invalid("transform length", length, rule));
            }
            (input[axis], output[axis]) = match family {
                Family::RealToHermitian => (length, length / 2 + 1),
                Family::HermitianToReal => (length / 2 + 1, length),
                _ => (length, length),
            };
        }
        let [input, output] = shapes;
        Ok(Shapes { axes, input, output })
    }
}
