//! A filter whose kernel has been prepared.

use anyfft::array::Scalar;
use anyfft::array::binding::Resources;
use anyfft::{Complex, Device, Error, FilterBuilder};
use pyo3::prelude::*;

use crate::devices::named_or_default;
use crate::error::Result;
use crate::home::Home;
use crate::tensor::{Tensor, with_scalar};

#[pyclass(frozen)]
pub struct Filter {
    filter: anyfft::Filter,
    device: Device,
    shape: Vec<usize>,
    #[pyo3(get)]
    output_shape: Vec<usize>,
}

/// The package's `_Design`.
#[derive(FromPyObject)]
struct Design {
    /// The data's. The axes before those that the kernel has are the batch.
    shape: Vec<usize>,
    is_complex: bool,
    /// One of SciPy's, or `circular`, or `spectrum`.
    mode: String,
    correlates: bool,
    device: Option<String>,
    threads: usize,
}

#[pymethods]
impl Filter {
    /// A spectrum is complex, and any other kernel has the data's type.
    #[new]
    fn new<'py>(
        kernel: &Bound<'py, PyAny>,
        design: Design,
        gpu: Option<Bound<'py, PyAny>>,
    ) -> Result<Self> {
        let home = Home::new(kernel.py(), gpu)?;
        let (kernel, resources) = (home.input(kernel)?, home.resources(None, 1)?);
        let device = home.py.detach(|| named_or_default(design.device.as_deref()))?;
        let filter = with_scalar!(kernel.layout.number, K => design.plan::<K>(&home, resources, &kernel, &device))?;
        let batch = &design.shape[..design.shape.len() - filter.descriptor().lengths().len()];
        let output_shape = [batch, filter.descriptor().output_layout().lengths()].concat();
        Ok(Self { filter, device, shape: design.shape, output_shape })
    }

    /// The result is `offered` if that can take it.
    fn run<'py>(
        &self,
        x: &Bound<'py, PyAny>,
        offered: Option<Bound<'py, PyAny>>,
        gpu: Option<Bound<'py, PyAny>>,
    ) -> Result<Bound<'py, PyAny>> {
        let home = Home::new(x.py(), gpu)?;
        let (input, resources) = (home.input(x)?, home.resources(Some(&self.device), 1)?);
        with_scalar!(input.layout.number, A => {
            let source = input.view::<A>();
            if source.shape() != self.shape {
                let rule = format!("must be the filter's, {:?}", self.shape);
                return Err(Error::invalid("input shape", format_args!("{:?}", source.shape()), rule).into());
            }
            let is_apart = |it: &Tensor<'_>| !it.layout.may_overlap(&input.layout);
            let mut output = home.output::<A>(&self.output_shape, offered.as_ref(), is_apart)?;
            let mut target = output.view_mut();
            home.py.detach(|| resources.filter(&self.filter, &source, &mut target))?;
            Ok(output.array)
        })
    }

    fn explain(&self) -> String {
        self.filter.explain()
    }
}

impl Design {
    fn plan<K: Scalar>(
        &self,
        home: &Home<'_>,
        resources: Resources<'_>,
        kernel: &Tensor<'_>,
        device: &Device,
    ) -> Result<anyfft::Filter> {
        let kernel = kernel.view::<K>();
        let refuse = |rule: String| {
            Error::invalid("kernel shape", format_args!("{:?}", kernel.shape()), rule)
        };
        let plan = || {
            let batch = self.shape.len().checked_sub(kernel.ndim());
            let (batch, lengths) = self.shape.split_at(
                batch.ok_or_else(|| refuse(format!("has more axes than {:?}", self.shape)))?,
            );
            let packed = resources.packed(&kernel)?;
            let builder = match &self.mode[..] {
                "spectrum" if self.is_complex => {
                    anyfft::Filter::from_spectrum::<Complex<K::Real>>(lengths, &packed)
                }
                "spectrum" => anyfft::Filter::from_spectrum::<K::Real>(lengths, &packed),
                "circular" => anyfft::Filter::circular(lengths, &packed, kernel.shape()),
                mode => {
                    anyfft::Filter::linear(lengths, &packed, kernel.shape()).mode(mode.parse()?)
                }
            };
            let members =
                batch.iter().fold(1_usize, |members, &length| members.saturating_mul(length));
            let builder = builder.batch(members).threads(self.threads);
            let builder =
                if self.correlates { FilterBuilder::correlation(builder) } else { builder };
            match builder.descriptor()?.kernel_shape() {
                needed if needed == kernel.shape() => builder.plan(device),
                needed => Err(refuse(format!("must be {needed:?}"))),
            }
        };
        Ok(home.py.detach(plan)?)
    }
}
