"""Reads what a solution's process sent, in the trusted process.

marshal's own reader is unsafe on hostile bytes, so this one builds built-in data and nothing else.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from io import BytesIO
from struct import unpack
from typing import Any

from refgrade_wire import builders, described, encode, featureless, is_description

CONSTANTS = {b"N": None, b"T": True, b"F": False, b".": ...}
COLLECTIONS = {b"[": list, b"(": tuple, b"<": set, b">": frozenset}


class Unusable(BaseException):
    """The task is at fault, not the candidate. The tests cannot catch it by accident."""


class Stranger:
    """Stands for an object of the solution's. It has the object's data and none of its code."""

    def __init__(self, description: Any) -> None:
        self._description = description
        described[id(self)] = lambda convert: (..., *convert(self._description[1:]))

    def __bool__(self) -> bool:
        return self._description[2] is True

    def __iter__(self) -> Iterator[Any]:
        return iter(tuple(self._description[3]))

    def __len__(self) -> int:
        return len(self._description[3])

    def __getitem__(self, index: Any) -> Any:
        return self._description[3][index]

    def __getattr__(self, name: str) -> Any:
        for key, item in self._description[4] or ():
            if key == name and not name.startswith("__"):
                return item
        raise AttributeError(name)

    def __eq__(self, other: object) -> bool:
        return self._description[3:5] != (None, None) and encode(self) == encode(other)

    def __hash__(self) -> int:
        return id(self)


class Closure(Stranger):
    def __call__(self, *_: Any, **__: Any) -> Any:
        raise Unusable("they call a returned function, and only data leaves the answer's process")


def stand_in(description: Any) -> Any:
    name, items = description[1], description[3]
    if name == "Fraction":
        return Fraction(*map(int, items))
    if name in builders and items:
        return builders[name](items, None)
    if name == "view":
        try:
            return dict.fromkeys(items).keys()
        except TypeError:
            pass
    return (Closure if name == "function" else Stranger)(description)


def read(stream: BytesIO) -> Any:
    tag = stream.read(1)
    if tag in CONSTANTS:
        return CONSTANTS[tag]
    if tag == b"g":
        return unpack("<d", stream.read(8))[0]
    if tag == b"y":
        return complex(*unpack("<dd", stream.read(16)))
    if tag == b"{":
        pairs = {}
        while stream.read(1) != b"0":
            stream.seek(-1, 1)
            key = read(stream)
            pairs[key] = read(stream)
        return pairs
    (number,) = unpack("<i", stream.read(4))
    if tag == b"i":
        return number
    if tag == b"l":
        digits = unpack(f"<{abs(number)}H", stream.read(2 * abs(number)))
        size = int("".join([f"{digit:015b}" for digit in reversed(digits)]), 2)
        return size if number > 0 else -size
    if tag == b"s":
        return stream.read(number)
    if tag == b"u":
        return stream.read(number).decode("utf-8", "surrogatepass")
    value = COLLECTIONS[tag]([read(stream) for _ in range(number)])
    return stand_in(value) if is_description(value) else value


def decode(data: bytes) -> Any:
    try:
        return read(BytesIO(data))
    except Exception:
        return Stranger(featureless("unreadable"))


def overwrite(original: Any, changed: Any) -> Any:
    """Gives an argument, in place, the contents that the solution left in its copy."""
    kind = type(original)
    if isinstance(changed, Stranger):
        return original
    if kind.__name__ in builders and kind.__name__ == type(changed).__name__:
        vars(original).update(vars(changed))
        return original
    if kind is not type(changed):
        return changed
    if kind in (list, tuple):
        items = [overwrite(old, new) for old, new in zip(original, changed)]
        items += changed[len(original) :]
        if kind is tuple:
            return tuple(items)
        original[:] = items
    elif kind in (dict, set):
        if kind is dict:
            changed = {key: overwrite(original.get(key), item) for key, item in changed.items()}
        original.clear()
        original.update(changed)
    else:
        return changed
    return original
