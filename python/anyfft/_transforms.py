"""The four signatures that scipy.fft's transforms have, and the call that they share."""

import operator
from collections.abc import Callable
from typing import Any, Literal, Protocol, SupportsIndex, TypeAlias, TypeVar

from . import _native
from ._arguments import Integers, at_least, integers, threads
from ._dtypes import as_complex
from ._libraries import NUMPY, Array, library_of
from ._plan import Plan

Norm: TypeAlias = Literal["backward", "ortho", "forward"] | None
_Function = TypeVar("_Function", bound=Callable[..., Any])

_PARAMETERS = """

Parameters
----------
x : array
    A NumPy array or what converts to one, or any array that has `__dlpack__`.
{own}
norm : {{"backward", "ortho", "forward"}}, optional
    The direction that divides by the length, or both by its root. The default is "backward".
overwrite_x : bool, optional
    Whether the result may take the place of `x`.
workers : int, optional
    The most threads to use. From -1 down it counts back from every core.
plan : anyfft.Plan, optional
    One that was made for this call.
out : array, optional
    Where to put the result. It may be `x`, or overlap it.

Returns
-------
array
    Of the library of `x`, and on its device.
"""
_LINE = """n : int, optional
    The length to which the input is cut, or padded with zeros.
axis : int, optional
    The axis to transform."""
_GRID = """s : sequence of int, optional
    For each axis, the length to which the input is cut, or padded with zeros. -1 keeps its own.
axes : sequence of int, optional
    The axes to transform."""
_TRIGONOMETRY = """type : {1, 2, 3, 4}, optional
    The symmetry at each end, as in SciPy.
orthogonalize : bool, optional
    Whether to weight the end points so that the matrix is orthogonal. By default, with "ortho".
"""


class LineTransform(Protocol):
    """A Fourier transform along one axis."""

    def __call__(
        self,
        x: Array,
        n: SupportsIndex | None = None,
        axis: SupportsIndex = -1,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: Plan | None = None,
        out: Array = None,
    ) -> Array:
        """Transform `x`."""


class GridTransform(Protocol):
    """A Fourier transform along several."""

    def __call__(
        self,
        x: Array,
        s: Integers | None = None,
        axes: Integers | None = ...,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: Plan | None = None,
        out: Array = None,
    ) -> Array:
        """Transform `x`."""


class TrigonometricLineTransform(Protocol):
    """A cosine or sine transform along one axis."""

    def __call__(
        self,
        x: Array,
        type: int = 2,
        n: SupportsIndex | None = None,
        axis: SupportsIndex = -1,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
        *,
        plan: Plan | None = None,
        out: Array = None,
    ) -> Array:
        """Transform `x`."""


class TrigonometricGridTransform(Protocol):
    """A cosine or sine transform along several."""

    def __call__(
        self,
        x: Array,
        type: int = 2,
        s: Integers | None = None,
        axes: Integers | None = None,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
        *,
        plan: Plan | None = None,
        out: Array = None,
    ) -> Array:
        """Transform `x`."""


def line(name: str, summary: str) -> LineTransform:
    """Make the function that SciPy calls `name`."""

    def function(
        x: Array,
        n: SupportsIndex | None = None,
        axis: SupportsIndex = -1,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: Plan | None = None,
        out: Array = None,
    ) -> Array:
        lengths = None if n is None else [at_least(1, n, "n")]
        return _run(name, x, lengths, (axis,), norm, None, overwrite_x, workers, plan, out)

    return _named(function, name, summary, _LINE)


def grid(name: str, summary: str) -> GridTransform:
    """Make the function that SciPy calls `name`, which ends in `2` or `n`."""
    family, default_axes = name[:-1], (-2, -1) if name.endswith("2") else None

    def function(
        x: Array,
        s: Integers | None = None,
        axes: Integers | None = default_axes,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: Plan | None = None,
        out: Array = None,
    ) -> Array:
        lengths, axes = integers(s, "s"), integers(axes, "axes")
        return _run(family, x, lengths, axes, norm, None, overwrite_x, workers, plan, out)

    return _named(function, name, summary, _GRID)


def trigonometric_line(name: str, summary: str) -> TrigonometricLineTransform:
    """Make the function that SciPy calls `name`."""

    def function(
        x: Array,
        type: int = 2,
        n: SupportsIndex | None = None,
        axis: SupportsIndex = -1,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
        *,
        plan: Plan | None = None,
        out: Array = None,
    ) -> Array:
        lengths, kind = None if n is None else [at_least(1, n, "n")], _kind(type, orthogonalize)
        return _run(name, x, lengths, (axis,), norm, kind, overwrite_x, workers, plan, out)

    return _named(function, name, summary, _TRIGONOMETRY + _LINE)


def trigonometric_grid(name: str, summary: str) -> TrigonometricGridTransform:
    """Make the function that SciPy calls `name`, which ends in `n`."""

    def function(
        x: Array,
        type: int = 2,
        s: Integers | None = None,
        axes: Integers | None = None,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
        *,
        plan: Plan | None = None,
        out: Array = None,
    ) -> Array:
        lengths, axes, kind = integers(s, "s"), integers(axes, "axes"), _kind(type, orthogonalize)
        return _run(name[:-1], x, lengths, axes, norm, kind, overwrite_x, workers, plan, out)

    return _named(function, name, summary, _TRIGONOMETRY + _GRID)


def _kind(type: int, orthogonalize: bool | None) -> tuple[int, bool | None]:
    return operator.index(type), None if orthogonalize is None else bool(orthogonalize)


def _named(function: _Function, name: str, summary: str, own_parameters: str) -> _Function:
    # Pickle finds a function by these.
    function.__module__ = "anyfft.fft"
    function.__name__ = function.__qualname__ = name
    function.__doc__ = summary + _PARAMETERS.format(own=own_parameters)
    return function


def _run(
    family: str,
    x: Array,
    lengths: list[int] | None,
    axes: Any,
    norm: Norm,
    kind: tuple[int, bool | None] | None,
    overwrite_x: bool,
    workers: int | None,
    plan: Plan | None,
    out: Array,
) -> Array:
    if plan is not None and not isinstance(plan, Plan):
        raise NotImplementedError(f"plan must be an anyfft.Plan, not {type(plan).__name__}")
    library = library_of(x)
    array = library.adopt(x)
    dtype = library.dtype_of(array)
    if dtype.kind == "f" and family in ("irfft", "hfft"):
        dtype = as_complex(dtype)
    array = library.convert(array, dtype)
    if out is not None:
        offered = library.offer(out)
    else:
        offered = array if overwrite_x and library is NUMPY and array.flags.forc else None
    result = _native.transform(
        family,
        array,
        lengths,
        axes,
        "backward" if norm is None else str(norm),
        kind,
        threads(workers),
        offered,
        None if plan is None else plan._kept,
        library.gpu,
    )
    return library.give(result) if out is None else library.deliver(result, offered, out)
