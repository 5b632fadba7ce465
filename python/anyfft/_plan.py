"""One call of a transform, planned once."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from . import _native
from ._arguments import Integers, threads
from ._devices import Device
from ._dtypes import GivenDtype, numpy_dtype
from ._libraries import Array


class Plan:
    """A function of `anyfft.fft` with its options, planned for row-major arrays of one shape.

    Unlike the plans of one-line calls, it is never dropped from a cache. It may be called from any
    number of threads, and is planned again when it is unpickled.

    Parameters
    ----------
    function : callable
        A transform, such as `anyfft.fft.rfft2`.
    shape, dtype
        Those of the input. `dtype` is NumPy's or PyTorch's. Another dtype or layout, or `out=x`,
        is planned at its first call without measuring, and the first three such plans are kept.
    device : str or Device, optional
        One of `anyfft.devices()`. The input lies on it, or is copied there from the host. The
        default is the CPU, or what ANYFFT_BACKEND names, so arrays on a GPU need this argument.
    measure : bool, optional
        Whether to time the CPU's algorithms for a second or so, and keep the best as wisdom.
    **options
        The function's own, such as `axes`, `norm` or `workers`.
    """

    def __init__(
        self,
        function: Callable[..., Array],
        shape: Integers,
        dtype: GivenDtype,
        *,
        device: str | Device | None = None,
        measure: bool = False,
        **options: Any,
    ) -> None:
        if getattr(function, "__module__", None) != "anyfft.fft":
            raise TypeError(f"function must be a transform of anyfft.fft, not {function!r}")
        example = np.zeros(shape, numpy_dtype(dtype))  # type: ignore[arg-type]
        self.shape: tuple[int, ...] = example.shape
        self.dtype: np.dtype[Any] = example.dtype
        self._function = function
        self._options = {**options, "workers": threads(options.get("workers"))}
        self._device, self._measure = None if device is None else str(device), measure
        self._kept = _native.KeptPlan(self._device, bool(measure))
        output = function(example, plan=self, **self._options)
        self._kept.seal()
        self.output_shape: tuple[int, ...] = output.shape
        self.output_dtype: np.dtype[Any] = output.dtype

    def __call__(self, x: Array, out: Array = None) -> Array:
        """Transform `x`, into `out` if there is one."""
        shape = tuple(x.shape) if hasattr(x, "shape") else np.shape(x)
        if shape != self.shape:
            raise ValueError(f"x must have the plan's shape, {self.shape}, not {shape}")
        return self._function(x, plan=self, out=out, **self._options)

    def explain(self) -> str:
        """Return each plan that it keeps, with its device, memory and steps, for people to read."""
        return self._kept.explain()

    def __reduce__(self) -> tuple[Any, ...]:
        make = partial(Plan, device=self._device, measure=self._measure, **self._options)
        return make, (self._function, self.shape, self.dtype)

    def __repr__(self) -> str:
        return f"Plan({self._function.__name__}, {self.shape}, {self.dtype})"
