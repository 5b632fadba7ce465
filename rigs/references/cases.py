"""Writes cases, one line of JSON each, in the form that `src/case.rs` reads."""

import json
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

Array = NDArray[Any]
Json = dict[str, Any]


def describe(view: Array) -> Json:
    """A view's layout, and all the memory from its lowest element to its highest."""
    strides = [stride // view.itemsize if view.size else 0 for stride in view.strides]
    memory = view.ravel()
    if view.size:
        low, high = byte_bounds(view)
        ascending = np.flip(view, tuple(axis for axis, it in enumerate(strides) if it < 0))
        memory = as_strided(ascending, [(high - low) // view.itemsize], [view.itemsize])
    is_complex = np.iscomplexobj(view)
    reals = memory.astype(np.complex128 if is_complex else np.float64).view(np.float64)
    return {
        "shape": view.shape,
        "strides": strides,
        "is_complex": is_complex,
        "memory": reals.tolist(),
    }


def emit(function: str, precision: str, inputs: list[Array], **fields: Any) -> None:
    """A field that is `None` is left to its default. With no `expected`, the call must fail."""
    case: Json = {"function": function, "precision": precision, "inputs": inputs}
    case |= {name: value for name, value in fields.items() if value is not None}
    print(json.dumps(case, allow_nan=False, default=describe))
