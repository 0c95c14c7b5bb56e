"""Values as plain data, the only form in which they enter or leave a function's process.

The bytes are version 2 of marshal's format, which has no back references, so that equal data
gives equal bytes. Anything that is not built-in data travels as a description:
`(..., type name, truth, items, attributes, constructor arguments)`, the last three optional.
"""

from __future__ import annotations

import builtins
import sys
from collections import UserList, UserString, deque
from collections.abc import ItemsView, Iterator, KeysView, Mapping
from itertools import chain, islice
from marshal import dumps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

# A copy, so that a solution which rebinds `len` or `type` does not change what happens here.
globals()["__builtins__"] = dict(vars(builtins))

MAX_DEPTH = 500
MAX_ITEMS = 1_000_000
MAX_CELLS = 4_000_000
ROWS_AT_ONCE = 2000
ATOMS = frozenset({type(None), bool, int, float, complex, str, bytes})
UNDERLYING: dict[type, Callable[[Any], Any]] = {
    int: int.__int__,
    float: float.__float__,
    complex: lambda value: complex(*complex.__getnewargs__(value)),  # type: ignore[attr-defined]
    str: str.__str__,
    bytes: lambda value: bytes(memoryview(value)),
    bytearray: lambda value: bytes(memoryview(value)),
    list: list.copy,
    tuple: lambda value: tuple(tuple.__iter__(value)),
    dict: lambda value: dict(dict.items(value)),
    set: lambda value: set(set.__iter__(value)),
    frozenset: lambda value: frozenset(frozenset.__iter__(value)),
}

# Objects that know their own description, by id: tests keep those that they build here.
described: dict[int, Callable[[Callable[[Any], Any]], Any]] = {}

# For linked nodes that travel as flat lists: what gives a node's kind and values, and the way back.
flatteners: list[Callable[[Any], Any]] = []
builders: dict[str, Callable[[Any, Any], Any]] = {}


def encode(value: Any) -> bytes:
    if type(value) in ATOMS:
        return dumps(value, 2)
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + 4 * MAX_DEPTH)
    try:
        return dumps(plain(value, set()), 2)
    finally:
        sys.setrecursionlimit(limit)


class Digest:
    def __init__(self, rows: int, sha256: str) -> None:
        self.rows, self.sha256 = rows, sha256


def condensed(value: Any) -> Any:
    """`value`, or its digest if it is a table too large to send: one of MBPP+'s takes 1 GB."""
    if type(value) is not list or len(value) <= ROWS_AT_ONCE:
        return value
    if type(value[0]) not in (list, tuple) or len(value) * len(value[0]) <= MAX_CELLS:
        return value
    from hashlib import sha256

    digest = sha256()
    for start in range(0, len(value), ROWS_AT_ONCE):
        digest.update(packed(value[start : start + ROWS_AT_ONCE]))
    return Digest(len(value), digest.hexdigest())


def packed(rows: list[Any]) -> bytes:
    """Bytes that identify `rows`. Joining strings is several times faster than encoding each."""
    kinds = set(map(type, rows))
    if kinds in ({list}, {tuple}):
        lengths = list(map(len, rows))
        try:
            text = "\0".join(chain.from_iterable(rows))
        except TypeError:
            return encode(rows)
        if text.count("\0") == sum(lengths) - 1:
            return encode((list in kinds, lengths, text))
    return encode(rows)


def featureless(name: str, truth: bool = True) -> Any:
    """The description of something that equals nothing."""
    return (..., name, truth, None, None, None)


def plain(value: Any, path: set[int]) -> Any:
    """`value` in exact built-in types. `path` holds the ids of the containers around it."""
    kind = type(value)
    if kind in ATOMS:
        return value
    sequence = kind in (list, tuple, set, frozenset)
    if sequence and ATOMS.issuperset(map(type, value)):
        return value
    if id(value) in path:
        return featureless("cycle")
    if len(path) >= MAX_DEPTH:
        return featureless("too deeply nested")
    path.add(id(value))
    try:
        if sequence:
            return kind([plain(item, path) for item in value])
        if kind is dict:
            return {plain(key, path): plain(item, path) for key, item in value.items()}
        return unusual(value, lambda part: plain(part, path))
    except MemoryError:
        raise
    except Exception:
        return featureless(kind.__name__)
    finally:
        path.discard(id(value))


def unusual(value: Any, convert: Callable[[Any], Any]) -> Any:
    """The data under a subclass or look-alike of a built-in type, or else a description."""
    kind = type(value)
    if id(value) in described:
        return described[id(value)](convert)
    for base, underlying in UNDERLYING.items():
        if issubclass(kind, base):
            return convert(underlying(value))
    for flatten in flatteners:
        if flat := flatten(value):
            return (..., flat[0], True, convert(flat[1]), None, None)
    if isinstance(value, (UserList, UserString)):
        return convert(value.data)
    if isinstance(value, Mapping):
        return convert(dict(value))
    if kind.__module__ == "numpy" and getattr(value, "ndim", None) == 0:
        return convert(value.item())
    if is_ratio(value):
        return ratio(value)
    name, items, attributes = kind.__name__, None, None
    if "re" in sys.modules and isinstance(value, sys.modules["re"].Match):
        items = convert((value.span(), value.group()))
    elif callable(value) and vars(builtins).get(called := getattr(value, "__name__", "")) is value:
        name, items = "builtin", (called,)
    elif hasattr(kind, "__iter__"):
        if isinstance(value, Iterator):
            name = "iterator"
        elif isinstance(value, (KeysView, ItemsView)):
            name = "view"
        items = tuple(islice(value, MAX_ITEMS + 1))
        items = convert(items) if len(items) <= MAX_ITEMS else None
    elif not callable(value):
        slots = [slot for slot in getattr(kind, "__slots__", ()) if hasattr(value, slot)]
        held = getattr(value, "__dict__", None) or {slot: getattr(value, slot) for slot in slots}
        attributes = tuple([(key, convert(held[key])) for key in sorted(held)]) or None
    truth = kind.__module__ != "numpy" and bool(value)
    return (..., name, truth, items, attributes, None)


def is_ratio(value: Any) -> bool:
    numbers, decimal = sys.modules.get("numbers"), sys.modules.get("decimal")
    return bool(
        (numbers and isinstance(value, numbers.Rational))
        or (decimal and isinstance(value, decimal.Decimal))
    )


def ratio(value: Any) -> Any:
    """A fraction or decimal as the built-in number that it equals, if there is one."""
    if hasattr(value, "numerator"):
        top, bottom = int(value.numerator), int(value.denominator)
    else:
        top, bottom = value.as_integer_ratio()
    if bottom == 1:
        return top
    if abs(top).bit_length() <= 53 and (top / bottom).as_integer_ratio() == (top, bottom):
        return top / bottom
    return (..., "Fraction", True, (top, bottom), None, None)


def is_description(value: Any) -> bool:
    return type(value) is tuple and len(value) == 6 and value[0] is ...


def rebuild(value: Any, names: dict[str, Any]) -> Any:
    """Turns the descriptions among arguments into objects of the classes in `names`."""
    kind = type(value)
    if kind in ATOMS:
        return value
    if kind is dict:
        return {rebuild(key, names): rebuild(item, names) for key, item in value.items()}
    if not is_description(value):
        return kind([rebuild(item, names) for item in value])
    name, _, items, attributes, made = rebuild(value[1:], names)
    if items is not None:
        if name in builders:
            return builders[name](items, names.get(name))
        if name == "Fraction":
            from fractions import Fraction

            return Fraction(*items)
        if name == "builtin":
            return vars(builtins)[items[0]]
        holders: dict[str, Callable[[Any], Any]] = {"iterator": iter, "deque": deque}
        return holders.get(name, list)(items)
    if name not in names:
        raise NameError(f"the tests build a `{name}`, which is not defined")
    built = names[name](*made[0], **made[1]) if made else object.__new__(names[name])
    for key, item in attributes or ():
        object.__setattr__(built, key, item)
    return built
