"""The devices that transforms can run on."""

from dataclasses import dataclass

from . import _native


@dataclass(frozen=True)
class Device:
    """A CPU or a GPU. As a string it is its name, such as `cufft:0`."""

    backend: str
    index: int
    kind: str
    model: str

    def __str__(self) -> str:
        return f"{self.backend}:{self.index}"


def devices() -> list[Device]:
    """Return the devices of every backend that works on this machine."""
    return [Device(name, *device) for name, found, _ in _native.backends() for device in found]


def absent_backends() -> dict[str, str]:
    """Return each of the other backends, and what it lacks."""
    return {name: reason for name, _, reason in _native.backends() if reason is not None}
