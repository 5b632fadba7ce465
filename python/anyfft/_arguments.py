"""SciPy's ways to give integers, and the number of threads."""

import operator
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, SupportsIndex, TypeAlias

Integers: TypeAlias = SupportsIndex | Iterable[SupportsIndex]

_workers: ContextVar[int] = ContextVar("workers", default=1)


def integers(given: Any, name: str) -> list[int] | None:
    """Return one integer or several as a list, and None as it is."""
    if given is None:
        return None
    try:
        return list(map(operator.index, given if isinstance(given, Iterable) else [given]))
    except TypeError as error:
        raise ValueError(f"{name} must be an integer or several, not {given!r}") from error


def at_least(least: int, given: SupportsIndex, name: str) -> int:
    """Return an integer that is no less than `least`."""
    number = operator.index(given)
    if number < least:
        raise ValueError(f"{name} must be at least {least}, not {number}")
    return number


def threads(workers: SupportsIndex | None) -> int:
    """Return the threads that `workers` asks for. From -1 down, it counts back from every core."""
    if workers is None:
        return _workers.get()
    count = operator.index(workers)
    if count == 0:
        raise ValueError("workers must not be zero")
    cores = (os.cpu_count() or 1) if count < 0 else 0
    if count < -cores:
        raise ValueError(f"workers value out of range: {count} is below -{cores}")
    return count if count > 0 else cores + 1 + count


def get_workers() -> int:
    """Return the threads of a call that names none: 1, unless `set_workers` says otherwise."""
    return _workers.get()


@contextmanager
def set_workers(workers: SupportsIndex) -> Iterator[None]:
    """Set the threads of calls that name none, within a `with` block."""
    token = _workers.set(threads(operator.index(workers)))
    try:
        yield
    finally:
        _workers.reset(token)
