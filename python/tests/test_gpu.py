"""Arrays in a GPU's memory: the CUDA double's where it is selected, or else CuPy's and PyTorch's."""

import os
import sys
from types import SimpleNamespace

import array_api_compat
import array_api_strict
import double_arrays
import numpy as np
import pytest
import scipy.fft
import scipy.signal
from calls import (
    CONVOLUTIONS,
    SHORT_TIME,
    TRANSFORMS,
    assert_close,
    inverse_options,
    noise,
    random_call,
)

from anyfft import Filter, Plan, fft, signal

HAS_DOUBLE = "HIPCPU_DIR" in os.environ
on_the_double = pytest.mark.skipif(not HAS_DOUBLE, reason="it looks inside the CUDA double")


class Gpu:
    def __init__(self, upload, download, view=lambda view, whole, upload: view(upload(whole))):
        self.upload, self._download, self._view = upload, download, view
        self._type = type(upload(np.zeros(1)))

    def upload_view(self, view, whole):
        return self._view(view, whole, self.upload)

    def check(self, result, expected):
        assert type(result) is self._type
        assert_close(self._download(result), expected)


@pytest.fixture(params=["double"] if HAS_DOUBLE else ["cupy", "torch"])
def gpu(request, monkeypatch):
    """Each library works on a stream of its own, which does not wait for the default one."""
    if request.param == "double":
        monkeypatch.setattr(double_arrays, "current_stream", double_arrays.new_stream())
        yield Gpu(double_arrays.asarray, double_arrays.download)
    elif request.param == "cupy":
        cupy = pytest.importorskip("cupy")
        with cupy.cuda.Stream(non_blocking=True):
            yield Gpu(cupy.asarray, cupy.asnumpy)
    else:
        torch = pytest.importorskip("torch")
        if not torch.cuda.is_available():
            pytest.skip("PyTorch has no GPU")
        with torch.cuda.stream(torch.cuda.Stream()):
            # It has no negative strides.
            yield Gpu(
                lambda array: torch.from_numpy(array.copy(order="K")).cuda(),
                lambda tensor: tensor.cpu().numpy(),
                lambda view, whole, upload: upload(view(whole)),
            )


@pytest.mark.parametrize("name", TRANSFORMS)
def test_random_calls_agree_with_scipy(gpu, name):
    for seed in range(6):
        whole, view, options = random_call(name, seed)
        expected = getattr(scipy.fft, name)(view(whole), **options)
        gpu.check(getattr(fft, name)(gpu.upload_view(view, whole), **options), expected)


def test_out_may_have_gaps_or_be_the_input(gpu):
    x = noise((4, 6), "complex64")
    tensor, wide = gpu.upload(x), gpu.upload(np.zeros((4, 12), "complex64"))
    fft.fft2(tensor, out=wide[:, ::2])
    gpu.check(wide[:, ::2], scipy.fft.fft2(x))
    gpu.check(wide[:, 1::2], np.zeros_like(x))
    assert fft.ifft(tensor, out=tensor) is tensor
    gpu.check(tensor, scipy.fft.ifft(x))


def test_calls_with_nothing_to_transform(gpu):
    x = noise((2, 3))
    gpu.check(fft.fftn(gpu.upload(x), axes=()), x + 0j)
    gpu.check(fft.fft(gpu.upload(x)[:, :0], 4), np.zeros((2, 4), complex))


@pytest.mark.parametrize(("first", "second", "options"), CONVOLUTIONS)
@pytest.mark.parametrize(("name", "dtype"), [("fftconvolve", "f"), ("correlate", "D")])
def test_convolutions_agree_with_scipy(gpu, name, dtype, first, second, options):
    inputs = noise(first, dtype, 1), noise(second, dtype, 2)
    expected = getattr(scipy.signal, name)(*inputs, **options)
    gpu.check(getattr(signal, name)(*map(gpu.upload, inputs), **options), expected)


@pytest.mark.parametrize("options", SHORT_TIME)
def test_short_time_transforms_agree_with_scipy(gpu, options):
    x, inverse = noise((21, 45)), inverse_options(options)
    bins, expected = signal.stft(gpu.upload(x), **options)[2], scipy.signal.stft(x, **options)[2]
    gpu.check(bins, expected)
    gpu.check(signal.istft(bins, **inverse)[1], scipy.signal.istft(expected, **inverse)[1])


def test_a_filter_takes_its_kernels_device(gpu):
    x, kernel = noise((3, 40)), noise(5)
    expected = scipy.signal.fftconvolve(x[:, ::2], kernel[None])
    smooth = Filter(gpu.upload(kernel), (3, 20))
    assert "device: cpu" not in smooth.explain()
    gpu.check(smooth(gpu.upload(x)[:, ::2]), expected)
    assert_close(smooth(x[:, ::2]), expected)


@on_the_double
@pytest.mark.parametrize("stream", ["legacy", "per-thread", "its own"])
@pytest.mark.parametrize("name", ["fft", "rfft2", "hfft", "ihfft", "dct"])
def test_a_transform_joins_the_current_stream_and_does_not_wait(monkeypatch, name, stream):
    handles = {"legacy": double_arrays.LEGACY_STREAM, "per-thread": double_arrays.PER_THREAD_STREAM}
    handle = handles.get(stream) or double_arrays.new_stream()
    monkeypatch.setattr(double_arrays, "current_stream", handle)
    x = noise((5, 8), complex if name == "hfft" else float)
    tensor = double_arrays.asarray(x)
    result = getattr(fft, name)(tensor)
    assert np.isnan(tensor.memory).all() and np.isnan(result.memory).all()
    assert_close(double_arrays.download(result), getattr(scipy.fft, name)(x))


@on_the_double
def test_an_array_runs_on_its_own_device_and_a_plan_on_no_other():
    x = noise(8, complex)
    tensor = double_arrays.asarray(x, device=1)
    for result in [fft.fft(tensor), Plan(fft.fft, 8, complex, device="cufft:1")(tensor)]:
        assert result.device == 1
        assert_close(double_arrays.download(result), np.fft.fft(x))
    for device in ["cufft:0", None]:
        with pytest.raises(ValueError, match="plan's device"):
            Plan(fft.fft, 8, complex, device=device)(tensor)
    with pytest.raises(TypeError, match="device"):
        fft.fft(tensor, out=double_arrays.asarray(x))


@on_the_double
@pytest.mark.parametrize("style", ["CuPy's", "PyTorch's"])
def test_the_library_works_on_the_arrays_device_and_then_has_its_own_again(monkeypatch, style):
    if style == "PyTorch's":
        pose_as_pytorch(monkeypatch)
    x, kernel = noise(8, "float16"), noise(3)
    tensor = double_arrays.asarray(x, device=1)
    out = double_arrays.asarray(np.zeros(8, complex), device=1)
    assert fft.fft(tensor, out=out) is out
    assert_close(double_arrays.download(out).astype("complex64"), scipy.fft.fft(x))
    smooth = Filter(double_arrays.asarray(kernel, device=1), 8)
    for result in [smooth(tensor), signal.fftconvolve(tensor, kernel)]:
        assert_close(double_arrays.download(result), np.convolve(x, kernel))
    assert double_arrays.selected_devices == [0]


def pose_as_pytorch(monkeypatch):
    """Its device is not what selects a GPU: `torch.cuda.device` is."""
    torch = SimpleNamespace(cuda=SimpleNamespace(device=double_arrays.Device), Tensor=())
    monkeypatch.setitem(sys.modules, "torch", torch)
    monkeypatch.setattr(array_api_compat, "is_torch_array", lambda x: True)
    monkeypatch.setattr(array_api_compat, "device", lambda x: int(x.device))
    for name in ["resolve_conj", "resolve_neg"]:
        monkeypatch.setattr(double_arrays.Tensor, name, lambda self: self, raising=False)


@on_the_double
def test_the_result_is_the_array_that_the_library_allocated():
    assert fft.fft(double_arrays.asarray(noise(8))) is double_arrays.Tensor.last_allocated


@on_the_double
def test_jax_gets_a_result_that_is_complete(monkeypatch):
    monkeypatch.setattr(array_api_compat, "is_jax_array", lambda x: True)
    x = noise(8, complex)
    assert_close(fft.fft(double_arrays.asarray(x)).memory, np.fft.fft(x))


@on_the_double
def test_managed_memory_is_on_its_device():
    x = noise(8, complex)
    managed, plain = double_arrays.asarray(x), double_arrays.asarray(x)
    managed.is_managed = True
    assert_close(double_arrays.download(fft.fft(managed)), np.fft.fft(x))
    assert_close(double_arrays.download(fft.fft(plain, out=managed)), np.fft.fft(x))


@on_the_double
def test_a_host_operand_goes_to_the_gpu_but_no_gpus_goes_to_another():
    x, kernel = noise(8), noise(3)
    tensor = double_arrays.asarray(x)
    result = signal.fftconvolve(array_api_strict.asarray(kernel), tensor)
    assert_close(double_arrays.download(result), np.convolve(kernel, x))
    with pytest.raises(TypeError, match="one device"):
        signal.fftconvolve(tensor, double_arrays.asarray(kernel, device=1))


@on_the_double
def test_a_view_that_is_misaligned_for_the_vendor_is_waited_for():
    x = noise(9)
    assert_close(fft.rfft(double_arrays.asarray(x)[1:]).memory, np.fft.rfft(x[1:]))


@on_the_double
def test_workers_do_not_keep_a_gpus_array_from_its_plan():
    plan, x = Plan(fft.fft, 8, complex, device="cufft:0", workers=2), noise(8, complex)
    before = plan.explain()
    assert_close(double_arrays.download(plan(double_arrays.asarray(x))), np.fft.fft(x))
    assert plan.explain() == before


@on_the_double
def test_a_capture_is_refused_and_goes_on_unharmed(monkeypatch):
    monkeypatch.setattr(double_arrays, "current_stream", double_arrays.new_stream())
    x = noise(8, complex)
    tensor = double_arrays.asarray(x)
    plan, smooth = Plan(fft.fft, 8, complex, device="cufft:0"), Filter(tensor, 8)
    calls = [fft.fft, plan, smooth, signal.stft, lambda x: signal.fftconvolve(x, x)]
    with double_arrays.capturing():
        for call in [*calls, lambda x: Filter(x, 8)]:
            with pytest.raises(NotImplementedError, match="captured into a graph"):
                call(tensor)
    assert_close(double_arrays.download(plan(tensor)), np.fft.fft(x))


@on_the_double
def test_a_library_from_before_dlpack_had_versions(monkeypatch):
    monkeypatch.setattr(double_arrays, "has_versions", False)
    result = fft.rfft(double_arrays.asarray(noise(8)))
    assert_close(double_arrays.download(result), np.fft.rfft(noise(8)))


@on_the_double
def test_an_absent_backend_says_so(monkeypatch):
    monkeypatch.setattr(double_arrays, "CUDA", 10)
    monkeypatch.setattr(double_arrays, "current_stream", 0)
    with pytest.raises(RuntimeError, match="rocfft is unavailable"):
        fft.fft(double_arrays.asarray(noise(8), device=1))
