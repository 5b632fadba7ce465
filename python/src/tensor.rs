//! A Python array's elements, as ndarray's views.

use std::ops::Range;

use anyfft::array::Scalar;
use anyfft::array::ndarray::{
    ArrayBase, ArrayViewD, ArrayViewMutD, Axis, Dimension, IxDyn, RawData, ShapeBuilder,
    StrideShape,
};
use anyfft::backend::Number;
use numpy::npyffi::{_PyArray_GET_ITEM_DATA, NPY_ARRAY_WRITEABLE, NPY_TYPES};
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;

/// Evaluates `$body` with `$A` as the type of `$number`.
macro_rules! with_scalar {
    ($number:expr, $A:ident => $body:expr) => {
        match ($number.precision, $number.is_complex) {
            (anyfft::Precision::Double, true) => with_scalar!(@ $A = anyfft::Complex<f64>, $body),
            (anyfft::Precision::Double, false) => with_scalar!(@ $A = f64, $body),
            (_, true) => with_scalar!(@ $A = anyfft::Complex<f32>, $body),
            (_, false) => with_scalar!(@ $A = f32, $body),
        }
    };
    (@ $A:ident = $type:ty, $body:expr) => {{
        type $A = $type;
        $body
    }};
}
pub(crate) use with_scalar;

/// Each type of element, with NumPy's number and name for it.
pub const TYPES: [(Number, NPY_TYPES, &str); 4] = [
    (Number::of::<f32>(), NPY_TYPES::NPY_FLOAT, "float32"),
    (Number::of::<f64>(), NPY_TYPES::NPY_DOUBLE, "float64"),
    (Number::of::<anyfft::Complex<f32>>(), NPY_TYPES::NPY_CFLOAT, "complex64"),
    (Number::of::<anyfft::Complex<f64>>(), NPY_TYPES::NPY_CDOUBLE, "complex128"),
];

/// An array of one of the [`TYPES`], whose elements are aligned.
pub struct Tensor<'py> {
    pub array: Bound<'py, PyAny>,
    /// What keeps the memory valid, if the array itself does not.
    pub _capsule: Option<Bound<'py, PyAny>>,
    pub layout: Layout,
    pub is_writable: bool,
}

/// Where the elements lie.
#[derive(PartialEq)]
pub struct Layout {
    pub number: Number,
    pub shape: IxDyn,
    origin: *mut u8,
    /// In elements, and signed, as ndarray keeps them.
    strides: IxDyn,
}

impl Layout {
    /// `None` unless the elements are aligned, and a whole number of elements apart.
    pub fn new(
        number: Number,
        origin: *mut u8,
        shape: IxDyn,
        byte_strides: impl Iterator<Item = isize>,
    ) -> Option<Self> {
        let (mut strides, size) = (IxDyn::zeros(shape.ndim()), number.bytes() as isize);
        if shape.slice().contains(&0) {
            return Some(Self {
                number,
                shape,
                origin: std::ptr::dangling_mut::<f64>().cast(),
                strides,
            });
        }
        for (axis, bytes) in byte_strides.enumerate().filter(|&(axis, _)| shape[axis] > 1) {
            strides[axis] = (bytes % size == 0).then_some(bytes / size)? as usize;
        }
        let is_aligned = origin.addr().is_multiple_of(number.precision.bytes());
        is_aligned.then_some(Self { number, shape, origin, strides })
    }

    /// The addresses from its lowest element to the end of its highest.
    fn span(&self) -> Range<usize> {
        let size = self.number.bytes();
        let mut span = self.origin.addr()..self.origin.addr() + size;
        for (&length, &stride) in self.shape.slice().iter().zip(self.strides.slice()) {
            let reach = (length as isize - 1) * stride as isize * size as isize;
            let end = if reach < 0 { &mut span.start } else { &mut span.end };
            *end = end.wrapping_add_signed(reach);
        }
        span
    }

    pub fn may_overlap(&self, other: &Self) -> bool {
        let (own, other) = (self.span(), other.span());
        own.start < other.end && other.start < own.end
    }

    /// It is false if each stride clears all that the shorter ones reach, which is ndarray's rule for a mutable view.
    pub fn may_overlap_itself(&self) -> bool {
        let axes = (0..self.shape.ndim()).filter(|&axis| self.shape[axis] > 1);
        let step = |axis: usize| (self.strides[axis] as isize).unsigned_abs();
        let overlaps = |axis: usize| {
            let inner = axes.clone().filter(|&it| it != axis && step(it) <= step(axis));
            step(axis) <= inner.map(|it| (self.shape[it] - 1) * step(it)).sum()
        };
        !self.is_empty() && axes.clone().any(overlaps)
    }

    fn is_empty(&self) -> bool {
        self.shape.slice().contains(&0)
    }

    /// The shape with no negative stride, and the lowest element. ndarray makes a view from those.
    ///
    /// # Panics
    /// If its elements are not of `A`.
    fn ascending<A: Scalar>(&self) -> (StrideShape<IxDyn>, *mut A) {
        assert!(self.number == Number::of::<A>());
        let lowest = self.origin.with_addr(self.span().start).cast();
        // ndarray would take an empty array's strides of zero for an overlap.
        if self.is_empty() {
            return (self.shape.clone().into(), lowest);
        }
        let mut steps = self.strides.clone();
        steps.slice_mut().iter_mut().for_each(|step| *step = (*step as isize).unsigned_abs());
        (self.shape.clone().strides(steps), lowest)
    }

    /// Turns the descending axes of an [`ascending`](Self::ascending) view back.
    fn orient<S: RawData>(&self, mut view: ArrayBase<S, IxDyn>) -> ArrayBase<S, IxDyn> {
        for axis in (0..view.ndim()).filter(|&axis| (self.strides[axis] as isize) < 0) {
            view.invert_axis(Axis(axis));
        }
        view
    }
}

impl<'py> Tensor<'py> {
    /// `None` for an array of another type, byte order or alignment.
    pub fn of_numpy(array: &Bound<'py, PyAny>) -> PyResult<Option<Self>> {
        let typed = array.cast::<PyUntypedArray>()?;
        let dtype = typed.dtype();
        let known = TYPES.iter().find(|(_, code, _)| *code as i32 == dtype.num());
        let Some(&(number, ..)) = known.filter(|_| dtype.is_native_byteorder() == Some(true))
        else {
            return Ok(None);
        };
        // SAFETY: it is a live array, and this thread holds the GIL.
        let fields = unsafe { &*_PyArray_GET_ITEM_DATA(typed.as_array_ptr()) };
        let layout = Layout::new(
            number,
            fields.data.cast(),
            IxDyn(typed.shape()),
            typed.strides().iter().copied(),
        );
        let is_writable = fields.flags & NPY_ARRAY_WRITEABLE != 0;
        Ok(layout.map(|layout| Self { array: array.clone(), _capsule: None, layout, is_writable }))
    }

    /// # Panics
    /// If its elements are not of `A`.
    pub fn view<A: Scalar>(&self) -> ArrayViewD<'_, A> {
        let (shape, lowest) = self.layout.ascending();
        // SAFETY: the array has an element at each of these offsets from its lowest, and `self` keeps them alive. As
        // with NumPy's own functions, a program must not write an array from one thread while a call in another uses it.
        self.layout.orient(unsafe { ArrayViewD::from_shape_ptr(shape, lowest) })
    }

    /// It is for what `Home::output` and `Home::empty` give.
    ///
    /// # Panics
    /// As [`view`](Self::view), and if it is read-only.
    pub fn view_mut<A: Scalar>(&mut self) -> ArrayViewMutD<'_, A> {
        assert!(self.is_writable);
        let (shape, lowest) = self.layout.ascending();
        // SAFETY: as above. The array is new, or else `Home::output` has found its elements distinct, and its caller's
        // `suits` has found it apart from the input or the very array that a plan takes in place.
        self.layout.orient(unsafe { ArrayViewMutD::from_shape_ptr(shape, lowest) })
    }
}
