"""What the tests share. tests/cli/python.rs runs them, and names the binary in REFGRADE."""

import contextlib
import os
import subprocess
import sys
import time
from pathlib import Path

SUM = {"inputs": ["1 2\n", "-5 2\n", "7 0\n", "4 4\n"], "outputs": ["3\n", "-3\n", "7\n", "8\n"]}
ADD = "a, b = map(int, input().split())\nprint(a + b)"
CALLS = {"fn_name": "add", "inputs": [[1, 2], [5, 0]], "outputs": [3, 5]}


def fenced(code, language="python"):
    return f"```{language}\n{code}\n```"


def python(script, **options):
    """Starts a script in an interpreter of its own."""
    pipe = subprocess.PIPE
    return subprocess.Popen([sys.executable, "-c", script], stdout=pipe, text=True, **options)


def parents():
    """The parent of each live process."""
    found = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError, ValueError):
            state, parent = stat.read_text().rpartition(")")[2].split()[:2]
            if state != "Z":
                found[int(stat.parent.name)] = int(parent)
    return found


def descendants(ancestor=None):
    above, found = parents(), {ancestor or os.getpid()}
    while more := {pid for pid, parent in above.items() if parent in found} - found:
        found |= more
    return found - {ancestor or os.getpid()}


def eventually(condition):
    """The bound is only there to end a test that fails."""
    deadline = time.monotonic() + 40
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
