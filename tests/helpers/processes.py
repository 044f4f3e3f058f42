"""Watching the processes that a test has started."""

import contextlib
import subprocess
import sys
import time
from pathlib import Path

import psutil

DEADLINE = 120  # Seconds. It is there to end a hang, and measures nothing.
CRUCIBLE = [sys.executable, "-m", "crucible"]
BOTS = Path(__file__).with_name("bots.py")


def wait_until(condition):
    deadline = time.monotonic() + DEADLINE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextlib.contextmanager
def started(command, **options):
    """A process, killed at the end if it is still there."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(list(map(str, command)), text=True, **(pipes | options)) as process:
        try:
            yield process
        finally:
            process.kill()


def finished(command, **options):
    """The exit status, stdout and stderr."""
    with started(command, **options) as process:
        out, err = process.communicate(timeout=DEADLINE)
    return process.returncode, out, err
