"""Keeps a warm process for each set of flags, and replaces one that dies."""

from __future__ import annotations

import atexit
import datetime
import json
import os
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ._process import LOG, GradingError, Process, Request

Flags = tuple[str, ...]

MOST_WARM = 8
"""Past this many, the process that was used longest ago is let go."""

_warm: dict[tuple[Flags, object], Process] = {}
_lock = threading.Lock()
_is_exiting = False


def submit(flags: Flags, record: Mapping[str, Any], edition: object = None) -> Future[bytes]:
    """The result is a JSON object's text, or a `GradingError` if no process can give one.

    A process serves one `edition` of the cases, since it does not read them again.
    """
    request = Request(_encode(record).encode(), Future())
    request.result.set_running_or_notify_cancel()
    with _lock:
        process = _warm.pop((flags, edition), None)
        if not (process and process.send(request)):
            process = Process(flags, [request], lambda ended: _recover(flags, ended))
        _warm[flags, edition] = process
        if len(_warm) > MOST_WARM:
            _warm.pop(next(iter(_warm))).close()
    return request.result


def _recover(flags: Flags, ended: Process) -> None:
    """Grades what a killed process left. If a record is what kills it, only that record fails."""
    groups = [list(ended.unanswered.values())]
    try:
        if not groups[0] or not _was_killed(ended):
            raise _failure(ended)
        LOG.warning("%s, and is started again", _failure(ended))
        while groups:
            again = Process(flags, groups[-1], lambda _: None)
            again.close()
            again.wait()
            tried, left = groups.pop(), list(again.unanswered.values())
            if len(tried) > 1 and _was_killed(again):
                groups += filter(None, [left[::2], left[1::2]])
            else:
                _fail(left, _failure(again))
    except Exception as error:
        _fail([request for group in groups for request in group], error)


def _was_killed(process: Process) -> bool:
    # With 2 it has refused its flags or its cases, and would again.
    return process.child.returncode != 2 and not _is_exiting


def _failure(process: Process) -> GradingError:
    code = process.child.returncode
    how = f"was killed by signal {-code}" if code < 0 else f"exited with code {code}"
    return GradingError("\n".join([f"refgrade {how}", *process.last_words]))


def _fail(requests: list[Request], error: Exception) -> None:
    for request in requests:
        request.result.set_exception(error)


def _plain(value: Any) -> Any:
    """What data sets hold besides JSON: arrays, numpy's scalars, dates, bytes and paths."""
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, datetime.date):
        return value.isoformat()
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, (Decimal, Fraction, os.PathLike)):
        return str(value)
    raise TypeError(f"refgrade cannot read a value of the type {type(value).__name__}")


_encode = json.JSONEncoder(default=_plain, separators=(",", ":")).encode


@atexit.register
def _end_all() -> None:
    global _is_exiting
    _is_exiting = True
    for process in list(_warm.values()):
        process.child.terminate()
        process.child.wait()


def _forget_all() -> None:
    global _lock
    _lock = threading.Lock()
    for process in _warm.values():
        process.child.returncode = 0  # It is not this process's to wait for.
    _warm.clear()


os.register_at_fork(after_in_child=_forget_all)
