"""Fast Fourier transforms of NumPy, PyTorch and CuPy arrays, on the device that has them.

`anyfft.fft` stands in for `scipy.fft`, and is a backend for it. `anyfft.signal` has convolution and
short-time transforms. `Plan` and `Filter` are for calls that repeat.
"""

from . import fft, signal, wisdom
from ._devices import Device, absent_backends, devices
from ._filter import Filter
from ._native import VERSION as __version__
from ._plan import Plan

__all__ = [
    "Device",
    "Filter",
    "Plan",
    "__version__",
    "absent_backends",
    "devices",
    "fft",
    "signal",
    "wisdom",
]
