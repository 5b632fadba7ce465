//! Moving the zero frequency to the middle, and back.

use ndarray::{Array, ArrayRef, ArrayView, ArrayViewMut, Axis, Dimension};

use super::axes::{AxisIndex, PerAxis, named_axes, resolve_axis};
use super::storage::{check_output_shape, collect};
use crate::Result;

/// An [`fftshift`] or [`ifftshift`] that has not run yet. It takes any element type, and no device.
#[derive(Debug, Clone)]
#[must_use = "nothing runs until `run` or `run_into` is called"]
pub struct Shift<'a, A, D: Dimension> {
    input: &'a ArrayRef<A, D>,
    is_inverse: bool,
    axes: Option<PerAxis<isize>>,
}

/// Rolls every axis so that the zero frequency lies in the middle.
///
/// ```
/// # use {anyfft::array::fftshift, ndarray::array};
/// assert_eq!(fftshift(&array![0, 1, 2, -2, -1]).run()?, array![-2, -1, 0, 1, 2]);
/// # Ok::<(), anyfft::Error>(())
/// ```
pub fn fftshift<A: Clone, D: Dimension>(input: &ArrayRef<A, D>) -> Shift<'_, A, D> {
    Shift { input, is_inverse: false, axes: None }
}

/// The inverse of [`fftshift`], from which it differs along axes of odd length.
///
/// ```
/// # use {anyfft::array::ifftshift, ndarray::array};
/// assert_eq!(ifftshift(&array![-2, -1, 0, 1, 2]).run()?, array![0, 1, 2, -2, -1]);
/// # Ok::<(), anyfft::Error>(())
/// ```
pub fn ifftshift<A: Clone, D: Dimension>(input: &ArrayRef<A, D>) -> Shift<'_, A, D> {
    Shift { input, is_inverse: true, axes: None }
}

impl<A: Clone, D: Dimension> Shift<'_, A, D> {
    /// Rolls only this axis. A negative one counts from the end.
    ///
    /// ```
    /// # use {anyfft::array::fftshift, ndarray::array};
    /// assert_eq!(fftshift(&array![[1, 2], [3, 4]]).axis(0).run()?, array![[3, 4], [1, 2]]);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    pub fn axis(self, axis: impl AxisIndex) -> Self {
        self.axes([axis])
    }

    /// Rolls only these axes.
    ///
    /// ```
    /// # use {anyfft::array::fftshift, ndarray::array};
    /// assert_eq!(fftshift(&array![[1, 2], [3, 4]]).axes([-1]).run()?, array![[2, 1], [4, 3]]);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    pub fn axes(self, axes: impl IntoIterator<Item: AxisIndex>) -> Self {
        Self { axes: named_axes(axes), ..self }
    }

    /// Gives the result as a new array.
    ///
    /// ```
    /// # use {anyfft::array::fftshift, ndarray::array};
    /// assert_eq!(fftshift(&array![[1, 2], [3, 4]]).run()?, array![[4, 3], [2, 1]]);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    pub fn run(&self) -> Result<Array<A, D>> {
        let filler = self.input.first().into_iter().flat_map(std::iter::repeat).cloned();
        let mut output = collect(self.input.raw_dim(), filler)?;
        self.run_into(&mut output).map(|()| output)
    }

    /// Writes the result to `output`, which must have the input's shape.
    ///
    /// ```
    /// # use {anyfft::array::fftshift, ndarray::array};
    /// let mut centred = array![0, 0, 0];
    /// fftshift(&array![0, 1, -1]).run_into(&mut centred)?;
    /// assert_eq!(centred, array![-1, 0, 1]);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    pub fn run_into(&self, output: &mut ArrayRef<A, D>) -> Result<()> {
        let shape = self.input.shape();
        let mut distances = PerAxis::from_elem(0, shape.len());
        let every_axis = PerAxis::from_iter(0..shape.len() as isize);
        for &axis in self.axes.as_ref().unwrap_or(&every_axis) {
            let axis = resolve_axis(axis, shape.len())?;
            let step = if self.is_inverse { shape[axis].div_ceil(2) } else { shape[axis] / 2 };
            distances[axis] = (distances[axis] + step) % shape[axis].max(1);
        }
        check_output_shape(output.shape(), shape)?;
        if !output.is_empty() {
            roll(self.input.view(), output.view_mut(), &distances);
        }
        Ok(())
    }
}

/// Moves each element on by `distances` along the first few axes, and round the end.
fn roll<A: Clone, D: Dimension>(
    source: ArrayView<'_, A, D>,
    mut target: ArrayViewMut<'_, A, D>,
    distances: &[usize],
) {
    let Some(axis) = distances.iter().rposition(|&distance| distance > 0) else {
        return target.assign(&source);
    };
    let staying = source.shape()[axis] - distances[axis];
    let (source_head, source_tail) = source.split_at(Axis(axis), staying);
    let (target_head, target_tail) = target.split_at(Axis(axis), distances[axis]);
    roll(source_tail, target_head, &distances[..axis]);
    roll(source_head, target_tail, &distances[..axis]);
}
