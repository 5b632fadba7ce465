"""The transforms and helpers of `scipy.fft`, with its signatures and NumPy's `out`.

The module is also a backend: within `scipy.fft.set_backend(anyfft.fft)`, SciPy's functions run here.
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from ._arguments import get_workers, set_workers
from ._dtypes import LongDoubleError
from ._hankel import fht, fhtoffset, ifht
from ._helpers import fftfreq, fftshift, ifftshift, next_fast_len, prev_fast_len, rfftfreq
from ._transforms import grid, line, trigonometric_grid, trigonometric_line

__all__ = [
    "dct",
    "dctn",
    "dst",
    "dstn",
    "fft",
    "fft2",
    "fftfreq",
    "fftn",
    "fftshift",
    "fht",
    "fhtoffset",
    "get_workers",
    "hfft",
    "hfft2",
    "hfftn",
    "idct",
    "idctn",
    "idst",
    "idstn",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ifht",
    "ihfft",
    "ihfft2",
    "ihfftn",
    "irfft",
    "irfft2",
    "irfftn",
    "next_fast_len",
    "prev_fast_len",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
    "set_workers",
]

fft = line("fft", "The discrete Fourier transform along one axis.")
ifft = line("ifft", "The inverse of `fft`.")
fft2 = grid("fft2", "`fft` along two axes, by default the last.")
ifft2 = grid("ifft2", "The inverse of `fft2`.")
fftn = grid("fftn", "`fft` along several axes, by default all.")
ifftn = grid("ifftn", "The inverse of `fftn`.")

rfft = line("rfft", "The first `n//2 + 1` bins of a real signal's `fft`.")
irfft = line("irfft", "The inverse of `rfft`. `n` is the output's length, by default even.")
rfft2 = grid("rfft2", "`rfft` along the second of two axes, and `fft` along the first.")
irfft2 = grid("irfft2", "The inverse of `rfft2`. `s` has the output's lengths.")
rfftn = grid("rfftn", "`rfft` along the last of several axes, and `fft` along the others.")
irfftn = grid("irfftn", "The inverse of `rfftn`. `s` has the output's lengths.")

hfft = line("hfft", "The real spectrum of half a Hermitian signal. `n` is the output's length.")
ihfft = line("ihfft", "The inverse of `hfft`.")
hfft2 = grid("hfft2", "`hfft` along the second of two axes, and `fft` along the first.")
ihfft2 = grid("ihfft2", "The inverse of `hfft2`.")
hfftn = grid("hfftn", "`hfft` along the last of several axes, and `fft` along the others.")
ihfftn = grid("ihfftn", "The inverse of `hfftn`.")

dct = trigonometric_line("dct", "The discrete cosine transform along one axis.")
idct = trigonometric_line("idct", "The inverse of the `dct` of the same type.")
dctn = trigonometric_grid("dctn", "`dct` along several axes, by default all.")
idctn = trigonometric_grid("idctn", "The inverse of `dctn`.")
dst = trigonometric_line("dst", "The discrete sine transform along one axis.")
idst = trigonometric_line("idst", "The inverse of the `dst` of the same type.")
dstn = trigonometric_grid("dstn", "`dst` along several axes, by default all.")
idstn = trigonometric_grid("idstn", "The inverse of `dstn`.")

__ua_domain__ = "numpy.scipy.fft"

# SciPy's last bits do not depend on an array's layout, but our choice of algorithm does. Packing
# the input restores that, and up to this size it costs about as little as SciPy's dispatch.
_MOST_PACKED_BYTES = 32 << 10


def __ua_function__(
    method: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    """Run one of SciPy's calls, or leave it to SciPy if it is in long double."""
    if method.__name__ not in __all__:
        return NotImplemented
    if args and type(args[0]) is np.ndarray and args[0].nbytes <= _MOST_PACKED_BYTES:
        args = (np.asarray(args[0], order="C"), *args[1:])
    function, workers = globals()[method.__name__], sys.modules["scipy.fft"].get_workers()
    try:
        if workers == 1:
            return function(*args, **kwargs)
        with set_workers(workers):
            return function(*args, **kwargs)
    except LongDoubleError:
        return NotImplemented
