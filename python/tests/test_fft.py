"""anyfft.fft on NumPy's arrays, beside SciPy."""

import inspect
import os

import array_api_strict
import numpy as np
import pytest
import scipy.fft
from calls import TRANSFORMS, assert_close, noise, random_call

from anyfft import _native, fft


@pytest.mark.parametrize("name", TRANSFORMS)
def test_random_calls_agree_with_scipy(name):
    for seed in range(40):
        whole, view, options = random_call(name, seed)
        before = whole.copy()
        expected = getattr(scipy.fft, name)(view(whole), **options)
        assert_close(getattr(fft, name)(view(whole), **options), expected)
        assert np.array_equal(whole, before)
        assert_close(getattr(fft, name)(view(whole), overwrite_x=True, **options), expected)
        assert_close(getattr(fft, name)(view(before).copy(), overwrite_x=True, **options), expected)


def test_it_has_scipys_functions_with_their_signatures():
    for name in (name for name in scipy.fft.__all__ if not name.endswith("_backend")):
        theirs, ours = (inspect.signature(getattr(it, name)).parameters for it in [scipy.fft, fft])
        defaults = [[(it.name, it.default) for it in each.values()] for each in [theirs, ours]]
        assert defaults[1][: len(theirs)] == defaults[0], name
        assert getattr(fft, name).__doc__


def unaligned(array):
    copy = np.frombuffer(bytearray(array.nbytes + 1), array.dtype, offset=1)
    copy[:] = array
    return copy


def field(array):
    records = np.zeros(len(array), [("value", array.dtype), ("other", "f8")])
    records["value"] = array
    return records["value"]


ODD_INPUTS = {
    "list": [1, 2.5, -3, 4j],
    "range": range(6),
    "integers": np.arange(7, dtype=np.int16),
    "booleans": np.array([True, False, True]),
    "objects": np.array([1, 2.5, 3], object),
    "half": noise(8, "float16"),
    "big-endian": noise(8, ">c8"),
    "unaligned": unaligned(noise(8)),
    "a field of records": field(noise(8, "complex128")),
    "read-only": np.frombuffer(noise(8).tobytes()),
    "broadcast": np.broadcast_to(noise(5, "complex128"), (3, 5)),
    "overlapping": np.lib.stride_tricks.sliding_window_view(noise(9), 4, writeable=True),
    "masked": np.ma.array([1.0, 2.0, 3.0], mask=[0, 1, 0]),
    "empty batch": np.zeros((0, 4)),
    "empty batch of batches": np.zeros((3, 0, 4)),
    "many axes": noise([1, 2] * 6),
}


@pytest.mark.parametrize("x", ODD_INPUTS.values(), ids=ODD_INPUTS)
@pytest.mark.parametrize("name", ["fft", "irfft", "dct"])
def test_input_is_converted_as_scipy_converts_it(name, x):
    result = getattr(fft, name)(x)
    assert type(result) is np.ndarray
    assert_close(result, getattr(scipy.fft, name)(x))


@pytest.mark.parametrize("name", ["read-only", "broadcast", "overlapping"])
def test_an_array_that_cannot_hold_its_result_is_not_overwritten(name):
    x = ODD_INPUTS[name]
    before = x.copy()
    assert_close(fft.dct(x, overwrite_x=True), scipy.fft.dct(before))
    assert np.array_equal(x, before)


def test_overwriting_allocates_no_result():
    x = noise((4, 6), "complex128")
    assert fft.fft2(x, overwrite_x=True) is x


def test_an_empty_axis_can_be_padded():
    assert_close(fft.fft(np.zeros((2, 0)), 3), np.zeros((2, 3), complex))


def test_a_complex_dct_is_orthogonalized_like_its_parts():
    x = noise(9, "complex128")
    parts = [scipy.fft.dct(part, orthogonalize=True) for part in [x.real, x.imag]]
    assert_close(fft.dct(x, orthogonalize=True), parts[0] + 1j * parts[1])


@pytest.mark.parametrize(
    "call",
    [
        lambda module: module.fft([]),
        lambda module: module.fft(3.0),
        lambda module: module.fft([1, 2], 0),
        lambda module: module.fft([1, 2], -1),
        lambda module: module.fft([1, 2], 2.0),
        lambda module: module.fft([1, 2], axis=1),
        lambda module: module.fft([1, 2], axis=0.0),
        lambda module: module.fft([1, 2], norm="unitary"),
        lambda module: module.fft([1, 2], norm=1),
        lambda module: module.fft([1, 2], workers=0),
        lambda module: module.fft([1, 2], workers=-(10**6)),
        lambda module: module.fft([1, 2], plan=object()),
        lambda module: module.fft([1, 2], 2**62),
        lambda module: module.fft([1, 2], 2**50),
        lambda module: module.fft(["a", "b"]),
        lambda module: module.fft([[1, 2], [3]]),
        lambda module: module.rfft([1j, 2]),
        lambda module: module.irfft([1]),
        lambda module: module.fft2([1, 2]),
        lambda module: module.fftn([[1, 2]], axes=(0, 0)),
        lambda module: module.fftn([[1, 2]], axes=2),
        lambda module: module.fftn([[1, 2]], axes=[0.5]),
        lambda module: module.fftn([[1, 2]], (2, 2, 2)),
        lambda module: module.fftn([[1, 2]], (2, -2)),
        lambda module: module.fftn([[1, 2]], (2,), (0, 1)),
        lambda module: module.rfftn([[1, 2]], axes=()),
        lambda module: module.dct([1, 2], 5),
        lambda module: module.dct([1, 2], -1),
        lambda module: module.next_fast_len(-1),
    ],
)
def test_errors_have_scipys_types(call):
    with pytest.raises(Exception) as theirs:
        call(scipy.fft)
    builtin = next(kind for kind in theirs.type.__mro__ if kind.__module__ == "builtins")
    with pytest.raises(builtin):
        call(fft)


def test_an_array_too_large_for_memory_raises_memory_error():
    with pytest.raises(MemoryError):
        fft.fft(np.broadcast_to(1j, (2**25, 2**25)))


OUTS = {
    "packed": lambda x: np.empty_like(x),
    "reversed, with gaps": lambda x: np.empty((12, 8), complex)[::-3, :6],
    "single": lambda x: np.empty(x.shape, np.complex64),
    "big-endian": lambda x: np.empty(x.shape, ">c16"),
    "the input": lambda x: x,
    "the input, reversed": lambda x: x[::-1],
    "the input, a row on": lambda x: x.base[1:],
}


@pytest.mark.parametrize("make", OUTS.values(), ids=OUTS)
def test_out_takes_the_result(make):
    x = noise((5, 6), "complex128")[:4]
    expected, out = scipy.fft.fft2(x), make(x)
    assert fft.fft2(x, out=out) is out
    assert_close(out, expected.astype(out.dtype))


@pytest.mark.parametrize(
    ("out", "error"),
    [
        (np.zeros(5, complex), ValueError),
        (np.zeros((2, 4), complex), ValueError),
        (np.zeros(4), TypeError),
        (np.frombuffer(bytes(64), complex), ValueError),
        (np.lib.stride_tricks.as_strided(np.zeros(1, complex), (4,), (0,)), ValueError),
        ([0j] * 4, TypeError),
    ],
)
def test_an_unfit_out_is_refused_and_nothing_is_lost(out, error):
    x = noise(4, "complex128")
    with pytest.raises(error):
        fft.fft(x, overwrite_x=True, out=out)
    assert np.array_equal(x, noise(4, "complex128")) and not np.any(out)


@pytest.mark.parametrize("axes", [(), (0, 1)])
def test_an_out_whose_rows_overlap_is_refused(axes):
    out = np.lib.stride_tricks.sliding_window_view(np.zeros(6, complex), 4, writeable=True)
    with pytest.raises(ValueError, match="overlap"):
        fft.fftn(noise((3, 4), complex), axes=axes, out=out)
    assert not out.any()


def test_long_double_is_refused_or_left_to_scipy():
    x = noise(8, np.longdouble)
    with pytest.raises(TypeError, match="long double"):
        fft.fft(x)
    with scipy.fft.set_backend(fft):
        assert scipy.fft.fft(x).dtype == np.clongdouble
    with scipy.fft.set_backend(fft, only=True):
        assert_close(scipy.fft.fft(x.astype(float)), np.fft.fft(x.astype(float)))
        with pytest.raises(NotImplementedError):
            scipy.fft.fft(x)


def test_workers_follow_the_setting_of_the_module_that_is_called(monkeypatch):
    counts = []
    monkeypatch.setattr(_native, "transform", lambda *arguments: counts.append(arguments[6]))
    with scipy.fft.set_backend(fft), scipy.fft.set_workers(3), fft.set_workers(2):
        scipy.fft.fft([1])
        scipy.fft.fft([1], workers=-1)
        fft.fft([1])
    fft.fft([1])
    assert counts == [3, os.cpu_count(), 2, 1]


def test_fast_lengths_are_scipys():
    for target in [*range(600), 93_059, 10**12 + 1]:
        for real in [False, True]:
            assert fft.next_fast_len(target, real) == scipy.fft.next_fast_len(target, real)
            assert fft.prev_fast_len(target, real) == scipy.fft.prev_fast_len(target, real)


def test_another_librarys_array_comes_back_as_its_own():
    x = array_api_strict.asarray(noise((3, 8)))
    result = fft.fftshift(fft.rfft(x))
    assert type(result) is type(x)
    assert_close(np.from_dlpack(result), np.fft.fftshift(np.fft.rfft(noise((3, 8)))))


class Exported:
    def __init__(self, device):
        self.__dlpack__ = noise(6).__dlpack__
        self.__dlpack_device__ = lambda: device


def test_an_array_with_nothing_but_dlpack_gives_numpys():
    assert_close(fft.fft(Exported((1, 0))), np.fft.fft(noise(6)))


def test_a_device_with_no_backend_is_refused():
    with pytest.raises(BufferError, match="CUDA or ROCm"):
        fft.fft(Exported((8, 0)))
