//! Reading a DLPack capsule. It is borrowed and never consumed, so its own destructor releases the array.

use std::ffi::c_void;

use anyfft::Precision;
use anyfft::array::ndarray::{Dimension, IxDyn};
use anyfft::backend::Number;
use pyo3::exceptions::PyBufferError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::tensor::{Layout, Tensor};

const MAJOR_VERSION: u32 = 1;
/// Writing would be refused, or would not reach the array.
const READ_ONLY_OR_COPIED: u64 = 0b11;
const CUDA: i32 = 2;
const CUDA_MANAGED: i32 = 13;
const FLOAT: u8 = 2;
const COMPLEX: u8 = 5;

/// `DLTensor`, with which a `DLManagedTensor` starts.
#[repr(C)]
struct Plain {
    data: *mut u8,
    device: [i32; 2],
    rank: i32,
    code: u8,
    bits: u8,
    lanes: u16,
    shape: *const i64,
    strides: *const i64,
    byte_offset: u64,
}

/// `DLManagedTensorVersioned`
#[repr(C)]
struct Versioned {
    version: [u32; 2],
    context: *mut c_void,
    deleter: *mut c_void,
    flags: u64,
    tensor: Plain,
}

/// `capsule` is what `array.__dlpack__` gave, and must be on `device`. `None` is for another type or alignment.
pub fn read<'py>(
    array: &Bound<'py, PyAny>,
    capsule: Bound<'py, PyAny>,
    device: [i32; 2],
) -> PyResult<Option<Tensor<'py>>> {
    let typed = capsule.cast::<PyCapsule>()?;
    // SAFETY: a capsule's name says what it points to, and that is valid while the capsule lives. Every version starts
    // with its number.
    let (tensor, flags) = unsafe {
        if typed.is_valid_checked(Some(c"dltensor")) {
            (typed.pointer_checked(Some(c"dltensor"))?.cast::<Plain>().as_ref(), 0)
        } else {
            let pointer = typed.pointer_checked(Some(c"dltensor_versioned"))?;
            let major = pointer.cast::<u32>().read();
            if major != MAJOR_VERSION {
                return Err(PyBufferError::new_err(format!("DLPack {major} is not supported")));
            }
            let versioned = pointer.cast::<Versioned>().as_ref();
            (&versioned.tensor, versioned.flags)
        }
    };
    // One GPU runs on both kinds of its memory, and a library may allocate the other kind for the result.
    let gpu = |[kind, index]: [i32; 2]| [if kind == CUDA_MANAGED { CUDA } else { kind }, index];
    if gpu(tensor.device) != gpu(device) {
        let found = tensor.device;
        return Err(PyBufferError::new_err(format!(
            "an array is on DLPack device {found:?}, and not on {device:?}"
        )));
    }
    let layout = tensor.layout();
    let is_writable = flags & READ_ONLY_OR_COPIED == 0;
    Ok(layout.map(|layout| Tensor {
        array: array.clone(),
        _capsule: Some(capsule),
        layout,
        is_writable,
    }))
}

impl Plain {
    fn layout(&self) -> Option<Layout> {
        let precision = match (self.code, self.bits, self.lanes) {
            (FLOAT, 32, 1) | (COMPLEX, 64, 1) => Precision::Single,
            (FLOAT, 64, 1) | (COMPLEX, 128, 1) => Precision::Double,
            _ => return None,
        };
        let number = Number { precision, is_complex: self.code == COMPLEX };
        let axes = 0..usize::try_from(self.rank).ok()?;
        // SAFETY: there is a length for each axis.
        let shape = IxDyn(&Vec::from_iter(
            axes.clone().map(|axis| unsafe { *self.shape.add(axis) } as usize),
        ));
        let stride = |axis: usize| match self.strides.is_null() {
            true => shape.slice()[axis + 1..].iter().product::<usize>() as isize,
            // SAFETY: there is a stride for each axis, unless the array is row-major and has none.
            false => unsafe { *self.strides.add(axis) as isize },
        };
        // A stride that no element uses may be anything, so it may overflow. `Layout` ignores those.
        let byte_strides = axes.map(|axis| stride(axis).wrapping_mul(number.bytes() as isize));
        Layout::new(
            number,
            self.data.wrapping_add(self.byte_offset as usize),
            shape.clone(),
            byte_strides,
        )
    }
}
