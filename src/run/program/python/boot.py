"""Starts a warm interpreter. Standard input holds modules' names and texts, each ending in NUL.

The first is `zygote.py`. A fork compiles them, since the memory that a compiler leaves behind would
make every later fork dearer. Their code replaces the texts, and later starts are given that.
"""

import marshal
import os
from _signal import SIG_IGN, SIGCHLD, signal  # type: ignore[import-not-found]


def given() -> bytes:
    return os.pread(0, os.fstat(0).st_size, 0)


if os.pread(0, 7, 0) == b"zygote\0":
    # Never reaped, it stays out of our children's peak of memory, where it would hide a run's.
    signal(SIGCHLD, SIG_IGN)
    if not (child := os.fork()):
        fields = given().decode().split("\0")
        named = zip(fields[::2], fields[1::2])
        with open(0, "wb") as out:
            out.seek(0)
            marshal.dump([(name, compile(text, f"<{name}>", "exec")) for name, text in named], out)
            out.truncate()
        os._exit(0)
    try:
        os.waitpid(child, 0)
    except ChildProcessError:
        pass
modules = marshal.loads(given())
# As a function, it takes the same depth of recursion in every version.
type(lambda: 0)(modules.pop(0)[1], globals())()  # type: ignore[misc]
