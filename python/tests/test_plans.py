"""Plans, filters, devices and wisdom; and their use from threads and processes."""

import multiprocessing
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.fft
import scipy.signal
from calls import assert_close, noise

import anyfft
from anyfft import Filter, Plan, fft, wisdom


def test_a_plan_runs_its_function():
    plan, x = Plan(fft.rfft2, (3, 8, 6), "float32", norm="ortho"), noise((3, 8, 6), "float32")
    expected = scipy.fft.rfft2(x, norm="ortho")
    assert_close(plan(x), expected)
    assert_close(plan(np.asfortranarray(x)), expected)
    out = np.empty(plan.output_shape, plan.output_dtype)
    assert plan(x, out) is out
    assert_close(out, expected)
    assert "real_forward_len_8_6_single" in plan.explain()
    with pytest.raises(ValueError, match="shape"):
        plan(x[0])


def test_a_plan_keeps_the_plans_of_three_other_layouts():
    plan, x = Plan(fft.fft, 8, complex), noise(40, complex)
    y = x[:8].copy()
    assert_close(plan(y, out=y), np.fft.fft(x[:8]))
    counts = [plan.explain().count("device:")]
    for step in [1, 2, 2, 3, 4, 5]:
        assert_close(plan(x[::step][:8]), np.fft.fft(x[::step][:8]))
        counts.append(plan.explain().count("device:"))
    assert counts == [2, 2, 3, 3, 4, 4, 4]


def test_a_plan_given_to_another_call_does_not_change_it():
    plan, x = Plan(fft.fft, 8, complex), noise(8, complex)
    with scipy.fft.set_backend(fft, only=True):
        assert_close(scipy.fft.fft(x, plan=plan), np.fft.fft(x))
        assert_close(scipy.fft.ifft(x, plan=plan), np.fft.ifft(x))


def test_a_plan_of_nothing_leaves_later_calls_to_run():
    plan, x = Plan(fft.fft, (0, 8), complex), noise(8, complex)
    assert plan(np.zeros((0, 8), complex)).shape == (0, 8)
    assert_close(fft.fft(x, plan=plan), np.fft.fft(x))


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize("correlate", [False, True])
@pytest.mark.parametrize("dtype", ["float32", "complex128"])
def test_a_linear_filter_is_scipys(dtype, correlate, mode):
    x, kernel = noise((2, 3, 20, 9), dtype)[..., ::-1], noise((4, 3), dtype).T.copy().T
    reference = scipy.signal.correlate if correlate else scipy.signal.convolve
    expected = np.array([[reference(image, kernel, mode) for image in row] for row in x])
    blur = Filter(kernel, x.shape, mode=mode, correlate=correlate)
    assert_close(blur(x), expected)
    out = np.empty(blur.output_shape, dtype, order="F")
    assert blur(x, out) is out
    assert_close(out, expected)


def test_periodic_filters_and_a_new_kernel():
    x = noise(16)
    delay = Filter([0.0, 1.0], 16, mode="circular")
    assert_close(delay(x), np.roll(x, 1))
    delay.set_kernel([2, 0])
    assert_close(delay(x.copy()), 2 * x)
    assert "real_filter" in delay.explain()
    shift = np.exp(-2j * np.pi * np.arange(16) / 16)
    assert_close(Filter(shift[:9], 16, float, mode="spectrum")(x), np.roll(x, 1))
    y = x + 0j
    assert_close(Filter(shift, 16, mode="spectrum")(y, out=y), np.roll(x, 1) + 0j)


def test_a_filter_narrows_its_input_to_its_own_precision():
    x = noise(8)
    assert_close(Filter([2.0], 8, "float32")(x), 2 * x.astype("float32"))


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: Plan(np.fft.fft, 8, float), TypeError, "anyfft.fft"),
        (lambda: Plan(fft.fft, 8, float, device="tpu"), ValueError, "device"),
        (lambda: Plan(fft.fft, 8, float, device="cpu:9"), RuntimeError, "no device 9"),
        (lambda: Plan(fft.fft, (2**25, 2**25), float), MemoryError, "allocate"),
        (lambda: Filter(np.broadcast_to(1.0, 2**50), 2**50), MemoryError, "allocate"),
        (lambda: Filter([[1.0]], 8), ValueError, "more axes"),
        (lambda: Filter([1j], 8, float), TypeError, "complex"),
        (lambda: Filter(np.ones(8), 8, mode="spectrum"), ValueError, r"\[5\]"),
        (lambda: Filter([1.0], 8)(np.ones(9)), ValueError, "shape"),
        (lambda: Filter([1.0], 8)(np.ones(8, complex)), TypeError, "complex"),
        (lambda: Filter([1.0], 8).set_kernel([1.0, 2.0]), ValueError, "shape"),
    ],
)
def test_bad_input_names_its_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_every_backend_is_listed_or_says_why_not():
    present = {device.backend for device in anyfft.devices()}
    absent = anyfft.absent_backends()
    assert present | set(absent) == {"cpu", "cufft", "rocfft", "onemkl", "wgpu"}
    assert not any("not compiled in" in reason for reason in absent.values())
    cpu = next(device for device in anyfft.devices() if device.backend == "cpu")
    assert cpu.model in Plan(fft.fft, 8, complex, device=cpu).explain()


def test_wisdom_is_saved_and_loaded(tmp_path):
    wisdom.forget()
    Plan(fft.fft, 360, "complex64", measure=True)
    measured = wisdom.dumps()
    assert "complex_forward_len_360_single" in measured
    wisdom.save(tmp_path / "wisdom")
    wisdom.forget()
    with pytest.raises(ValueError):
        wisdom.loads(measured.replace("360", "361"))
    with pytest.raises(FileNotFoundError):
        wisdom.load(tmp_path / "absent")
    assert "len_36" not in wisdom.dumps()
    wisdom.load(str(tmp_path / "wisdom"))
    assert wisdom.dumps() == measured


@pytest.mark.parametrize("shape", [(5040,), (96, 1000), (30, 36, 40)])
def test_what_a_plan_measures_replaces_the_estimate_in_the_cache(shape):
    wisdom.forget()
    x = noise(shape, "complex64")
    fft.fftn(x)
    measured = Plan(fft.fftn, shape, "complex64", measure=True)
    # Another algorithm would round differently.
    assert np.array_equal(fft.fftn(x), measured(x))


def callables():
    kernel = noise(5)
    made = [fft.dct, Plan(fft.hfft, (64, 300), float, workers=2), Filter(kernel, (64, 300))]
    # A filter has its own copy.
    kernel[:] = 0
    return made


@pytest.mark.parametrize("function", callables())
def test_pickling_keeps_the_results(function):
    x = noise((64, 300))
    assert np.array_equal(pickle.loads(pickle.dumps(function))(x), function(x))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("function", callables())
@pytest.mark.parametrize("pool", [ThreadPoolExecutor, multiprocessing.get_context("fork").Pool])
def test_threads_and_forked_processes_get_the_same_results(pool, function):
    inputs = [noise((64, 300), seed=seed) for seed in range(8)]
    expected = [function(x) for x in inputs]
    with pool(3) as workers:
        assert np.array_equal([*workers.map(function, inputs)], expected)


def test_the_gil_is_released():
    """With no forced switches, the other thread can only run while this one is in a transform."""
    x, gate, has_run = noise(1 << 16, complex), threading.Lock(), []
    gate.acquire()
    other = threading.Thread(target=lambda: gate.acquire() and has_run.append(True))
    plan, out, interval = Plan(fft.fft, x.shape, complex), np.empty_like(x), sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        gate.release()
        assert any(plan(x, out) is out and has_run for _ in range(100_000))
    finally:
        sys.setswitchinterval(interval)
        other.join()
