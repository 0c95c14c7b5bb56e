"""Values of the types that a function's signature names."""

from __future__ import annotations

import ast
from typing import Any

# They are out of order and repeat themselves, so that they suggest no habit.
ATOMS: dict[str, list[Any]] = {
    "int": [2, 7, 1],
    "float": [2.5, 7.0, 1.0],
    "str": ["cab", "de", "f"],
    "bytes": [b"cab", b"de"],
    "bool": [True, False],
    "None": [None],
    "Any": [2, "cab", True, 2.5, None, 7],
}
ROWS = 6


def members(hint: ast.expr | None) -> list[Any]:
    """A few values of the type; none if it is not plain data."""
    if isinstance(hint, ast.BinOp):
        return mixed([hint.left, hint.right])
    base, inner = (hint.value, hint.slice) if isinstance(hint, ast.Subscript) else (hint, None)
    name = ast.unparse(base).strip("'").rpartition(".")[2] if base else ""
    parts = inner.elts if isinstance(inner, ast.Tuple) else [inner] if inner else []
    if name in ("Optional", "Union"):
        return mixed(parts) + [None] * (name == "Optional")
    if name == "Literal":
        return [part.value for part in parts if isinstance(part, ast.Constant)]
    each = [members(part) for part in parts if ast.unparse(part) != "..."]
    if not each or not all(each):
        return ATOMS.get(name, [])
    first, kind = each[0], name.lower()
    if kind == "tuple" and len(each) == len(parts):
        return [tuple(one[row % len(one)] for one in each) for row in range(3)]
    try:
        if kind in ("dict", "mapping"):
            return [dict(zip(first, each[-1])), {first[-1]: each[-1][0]}]
        holder = {"list": list, "sequence": list, "iterable": list, "tuple": tuple, "set": set}
        return [holder[kind](first + first[:1]), holder[kind](first[-1:])]
    except (KeyError, TypeError):
        return []


def mixed(hints: list[ast.expr]) -> list[Any]:
    return [value for hint in hints for value in members(hint)[:2]]


def hinted(source: str, name: str) -> list[list[Any]]:
    """Argument lists, with `...` for a parameter of no known type."""
    found = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    for function in reversed(found):
        if function.name == name:
            parameters = function.args.posonlyargs + function.args.args
            each = [members(parameter.annotation) or [...] for parameter in parameters]
            return [[one[row % len(one)] for one in each] for row in range(ROWS)]
    return []
