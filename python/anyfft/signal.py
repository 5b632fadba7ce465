"""Convolution, correlation and short-time transforms, with the signatures of `scipy.signal`.

They use the threads that `anyfft.fft.set_workers` sets.
"""

import math
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from . import _native
from ._arguments import Integers, at_least, get_workers, integers
from ._dtypes import as_complex
from ._helpers import fftfreq, rfftfreq
from ._libraries import NUMPY, Array, Library, library_of

__all__ = ["correlate", "fftconvolve", "istft", "stft"]

Mode: TypeAlias = Literal["full", "same", "valid"]
Scaling: TypeAlias = Literal["spectrum", "psd"]

_DEFAULT_TUKEY_SHARE = 0.5


def fftconvolve(in1: Array, in2: Array, mode: Mode = "full", axes: Integers | None = None) -> Array:
    """Convolve two arrays of one rank along `axes`, by default all, and broadcast along the rest.

    `mode` keeps all of the result, the middle in the shape of `in1`, or what needs no padding. A
    long array with a short kernel goes by overlap-save, so this serves for `oaconvolve` too.
    """
    library, inputs = _adopt_both(in1, in2)
    return _convolve(library, inputs, False, mode, integers(axes, "axes"))


def correlate(
    in1: Array, in2: Array, mode: Mode = "full", method: Literal["auto", "fft"] = "auto"
) -> Array:
    """Convolve `in1` with `in2` reversed and conjugated.

    The result has the type to which the two promote, and integers give exact integers.
    """
    if method not in ("auto", "fft"):
        error = NotImplementedError if method == "direct" else ValueError
        raise error(f"method must be 'auto' or 'fft', not {method!r}")
    library, inputs = _adopt_both(in1, in2)
    xp = library.xp
    with library.selected():
        if all(xp.isdtype(array.dtype, ("bool", "integral")) for array in inputs):
            reals = [xp.astype(array, xp.float64) for array in inputs]
            _check_rounds_exactly(xp, reals)
            result = xp.astype(xp.round(_convolve(library, reals, True, mode, None)), xp.int64)
        else:
            result = _convolve(library, inputs, True, mode, None)
        dtype = xp.result_type(*(array.dtype for array in inputs))
        is_number = xp.isdtype(dtype, ("bool", "numeric"))
        return xp.astype(result, dtype) if is_number and dtype != result.dtype else result


def stft(
    x: Array,
    fs: float = 1.0,
    window: Any = "hann_periodic",
    nperseg: int | None = 256,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Literal[False] = False,
    return_onesided: bool = True,
    boundary: Literal["zeros", "even", "odd", "constant"] | None = "zeros",
    padded: bool = True,
    axis: int = -1,
    scaling: Scaling = "spectrum",
) -> tuple[Array, Array, Array]:
    """Return the frequencies, the times and the short-time Fourier transform of `x`, as in SciPy.

    `axis` becomes the frequencies, and a new last axis has the frames. `window` is a name, a name
    and its number, or an array of weights. The first two results are NumPy arrays.
    """
    if detrend:
        raise NotImplementedError("anyfft's stft does not detrend")
    if boundary not in ("zeros", "even", "odd", "constant", None):
        raise ValueError(f"boundary must be zeros, even, odd, constant or None, not {boundary!r}")
    library = library_of(x)
    array = library.adopt(x)
    dtype = library.dtype_of(array)
    is_two_sided = dtype.kind == "c" or not return_onesided
    framing = _framing(fs, window, nperseg, noverlap, nfft, scaling, is_two_sided)
    result, (length, hop, fft_length) = _native.stft(
        library.convert(array, dtype), framing, str(boundary), bool(padded), axis, library.gpu
    )
    order = list(range(array.ndim + 1))
    order[axis % array.ndim], order[-1] = order[-1], order[axis % array.ndim]
    bins = library.xp.permute_dims(library.give(result), tuple(order))
    centres = np.arange(bins.shape[-1]) * hop + (length / 2 if boundary is None else 0)
    return (fftfreq if is_two_sided else rfftfreq)(fft_length, 1 / fs), centres / fs, bins


def istft(
    Zxx: Array,
    fs: float = 1.0,
    window: Any = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    input_onesided: bool = True,
    boundary: bool = True,
    time_axis: int = -1,
    freq_axis: int = -2,
    scaling: Scaling = "spectrum",
) -> tuple[Array, Array]:
    """Return the times and the signal whose `stft` is nearest to `Zxx`, as in SciPy.

    A window whose overlapping copies leave some sample with no weight raises ValueError.
    """
    library = library_of(Zxx)
    array = library.adopt(Zxx)
    bins = library.convert(array, as_complex(library.dtype_of(array)))
    framing = _framing(fs, window, nperseg, noverlap, nfft, scaling, not input_onesided)
    result, _ = _native.istft(bins, framing, bool(boundary), (freq_axis, time_axis), library.gpu)
    frames, frequencies = time_axis % array.ndim, freq_axis % array.ndim
    return np.arange(result.shape[frames - (frequencies < frames)]) / fs, library.give(result)


def _adopt_both(first: Array, second: Array) -> tuple[Library, list[Array]]:
    """Bring two arrays to one library: a GPU's before any on the host, and NumPy last."""
    libraries = library_of(first), library_of(second)
    library = max(libraries, key=lambda it: (it.gpu is not None, it is not NUMPY))
    return library, [library.adopt(first), library.adopt(second)]


def _convolve(
    library: Library, inputs: list[Array], correlates: bool, mode: Mode, axes: list[int] | None
) -> Array:
    if inputs[0].ndim == inputs[1].ndim and any(0 in array.shape for array in inputs):
        return library.adopt(np.empty(0))
    dtype = np.promote_types(*map(library.dtype_of, inputs))
    inputs = [library.convert(array, dtype) for array in inputs]
    return library.give(
        _native.convolve(inputs, correlates, mode, axes, get_workers(), library.gpu)
    )


def _check_rounds_exactly(xp: Any, inputs: list[Array]) -> None:
    """Refuse integers for which a filter's error bound reaches a half. Either may be its kernel."""
    sums = [float(xp.sum(xp.abs(array))) for array in inputs]
    norms = [math.sqrt(float(xp.sum(array * array))) for array in inputs]
    sizes = [math.prod(array.shape) for array in inputs]
    bounds = [norms[0] * sums[1], norms[1] * sums[0]]
    bound = max(bounds) if sizes[0] == sizes[1] else bounds[sizes[0] < sizes[1]]
    if 8 * np.finfo(float).eps * math.sqrt(math.log2(2 + 2 * math.prod(sizes))) * bound >= 0.5:
        raise ValueError("these integers are too large to correlate exactly: convert them to float")


class _Framing(NamedTuple):
    window: str | list[float]
    frame_length: int | None
    overlap: int | None
    fft_length: int | None
    density_rate: float | None
    is_two_sided: bool
    threads: int


def _framing(
    fs: float,
    window: Any,
    nperseg: int | None,
    noverlap: int | None,
    nfft: int | None,
    scaling: Scaling,
    is_two_sided: bool,
) -> _Framing:
    if scaling not in ("spectrum", "psd"):
        raise ValueError(f"scaling must be 'spectrum' or 'psd', not {scaling!r}")
    length, fft_length = (
        None if given is None else at_least(0, int(given), name)
        for name, given in [("nperseg", nperseg), ("nfft", nfft)]
    )
    overlap = None if noverlap is None else int(noverlap)
    rate = fs if scaling == "psd" else None
    return _Framing(_window(window), length, overlap, fft_length, rate, is_two_sided, get_workers())


def _window(window: Any) -> str | list[float]:
    """Return a window as a token spells it, such as `kaiser_8.0`, or else its weights."""
    name, *numbers = window if isinstance(window, tuple) else [window]
    if isinstance(name, str):
        name = name.removesuffix("_periodic")
        if name == "tukey" and not numbers:
            numbers = [_DEFAULT_TUKEY_SHARE]
        return "_".join([name, *(str(float(it)) for it in numbers)])
    weights = np.asarray(window.tolist() if hasattr(window, "tolist") else window, dtype=float)
    if weights.ndim != 1:
        raise ValueError(f"a window of weights must have one axis, not {weights.ndim}")
    return list(weights.tolist())
