"""What plans with `measure=True` have found on the CPU. Every later call in the process uses it."""

from os import PathLike

from . import _native

__all__ = ["dumps", "forget", "load", "loads", "save"]


def save(path: str | PathLike[str]) -> None:
    """Write all the wisdom to a file, which later releases read too."""
    _native.save_wisdom(path)


def load(path: str | PathLike[str]) -> None:
    """Add the wisdom of a file. If any of it is damaged, raise ValueError and change nothing."""
    _native.load_wisdom(path)


def dumps() -> str:
    """Return what `save` would write."""
    return _native.export_wisdom()


def loads(text: str) -> None:
    """Add the wisdom of a string, as `load` does."""
    _native.import_wisdom(text)


def forget() -> None:
    """Drop all the wisdom. Plans that you hold are not affected."""
    _native.forget_wisdom()
