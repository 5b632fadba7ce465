//! Convolution and correlation, as a filter whose kernel is the smaller of two arrays.

use ndarray::{Array, ArrayRef, ArrayViewD, Axis, Dimension, IxDyn, Slice};

use super::Scalar;
use super::axes::{AxisIndex, PerAxis, named_axes, resolve_axes};
use super::resources::Resources;
use super::storage::{check_output_shape, zeros};
use crate::{Descriptor, Device, Error, Filter, Mode, Response, Result};

/// An [`fftconvolve`] or a [`correlate`] that has not run yet.
#[derive(Debug, Clone)]
#[must_use = "nothing runs until `run` or `run_into` is called"]
pub struct Convolution<'a, A, D: Dimension> {
    inputs: [&'a ArrayRef<A, D>; 2],
    correlates: bool,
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
    Convolution { inputs: [first, second], correlates: false, mode, axes: None, resources }
}

/// Their cross-correlation, as in `scipy.signal`: the convolution with `second` reversed and conjugated.
///
/// ```
/// # use {anyfft::array::correlate, ndarray::array};
/// let lags = correlate(&array![1.0, 2.0, 3.0], &array![1.0, 10.0]).run()?;
/// assert_eq!(lags.round(), array![10.0, 21.0, 32.0, 3.0]);
/// # Ok::<(), anyfft::Error>(())
/// ```
pub fn correlate<'a, A: Scalar, D: Dimension>(
    first: &'a ArrayRef<A, D>,
    second: &'a ArrayRef<A, D>,
) -> Convolution<'a, A, D> {
    Convolution { correlates: true, ..fftconvolve(first, second) }
}

struct Shapes<D> {
    /// Those along which neither input is a single point, which would only be broadcast.
    axes: PerAxis<usize>,
    /// Those that the user named, or else all.
    named: PerAxis<usize>,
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

    /// Runs on `device`.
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

    /// The most CPU threads to use. The default is 1; 0 is one for each core.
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

    #[doc(hidden)]
    pub fn with_resources(self, resources: Resources<'a>) -> Self {
        Self { resources, ..self }
    }

    /// The shape of the result, which [`run_into`](Self::run_into) needs.
    ///
    /// ```
    /// # use {anyfft::array::fftconvolve, ndarray::{Ix1, array}};
    /// assert_eq!(fftconvolve(&array![1.0, 2.0], &array![1.0, 1.0]).output_shape()?, Ix1(3));
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    pub fn output_shape(&self) -> Result<D> {
        Ok(self.shapes()?.output)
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
        let mut output = zeros(self.output_shape()?)?;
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
        let [first, mut second] = self.inputs.map(|input| input.view().into_dyn());
        let mut conjugate;
        if self.correlates {
            shapes.named.iter().for_each(|&axis| second.invert_axis(Axis(axis)));
            if A::IS_COMPLEX {
                conjugate = self.resources.zeros(second.raw_dim())?;
                self.resources.copy_conjugate(&second, &mut conjugate)?;
                second = conjugate.view();
            }
        }
        // From here on the batch's axes come first. Along them, each input has what the output keeps, or one point.
        let batch = (0..output.ndim()).filter(|axis| !shapes.axes.contains(axis));
        let order = Vec::from_iter(batch.chain(shapes.axes.iter().copied()));
        let [first, second] = [&first, &second].map(|input| {
            let kept = input.slice_each_axis(|it| match it.axis.index() {
                axis if it.len == 1 || shapes.axes.contains(&axis) => Slice::from(..),
                axis => Slice::from(shapes.start(axis)..shapes.start(axis) + shapes.output[axis]),
            });
            kept.permuted_axes(&order[..])
        });
        let starts = Vec::from_iter(shapes.axes.iter().map(|&axis| shapes.start(axis)));
        filter(
            self.resources,
            [first, second],
            &starts,
            &mut output.view_mut().into_dyn().permuted_axes(order),
        )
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
        // SciPy's `correlate` counts an axis of one point here, and its `fftconvolve` does not.
        let counted = if self.correlates { &named } else { &axes };
        let covers =
            |long: &[usize], short: &[usize]| counted.iter().all(|&it| long[it] >= short[it]);
        let output = match self.mode {
            Mode::Full => full.clone(),
            Mode::Same => self.inputs[0].raw_dim(),
            Mode::Valid if covers(first, second) || covers(second, first) => valid,
            Mode::Valid => {
                return refuse("in mode `valid`, one must cover the other along every axis".into());
            }
        };
        Ok(Shapes { axes, named, full, output })
    }
}

/// Convolves along the last axes, for each of which `starts` has the first point to keep.
fn filter<A: Scalar>(
    resources: Resources<'_>,
    [first, second]: [ArrayViewD<'_, A>; 2],
    starts: &[usize],
    output: &mut ArrayRef<A, IxDyn>,
) -> Result<()> {
    let batch = output.ndim() - starts.len();
    if starts.is_empty() {
        return resources.copy(&first, output).and_then(|()| resources.multiply(&second, output));
    }
    let size =
        |array: &ArrayViewD<'_, A>| (array.shape()[batch..].iter().product::<usize>(), array.len());
    let [signal, kernel] =
        if size(&first) >= size(&second) { [first, second] } else { [second, first] };
    let shape = [&output.shape()[..batch], &signal.shape()[batch..]].concat();
    let signal = signal.broadcast(shape).expect("its batch is the output's, or one point");
    let (kernels, taps) = kernel.shape().split_at(batch);
    let lengths = &signal.shape()[batch..];
    let full = Vec::from_iter(lengths.iter().zip(taps).map(|(m, n)| m + n - 1));
    let descriptor = Descriptor::filter::<A>(full, Response::Convolution(taps.to_vec()))
        .input_extents(lengths.iter().map(|&length| 0..length))
        .output_extents(
            starts
                .iter()
                .zip(&output.shape()[batch..])
                .map(|(&start, length)| start..start + length),
        )
        .batch_axes(&output.shape()[..batch])
        .kernel_batch(kernels)
        .threads(resources.threads);
    let kernel = resources.packed(&kernel)?;
    resources.with_views(&signal, output, |device, views @ [input, output]| {
        let descriptor = (descriptor
            .input_distances(&input.strides[..batch])
            .input_strides(&input.strides[batch..]))
        .output_distances(&output.strides[..batch])
        .output_strides(&output.strides[batch..]);
        resources.execute(Filter::new(device, &descriptor, &kernel)?.call(), views)
    })
}
