"""Lists what a benchmark's prelude defines, so that an answer need only get the names it uses.

No code of a candidate's comes here, and of the prelude only imports of the standard library run.
"""

from __future__ import annotations

import ast
import builtins
import json
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec


def is_missing(module: str) -> bool:
    top = module.partition(".")[0]
    return not top.startswith("refgrade_") and find_spec(top) is None


def definitions(node: ast.stmt) -> Iterator[tuple[str, str, str]]:
    """Each name that a statement binds, the code that binds it, and the module that this needs."""
    if isinstance(node, ast.Import):
        for alias in node.names:
            name = alias.asname or alias.name.partition(".")[0]
            yield name, f"import {ast.unparse(alias)}", alias.name
    elif isinstance(node, ast.ImportFrom) and node.module and node.module != "__future__":
        aliases = node.names
        if aliases[0].name == "*":
            held = {} if is_missing(node.module) else vars(import_module(node.module))
            public = held.get("__all__") or [name for name in held if not name.startswith("_")]
            # That `pow` then takes no modulus is an accident, which no answer relies on.
            aliases = [ast.alias(name) for name in public if not hasattr(builtins, name)]
        for alias in aliases:
            code = f"from {node.module} import {ast.unparse(alias)}"
            yield alias.asname or alias.name, code, node.module
    elif isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        yield node.name, ast.unparse(node), ""
    elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
        yield node.targets[0].id, ast.unparse(node), ""


def serve(request: bytes) -> bytes:
    prelude, packages = json.loads(request)
    names: dict[str, tuple[int, str]] = {}
    absent = {package: package for package in packages if is_missing(package)}
    for place, node in enumerate(ast.parse(prelude).body):
        for name, code, module in definitions(node):
            if module and is_missing(module):
                absent.update({name: module, module: module})
            # `typing` only stands in for `Counter` and `OrderedDict`, and is slow to import.
            elif module != "typing" or name not in names:
                names[name] = place, code
    return json.dumps({"names": names, "absent": absent}).encode()
