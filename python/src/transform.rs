//! The functions of `scipy.fft`.

use std::sync::atomic::{AtomicBool, Ordering};

use anyfft::array::binding::{self, Keeping, Resources};
use anyfft::array::ndarray::{Dimension, IxDyn};
use anyfft::array::{self, Float, Scalar, Transform};
use anyfft::{Complex, Device, Error, Norm, Plan, Precision, wisdom};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::devices::named_or_default;
use crate::error::Result;
use crate::home::Home;
use crate::tensor::Tensor;

/// The first call that is given it only plans, until it is sealed.
#[pyclass(frozen)]
pub struct KeptPlan {
    plan: binding::KeptPlan,
    device: Device,
    measures: bool,
    is_sealed: AtomicBool,
}

#[pymethods]
impl KeptPlan {
    #[new]
    fn new(py: Python<'_>, device: Option<&str>, measures: bool) -> Result<Self> {
        let plan = binding::KeptPlan::new(if measures { u64::MAX } else { 1 });
        let device = py.detach(|| named_or_default(device))?;
        Ok(Self { plan, device, measures, is_sealed: false.into() })
    }

    fn seal(&self, py: Python<'_>) {
        // The cache may hold an estimate of the same problem, which would hide the new wisdom from other calls.
        if self.measures {
            py.detach(wisdom::plan_afresh);
        }
        self.is_sealed.store(true, Ordering::Release);
    }

    fn explain(&self) -> String {
        let plans = Vec::from_iter(self.plan.plans().iter().map(Plan::explain));
        if plans.is_empty() { "nothing to transform".into() } else { plans.join("\n") }
    }
}

impl KeptPlan {
    fn keeping(&self) -> Keeping<'_> {
        match self.is_sealed.load(Ordering::Acquire) {
            true => Keeping::Using(&self.plan),
            false => Keeping::Making(&self.plan),
        }
    }
}

struct Request<'a, 'py> {
    home: &'a Home<'py>,
    resources: Resources<'a>,
    input: Tensor<'py>,
    lengths: Option<Vec<Option<usize>>>,
    axes: Option<Vec<isize>>,
    norm: Norm,
    /// A cosine or sine transform's type, and whether to orthogonalize it.
    trigonometry: (u8, Option<bool>),
    offered: Option<Bound<'py, PyAny>>,
}

/// `function` is the name of the 1-D transform, but its default axes are all. The result is `offered` if that can take it.
#[pyfunction]
#[allow(
    clippy::too_many_arguments,
    reason = "positional arguments are the quickest way in from Python"
)]
pub fn transform<'py>(
    function: &str,
    x: &Bound<'py, PyAny>,
    lengths: Option<Vec<isize>>,
    axes: Option<Vec<isize>>,
    norm: &str,
    trigonometry: Option<(i64, Option<bool>)>,
    threads: usize,
    offered: Option<Bound<'py, PyAny>>,
    plan: Option<&KeptPlan>,
    gpu: Option<Bound<'py, PyAny>>,
) -> Result<Bound<'py, PyAny>> {
    let home = &Home::new(x.py(), gpu)?;
    let length = |length: isize| match length {
        -1 => Ok(None),
        _ => length
            .try_into()
            .map(Some)
            .map_err(|_| Error::invalid("transform length", length, "must be at least 1")),
    };
    let (kind, orthogonalizes) = trigonometry.unwrap_or_default();
    let kind = kind.try_into().map_err(|_| Error::invalid("type", kind, "must be 1, 2, 3 or 4"))?;
    let request = Request {
        home,
        resources: home
            .resources(plan.map(|plan| &plan.device), threads)?
            .keeping(plan.map(KeptPlan::keeping)),
        input: home.input(x)?,
        lengths: lengths.map(|lengths| lengths.into_iter().map(length).collect()).transpose()?,
        axes,
        norm: match norm {
            "backward" => Norm::Backward,
            "ortho" => Norm::Ortho,
            "forward" => Norm::Forward,
            _ => {
                return Err(
                    Error::invalid("norm", norm, "must be backward, ortho or forward").into()
                );
            }
        },
        trigonometry: (kind, orthogonalizes),
        offered,
    };
    match request.input.layout.number.precision {
        Precision::Double => request.dispatch::<f64>(function),
        _ => request.dispatch::<f32>(function),
    }
}

impl<'py> Request<'_, 'py> {
    fn dispatch<T: Float>(&self, function: &str) -> Result<Bound<'py, PyAny>> {
        match (function, self.input.layout.number.is_complex) {
            ("rfft", false) => self.run(array::rfftn(&self.input.view::<T>())),
            ("ihfft", false) => self.run(array::ihfftn(&self.input.view::<T>())),
            ("rfft" | "ihfft", true) => {
                Err(PyTypeError::new_err("x must be real, but it is complex").into())
            }
            ("irfft", true) => self.run(array::irfftn(&self.input.view::<Complex<T>>())),
            ("hfft", true) => self.run(array::hfftn(&self.input.view::<Complex<T>>())),
            (_, true) => self.dispatch_for_either::<Complex<T>>(function),
            (_, false) => self.dispatch_for_either::<T>(function),
        }
    }

    /// The functions that take both real and complex input.
    fn dispatch_for_either<A: Scalar>(&self, function: &str) -> Result<Bound<'py, PyAny>> {
        let (input, kind) = (&self.input.view::<A>(), self.trigonometry.0);
        match function {
            "fft" => self.run(array::fftn(input)),
            "ifft" => self.run(array::ifftn(input)),
            "dct" => self.run(array::dctn(input, kind)),
            "idct" => self.run(array::idctn(input, kind)),
            "dst" => self.run(array::dstn(input, kind)),
            "idst" => self.run(array::idstn(input, kind)),
            _ => Err(Error::invalid("function", function, "is no transform of this array").into()),
        }
    }

    fn run<A: Scalar, B: Scalar<Real = A::Real>>(
        &self,
        transform: Transform<'_, A, B, IxDyn>,
    ) -> Result<Bound<'py, PyAny>> {
        let mut transform = transform.norm(self.norm).with_resources(self.resources);
        if let Some(axes) = &self.axes {
            transform = transform.axes(axes);
        }
        if let Some(lengths) = &self.lengths {
            transform = transform.lengths_or_own(lengths.iter().copied());
        }
        if let (_, Some(orthogonalizes)) = self.trigonometry {
            transform = transform.orthogonalize(orthogonalizes);
        }
        let input = &self.input.layout;
        let is_apart_or_same =
            |it: &Tensor<'_>| it.layout == *input || !it.layout.may_overlap(input);
        let mut output = self.home.output::<B>(
            transform.output_shape()?.slice(),
            self.offered.as_ref(),
            is_apart_or_same,
        )?;
        let mut view = output.view_mut();
        self.home.py.detach(|| transform.run_into(&mut view))?;
        Ok(output.array)
    }
}

#[pyfunction]
pub fn next_fast_len(target: usize, is_real: bool) -> Result<usize> {
    Ok(if is_real { array::next_fast_real_len(target) } else { array::next_fast_len(target) }?)
}

#[pyfunction]
pub fn prev_fast_len(target: usize, is_real: bool) -> usize {
    if is_real { array::prev_fast_real_len(target) } else { array::prev_fast_len(target) }
}
