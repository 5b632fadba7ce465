//! The channel shuffle of a view.

use ndarray::{Array, ArrayRef, Dimension};

use super::axes::{AxisIndex, resolve_axis};
use super::job::Job;
use super::request::Operation;
use super::resources::Resources;
use super::storage::{check_output_shape, zeros};
use crate::{Descriptor, Device, Element, Norm, Result};

/// A [`shuffle`] or [`shuffle_backward`] that has not run yet.
#[derive(Debug, Clone)]
#[must_use = "nothing runs until `run` or `run_into` is called"]
pub struct Shuffle<'a, A, D: Dimension> {
    input: &'a ArrayRef<A, D>,
    axis: isize,
    group_size: usize,
    is_backward: bool,
    resources: Resources<'a>,
}

/// Deals out the groups along `axis`, as [`Descriptor::shuffle`] defines it. A negative axis counts
/// from the end.
///
/// ```
/// # use {anyfft::array::shuffle, ndarray::array};
/// let channels = array![0.0, 1.0, 2.0, 3.0, 4.0, 5.0];
/// assert_eq!(shuffle(&channels, 0, 3).run()?, array![0.0, 3.0, 1.0, 4.0, 2.0, 5.0]);
/// # Ok::<(), anyfft::Error>(())
/// ```
pub fn shuffle<A: Element, D: Dimension>(
    input: &ArrayRef<A, D>,
    axis: impl AxisIndex,
    group_size: usize,
) -> Shuffle<'_, A, D> {
    Shuffle {
        input,
        axis: axis.signed(),
        group_size,
        is_backward: false,
        resources: Resources::DEFAULT,
    }
}

/// Undoes the [`shuffle`] with the same arguments, and so also carries its gradient back.
///
/// ```
/// # use {anyfft::array::shuffle_backward, ndarray::array};
/// let dealt = array![0.0, 3.0, 1.0, 4.0, 2.0, 5.0];
/// assert_eq!(shuffle_backward(&dealt, 0, 3).run()?, array![0.0, 1.0, 2.0, 3.0, 4.0, 5.0]);
/// # Ok::<(), anyfft::Error>(())
/// ```
pub fn shuffle_backward<A: Element, D: Dimension>(
    input: &ArrayRef<A, D>,
    axis: impl AxisIndex,
    group_size: usize,
) -> Shuffle<'_, A, D> {
    Shuffle { is_backward: true, ..shuffle(input, axis, group_size) }
}

impl<'a, A: Element, D: Dimension> Shuffle<'a, A, D> {
    /// Runs on `device`.
    ///
    /// ```
    /// # use {anyfft::{Device, array::shuffle}, ndarray::array};
    /// let (device, x) = (Device::best()?, array![0.0_f32, 1.0, 2.0, 3.0]);
    /// assert_eq!(shuffle(&x, 0, 2).on(&device).run()?, array![0.0, 2.0, 1.0, 3.0]);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    pub fn on(mut self, device: &'a Device) -> Self {
        self.resources.device = Some(device);
        self
    }

    /// The most CPU threads to use. The default is 1; 0 is one for each core.
    ///
    /// ```
    /// # use {anyfft::array::shuffle, ndarray::Array4};
    /// let features = Array4::<f32>::ones((2, 24, 56, 56));
    /// assert_eq!(shuffle(&features, 1, 3).threads(0).run()?, features);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    pub fn threads(mut self, threads: usize) -> Self {
        self.resources.threads = threads;
        self
    }

    /// Gives the result as a new array.
    ///
    /// ```
    /// # use {anyfft::array::shuffle, ndarray::array};
    /// let error = shuffle(&array![0.0, 1.0, 2.0], 0, 2).run().unwrap_err();
    /// assert_eq!(error.to_string(), "invalid group size `2`: must divide the axis's length, 3");
    /// ```
    pub fn run(&self) -> Result<Array<A, D>> {
        let mut output = zeros(self.input.raw_dim())?;
        self.run_into(&mut output).map(|()| output)
    }

    /// Writes the result to `output`, which must have the input's shape.
    ///
    /// ```
    /// # use {anyfft::array::shuffle, ndarray::{Array1, array}};
    /// let mut dealt = Array1::zeros(4);
    /// shuffle(&array![0.0, 1.0, 2.0, 3.0], -1, 2).run_into(&mut dealt)?;
    /// assert_eq!(dealt, array![0.0, 2.0, 1.0, 3.0]);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    pub fn run_into(&self, output: &mut ArrayRef<A, D>) -> Result<()> {
        let &Self { input, axis, group_size, is_backward, resources } = self;
        let axis = resolve_axis(axis, input.ndim())?;
        check_output_shape(output.shape(), input.shape())?;
        if input.is_empty() {
            return Descriptor::shuffle::<A>(input.shape(), axis, group_size).map(drop);
        }
        let operation = Operation::Shuffle { group_size, is_backward, is_complex: A::IS_COMPLEX };
        Job { operation, axes: &[axis], lengths: None, norm: Norm::None, resources }
            .run(input, output)
    }
}
