"""Functions that the child runs must be importable there, so these come from the standard library."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import pytest

from narrator.engine.rules import RulesError
from narrator.isolation import Isolated, IsolatedError
from narrator.presets import load_rules
from tests.support.room import wait_until


@pytest.fixture
def child():
    return Isolated("The library", patience=30)


@pytest.mark.parametrize(("ending", "args"), [(os._exit, [1]), (ctypes.string_at, [0]), (sys.exit, [])])
def test_an_exit_or_a_crash_costs_one_call(child, ending, args):
    with pytest.raises(IsolatedError, match="The library"):
        child.call(ending, *args)
    assert child.call(abs, -2) == 2


def test_a_child_that_has_died_is_replaced_unnoticed(child):
    first = child.call(os.getpid)
    assert child.call(os.getpid) == first
    os.kill(first, signal.SIGTERM)
    wait_until(lambda: child.call(os.getpid) != first)


def test_a_hang_is_given_up():
    with pytest.raises(IsolatedError, match="hung"):
        Isolated("The library", patience=0.1).call(time.sleep, 600)


def test_what_a_library_prints_does_not_garble_the_answer(child):
    assert child.call(os.write, 1, b"ALSA lib pcm.c") == 14


def test_errors_keep_their_cause(child):
    with pytest.raises(IsolatedError, match="No module named 'absent'"):
        child.call(import_module, "absent")
    with pytest.raises(RulesError, match="absent"):
        child.call(load_rules, "absent")


def test_a_missing_windows_runtime_is_named(child):
    with pytest.raises(IsolatedError, match=r"Visual C\+\+"):
        child.call(exec, "raise ImportError('DLL load failed while importing _ext')")


def test_closing_ends_a_call_at_once(child):
    child.call(os.getpid)
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(child.call, time.sleep, 600)
        time.sleep(0.1)
        child.close()
        assert isinstance(call.exception(20), IsolatedError)


def test_the_child_does_not_outlive_a_parent_that_was_killed():
    # The child opens the parent's output too, so that ends only when both have gone.
    program = (
        "import os, signal; from narrator.isolation import Isolated\n"
        "child = Isolated('', 60); child.call(os.open, f'/proc/{os.getpid()}/fd/1', os.O_WRONLY)\n"
        "os.kill(os.getpid(), signal.SIGKILL)"
    )
    if sys.platform != "linux":
        pytest.skip("needs /proc")
    assert (
        subprocess.run([sys.executable, "-c", program], stdout=subprocess.PIPE, timeout=30).returncode == -9
    )
