"""SciPy's side of `cargo xtask bench --race convolve`.

Each line of its input names a function, a count of calls, a dtype, a mode and two shapes. It makes
those calls, and answers with a line. For a count of 0, that is the energy of the result.
"""

import functools
import sys
from typing import Any

import numpy as np
from scipy import signal


@functools.lru_cache(maxsize=2)
def operand(dtype: str, shape: str) -> Any:
    """The same numbers as the race gives anyfft."""
    lengths = [int(length) for length in shape.split("x")]
    reals = np.arange(np.prod(lengths) * (2 if "complex" in dtype else 1)) ** 2 % 101 / 100 - 0.5
    return reals.astype(np.finfo(dtype).dtype).view(dtype).reshape(lengths)


def main() -> None:
    for line in sys.stdin:
        name, calls, dtype, mode, *shapes = line.split()
        function, operands = getattr(signal, name), [operand(dtype, shape) for shape in shapes]
        for _ in range(int(calls)):
            function(*operands, mode)
        energy = 0 if int(calls) else np.sum(np.abs(function(*operands, mode)) ** 2, dtype=float)
        print(energy, flush=True)


if __name__ == "__main__":
    main()
