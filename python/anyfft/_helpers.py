"""Frequencies, shifts and fast lengths. The first two are the work of the array's own library."""

from typing import Any, SupportsIndex

import numpy as np

from . import _native
from ._arguments import Integers, at_least
from ._libraries import Array, library_of


def next_fast_len(target: SupportsIndex, real: bool = False) -> int:
    """Return the least length from `target` with no prime factor above 11, or if `real` above 5."""
    return _native.next_fast_len(at_least(0, target, "target"), bool(real))


def prev_fast_len(target: SupportsIndex, real: bool = False) -> int:
    """Return the greatest such length up to `target`."""
    return _native.prev_fast_len(at_least(0, target, "target"), bool(real))


def fftfreq(n: int, d: float = 1.0, *, xp: Any = None, device: Any = None) -> Array:
    """Return the frequency of each bin of an `fft` of `n` samples that lie `d` apart.

    The array is of the namespace `xp`, by default NumPy, and on its `device`.
    """
    return (xp or np).fft.fftfreq(n, d=d, **_on(device))


def rfftfreq(n: int, d: float = 1.0, *, xp: Any = None, device: Any = None) -> Array:
    """Return the same as `fftfreq`, for the bins of an `rfft`."""
    return (xp or np).fft.rfftfreq(n, d=d, **_on(device))


def fftshift(x: Array, axes: Integers | None = None) -> Array:
    """Roll `axes`, by default all, so that the zero frequency lies in the middle."""
    library = library_of(x)
    with library.selected():
        return library.xp.fft.fftshift(x, axes=axes)


def ifftshift(x: Array, axes: Integers | None = None) -> Array:
    """Undo `fftshift`."""
    library = library_of(x)
    with library.selected():
        return library.xp.fft.ifftshift(x, axes=axes)


def _on(device: Any) -> dict[str, Any]:
    return {} if device is None else {"device": device}
