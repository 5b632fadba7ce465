"""A pytest plugin that runs SciPy's own tests on anyfft, and counts the calls that it declines."""

import multiprocessing
from collections import Counter

import numpy as np
import pytest
import scipy.fft

import anyfft

HELPERS = ["next_fast_len", "prev_fast_len", "fftfreq", "rfftfreq", "fftshift", "ifftshift"]

served = Counter()
declined = Counter()


class CountingBackend:
    __ua_domain__ = anyfft.fft.__ua_domain__

    @staticmethod
    def __ua_function__(method, args, kwargs):
        result = anyfft.fft.__ua_function__(method, args, kwargs)
        if result is NotImplemented:
            declined[np.asarray(args[0] if args else kwargs["x"]).dtype.type] += 1
        else:
            served[method.__name__] += 1
        return result


scipy.fft.set_global_backend(CountingBackend)
scipy.fft.register_backend("scipy")


def pytest_configure():
    # SciPy's tests start their processes from a server, which needs the backend too.
    multiprocessing.set_forkserver_preload([__name__])
    # SciPy gives these to no backend, so ours take their places.
    for name in HELPERS:
        for module in [scipy.fft, scipy.fft._helper]:
            setattr(module, name, getattr(anyfft.fft, name))
    scipy.fft._fftlog.fhtoffset = anyfft.fft.fhtoffset


def pytest_sessionfinish(session):
    if not served or set(declined) - {np.longdouble, np.clongdouble}:
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter):
    types = {kind.__name__: count for kind, count in declined.items()}
    terminalreporter.write_line(
        f"anyfft served {served.total()} calls of {len(served)} functions, "
        f"and declined {declined.total()}: {types}"
    )
