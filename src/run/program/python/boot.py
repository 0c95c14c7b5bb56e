"""Starts a warm interpreter. Standard input holds modules' names and texts, each ending in NUL.

The first is `zygote.py`. A fork compiles them, since the memory that a compiler leaves behind would
make every later fork dearer.
"""

import marshal
import os

reading, writing = os.pipe()
if not os.fork():
    fields = os.pread(0, os.fstat(0).st_size, 0).decode().split("\0")
    named = zip(fields[::2], fields[1::2])
    with open(writing, "wb") as out:
        marshal.dump([(name, compile(text, f"<{name}>", "exec")) for name, text in named], out)
    os._exit(0)
os.close(writing)
with open(reading, "rb") as pipe:
    modules = marshal.loads(pipe.read())
os.wait()
# As a function, it takes the same depth of recursion in every version.
type(lambda: 0)(modules.pop(0)[1], globals())()  # type: ignore[misc]
