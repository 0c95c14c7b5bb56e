"""Compiles programs without a fork for each. Nothing that is compiled runs here."""

import marshal


def serve(request: bytes) -> bytes:
    """The code for a name, NUL and a source. Empty if a fork has to say what is wrong."""
    name, _, source = request.partition(b"\0")
    try:
        return marshal.dumps(compile(source, name.decode(), "exec"))
    except Exception:
        return b""
