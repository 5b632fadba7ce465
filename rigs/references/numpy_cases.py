"""Random calls, with what NumPy, SciPy and oneDNN make of them: `numpy_cases.py SEED LIBRARY`.

The references compute in double precision, from the very values that we are given.
"""

import contextlib
import ctypes
import math
import random
import sys
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy.fft
import scipy.signal

from cases import Array, Json, emit

CALLS = 2600
SHUFFLES = 300
FOURIER = [
    kind + rank
    for kind in ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]
    for rank in ["", "2", "n"]
]
TRIGONOMETRIC = [kind + rank for kind in ["dct", "idct", "dst", "idst"] for rank in ["", "n"]]
WINDOWS = ["boxcar", "bartlett", "cosine", "hann", "hamming", "blackman", "blackmanharris"]
WINDOWS += ["nuttall", "flattop"]


def one_in(count: int) -> bool:
    return random.randrange(count) == 0


def random_shape(rank: int, points: int = 1500) -> list[int]:
    shape = []
    for axes_left in range(rank, 0, -1):
        longest = max(2, int(points ** (1 / axes_left) * random.uniform(0.2, 1.5)))
        shape.append(0 if one_in(150) else 1 if one_in(12) else random.randint(2, longest))
        points //= max(shape[-1], 1)
    return shape


def random_view(shape: list[int], dtype: np.dtype[Any], *, is_output: bool = False) -> Array:
    """Packed, or else transposed, sliced, reversed and broadcast, each at random."""
    rank, is_packed = len(shape), one_in(4)
    steps = [1 if is_packed else random.choice([1, 1, 1, -1, 2, -2]) for _ in shape]
    own = [min(it, 1) if not (is_packed or is_output) and one_in(10) else it for it in shape]
    room = [
        it * abs(step) + (not is_packed and one_in(4)) for it, step in zip(own, steps, strict=True)
    ]
    order = list(range(rank)) if is_packed or one_in(2) else random.sample(range(rank), rank)
    noise = np.random.default_rng(random.getrandbits(64)).normal
    base = np.empty([room[axis] for axis in order], dtype)
    base[...] = noise(size=base.shape) + (1j * noise(size=base.shape) if dtype.kind == "c" else 0)
    stepped = base.transpose(np.argsort(order))[tuple(slice(None, None, it) for it in steps)]
    return np.broadcast_to(stepped[tuple(map(slice, own))], shape)


def random_axes(rank: int, count: int) -> list[int]:
    axes = random.sample(range(rank), min(count, rank))
    if axes and one_in(40):
        axes[0] = random.choice([rank, 2 * rank + 3])
    return [axis - rank if one_in(2) else axis for axis in axes]


def random_dtype(*, is_complex: bool) -> np.dtype[Any]:
    return np.dtype(random.choice(["c8", "c16"] if is_complex else ["f4", "f8"]))


def widened(array: Array) -> Array:
    return array.astype(np.result_type(array, np.float64))


def record(
    function: str, inputs: list[Array], reference: Callable[..., Any], **fields: Any
) -> None:
    try:
        expected = np.array(reference(*map(widened, inputs)))
    except (ValueError, IndexError, RuntimeError, ZeroDivisionError):
        expected = None
    dtype = inputs[0].dtype if inputs else np.dtype("f8")
    if expected is not None and inputs and one_in(2):
        fields["output"] = random_view(list(expected.shape), expected.dtype, is_output=True)
    emit(function, np.finfo(dtype).dtype.name, inputs, expected=expected, **fields)


def choose_reference(
    function: str, x: Array, axes: list[int] | None, lengths: list[int] | None
) -> Any:
    """NumPy's function or SciPy's: either at random, except where they disagree."""
    last_axis = (axes or [-1])[-1] % x.ndim
    real_length = lengths[-1] if lengths else 2 * (x.shape[last_axis] - 1)
    if function.startswith(("irfft", "hfft")) and real_length == 0:
        # SciPy makes one point when it is asked for none, where NumPy refuses.
        return getattr(np.fft, function, np.fft.irfftn)
    # NumPy takes an axis twice, has deprecated lengths without axes, and pads an empty axis with
    # memory that it has not written.
    is_plain = len({it % x.ndim for it in axes}) == len(axes) if axes else not lengths
    is_numpys = hasattr(np.fft, function) and is_plain and x.size > 0 and one_in(2)
    return getattr(np.fft if is_numpys else scipy.fft, function)


def transform(function: str) -> None:
    is_real = function in TRIGONOMETRIC or function.startswith(("rfft", "ihfft"))
    is_complex = not is_real and (function.startswith(("irfft", "hfft")) or not one_in(3))
    count = {"n": None, "2": 2}.get(function[-1], 1)
    rank = random.randint(count or 1, 5 if one_in(8) else 3)
    x = random_view(random_shape(rank), random_dtype(is_complex=is_complex))
    axes = None if one_in(3) else random_axes(rank, count or random.randint(1, rank))
    lengths = None
    if one_in(2):
        named = axes or range(-(count or random.randint(1, rank)), 0)
        lengths = [random.randint(not one_in(30), 2 * x.shape[it % rank] + 2) for it in named]
    norm = random.choice([None, "backward", "ortho", "ortho", "forward"])
    kind = random.randint(1, 4 + one_in(10)) if function in TRIGONOMETRIC else None

    options: Json = {"norm": norm, "type": kind}
    if count == 1:
        options |= {"n": lengths and lengths[0], "axis": axes and axes[0]}
    else:
        options |= {"s": lengths, "axes": axes}
    reference = choose_reference(function, x, axes, lengths)
    given = {name: value for name, value in options.items() if value is not None}
    call = partial(reference, **given)
    record(function, [x], call, axes=axes, lengths=lengths, norm=norm, kind=kind)


def convolve(function: str) -> None:
    rank, dtype = random.randint(1, 3), random_dtype(is_complex=one_in(3))
    # A long array with a short one goes by overlap-save.
    sizes = [30_000, 60] if one_in(12) else [400, 400]
    first, second = ([max(it, 1) for it in random_shape(rank, size)] for size in sizes)
    axes = (
        None if one_in(2) or function == "correlate" else random_axes(rank, random.randint(1, rank))
    )
    for axis in range(rank):
        if axes and axis not in axes and axis - rank not in axes and not one_in(10):
            second[axis] = random.choice([1, first[axis]])
    inputs = [random_view(shape, dtype) for shape in random.sample([first, second], 2)]
    mode = random.choice(["full", "same", "valid"])
    # A part of the result may be small, while the error follows the whole.
    reference: Callable[..., Any] = partial(scipy.signal.fftconvolve, axes=axes)
    whole: Callable[..., Any] = scipy.signal.fftconvolve
    if function == "correlate":
        reference = whole = partial(scipy.signal.correlate, method="fft")
    peak = float(np.abs(whole(inputs[0], inputs[1])).max())
    record(function, inputs, partial(reference, mode=mode), axes=axes, mode=mode, peak=peak)


def random_framing(length: int) -> tuple[Json, Json]:
    """The options that `stft` and `istft` share: ours, and then SciPy's."""
    named: list[Any] = [(name,) for name in WINDOWS]
    named += [
        ("gaussian", length / 3),
        ("kaiser", random.uniform(0, 9)),
        ("tukey", random.random()),
    ]
    weights = [random.uniform(0.2, 1) for _ in range(length)]
    window = None if one_in(5) else ("weights", *weights) if one_in(5) else random.choice(named)
    rate = random.choice([None, None, 1.0, 44100.0])
    ours: Json = {
        "window": window and "_".join(map(str, window)),
        "frame_length": None if one_in(6) else length,
        "overlap": None if one_in(3) else random.randint(0, length - (not one_in(30))),
        "fft_length": None if not one_in(3) else random.randint(length - one_in(20), 2 * length),
        "rate": rate,
    }
    theirs = {
        "window": np.array(weights) if window and window[0] == "weights" else window,
        "nperseg": ours["frame_length"],
        "noverlap": ours["overlap"],
        "nfft": ours["fft_length"],
        "scaling": rate and "psd",
        "fs": rate,
    }
    return ours, {name: value for name, value in theirs.items() if value is not None}


def short_time(function: str) -> None:
    rank, dtype = random.randint(1, 3), random_dtype(is_complex=one_in(4))
    shape, axis = [max(it, 1) for it in random_shape(rank, 60)], random_axes(rank, 1)[0]
    shape[axis % rank] = random.randint(1, 700 if one_in(4) else 60)
    ours, theirs = random_framing(random.randint(1, shape[axis % rank] + 2))
    boundary = random.choice(["zeros", "even", "odd", "constant", None])
    ours |= {"boundary": boundary or "none", "padded": one_in(2), "two_sided": one_in(4)}
    theirs |= {"boundary": boundary, "padded": ours["padded"], "axis": axis}
    # With None, and not its default of 256, SciPy takes the length of a window of weights.
    theirs["nperseg"] = ours["frame_length"]
    call = partial(scipy.signal.stft, return_onesided=not ours["two_sided"], **theirs)

    def reference(signal: Array) -> Any:
        # For a signal of rank 1, SciPy lets some axes through that it does not have.
        np.lib.array_utils.normalize_axis_index(axis, rank)
        return call(signal)[2]

    record(function, [random_view(shape, dtype)], reference, axes=[axis], framing=ours)


def inverse_short_time(function: str) -> None:
    rank, length, two_sided = random.randint(2, 4), random.randint(2, 40), one_in(4)
    shape, axes = [max(it, 1) for it in random_shape(rank, 60)], random.sample(range(rank), 2)
    ours, theirs = random_framing(length)
    fft_length = ours["fft_length"] or length
    # SciPy refuses a window of weights unless it is told their length, or can guess it.
    if ours["window"] and ours["window"].startswith("weights"):
        ours["frame_length"] = theirs["nperseg"] = length
    shape[axes[0]] = fft_length if two_sided else fft_length // 2 + 1
    axes = [axis - rank if one_in(2) else axis for axis in axes]
    ours |= {"boundary": "none" if one_in(3) else "zeros", "two_sided": two_sided}
    theirs |= {"boundary": ours["boundary"] == "zeros", "freq_axis": axes[0], "time_axis": axes[1]}
    x = random_view(shape, random_dtype(is_complex=True))

    def reference(bins: Array) -> Any:
        # SciPy only warns of a window that cannot be inverted.
        frame: Any = theirs.get("nperseg", fft_length if two_sided else fft_length // 2 * 2)
        overlap = theirs.get("noverlap", frame // 2)
        if not scipy.signal.check_NOLA(theirs.get("window", "hann"), frame, overlap):
            raise ValueError(overlap)
        return scipy.signal.istft(bins, input_onesided=not two_sided, **theirs)[1]

    # Where a window is small, dividing by it makes more of a frame's error than of its peak.
    tolerance = 256 * float(np.finfo(x.dtype).eps)
    # Equal bins make an impulse, which most windows erase. The error follows the frame all the same.
    peak = None
    if x.strides[axes[0]] == 0 and x.shape[axes[0]] > 1:
        phases = np.exp(1j * np.arange(x.size) ** 2).reshape(x.shape)
        with contextlib.suppress(ValueError):
            peak = max(float(np.abs(reference(it)).max(initial=0)) for it in (x, x * phases))
    record(function, [x], reference, axes=axes, framing=ours, tolerance=tolerance, peak=peak)


def shift(function: str) -> None:
    rank = random.randint(1, 4)
    x = random_view(random_shape(rank), random_dtype(is_complex=one_in(2)))
    axes = None if one_in(2) else random_axes(rank, random.randint(1, rank))
    record(function, [x], partial(getattr(np.fft, function), axes=axes), axes=axes, tolerance=0)


def frequencies(function: str) -> None:
    length, spacing = random.randint(0, 200), random.uniform(-2, 9)
    call = partial(getattr(np.fft, function), length, spacing)
    record(function, [], call, lengths=[length], spacing=spacing)


def fast_length(function: str) -> None:
    target = int(2 ** random.uniform(0, 44)) - 1
    call = partial(scipy.fft.next_fast_len, target, real="real" in function)
    record(function, [], lambda: float(call()), lengths=[target], tolerance=0)


def shuffle(library: ctypes.CDLL) -> None:
    rank, is_backward = random.randint(1, 5), one_in(2)
    shape, axis = [max(it, 1) for it in random_shape(rank, 200)], random.randrange(rank)
    group_size = random.randint(1, 7)
    shape[axis] = group_size * random.randint(1, 6)
    if one_in(10):
        axis, group_size = random.choice([(rank, 1), (axis, 0), (axis, shape[axis] + 1)])

    def onednn(x: Array) -> Array:
        source, target = np.ascontiguousarray(x, np.float32), np.full(shape, math.nan, np.float32)
        lengths = np.array(shape, np.int64)
        arrays = (source.ctypes, target.ctypes, lengths.ctypes)
        if status := library.shuffle(*arrays, rank, axis, group_size, is_backward):
            raise ValueError(status)
        return target

    function = "shuffle_backward" if is_backward else "shuffle"
    x = random_view(shape, np.dtype("f4"))
    record(function, [x], onednn, axes=[axis], group_size=group_size, tolerance=0)


def main() -> None:
    random.seed(int(sys.argv[1]))
    warnings.simplefilter("ignore", UserWarning)
    makers = [
        *[(transform, function) for function in FOURIER + TRIGONOMETRIC] * 2,
        *[(convolve, "fftconvolve"), (short_time, "stft")] * 8,
        *[(convolve, "correlate"), (inverse_short_time, "istft")] * 6,
        *[(shift, "fftshift"), (shift, "ifftshift")],
        *[(frequencies, "fftfreq"), (frequencies, "rfftfreq")],
        *[(fast_length, "next_fast_len"), (fast_length, "next_fast_real_len")],
    ]
    for call in range(CALLS):
        make, function = makers[call % len(makers)]
        make(function)
    library = ctypes.CDLL(sys.argv[2])
    for _ in range(SHUFFLES):
        shuffle(library)


if __name__ == "__main__":
    main()
