"""Loads a solution, makes the calls that it is given, and reports what each one did.

This process belongs to the solution. It is told no expected value and it decides nothing.
Each report is a kind (one letter), microseconds of CPU time, a length and that many bytes.
"""

from __future__ import annotations

import builtins
import os
import sys
import warnings
from _signal import (  # type: ignore[import-not-found]
    ITIMER_PROF,
    ITIMER_REAL,
    SIG_DFL,
    SIGALRM,
    SIGPROF,
    setitimer,
    signal,
)
from marshal import loads
from os import O_WRONLY, SEEK_END, _exit, devnull, dup, dup2, getcwd, lseek, pread, write
from resource import RUSAGE_SELF, getrusage
from struct import Struct
from time import process_time
from types import CodeType, ModuleType

from refgrade_wire import condensed, encode, rebuild

# Each module that is imported here makes every fork dearer.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

# A copy, so that a solution which rebinds `len` or `type` does not change what happens here.
globals()["__builtins__"] = dict(vars(builtins))

HEADER = Struct("<cII")
FILE = "<solution>"
IDLE = 0.002

# The classes of a solution whose methods serve as its functions.
owners: list[str] = []


def prepare_interpreter() -> None:
    warnings.simplefilter("ignore")
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)


def compiled(text: str, file: str) -> CodeType:
    code: CodeType = compile(text, file, "exec", dont_inherit=True)
    return code


def fresh_names() -> dict[str, Any]:
    """A real module's, since dataclasses look theirs up. It is not `__main__`."""
    module = sys.modules["solution"] = ModuleType("solution")
    return vars(module)


def run_prompt(prompt: str, entry_point: str, names: dict[str, Any]) -> None:
    """Defines the prompt's imports and helpers, without its unfinished function."""
    try:
        code = compiled(prompt, "<prompt>")
    except SyntaxError:
        code = compiled(prompt.rstrip() + "\n        pass", "<prompt>")
    exec(code, names)
    names.pop(entry_point, None)


def describe(error: BaseException, source: str) -> bytes:
    """The error's type, its message, and the line of the solution that it came from."""
    line, trace = 0, error.__traceback__
    while trace:
        if trace.tb_frame.f_code.co_filename == FILE:
            line = trace.tb_lineno or 0
        trace = trace.tb_next
    try:
        message = str(error)
    except Exception:
        message = ""
    if isinstance(error, SyntaxError) and error.filename == FILE:
        line, message = error.lineno or 0, error.msg
    lines = source.split("\n")
    text = lines[line - 1].strip() if 0 < line <= len(lines) else ""
    known = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
    return encode((known.__name__, type(error).__name__, message[:500], text[:200]))


def owner_of(name: str, names: dict[str, Any]) -> Any:
    return next((names[owner] for owner in owners if hasattr(names.get(owner), name)), None)


def perform(call: bytes, names: dict[str, Any], source: str, watch: bool) -> tuple[bytes, bytes]:
    """Makes one call. With `watch`, arguments that it changed are reported beside its value."""
    name, arguments, keywords, simple = loads(call)
    try:
        if not simple:
            arguments, keywords = rebuild((arguments, keywords), names)
        owner = owners and owner_of(name, names)
        if not owner and name not in names:
            raise NameError(f"the tests call `{name}`, which is not defined")
        returned = (getattr(owner(), name) if owner else names[name])(*arguments, **keywords)
        if not watch:
            return b"v", encode(condensed(returned))
        value, after = encode(returned), encode((name, arguments, keywords, simple))
        return (b"v", value) if after == call else (b"m", b"(\2\0\0\0" + value + after)
    except BaseException as error:
        return b"x", describe(error, source)


def has_children() -> bool:
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except (ChildProcessError, AttributeError):
        return False
    return True


class Reporter:
    """Keeps the real standard output for reports, and discards what the solution prints."""

    def __init__(self, patience: float) -> None:
        self.fd = dup(1)
        self.sent = 0
        self.sending = False
        self.patience = patience
        self.last_seen = (0.0, 0, -1)
        nowhere = os.open(devnull, O_WRONLY)
        dup2(nowhere, 1)
        dup2(nowhere, 2)

    def send(self, kind: bytes, payload: bytes = b"", seconds: float = 0.0) -> None:
        data = HEADER.pack(kind, min(int(seconds * 1e6), 0xFFFFFFFF), len(payload)) + payload
        self.sending = True
        done = write(self.fd, data)
        while done < len(data):
            done += write(self.fd, memoryview(data)[done:])
        self.sent += done
        self.sending = False

    def finish(self, kind: bytes, payload: bytes = b"") -> None:
        self.send(kind, payload)
        _exit(0)

    def end_if_idle(self, *_: Any) -> None:
        """The wall clock for a thousand calls is far too long to wait for one that sleeps.

        A process that a busy machine has merely kept waiting makes no voluntary switch.
        """
        cpu, switches, sent = self.last_seen
        now = self.last_seen = (process_time(), getrusage(RUSAGE_SELF).ru_nvcsw, self.sent)
        slept = now[0] - cpu < IDLE and now[1] > switches and now[2] == sent
        if slept and not self.sending and not has_children():
            self.finish(b"w")
        setitimer(ITIMER_REAL, self.patience)


def main() -> None:
    request = loads(pread(0, lseek(0, 0, SEEK_END), 0))
    prompt, source, entry_point, calls, allowances, limit, pause_after, watch, timed = request[:9]
    traced_lines, contract = request[9:]
    reporter = Reporter(2 * limit + 2)
    signal(SIGALRM, reporter.end_if_idle)
    setitimer(ITIMER_REAL, 0.5)
    # Left to its default, the signal ends the process even in the middle of a C function.
    signal(SIGPROF, SIG_DFL)
    setitimer(ITIMER_PROF, limit)
    sys.path.insert(0, getcwd())
    names = fresh_names()
    if prompt:
        try:
            run_prompt(prompt, entry_point, names)
        except Exception as error:
            reporter.finish(b"p", describe(error, ""))
    reporter.send(b"b")
    try:
        code = compiled(source, FILE)
    except Exception as error:
        reporter.finish(b"s", describe(error, source))
    try:
        exec(code, names)
    except BaseException as error:
        reporter.finish(b"l", describe(error, source))
    if not callable(names.get(entry_point)) and not owner_of(entry_point, names):
        own = [key for key, item in names.items() if getattr(item, "__module__", 0) == "solution"]
        reporter.finish(b"n", encode(own))
    reporter.send(b"r")
    make: Callable[..., tuple[bytes, bytes]] = perform
    if traced_lines:
        make = sys.modules["refgrade_trace"].tracing(traced_lines, contract, entry_point, names)
    for call, allowance in zip(calls, allowances):
        setitimer(ITIMER_PROF, allowance)
        start = process_time() if timed else 0.0
        kind, payload = make(call, names, source, watch)
        reporter.send(kind, payload, process_time() - start if timed else 0.0)
        if 0 < pause_after < reporter.sent:
            break
    reporter.finish(b"e")
