"""The fast Hankel transform of a logarithmically spaced sequence. It needs SciPy's gamma function.

A power of r transforms to a power of k, times a ratio of two gamma functions. A sequence that is
periodic in log r is a sum of such powers, so its transform is a circular filter, read backwards.
See Hamilton, "Uncorrelated modes of the non-linear power spectrum" (2000), appendix B.
"""

import math
import warnings
from typing import Any

import numpy as np

from ._libraries import Array, library_of
from ._transforms import line

_rfft, _irfft = line("rfft", ""), line("irfft", "")


def fht(a: Array, dln: float, mu: float, offset: float = 0.0, bias: float = 0.0) -> Array:
    """Return the Hankel transform of order `mu` along the last axis, as in SciPy.

    `dln` is the spacing of log r, `offset` is log kr at the centres, and `bias` is the power of r
    that is divided out first.
    """
    return _transform(a, dln, mu, offset, bias, is_inverse=False)


def ifht(A: Array, dln: float, mu: float, offset: float = 0.0, bias: float = 0.0) -> Array:
    """Return the inverse of `fht`."""
    return _transform(A, dln, mu, offset, bias, is_inverse=True)


def fhtoffset(dln: float, mu: float, initial: float = 0.0, bias: float = 0.0) -> float:
    """Return the offset nearest to `initial` at which `fht` rings least."""
    # It is the one that makes the response at the Nyquist frequency real.
    half_turns = float(_log_response(np.float64(math.pi / dln), mu, initial, bias).imag) / math.pi
    return initial + (half_turns - round(half_turns)) * dln


def _log_response(frequency: Any, mu: float, offset: float, bias: float) -> Any:
    from scipy.special import loggamma

    power = bias + 1j * frequency
    ratio = loggamma((mu + 1 + power) / 2) - loggamma((mu + 1 - power) / 2)
    return ratio + power * math.log(2) - 1j * frequency * offset


def _response(n: int, dln: float, mu: float, offset: float, bias: float, is_inverse: bool) -> Any:
    from scipy.special import poch

    frequencies = 2 * math.pi / (n * dln) * np.arange(n // 2 + 1)
    response = np.exp(_log_response(frequencies, mu, offset, bias))
    if n % 2 == 0:
        response[-1] = response[-1].real
    if not np.isfinite(response[0]):
        # At a pole of either gamma function their ratio is a limit, which this symbol takes.
        response[0] = 2**bias * poch((mu + 1 - bias) / 2, bias)
    is_singular = response[0] == 0 if is_inverse else np.isinf(response[0])
    if is_singular:
        name = "inverse transform" if is_inverse else "transform"
        warnings.warn(f"singular {name}: its constant term is dropped", stacklevel=4)
        response[0] = 1
    if is_inverse:
        response = 1 / response.conj()
    response[0] *= not is_singular
    return response


def _transform(
    x: Array, dln: float, mu: float, offset: float, bias: float, is_inverse: bool
) -> Array:
    library = library_of(x)
    x, xp = library.adopt(x), library.xp
    n = x.shape[-1]

    def times(array: Array, factors: Any) -> Array:
        return array * xp.astype(library.adopt(factors), array.dtype)

    log_r = (np.arange(n) - (n - 1) / 2) * dln
    powers = np.exp(-bias * log_r), np.exp(-bias * (log_r + offset))
    before, after = (1 / powers[1], 1 / powers[0]) if is_inverse else powers
    with library.selected():
        x = xp.astype(x, getattr(xp, library.dtype_of(x).name), copy=False)
        spectrum = times(_rfft(times(x, before)), _response(n, dln, mu, offset, bias, is_inverse))
        return times(xp.flip(_irfft(spectrum, n), axis=-1), after)
