//! Where one call's arrays lie: on the host, or on a GPU and its library's current stream.

use anyfft::array::Scalar;
use anyfft::array::binding::Resources;
use anyfft::backend::Number;
use anyfft::{Device, Error, Queue};
use numpy::PY_ARRAY_API;
use pyo3::exceptions::{PyBufferError, PyValueError};
use pyo3::prelude::*;

use crate::dlpack;
use crate::error::Result;
use crate::tensor::{TYPES, Tensor};

pub struct Home<'py> {
    pub py: Python<'py>,
    gpu: Option<Gpu<'py>>,
}

struct Gpu<'py> {
    /// The package's `GpuLibrary`.
    library: Bound<'py, PyAny>,
    dlpack_device: [i32; 2],
    device: Device,
    queue: Queue,
}

impl<'py> Home<'py> {
    pub fn new(py: Python<'py>, library: Option<Bound<'py, PyAny>>) -> Result<Self> {
        let Some(library) = library else { return Ok(Self { py, gpu: None }) };
        let name: String = library.getattr("device_name")?.extract()?;
        let device = py.detach(|| Device::named(&name))?;
        let stream = library.getattr("stream")?.extract()?;
        // SAFETY: the array's library has just named this as its current stream on that device, and DLPack's numbers
        // for the default streams are the runtimes' own handles.
        let queue = unsafe { device.wrap_queue(std::ptr::with_exposed_provenance_mut(stream)) }?;
        let dlpack_device = library.getattr("dlpack_device")?.extract()?;
        Ok(Self { py, gpu: Some(Gpu { library, dlpack_device, device, queue }) })
    }

    /// `device` is the one that a plan is for. Host arrays are copied to it, but those on a GPU must be there already.
    pub fn resources<'a>(
        &'a self,
        device: Option<&'a Device>,
        threads: usize,
    ) -> Result<Resources<'a>> {
        let Some(gpu) = &self.gpu else { return Ok(Resources::new(device, threads)) };
        if let Some(device) = device.filter(|&device| *device != gpu.device) {
            let rule = format!("must be on the plan's device, {device}, or on the host");
            return Err(Error::invalid("array", format_args!("on {}", gpu.device), rule).into());
        }
        // SAFETY: `read` checks the device of each array, and has its library order it by this stream.
        Ok(unsafe { Resources::resident(&gpu.device, &gpu.queue) }?)
    }

    fn read(&self, array: &Bound<'py, PyAny>) -> PyResult<Option<Tensor<'py>>> {
        match &self.gpu {
            None => Tensor::of_numpy(array),
            Some(gpu) => dlpack::read(
                array,
                gpu.library.call_method1("export", (array,))?,
                gpu.dlpack_device,
            ),
        }
    }

    /// The array where it lies, or an aligned copy of a NumPy array that is not aligned.
    pub fn input(&self, array: &Bound<'py, PyAny>) -> PyResult<Tensor<'py>> {
        match self.read(array)? {
            Some(tensor) => Ok(tensor),
            None if self.gpu.is_none() => {
                self.read(&array.call_method0("copy")?)?.ok_or_else(unreadable)
            }
            None => Err(unreadable()),
        }
    }

    /// `offered`, if the result can be written there and `suits` agrees. Else a new array.
    ///
    /// `suits` must refuse an array that shares memory with an input, unless the call takes it in place.
    pub fn output<B: Scalar>(
        &self,
        shape: &[usize],
        offered: Option<&Bound<'py, PyAny>>,
        suits: impl FnOnce(&Tensor<'py>) -> bool,
    ) -> PyResult<Tensor<'py>> {
        let offered = offered.map(|array| self.read(array)).transpose()?.flatten();
        let fits = |it: &Tensor<'py>| {
            it.is_writable
                && it.layout.number == Number::of::<B>()
                && it.view::<B>().shape() == shape
        };
        match offered.filter(fits) {
            Some(it) if it.layout.may_overlap_itself() => Err(PyValueError::new_err(
                "out has strides with which its elements overlap or interleave",
            )),
            offered => offered.filter(suits).map_or_else(|| self.empty::<B>(shape), Ok),
        }
    }

    /// A row-major array from the caller's library, so that its own allocator serves.
    pub fn empty<B: Scalar>(&self, shape: &[usize]) -> PyResult<Tensor<'py>> {
        let &(_, code, name) =
            TYPES.iter().find(|it| it.0 == Number::of::<B>()).expect("it has each scalar");
        if shape.iter().any(|&length| isize::try_from(length).is_err()) {
            return Err(PyValueError::new_err(format!("an array of shape {shape:?} is too big")));
        }
        let array = match &self.gpu {
            Some(gpu) => gpu.library.call_method1("empty", (shape, name))?,
            // SAFETY: it only reads the shape, takes over the new descriptor, and gives a new array or sets an error.
            None => unsafe {
                let dtype = PY_ARRAY_API.PyArray_DescrFromType(self.py, code as i32);
                let lengths = shape.as_ptr().cast_mut().cast();
                let array =
                    PY_ARRAY_API.PyArray_Empty(self.py, shape.len() as i32, lengths, dtype, 0);
                Bound::from_owned_ptr_or_err(self.py, array)?
            },
        };
        let tensor =
            self.read(&array)?.filter(|it| it.is_writable && it.layout.number == Number::of::<B>());
        tensor.ok_or_else(|| {
            PyBufferError::new_err(format!("the array's library gave no writable array of {name}"))
        })
    }
}

/// Waits for the work on the stream of a `GpuLibrary`.
#[pyfunction]
pub fn synchronize(gpu: Bound<'_, PyAny>) -> Result<()> {
    let Home { py, gpu } = Home::new(gpu.py(), Some(gpu))?;
    let queue = gpu.map(|gpu| gpu.queue);
    Ok(py.detach(|| queue.iter().try_for_each(Queue::synchronize))?)
}

fn unreadable() -> PyErr {
    PyBufferError::new_err(
        "an array's elements are not aligned, or are of another type than it says",
    )
}
