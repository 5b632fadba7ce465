"""The libraries that arrays come from: how each hands an array over, and takes a result back."""

import sys
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeAlias

import array_api_compat
import numpy as np

from . import _native
from ._dtypes import (
    COMPLEX_DOUBLE,
    COMPLEX_SINGLE,
    DOUBLE,
    SINGLE,
    WORKING_TYPES,
    Dtype,
    working_dtype,
)

Array: TypeAlias = Any
"""A NumPy array or what converts to one, or any array that has `__dlpack__`."""

# DLPack's device types. Those of the host include the two vendors' pinned memory.
_HOST = {1, 3, 11}
_BACKENDS = {2: "cufft", 13: "cufft", 10: "rocfft"}


class Library:
    """NumPy, and the steps of a call on any library's arrays.

    An input goes through `adopt`, `dtype_of` and `convert` to the native module. Its result comes
    back through `give`, or if there is an `out` that went in through `offer`, through `deliver`.
    """

    xp: Any = array_api_compat.array_namespace(np.empty(0))
    gpu: "GpuLibrary | None" = None
    device_name: str | None = None

    def selected(self) -> AbstractContextManager[Any]:
        """Return a context in which the library's own functions work on the arrays' device."""
        return nullcontext()

    def adopt(self, x: Array) -> Array:
        """Return `x` as one of this library's arrays, whose memory holds its values."""
        if isinstance(x, np.ndarray) or not hasattr(x, "__dlpack__") or hasattr(x, "__array__"):
            return np.asarray(x)
        return np.from_dlpack(x)

    def dtype_of(self, array: Array) -> Dtype:
        """Return the type in which an adopted array is transformed."""
        dtype: Dtype = array.dtype
        return dtype if dtype in WORKING_TYPES else working_dtype(dtype)

    def convert(self, array: Array, dtype: Dtype) -> Array:
        """Return an adopted array as `dtype`, in the form that the native module reads."""
        return array if array.dtype is dtype else array.astype(dtype.type, copy=False)

    def offer(self, out: Array) -> Array:
        """Return `out` in that form, or None if the result cannot be written straight to it."""
        if not isinstance(out, np.ndarray):
            raise TypeError(f"out must be a NumPy array like the input, not {type(out).__name__}")
        return out

    def give(self, result: Array) -> Array:
        """Return the native module's result as one of this library's arrays."""
        return result

    def deliver(self, result: Array, offered: Array, out: Array) -> Array:
        """Return `out`, holding the result. `offered` is what `offer` made of it."""
        if result is not offered:
            result = self.give(result)
            if tuple(out.shape) != tuple(result.shape):
                raise ValueError(f"out must have the shape {tuple(result.shape)}, not {out.shape}")
            is_complex = self.xp.isdtype(result.dtype, "complex floating")
            kinds = ("complex floating",) if is_complex else ("complex floating", "real floating")
            if not self.xp.isdtype(out.dtype, kinds):
                raise TypeError(f"out is of {out.dtype}, which cannot hold {result.dtype}")
            with self.selected():
                out[...] = result
        return out


class _DlpackLibrary(Library):
    """A library that follows the array API standard, on one of its devices."""

    def __init__(self, example: Array) -> None:
        self.xp = array_api_compat.array_namespace(example)
        self._device = array_api_compat.device(example)
        self._torch = sys.modules["torch"] if array_api_compat.is_torch_array(example) else None

    def adopt(self, x: Array) -> Array:
        if not self._owns(x):
            with self.selected():
                x = self.xp.asarray(_portable_copy(x), device=self._device)
        # PyTorch may conjugate or negate a tensor by a flag, which DLPack cannot carry.
        return x.resolve_conj().resolve_neg() if self._torch else x

    def dtype_of(self, array: Array) -> Dtype:
        if self.xp.isdtype(array.dtype, "complex floating"):
            return COMPLEX_DOUBLE if array.dtype == self.xp.complex128 else COMPLEX_SINGLE
        is_narrow = self.xp.isdtype(array.dtype, "real floating") and array.dtype != self.xp.float64
        return SINGLE if is_narrow else DOUBLE

    def convert(self, array: Array, dtype: Dtype) -> Array:
        own = getattr(self.xp, dtype.name)
        if array.dtype != own:
            with self.selected():
                array = self.xp.astype(array, own)
        return self._share(array)

    def offer(self, out: Array) -> Array:
        if not self._owns(out):
            raise TypeError("out must be of the input's library, and on its device")
        is_plain = self.adopt(out) is out
        has_working_type = out.dtype == getattr(self.xp, self.dtype_of(out).name)
        return self._share(out) if is_plain and has_working_type else None

    def give(self, result: Array) -> Array:
        return self.xp.from_dlpack(result)

    def deliver(self, result: Array, offered: Array, out: Array) -> Array:
        if self._torch and result is offered:
            # Otherwise a backward pass that had saved `out` would use its new values unawares.
            self._torch.autograd.graph.increment_version(out)
        return super().deliver(result, offered, out)

    def _owns(self, x: Array) -> bool:
        return bool(
            array_api_compat.is_array_api_obj(x)
            and array_api_compat.array_namespace(x) is self.xp
            and array_api_compat.device(x) == self._device
        )

    def _share(self, array: Array) -> Array:
        """Return the same memory as the native module takes it, which on the host is NumPy's."""
        return np.from_dlpack(array)


class GpuLibrary(_DlpackLibrary):
    """The same on a CUDA or ROCm device, where the work goes on the library's current stream.

    So it is ordered like the library's own: after what made the input, and before what uses the
    result, overwrites the input or reuses its memory.
    """

    def __init__(self, example: Array, dlpack_device: tuple[int, int]) -> None:
        super().__init__(example)
        self.dlpack_device = dlpack_device
        self.device_name = f"{_BACKENDS[dlpack_device[0]]}:{dlpack_device[1]}"
        self._is_jax = array_api_compat.is_jax_array(example)
        probe = _StreamProbe(self.empty([1], "float32"))
        with self.selected():
            self.xp.from_dlpack(probe)
        default = 0 if self.device_name.startswith("rocfft") else 1
        self.stream = default if probe.stream is None or probe.stream < 0 else probe.stream

    @property
    def gpu(self) -> "GpuLibrary":  # type: ignore[override]
        """Itself."""
        return self

    def selected(self) -> AbstractContextManager[Any]:
        """Return a context in which the device is current, which PyTorch and CuPy insist on."""
        context = self._torch.cuda.device(self.dlpack_device[1]) if self._torch else self._device
        return context if isinstance(context, AbstractContextManager) else nullcontext()

    def offer(self, out: Array) -> Array:
        """Return `out` if it can be written, as none of JAX's arrays can."""
        offered = super().offer(out)
        return None if self._is_jax else offered

    def give(self, result: Array) -> Array:
        """Return the very array that `empty` made, so that the library's allocator knows it."""
        if self._is_jax:
            # JAX computes on another stream than the one it names, and holds `result` to be ready.
            _native.synchronize(self)
        return result

    def empty(self, shape: list[int], dtype: str) -> Array:
        """Return a new array on the device."""
        with self.selected():
            return self.xp.empty(tuple(shape), dtype=getattr(self.xp, dtype), device=self._device)

    def export(self, array: Array) -> object:
        """Return the capsule of an array, which the stream may then use."""
        with self.selected():
            try:
                return array.__dlpack__(stream=self.stream, max_version=(1, 0))
            except TypeError:
                # The protocol's way to meet a library from before it had versions.
                return array.__dlpack__(stream=self.stream)

    def _share(self, array: Array) -> Array:
        return array


class _StreamProbe:
    """Learns a library's current stream, which a consumer tells to the array that it imports."""

    def __init__(self, array: Array) -> None:
        self._array = array
        self.stream: int | None = None

    def __dlpack_device__(self) -> Any:
        return self._array.__dlpack_device__()

    def __dlpack__(self, *, stream: int | None = None, **options: Any) -> object:
        self.stream = stream
        return self._array.__dlpack__(stream=stream, **options)


NUMPY = Library()


def library_of(x: Array) -> Library:
    """Return the library of an array. It is NumPy for whatever has none of its own."""
    if isinstance(x, np.ndarray) or not hasattr(x, "__dlpack__"):
        return NUMPY
    kind, index = x.__dlpack_device__()
    if kind in _HOST:
        return _DlpackLibrary(x) if array_api_compat.is_array_api_obj(x) else NUMPY
    if kind not in _BACKENDS:
        raise BufferError(f"anyfft takes arrays on the host, CUDA or ROCm, not on device {kind!r}")
    return GpuLibrary(x, (int(kind), index))


def _portable_copy(x: Array) -> Array:
    """Return host data as a NumPy array that any library takes, with no loss of precision."""
    library = library_of(x)
    if library.gpu is not None:
        raise TypeError("arrays on a GPU must be of one library, and on one device")
    array = NUMPY.adopt(x) if library is NUMPY else np.from_dlpack(library.adopt(x))
    working = working_dtype(array.dtype)
    dtype = array.dtype.newbyteorder("=") if array.dtype.kind in "biufc" else working
    return np.array(array, dtype, order="C")
