"""Makes calls while noting the branches that they take. What it reports only steers a search."""

from __future__ import annotations

import builtins
from collections import Counter
from marshal import loads
from struct import pack
from sys import settrace

from refgrade_call import FILE, perform

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

# A copy, so that a solution which rebinds `len` or `type` does not change what happens here.
globals()["__builtins__"] = dict(vars(builtins))


def guard_of(contract: str, function: Any, names: dict[str, Any]) -> Any:
    """A contract is the opening of the function's body, so it gets the same parameters."""
    function = getattr(function, "__wrapped__", function)
    code, own = function.__code__, dict(names)
    exec(f"def guard({', '.join(code.co_varnames[: code.co_argcount])}):\n{contract}", own)
    own["guard"].__defaults__ = function.__defaults__
    return own["guard"]


def tracing(
    most: int, contract: str, entry_point: str, names: dict[str, Any]
) -> Callable[..., tuple[bytes, bytes]]:
    """Like `perform`, for up to `most` lines of a call. After its payload come the hashes of the
    branches that are new to this process, their count, and whether there were more lines.
    """
    lines: list[int] = []
    known: set[int] = set()
    note = lines.append
    guard = None

    def on_line(frame: Any, _event: str, _argument: Any) -> Any:
        note(frame.f_lineno or 0)
        if len(lines) > most:
            settrace(None)
        return on_line

    def on_call(frame: Any, _event: str, _argument: Any) -> Any:
        return on_line if frame.f_code.co_filename == FILE else None

    def traced(call: bytes, *rest: Any) -> tuple[bytes, bytes]:
        nonlocal guard
        if contract:
            try:
                guard = guard or guard_of(contract, names[entry_point], names)
                guard(*loads(call)[1])
            except Exception:
                return b"x", b"N" + pack("<I?", 0, False)
        lines[:] = [0]
        settrace(on_call)
        kind, payload = perform(call, *rest)
        settrace(None)
        # A branch is new again when it is taken twice as often.
        taken = Counter(zip(lines, lines[1:])).items()
        new = {hash((branch, times.bit_length())) for branch, times in taken} - known
        known.update(new)
        return kind, payload + pack(f"<{len(new)}qI?", *new, len(new), len(lines) > most)

    return traced
