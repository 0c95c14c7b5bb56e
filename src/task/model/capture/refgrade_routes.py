"""Sees a script solve by a route that is not captured, at the moment when it does."""

from __future__ import annotations

import ast
import builtins
import os
import re
import sys
import traceback
from collections.abc import Callable, Collection
from types import CodeType
from typing import Any

WATCH = "__refgrade_watch__"
SOLVES = re.compile(
    r"(start|mip|lp)?(solve(?!r)|optimi[sz]e)|search_?for|enum_models|getsolution|glp_intopt"
    r"|(check|compute|ilp)$",
    re.IGNORECASE,
)
CAPTURED = ("pulp", "scipy")
"""Every way in which these solve is captured."""

PROGRAMS = re.compile(
    r"(?:^|[\s/])(cbc|glpsol|scip|highs|gurobi_cl|cplex|lp_solve|minizinc|z3|clingo|kissat|cadical"
    r"|minisat)\s"
)


class Watch(ast.NodeTransformer):
    """Turns `f(…)` into `watch(f, name)(…)` where the name speaks of solving.

    Solvers' classes are often compiled, so that they can be neither patched nor profiled.
    """

    def __init__(self) -> None:
        self.renamed: dict[str, str] = {}

    def visit_alias(self, node: ast.alias) -> ast.AST:
        self.renamed[node.asname or node.name] = node.name
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        name = getattr(node.func, "attr", getattr(node.func, "id", ""))
        name = self.renamed.get(name, name)
        if SOLVES.match(name):
            watched = ast.Call(ast.Name(WATCH, ast.Load()), [node.func, ast.Constant(name)], [])
            node.func = ast.copy_location(watched, node.func)
        return node


def library_of(function: Any, solvers: Collection[str]) -> str | None:
    """The solver library that a function, or the object of a method, comes from."""
    owners = [function, *type(getattr(function, "__self__", None)).__mro__]
    if isinstance(function, type):
        return None
    # A method that the script wrote is not the library's, whatever its class inherits.
    if getattr(function, "__module__", None) == "__main__":
        return None
    tops = (str(getattr(owner, "__module__", "")).split(".")[0] for owner in owners)
    return next((top for top in tops if top in solvers and top not in CAPTURED), None)


def watched(
    tree: ast.Module, file: str, solvers: Collection[str], record: Any, wrap: Callable[..., Any]
) -> CodeType:
    """The script's code, which tells `record` of each solve that leaves no model in it.

    `wrap` is given each solving function, with its library and name, and may still capture it.
    """

    def watch(function: Callable[..., Any], name: str) -> Callable[..., Any]:
        library = library_of(function, solvers)
        # Only there does asking for a solution set the solver to work.
        if library is None or (name.lower().startswith("getsolution") and library != "constraint"):
            return function

        def call(*args: Any, **named: Any) -> Any:
            before = len(record.solves)
            result = wrap(function, library, name)(*args, **named)
            if len(record.solves) == before:
                record.note_route(f"`{name}` of {library}")
            return result

        return call

    def on_event(event: str, args: tuple[Any, ...]) -> None:
        if event in ("subprocess.Popen", "os.system") and not record.solving:
            command = args[0] if event == "os.system" else " ".join(map(str, args[1]))
            found = PROGRAMS.search(os.fsdecode(command))
            # Libraries look for their programs while they are imported.
            if found and not is_importing():
                record.note_route(f"the program {found[1]}")

    setattr(builtins, WATCH, watch)
    sys.addaudithook(on_event)
    return compile(ast.fix_missing_locations(Watch().visit(tree)), file, "exec", dont_inherit=True)


def is_importing() -> bool:
    return any("importlib" in frame.f_code.co_filename for frame, _ in traceback.walk_stack(None))
