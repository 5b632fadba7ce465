"""The libraries that arrays come from: how each hands an array over, and takes a result back."""

from typing import Any, TypeAlias

import array_api_compat
import numpy as np

Array: TypeAlias = Any
"""A NumPy array or what converts to one, or any array that has `__dlpack__`."""

Dtype: TypeAlias = np.dtype[Any]

SINGLE, DOUBLE, COMPLEX_SINGLE, COMPLEX_DOUBLE = _TYPES = tuple(map(np.dtype, "fdFD"))
_TYPE_SET = frozenset(_TYPES)

# DLPack's device types. Those of the host include the two vendors' pinned memory.
_HOST = {1, 3, 11}
_BACKENDS = {2: "cufft", 13: "cufft", 10: "rocfft"}


class LongDoubleError(TypeError):
    """The input has more precision than anyfft computes in."""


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


class Library:
    """NumPy."""

    xp: Any = array_api_compat.array_namespace(np.empty(0))
    gpu: "GpuLibrary | None" = None
    device_name: str | None = None

    def adopt(self, x: Array) -> Array:
        """Return `x` as one of this library's arrays, whose memory holds its values."""
        if isinstance(x, np.ndarray) or not hasattr(x, "__dlpack__") or hasattr(x, "__array__"):
            return np.asarray(x)
        return np.from_dlpack(x)

    def dtype_of(self, array: Array) -> Dtype:
        """Return the type in which an adopted array is transformed."""
        dtype: Dtype = array.dtype
        return dtype if dtype in _TYPE_SET else working_dtype(dtype)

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
            out[...] = result
        return out


class _DlpackLibrary(Library):
    """A library that follows the array API standard, on one of its devices."""

    def __init__(self, example: Array) -> None:
        self.xp = array_api_compat.array_namespace(example)
        self._device = array_api_compat.device(example)

    def adopt(self, x: Array) -> Array:
        if not self._owns(x):
            x = self.xp.asarray(x, device=self._device)
        # PyTorch may conjugate or negate a tensor by a flag, which DLPack cannot carry.
        return x.resolve_conj().resolve_neg() if array_api_compat.is_torch_array(x) else x

    def dtype_of(self, array: Array) -> Dtype:
        if self.xp.isdtype(array.dtype, "complex floating"):
            return COMPLEX_DOUBLE if array.dtype == self.xp.complex128 else COMPLEX_SINGLE
        is_narrow = self.xp.isdtype(array.dtype, "real floating") and array.dtype != self.xp.float64
        return SINGLE if is_narrow else DOUBLE

    def convert(self, array: Array, dtype: Dtype) -> Array:
        own = getattr(self.xp, dtype.name)
        return self._share(array if array.dtype == own else self.xp.astype(array, own))

    def offer(self, out: Array) -> Array:
        if not self._owns(out):
            raise TypeError("out must be of the input's library, and on its device")
        is_plain = self.adopt(out) is out
        has_working_type = out.dtype == getattr(self.xp, self.dtype_of(out).name)
        return self._share(out) if is_plain and has_working_type else None

    def give(self, result: Array) -> Array:
        return self.xp.from_dlpack(result)

    def _owns(self, x: Array) -> bool:
        return bool(
            array_api_compat.is_array_api_obj(x)
            and array_api_compat.array_namespace(x) is self.xp
            and array_api_compat.device(x) == self._device
        )

    def _share(self, array: Array) -> Array:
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
        probe = _StreamProbe(self.empty([1], "float32"))
        self.xp.from_dlpack(probe)
        default = 0 if self.device_name.startswith("rocfft") else 1
        self.stream = default if probe.stream is None or probe.stream < 0 else probe.stream

    @property
    def gpu(self) -> "GpuLibrary":  # type: ignore[override]
        """Itself."""
        return self

    def empty(self, shape: list[int], dtype: str) -> Array:
        """Return a new array on the device."""
        return self.xp.empty(tuple(shape), dtype=getattr(self.xp, dtype), device=self._device)

    def export(self, array: Array) -> object:
        """Return the capsule of an array, which the stream may then use."""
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
