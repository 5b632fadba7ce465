"""The four types that anyfft computes in, and which of them serves for each other type."""

from typing import Any, TypeAlias

import numpy as np

Dtype: TypeAlias = np.dtype[Any]

GivenDtype: TypeAlias = Any
"""What `numpy.dtype` takes, or one of PyTorch's types."""

SINGLE, DOUBLE, COMPLEX_SINGLE, COMPLEX_DOUBLE = _TYPES = tuple(map(np.dtype, "fdFD"))
WORKING_TYPES = frozenset(_TYPES)


class LongDoubleError(TypeError):
    """The input has more precision than anyfft computes in."""


def numpy_dtype(given: GivenDtype) -> Dtype:
    """Return a type as NumPy's. For one that only PyTorch has, return its working type."""
    if type(given).__module__ == "torch" and hasattr(given, "is_complex"):
        if given.is_complex:
            return COMPLEX_DOUBLE if given.itemsize == 16 else COMPLEX_SINGLE
        name = str(given).removeprefix("torch.")
        given = SINGLE if given.is_floating_point and name not in np.sctypeDict else name
    dtype: Dtype = np.dtype(given)
    return dtype


def working_dtype(dtype: Dtype) -> Dtype:
    """Return the type in which SciPy would transform an array of `dtype`."""
    if dtype.kind not in "fc":
        return DOUBLE
    single, double = (SINGLE, DOUBLE) if dtype.kind == "f" else (COMPLEX_SINGLE, COMPLEX_DOUBLE)
    if dtype.itemsize > double.itemsize:
        raise LongDoubleError(f"anyfft has no long double: convert {dtype} to {double} first")
    return double if dtype.itemsize == double.itemsize else single


def as_complex(dtype: Dtype) -> Dtype:
    """Return the complex type of the same precision."""
    return np.promote_types(dtype, COMPLEX_SINGLE)
