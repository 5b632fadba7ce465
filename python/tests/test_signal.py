"""anyfft.signal, beside SciPy."""

import inspect
import itertools

import numpy as np
import pytest
import scipy.signal
from calls import CONVOLUTIONS, SHORT_TIME, assert_close, inverse_options, noise

from anyfft import signal


@pytest.mark.parametrize("name", signal.__all__)
def test_signatures_are_scipys(name):
    theirs, ours = (inspect.signature(getattr(it, name)) for it in [scipy.signal, signal])
    defaults = [[(it.name, it.default) for it in s.parameters.values()] for s in [theirs, ours]]
    assert defaults[0] == defaults[1]


@pytest.mark.parametrize(("first", "second", "options"), CONVOLUTIONS)
@pytest.mark.parametrize("dtypes", ["dd", "ff", "FF", "dD"])
@pytest.mark.parametrize("name", ["fftconvolve", "correlate"])
def test_convolutions_agree_with_scipy(name, dtypes, first, second, options):
    inputs = noise(first, dtypes[0], 1)[::-1], noise(second, dtypes[1], 2)
    expected = getattr(scipy.signal, name)(*inputs, **options)
    assert_close(getattr(signal, name)(*inputs, **options), expected)


@pytest.mark.parametrize("inputs", [([1, 2, 3], [1, 1]), ([], [1.0]), (2.0, 3.0)])
def test_lists_empty_arrays_and_scalars_convolve(inputs):
    assert_close(signal.fftconvolve(*inputs), np.asarray(scipy.signal.fftconvolve(*inputs)))


def test_only_the_axes_named_are_convolved():
    inputs = noise((4, 9)), noise((4, 3))
    assert_close(signal.fftconvolve(*inputs, axes=1), scipy.signal.fftconvolve(*inputs, axes=1))


def test_integers_correlate_exactly_or_not_at_all():
    first, second = np.random.default_rng(1).integers(-30_000, 30_000, (2, 500))
    result = signal.correlate(first, second[:99])
    assert result.dtype == first.dtype
    assert np.array_equal(result, np.correlate(first, second[:99], "full"))
    with pytest.raises(ValueError, match="too large"):
        signal.correlate([2**40 + 1, 3], [2**20 + 1, 5])


@pytest.mark.parametrize("name", ["fftconvolve", "correlate"])
def test_every_pair_of_types_gives_scipys(name):
    for first, second in itertools.product("?bBhHiIlLefdFD", repeat=2):
        inputs = np.array([1, 0, 3, 2], first), np.array([2, 1], second)
        result, expected = (getattr(it, name)(*inputs) for it in [signal, scipy.signal])
        assert result.dtype == expected.dtype, (first, second)
        # SciPy's fftconvolve transforms each input in its own precision.
        np.testing.assert_allclose(result, expected, rtol=0, atol=1e-5)


@pytest.mark.parametrize("options", [{}, {"boundary": None}, {"padded": False}])
def test_a_negative_overlap_leaves_gaps_between_frames(options):
    for samples, length, overlap in itertools.product(range(20, 32), [2, 7, 8], [-1, -3, -9]):
        x, call = noise(samples), {"nperseg": length, "noverlap": overlap, **options}
        for ours, theirs in zip(signal.stft(x, **call), scipy.signal.stft(x, **call), strict=True):
            assert_close(ours, theirs)


@pytest.mark.parametrize("window", ["tukey", ("tukey",), "tukey_periodic", ("tukey", 0.25)])
def test_a_tukey_window_has_scipys_default_share(window):
    ours, theirs = (it.stft(noise(40), window=window, nperseg=16) for it in [signal, scipy.signal])
    assert_close(ours[2], theirs[2])


@pytest.mark.parametrize("options", SHORT_TIME)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_short_time_transforms_agree_with_scipy(dtype, options):
    x = noise((21, 45), dtype)
    expected = scipy.signal.stft(x, **options)
    for ours, theirs in zip(signal.stft(x, **options), expected, strict=True):
        assert_close(ours, theirs)
    times, back = signal.istft(expected[2], **inverse_options(options))
    assert_close(back, scipy.signal.istft(expected[2], **inverse_options(options))[1])
    assert_close(times, np.arange(back.shape[-1]) / options.get("fs", 1))


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda x: signal.fftconvolve(x, x, "wrap"), ValueError, "mode"),
        (lambda x: signal.fftconvolve(x, [x]), ValueError, "rank"),
        (lambda x: signal.correlate(x, x, method="direct"), NotImplementedError, "method"),
        (lambda x: signal.stft(x, window="dpss"), ValueError, "window"),
        (lambda x: signal.stft(x, window="hann_symmetric"), ValueError, "window"),
        (lambda x: signal.stft(x, window=np.ones(5), nperseg=4), ValueError, "window"),
        (lambda x: signal.stft(x, nperseg=8, noverlap=8), ValueError, "overlap"),
        (lambda x: signal.stft(x, nperseg=-1), ValueError, "nperseg"),
        (lambda x: signal.stft(x, boundary="none"), ValueError, "boundary"),
        (lambda x: signal.istft(x.reshape(5, 8), noverlap=-1), ValueError, "inverted"),
        (lambda x: signal.stft(x, detrend="linear"), NotImplementedError, "detrend"),
        (lambda x: signal.istft(x.reshape(5, 8), noverlap=0), ValueError, "inverted"),
    ],
)
def test_bad_input_names_its_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call(noise(40))
