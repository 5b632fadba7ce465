//! Convolution as a product of spectra.

use ndarray::{Array, ArrayRef, Dimension, Slice};

use super::axes::{AxisIndex, PerAxis, named_axes, resolve_axes};
use super::job::Resources;
use super::storage::{check_output_shape, zeros};
use super::transform::{DefaultAxes, Direction, Family};
use super::{Scalar, Transform, next_fast_real_len};
use crate::{Complex, Device, Error, Result};

fft_core::named_enum! {
    /// How much of a convolution of lengths `m` and `n` is kept.
    #[derive(Default)]
    pub enum Mode as "mode" {
        /// All `m + n - 1` points.
        #[default]
        Full = "full",
        /// The middle, in the first input's shape.
        Same = "same",
        /// The `|m - n| + 1` points that need no padding. One input must be at least as long as the
        /// other along every convolved axis.
        Valid = "valid",
    }
}

/// An [`fftconvolve`] that has not run yet.
#[derive(Debug, Clone)]
#[must_use = "nothing runs until `run` or `run_into` is called"]
pub struct Convolution<'a, A, D: Dimension> {
    inputs: [&'a ArrayRef<A, D>; 2],
    mode: Mode,
    axes: Option<PerAxis<isize>>,
    resources: Resources<'a>,
}

/// The convolution of two arrays of one rank, along every axis, as in `scipy.signal`.
///
/// ```
/// # use {anyfft::array::fftconvolve, ndarray::array};
/// let product = fftconvolve(&array![1.0, 2.0, 3.0], &array![1.0, 1.0]).run()?;
/// assert_eq!(product.round(), array![1.0, 3.0, 5.0, 3.0]);
/// # Ok::<(), anyfft::Error>(())
/// ```
pub fn fftconvolve<'a, A: Scalar, D: Dimension>(
    first: &'a ArrayRef<A, D>,
    second: &'a ArrayRef<A, D>,
) -> Convolution<'a, A, D> {
    let (mode, resources) = (Mode::Full, Resources::DEFAULT);
    Convolution { inputs: [first, second], mode, axes: None, resources }
}

struct Shapes<D> {
    /// Those along which neither input is a single point, which would only be broadcast.
    axes: PerAxis<usize>,
    full: D,
    output: D,
}

impl<D: Dimension> Shapes<D> {
    /// Where the output starts within the full convolution.
    fn start(&self, axis: usize) -> usize {
        (self.full[axis] - self.output[axis]) / 2
    }
}

impl<'a, A: Scalar, D: Dimension> Convolution<'a, A, D> {
    /// How much of the result to keep. The default is all.
    ///
    /// ```
    /// # use {anyfft::array::{Mode, fftconvolve}, ndarray::array};
    /// let sums = fftconvolve(&array![1.0, 2.0, 3.0], &array![1.0, 1.0]).mode(Mode::Valid).run()?;
    /// assert_eq!(sums.round(), array![3.0, 5.0]);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    pub fn mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// Convolves along this axis only. A negative one counts from the end.
    ///
    /// ```
    /// # use {anyfft::array::fftconvolve, ndarray::Array2};
    /// let x = Array2::<f32>::ones((4, 3));
    /// assert_eq!(fftconvolve(&x, &x).axis(0).run()?.dim(), (7, 3));
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    pub fn axis(self, axis: impl AxisIndex) -> Self {
        self.axes([axis])
    }

    /// Convolves along these axes only, and broadcasts along the others.
    ///
    /// ```
    /// # use {anyfft::array::fftconvolve, ndarray::array};
    /// let (signals, filter) = (array![[1.0, 2.0], [3.0, 4.0]], array![[1.0, -1.0]]);
    /// let filtered = fftconvolve(&signals, &filter).axes([-1]).run()?;
    /// assert_eq!(filtered.round(), array![[1.0, 1.0, -2.0], [3.0, 1.0, -4.0]]);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    pub fn axes(self, axes: impl IntoIterator<Item: AxisIndex>) -> Self {
        Self { axes: named_axes(axes), ..self }
    }

    /// Runs the three transforms on `device`.
    ///
    /// ```
    /// # use {anyfft::{Device, array::fftconvolve}, ndarray::array};
    /// let (device, x) = (Device::best()?, array![1.0_f32, 1.0]);
    /// assert_eq!(fftconvolve(&x, &x).on(&device).run()?.round(), array![1.0, 2.0, 1.0]);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    pub fn on(mut self, device: &'a Device) -> Self {
        self.resources.device = Some(device);
        self
    }

    /// The most CPU threads that the transforms use. The default is 1; 0 is one for each core.
    ///
    /// ```
    /// # use {anyfft::array::fftconvolve, ndarray::Array2};
    /// let (image, blur) = (Array2::<f32>::ones((480, 640)), Array2::ones((9, 9)));
    /// assert_eq!(fftconvolve(&image, &blur).threads(0).run()?[[100, 100]].round(), 81.0);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    pub fn threads(mut self, threads: usize) -> Self {
        self.resources.threads = threads;
        self
    }

    /// Gives the result as a new array.
    ///
    /// ```
    /// # use {anyfft::{Complex, array::fftconvolve}, ndarray::array};
    /// let i = array![Complex::<f64>::I];
    /// assert_eq!(fftconvolve(&i, &i).run()?, array![Complex::from(-1.0)]);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    pub fn run(&self) -> Result<Array<A, D>> {
        let mut output = zeros(self.shapes()?.output)?;
        self.run_into(&mut output).map(|()| output)
    }

    /// Writes the result to `output`, which must have its shape.
    ///
    /// ```
    /// # use {anyfft::array::{Mode, fftconvolve}, ndarray::{Array1, array}};
    /// let (x, mut smooth) = (array![1.0, 2.0, 3.0], Array1::zeros(3));
    /// fftconvolve(&x, &array![1.0, 1.0, 1.0]).mode(Mode::Same).run_into(&mut smooth)?;
    /// assert_eq!(smooth.round(), array![3.0, 6.0, 5.0]);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    pub fn run_into(&self, output: &mut ArrayRef<A, D>) -> Result<()> {
        let shapes = self.shapes()?;
        check_output_shape(output.shape(), shapes.output.slice())?;
        let periods = shapes.axes.iter().map(|&axis| self.period(&shapes, axis));
        let periods = periods.collect::<Result<PerAxis<_>>>()?;
        let [there, back] = match A::IS_COMPLEX || periods.is_empty() {
            true => [Family::Complex; 2],
            false => [Family::RealToHermitian, Family::HermitianToReal],
        };
        let along = (&shapes.axes[..], &periods[..]);
        let [first, second] =
            self.inputs.map(|it| self.transform(it, there, Direction::Forward, along));
        let product: Array<Complex<A::Real>, D> = multiply(first?, second?)?;
        let circular: Array<A, D> = self.transform(&product, back, Direction::Inverse, along)?;
        output.assign(&circular.slice_each_axis(|it| {
            let (start, length) = (shapes.start(it.axis.index()), shapes.output[it.axis.index()]);
            Slice::from(start..start + length)
        }));
        Ok(())
    }

    fn transform<I: Scalar, O: Scalar<Real = I::Real>>(
        &self,
        input: &ArrayRef<I, D>,
        family: Family,
        direction: Direction,
        (axes, periods): (&[usize], &[usize]),
    ) -> Result<Array<O, D>> {
        let mut transform = Transform::new(input, family, direction, DefaultAxes::All);
        transform.resources = self.resources;
        transform.axes(axes).lengths(periods).run()
    }

    /// A fast, even length at which only points that are dropped wrap round.
    fn period(&self, shapes: &Shapes<D>, axis: usize) -> Result<usize> {
        let inputs = self.inputs.map(|input| input.shape()[axis]);
        let least = inputs.into_iter().fold(shapes.full[axis] - shapes.start(axis), usize::max);
        Ok(next_fast_real_len(least.div_ceil(2))?.saturating_mul(2))
    }

    fn shapes(&self) -> Result<Shapes<D>> {
        let [first, second] = self.inputs.map(|input| input.shape());
        let refuse = |rule: String| {
            Err(Error::invalid("input shapes", format_args!("{first:?} and {second:?}"), rule))
        };
        if first.len() != second.len() {
            return refuse("must have the same rank".into());
        }
        if first.contains(&0) || second.contains(&0) {
            return refuse("must not be empty".into());
        }
        if self.axes.as_ref().is_some_and(|axes| axes.is_empty()) {
            return Err(Error::invalid("axes", "[]", "a convolution needs at least one"));
        }
        let named = resolve_axes(self.axes.as_deref(), first.len(), first.len())?;
        let mut axes = PerAxis::new();
        let (mut full, mut valid) = (self.inputs[0].raw_dim(), self.inputs[0].raw_dim());
        for (axis, (&m, &n)) in first.iter().zip(second).enumerate() {
            let is_broadcast = m == 1 || n == 1;
            if is_broadcast || named.contains(&axis) {
                (full[axis], valid[axis]) = (m + n - 1, m.abs_diff(n) + 1);
                axes.extend((!is_broadcast).then_some(axis));
            } else if m != n {
                return refuse(format!(
                    "must agree or be 1 along axis {axis}, which is not convolved"
                ));
            }
        }
        let covers = |long: &[usize], short: &[usize]| axes.iter().all(|&it| long[it] >= short[it]);
        let output = match self.mode {
            Mode::Full => full.clone(),
            Mode::Same => self.inputs[0].raw_dim(),
            Mode::Valid if covers(first, second) || covers(second, first) => valid,
            Mode::Valid => {
                return refuse("in mode `valid`, one must cover the other along every axis".into());
            }
        };
        Ok(Shapes { axes, full, output })
    }
}

/// With broadcasting, and in the larger array if that has the product's shape.
fn multiply<A: Scalar, D: Dimension>(a: Array<A, D>, b: Array<A, D>) -> Result<Array<A, D>> {
    let (mut product, other) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    let mut shape = product.raw_dim();
    shape.slice_mut().iter_mut().zip(other.shape()).for_each(|(m, &n)| *m = n.max(*m));
    if shape != product.raw_dim() {
        let narrow = std::mem::replace(&mut product, zeros(shape)?);
        product.assign(&narrow);
    }
    product.zip_mut_with(&other, |a, &b| *a *= b);
    Ok(product)
}
