"""Races the one-line calls against scipy.fft and mkl_fft, on one thread, allocation included."""

import statistics
import sys
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

import mkl_fft.interfaces.scipy_fft
import numpy as np
import scipy.fft

import anyfft

SAMPLES, SAMPLE_SECONDS = 15, 0.005
LIBRARIES = {"anyfft": anyfft.fft, "scipy": scipy.fft, "mkl_fft": mkl_fft.interfaces.scipy_fft}

# Each group's functions, and their inputs' shapes.
GROUPS: dict[str, list[tuple[str, tuple[int, ...]]]] = {
    "1-D": [("fft", (n,)) for n in (64, 1000, 1024, 4096, 48_000, 1 << 16, 1 << 20)]
    + [("ifft", (1000, 256))],
    "2-D": [("fft2", (n, n)) for n in (64, 256, 1000, 1024)],
    "3-D": [("fftn", (n, n, n)) for n in (32, 64, 100, 128)],
    "real": [("rfft", (n,)) for n in (1024, 44_100, 1 << 20)]
    + [("irfft", (2049,)), ("rfft", (500, 512)), ("rfft2", (480, 640)), ("irfftn", (96, 96, 49))],
    "prime": [("fft", (n,)) for n in (127, 1009, 10_007, 100_003)],
    "DCT": [("dct", (1024,)), ("dct", (1 << 16,)), ("idct", (4000, 64)), ("dctn", (512, 512))],
}


class Case(NamedTuple):
    """One call."""

    group: str
    function: str
    shape: tuple[int, ...]
    dtype: str

    def __str__(self) -> str:
        return f"{self.group} {self.function} {'x'.join(map(str, self.shape))} {self.dtype}"


def cases() -> Iterator[Case]:
    """Yield every case in single and in double."""
    for group, calls in GROUPS.items():
        for function, shape in calls:
            is_real = function.startswith("rfft") or "dct" in function
            for dtype in ["float32", "float64"] if is_real else ["complex64", "complex128"]:
                yield Case(group, function, shape, dtype)


def median_seconds(calls: dict[str, Callable[[], Any]]) -> dict[str, float]:
    """Time the calls, which take turns so that the machine's noise falls on all alike."""
    timers = {name: timeit.Timer(call) for name, call in calls.items()}
    counts = {name: 1 + int(SAMPLE_SECONDS / min(it.repeat(3, 1))) for name, it in timers.items()}
    samples: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(SAMPLES):
        for name, timer in timers.items():
            timer.timeit(1)
            samples[name].append(timer.timeit(counts[name]) / counts[name])
    return {name: statistics.median(seconds) for name, seconds in samples.items()}


def race(case: Case) -> dict[str, float]:
    """Return each library's seconds, once its result agrees with SciPy's. mkl_fft has no DCT."""
    noise = np.random.default_rng(1).standard_normal((2, *case.shape))
    x = (noise[0] + 1j * noise[1] if "complex" in case.dtype else noise[0]).astype(case.dtype)
    if case.function.startswith("irfft"):
        lengths = (*case.shape[:-1], 2 * case.shape[-1] - 2)
        x = scipy.fft.rfftn(scipy.fft.irfftn(x, lengths))
    calls: dict[str, Callable[[], Any]] = {
        name: partial(getattr(library, case.function), x)
        for name, library in LIBRARIES.items()
        if hasattr(library, case.function)
    }
    expected = calls["scipy"]()
    for name, call in calls.items():
        error = np.linalg.norm(call() - expected) / np.linalg.norm(expected)
        if not error < 1000 * np.finfo(x.dtype).eps:
            sys.exit(f"{name} is {error} from SciPy for {case}")
    return median_seconds(calls)


def main(words: list[str]) -> None:
    """Print a row for each case that has all the words, and then the means."""
    print(f"{'µs for one call':40}{''.join(f'{name:>12}' for name in LIBRARIES)}")
    rows = []
    for case in (case for case in cases() if all(word in str(case) for word in words)):
        seconds = race(case)
        speed = min(it for name, it in seconds.items() if name != "anyfft") / seconds["anyfft"]
        cells = (f"{seconds[name] * 1e6:.1f}" if name in seconds else "-" for name in LIBRARIES)
        print(f"{case!s:40}{''.join(f'{cell:>12}' for cell in cells)}{speed:8.2f}x", flush=True)
        rows.append((case.group, speed))
    groups = [(group, [*part]) for group, part in groupby(rows, key=lambda row: row[0])]
    for group, part in [*groups, ("All", rows)] if rows else []:
        speeds = [speed for _, speed in part]
        mean = statistics.geometric_mean(speeds)
        print(f"{group}: {mean:.2f}x in the mean of {len(speeds)}, and at least {min(speeds):.2f}x")

    x = np.ones(64, complex)
    short = median_seconds({"anyfft": partial(anyfft.fft.fft, x), "numpy": partial(np.fft.fft, x)})
    print("64 points:", ", ".join(f"{name} {it * 1e6:.2f} µs" for name, it in short.items()))


if __name__ == "__main__":
    main(sys.argv[1:])
