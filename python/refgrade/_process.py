"""One `refgrade serve` process, and the threads that talk to it."""

from __future__ import annotations

import contextlib
import itertools
import logging
import os
import select
import shutil
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

LOG = logging.getLogger("refgrade")

FORKING = threading.Lock()
"""Held over a fork, and while pipes are opened or closed, so that a child knows which it has."""

PIPES: set[int] = set()


class GradingError(RuntimeError):
    """refgrade, the machine or the task is at fault. A reward of 0 would teach a falsehood."""


class Request(NamedTuple):
    record: bytes
    result: Future[bytes]


def binary() -> str:
    """The command that was installed with this package, whether or not it is on the PATH."""
    if named := os.environ.get("REFGRADE"):
        return named
    from importlib import metadata  # It is slow to import.

    beside = Path(__file__).parent.parent
    installed = metadata.distributions(name="refgrade", path=[str(beside)])
    files = [file for one in installed for file in one.files or () if file.name == "refgrade"]
    # `pip install --target` moves the command and does not say so.
    for path in beside / "bin/refgrade", *(Path(str(file.locate())) for file in files):
        if path.is_file():
            return str(path)
    if found := shutil.which("refgrade"):
        return found
    raise GradingError("the refgrade command was not found; install the wheel, or set REFGRADE")


class Process:
    """It ends when its results are no longer read, so it never outlives its parent."""

    def __init__(
        self, flags: Sequence[str], first: Sequence[Request], on_end: Callable[[Process], None]
    ) -> None:
        self.unanswered: dict[int, Request] = {}
        self.last_words: deque[str] = deque(maxlen=10)
        self._on_end = on_end
        self._tags = itertools.count()
        self._changed = threading.Condition(threading.Lock())
        self._unsent: deque[bytes] = deque()
        self._is_open = True
        command = [binary(), "serve", *flags]
        # Programs are run by this interpreter, with its packages, even if no venv is activated.
        path = [os.path.dirname(sys.executable), os.environ.get("PATH", os.defpath)]
        with FORKING:
            stdin, self._records = os.pipe()
            self._results, stdout = os.pipe()
            self._messages, stderr = os.pipe()
            ours, theirs = [self._records, self._results, self._messages], [stdin, stdout, stderr]
            try:
                # In a session of its own, a Ctrl-C that the caller survives does not end it.
                self.child = subprocess.Popen(
                    command,
                    stdin=stdin,
                    stdout=stdout,
                    stderr=stderr,
                    env={**os.environ, "PATH": os.pathsep.join(filter(None, path))},
                    start_new_session=True,
                )
                PIPES.update(ours)
            except OSError as error:
                theirs += ours
                raise GradingError(f"cannot start {command[0]}: {error}") from error
            finally:
                for pipe in theirs:
                    os.close(pipe)
        os.set_blocking(self._records, False)
        for request in first:
            self.send(request)
        _start(self._write)
        self._logger = _start(self._log)
        self._reader = _start(self._read)

    def send(self, request: Request) -> bool:
        """Never blocks. False if the process takes no more."""
        tag = next(self._tags)
        line = b"%d %b\n" % (tag, request.record)
        with self._changed:
            if not self._is_open:
                return False
            self.unanswered[tag] = request
            # So short a write happens whole or not at all, and spares waking a thread.
            if not self._unsent and len(line) <= select.PIPE_BUF:
                with contextlib.suppress(OSError):
                    return bool(os.write(self._records, line))
            self._unsent.append(line)
            self._changed.notify()
        return True

    def close(self) -> None:
        """It takes no more, and ends when it has answered what it has."""
        with self._changed:
            self._is_open = False
            self._changed.notify()

    def wait(self) -> None:
        self._reader.join()

    def _write(self) -> None:
        room = select.poll()
        room.register(self._records, select.POLLOUT)
        try:
            while True:
                with self._changed:
                    self._changed.wait_for(lambda: self._unsent or not self._is_open)
                    if not self._unsent:
                        return
                rest = memoryview(self._unsent[0])
                while rest:
                    try:
                        rest = rest[os.write(self._records, rest) :]
                    except BlockingIOError:
                        room.poll()
                self._unsent.popleft()
        except BrokenPipeError:
            self.close()
        finally:
            _close(self._records)

    def _log(self) -> None:
        for line in _lines(self._messages):
            self.last_words.append(line.decode(errors="replace"))
            LOG.warning("refgrade: %s", self.last_words[-1])

    def _read(self) -> None:
        for line in _lines(self._results):
            tag, _, result = line.partition(b" ")
            if tag.isdigit() and (request := self.unanswered.pop(int(tag), None)):
                request.result.set_result(result)
        self.close()
        self.child.wait()
        self._logger.join()
        self._on_end(self)


def _start(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, name="refgrade", daemon=True)
    thread.start()
    return thread


def _lines(pipe: int) -> Iterator[bytes]:
    """A buffered file has a lock, which a fork or the interpreter's exit could find held."""
    begun = b""
    while chunk := os.read(pipe, 1 << 16):
        *whole, begun = (begun + chunk).split(b"\n")
        yield from whole
    _close(pipe)


def _close(pipe: int) -> None:
    with FORKING:
        PIPES.remove(pipe)
        os.close(pipe)


def _leave_to_parent() -> None:
    """A forked child that held the pipes would keep its parent's processes alive."""
    while PIPES:
        os.close(PIPES.pop())
    FORKING.release()


os.register_at_fork(
    before=FORKING.acquire, after_in_parent=FORKING.release, after_in_child=_leave_to_parent
)
