"""Seeded random calls, and the comparison of their results with SciPy's."""

import numpy as np

FOURIER = ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]
TRIGONOMETRIC = ["dct", "idct", "dst", "idst"]
TRANSFORMS = [name + rank for name in FOURIER for rank in ["", "2", "n"]] + [
    name + rank for name in TRIGONOMETRIC for rank in ["", "n"]
]


def noise(shape, dtype="float64", seed=0):
    parts = np.random.default_rng(seed).standard_normal((2, *np.atleast_1d(shape)))
    return (parts[0] + 1j * parts[1] if np.dtype(dtype).kind == "c" else parts[0]).astype(dtype)


def assert_close(actual, expected):
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    peak = np.abs(expected).max(initial=0)
    np.testing.assert_allclose(actual, expected, 0, 32 * np.finfo(expected.dtype).eps * peak, False)


def random_view(rng, array):
    """Return a function that takes the same view of any array of that shape."""
    steps = tuple(slice(None, None, int(rng.choice([1, 1, 2, -1]))) for _ in array.shape)
    order = rng.permutation(array.ndim)
    return lambda whole: whole[steps].transpose(order)


def random_call(name, seed):
    """Return an array, a view to take of it, and options that the transform accepts."""
    rng = np.random.default_rng([seed, *name.encode()])
    rank = int(rng.integers(2, 4))
    is_real = name.startswith(("rfft", "ihfft")) or rng.random() < 0.4
    dtype = rng.choice(["float32", "float64"] if is_real else ["complex64", "complex128"])
    whole = noise(rng.integers(4, 10, rank), dtype, seed)
    count = 2 if name.endswith("2") else int(rng.integers(1, rank + 1))
    axes = [int(axis) - rank * int(rng.integers(2)) for axis in rng.permutation(rank)[:count]]
    lengths = [int(n) for n in rng.integers(2, 12, count)] if rng.random() < 0.5 else None
    if name[-1] in "2n":
        options = {"axes": axes, "s": lengths and [*lengths[:-1], rng.choice([lengths[-1], -1])]}
    else:
        options = {"axis": axes[0], "n": lengths and lengths[0]}
    options["norm"] = [None, "backward", "ortho", "forward"][rng.integers(4)]
    if "fft" not in name:
        options["type"] = int(rng.integers(1, 5))
        # SciPy ignores this for complex input.
        options["orthogonalize"] = [None, False, True][rng.integers(3)] if is_real else None
    return whole, random_view(rng, whole), options


CONVOLUTIONS = [
    ((50,), (7,), {}),
    ((5,), (40,), {"mode": "same"}),
    ((12, 9), (3, 4), {"mode": "valid"}),
    ((3, 20), (1, 5), {"mode": "same"}),
    ((6, 1), (1, 5), {}),
]

SHORT_TIME = [
    {"nperseg": 16},
    {"nperseg": 15, "noverlap": 11, "nfft": 20, "boundary": "odd", "window": ("kaiser", 4)},
    {"nperseg": 8, "boundary": "even", "return_onesided": False, "fs": 48.0, "scaling": "psd"},
    {"nperseg": 6, "boundary": "constant", "axis": 0, "window": "hamming"},
    {"nperseg": 4, "boundary": None, "padded": False, "window": [1.0, 2.0, 3.0, 1.0]},
]


def inverse_options(options):
    shared = ["fs", "window", "nperseg", "noverlap", "nfft", "scaling"]
    return {name: options[name] for name in shared if name in options} | {
        "input_onesided": options.get("return_onesided", True),
        "boundary": options.get("boundary", "zeros") is not None,
        "freq_axis": options.get("axis", -2),
    }
