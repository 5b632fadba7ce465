"""The least array library that has its memory and its streams on the CUDA double.

The double runs no work until something waits for it, and its new memory holds NaNs. So any use that
is not ordered by the current stream reads or leaves NaNs. Its memory is the host's underneath,
which lets NumPy do the indexing and make the capsules. Like CuPy and PyTorch, it works only on
its current device.
"""

import ctypes
import sys
from contextlib import contextmanager
from ctypes import byref, c_size_t, c_void_p

import numpy as np
from numpy import complex64, complex128, float32, float64, isdtype, result_type  # noqa: F401

CUDA, CUDA_MANAGED = 2, 13
LEGACY_STREAM, PER_THREAD_STREAM = 1, 2
# Where a capsule's DLTensor has its device, by the capsule's name.
DEVICE_OFFSETS = {b"dltensor": 8, b"dltensor_versioned": 40}

current_stream = LEGACY_STREAM
has_versions = True
selected_devices = [0]


def call(name, *arguments):
    assert getattr(ctypes.CDLL("libcuda.so"), name)(*arguments) == 0, name


@contextmanager
def context(device):
    handle = c_void_p()
    call("cuInit", 0)
    call("cuDevicePrimaryCtxRetain", byref(handle), device)
    call("cuCtxPushCurrent_v2", handle)
    yield
    call("cuCtxPopCurrent_v2", byref(handle))


def new_stream():
    handle = c_void_p()
    with context(0):
        call("cuStreamCreate", byref(handle), 1)
    return handle.value


@contextmanager
def capturing():
    """Capture the current stream in the relaxed mode, in which this library may allocate."""
    graph = c_void_p()
    with context(0):
        call("cuStreamBeginCapture_v2", c_void_p(current_stream), 2)
        yield
        call("cuStreamEndCapture", c_void_p(current_stream), byref(graph))
        call("cuGraphDestroy", graph)


class Device(int):
    def __enter__(self):
        selected_devices.append(self)

    def __exit__(self, *error):
        selected_devices.pop()


def check_selected(device):
    assert device == selected_devices[-1], "the array is not on the current device"


class Tensor:
    def __init__(self, memory, device):
        self.memory, self.device = memory, Device(device)
        self.is_managed = False
        self.shape, self.ndim, self.dtype = memory.shape, memory.ndim, memory.dtype

    def __getitem__(self, index):
        return Tensor(self.memory[index], self.device)

    def __setitem__(self, index, tensor):
        check_selected(self.device)
        self.memory[index] = download(tensor)

    def transpose(self, order):
        return Tensor(self.memory.transpose(order), self.device)

    def __array_namespace__(self, api_version=None):
        return sys.modules[__name__]

    def __dlpack_device__(self):
        return CUDA_MANAGED if self.is_managed else CUDA, self.device

    def __dlpack__(self, *, stream, **options):
        if options and not has_versions:
            raise TypeError("unexpected keyword")
        assert stream == current_stream, "another stream would need an event"
        check_selected(self.device)
        capsule = self.memory.__dlpack__(**options)
        name = b"dltensor_versioned" if options else b"dltensor"
        get = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, ctypes.c_char_p)
        address = get(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, name)
        device = (ctypes.c_int32 * 2).from_address(address + DEVICE_OFFSETS[name])
        device[:] = self.__dlpack_device__()
        Tensor.last_exported = self
        return capsule


def empty(shape, *, dtype, device):
    check_selected(device)
    size, address = int(np.prod(shape)) * np.dtype(dtype).itemsize, c_void_p()
    with context(device):
        call("cuMemAlloc_v2", byref(address), c_size_t(size + 1))
    memory = (ctypes.c_byte * size).from_address(address.value)
    Tensor.last_allocated = Tensor(np.frombuffer(memory, dtype).reshape(shape), device)
    return Tensor.last_allocated


def asarray(array, *, device=0, copy=None):
    """The upload is only submitted."""
    array = download(array) if isinstance(array, Tensor) else np.ascontiguousarray(array)
    with Device(device):
        tensor = empty(array.shape, dtype=array.dtype, device=device)
    addresses = c_void_p(tensor.memory.ctypes.data), c_void_p(array.ctypes.data)
    with context(device):
        call("cuMemcpyHtoDAsync_v2", *addresses, c_size_t(array.nbytes), c_void_p(current_stream))
    return tensor


def download(tensor):
    with context(tensor.device):
        call("cuStreamSynchronize", c_void_p(current_stream))
    return tensor.memory.copy()


def astype(tensor, dtype):
    check_selected(tensor.device)
    return asarray(download(tensor).astype(dtype), device=tensor.device)


def permute_dims(tensor, order):
    return tensor.transpose(order)


def from_dlpack(array):
    array.__dlpack__(stream=current_stream)
    return Tensor.last_exported[...]
