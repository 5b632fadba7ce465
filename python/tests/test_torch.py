"""PyTorch's tensors on the CPU."""

import pickle
import tracemalloc

import numpy as np
import pytest
import torch
from calls import assert_close, noise

from anyfft import Filter, Plan, fft, signal


def assert_same(actual, expected):
    assert type(actual) is torch.Tensor
    assert_close(actual.numpy(), expected.resolve_conj().numpy())


@pytest.mark.parametrize("name", ["fft", "ifft2", "rfft", "rfftn", "irfft2", "hfft", "ihfft"])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_transforms_agree_with_pytorch(name, dtype):
    x = torch.from_numpy(noise((4, 12, 6), dtype)).permute(2, 0, 1)[:, :, ::2]
    assert_same(getattr(fft, name)(x, norm="ortho"), getattr(torch.fft, name)(x, norm="ortho"))


@pytest.mark.parametrize(
    ("dtype", "working"),
    [(torch.int32, torch.float64), (torch.float16, torch.float32), (torch.bfloat16, torch.float32)],
)
def test_other_types_are_converted(dtype, working):
    x = torch.arange(8).to(dtype)
    assert_same(fft.fft(x), torch.fft.fft(x.to(working)))


def test_lazy_conjugates_and_negations_count():
    x = torch.from_numpy(noise(8, complex))
    assert_same(fft.fft(x.conj()), torch.fft.fft(x.conj()))
    assert_same(fft.rfft(x.conj().imag), torch.fft.rfft(-x.imag))
    out = torch.empty_like(x).conj()
    assert_same(fft.fft(x, out=out).resolve_conj(), torch.fft.fft(x))


def test_nothing_is_copied():
    x = torch.from_numpy(noise((256, 256), complex)).T
    out, expected = torch.empty_like(x), torch.fft.fft2(x)
    fft.fft2(x, out=out)
    # NumPy reports its arrays to tracemalloc, and PyTorch to its profiler.
    tracemalloc.start()
    with torch.autograd.profiler.profile(profile_memory=True) as profile:
        assert fft.fft2(x, out=out) is out
        peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak + sum(abs(it.cpu_memory_usage) for it in profile.function_events) < x.nbytes / 4
    assert_same(out, expected)


def test_a_gradient_is_never_dropped_silently():
    with pytest.raises((BufferError, RuntimeError), match="detach"):
        fft.fft(torch.ones(4, requires_grad=True))


def test_out_spoils_a_backward_pass_that_has_saved_it():
    weights = torch.ones(4, dtype=torch.float64, requires_grad=True)
    for write in [fft.dct, Filter([2.0], 4)]:
        saved = torch.ones(4, dtype=torch.float64)
        loss = (weights * saved).sum()
        write(torch.ones_like(saved), out=saved)
        with pytest.raises(RuntimeError, match="modified by an inplace operation"):
            loss.backward()
    with torch.inference_mode():
        x = torch.ones(4)
        assert fft.dct(x, out=x).tolist() == [8, 0, 0, 0]


KERNEL = noise(5)
OPERANDS = {
    "list": KERNEL.tolist(),
    "reversed": KERNEL[::-1].copy()[::-1],
    "big-endian": KERNEL.astype(">f8"),
    "read-only": np.frombuffer(KERNEL.tobytes()),
    "objects": KERNEL.astype(object),
}


@pytest.mark.parametrize("kernel", OPERANDS.values(), ids=OPERANDS)
def test_an_operand_beside_a_tensor_keeps_its_precision(kernel):
    x = noise(20)
    expected = torch.from_numpy(np.convolve(x, KERNEL))
    assert_same(signal.fftconvolve(torch.from_numpy(x), kernel), expected)
    assert_same(signal.fftconvolve(kernel, torch.from_numpy(x)), expected)


@pytest.mark.parametrize(
    ("dtype", "working"),
    [
        (torch.float32, "float32"),
        (torch.complex128, "complex128"),
        (torch.bfloat16, "float32"),
        (torch.int16, "float64"),
        (torch.bool, "float64"),
    ],
)
def test_plans_and_filters_take_pytorchs_types(dtype, working):
    x = torch.arange(8).to(dtype)
    converted = x.to(getattr(torch, working))
    plan, twice = Plan(fft.fft, x.shape, dtype), Filter([2.0], x.shape, dtype)
    assert (plan.output_dtype, twice.dtype) == (np.result_type(working, "complex64"), working)
    assert_same(plan(x), torch.fft.fft(converted))
    assert_same(twice(x), 2 * converted)


def test_signals_plans_and_filters():
    x, kernel = noise(100), noise(7)
    tensor, expected = torch.from_numpy(x), torch.from_numpy(np.convolve(x, kernel))
    assert_same(signal.fftconvolve(tensor, kernel), expected)
    assert_same(signal.fftconvolve(kernel, tensor), expected)
    assert_same(pickle.loads(pickle.dumps(Filter(torch.from_numpy(kernel), 100)))(tensor), expected)
    assert_same(Plan(fft.rfft, 100, float)(tensor), torch.fft.rfft(tensor))
    assert_same(signal.istft(signal.stft(tensor, nperseg=20)[2])[1], tensor)
    assert signal.correlate(torch.tensor([1, 2]), torch.tensor([3, 4])).tolist() == [4, 11, 6]
    assert fft.fftshift(torch.arange(4)).tolist() == [2, 3, 0, 1]
