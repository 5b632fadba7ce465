"""Convolution with a kernel that is prepared once."""

from functools import partial
from typing import Any, Literal, NamedTuple

from . import _native
from ._arguments import Integers, at_least, integers, threads
from ._devices import Device
from ._dtypes import Dtype, GivenDtype, as_complex, numpy_dtype, working_dtype
from ._libraries import Array, Library, library_of


class _Design(NamedTuple):
    shape: list[int]
    is_complex: bool
    mode: str
    correlates: bool
    device: str | None
    threads: int


class Filter:
    """A transform, a product with a kernel's spectrum and the inverse transform, as one plan.

    It may be called from any number of threads, and is planned again when it is unpickled.

    Parameters
    ----------
    kernel : array
        It is copied.
    shape : sequence of int
        That of the input. Its axes before those that the kernel has are a batch.
    dtype : dtype, optional
        NumPy's or PyTorch's, and by default the kernel's. The result has it, and the input and the
        kernel are converted to it, even from a higher precision.
    mode : {"full", "same", "valid", "circular", "spectrum"}, optional
        The first three are those of `fftconvolve`. With "circular" the input is periodic. With
        "spectrum" it is too, and `kernel` has a factor for each bin of its `fftn`, or of a real
        input's `rfftn`.
    correlate : bool, optional
        Whether to correlate with the kernel, and not convolve.
    device : str or Device, optional
        One of `anyfft.devices()`. The default is the kernel's.
    workers : int, optional
        The most threads to use.
    """

    def __init__(
        self,
        kernel: Array,
        shape: Integers,
        dtype: GivenDtype = None,
        *,
        mode: Literal["full", "same", "valid", "circular", "spectrum"] = "full",
        correlate: bool = False,
        device: str | Device | None = None,
        workers: int | None = None,
    ) -> None:
        library = library_of(kernel)
        kernel = library.adopt(kernel)
        self.dtype = (
            library.dtype_of(kernel) if dtype is None else working_dtype(numpy_dtype(dtype))
        )
        self.shape = tuple(at_least(0, it, "a length") for it in integers(shape, "shape") or [])
        name = library.device_name if device is None else str(device)
        is_complex = self.dtype.kind == "c"
        self._design = _Design(
            [*self.shape], is_complex, mode, bool(correlate), name, threads(workers)
        )
        self._prepare(kernel)
        self.output_shape = tuple(self._prepared.output_shape)

    def set_kernel(self, kernel: Array) -> None:
        """Replace the kernel with one of the same shape."""
        kernel = library_of(kernel).adopt(kernel)
        if tuple(kernel.shape) != tuple(self._kernel.shape):
            raise ValueError(f"kernel must have the shape {self._kernel.shape}, not {kernel.shape}")
        self._prepare(kernel)

    def _prepare(self, kernel: Array) -> None:
        library = library_of(kernel)
        dtype = as_complex(self.dtype) if self._design.mode == "spectrum" else self.dtype
        converted = _converted(library, kernel, dtype, "kernel")
        self._prepared = _native.Filter(converted, self._design, library.gpu)
        with library.selected():
            self._kernel = library.xp.asarray(kernel, copy=True)

    def __call__(self, x: Array, out: Array = None) -> Array:
        """Filter `x` in the filter's own precision, into `out` if there is one."""
        library = library_of(x)
        array = _converted(library, library.adopt(x), self.dtype, "x")
        offered = None if out is None else library.offer(out)
        result = self._prepared.run(array, offered, library.gpu)
        return library.give(result) if out is None else library.deliver(result, offered, out)

    def explain(self) -> str:
        """Return the filter, its device, its memory and each of its steps, for people to read."""
        return self._prepared.explain()

    def __reduce__(self) -> tuple[Any, ...]:
        _, _, mode, correlate, device, workers = self._design
        options: Any = {"mode": mode, "correlate": correlate, "device": device, "workers": workers}
        return partial(Filter, **options), (self._kernel, self.shape, self.dtype)

    def __repr__(self) -> str:
        return f"Filter({self._design.mode}, {self.shape}, {self.dtype})"


def _converted(library: Library, array: Array, dtype: Dtype, name: str) -> Array:
    if library.dtype_of(array).kind == "c" and dtype.kind != "c":
        raise TypeError(f"{name} is complex, so the filter's dtype must be too")
    return library.convert(array, dtype)
