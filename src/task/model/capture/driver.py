"""Runs a solver script, and records each model that it solves in capture.json.

It imports no solver itself: each is wrapped when the script imports it.
"""

from __future__ import annotations

import ast
import functools
import importlib
import importlib.abc
import importlib.machinery
import importlib.util
import json
import math
import os
import sys
import traceback
import types
from collections.abc import Callable, Sequence
from typing import Any

SCRIPT = "model_script.py"
MOST_MODELS = 32
MOST_PRINTED = 200_000

HOOKS = {
    "gurobipy": (["Model.optimize"], "refgrade_gurobi", "read", "outcome"),
    "coptpy": (["Model.solve"], "refgrade_copt", "read", "outcome"),
    "cvxpy.problems.problem": (["Problem.solve"], "refgrade_layers", "read_cvxpy", "cvxpy_outcome"),
    "pulp": (["LpProblem.solve"], "refgrade_linear", "read_pulp", "pulp_outcome"),
    "highspy": (["Highs.run", "Highs.solve"], "refgrade_linear", "read_highs", "highs_outcome"),
    "scipy.optimize._milp": (["milp"], "refgrade_linear", "read_milp", "scipy_outcome"),
    "scipy.optimize._linprog": (["linprog"], "refgrade_linear", "read_linprog", "scipy_outcome"),
    "ortools.math_opt.python.solve": (["solve"], "refgrade_mathopt", "read", "outcome"),
    "ortools.linear_solver.pywraplp": (
        ["Solver.Solve"],
        "refgrade_linear",
        "read_pywraplp",
        "pywraplp_outcome",
    ),
    "ortools.sat.python.cp_model": (
        ["CpSolver.solve", "CpSolver.Solve"],
        "refgrade_cpsat",
        "read",
        "outcome",
    ),
}
"""By module: what solves, and our module and functions that read the model and the result."""

PYOMO = ("refgrade_layers", "read_pyomo", "pyomo_outcome")
"""Its solvers have no base in common, so each is wrapped when the script calls it."""

SOLVERS = {
    **{name: name for name in ("gurobipy", "pulp", "highspy", "ortools", "scipy", "pyomo", "mip")},
    **{name: name for name in ("cvxpy", "cvxopt", "docplex", "cplex", "pyscipopt", "xpress")},
    **{name: name for name in ("mosek", "coptpy", "amplpy", "gekko", "linopy", "picos", "cpmpy")},
    **{name: name for name in ("minizinc", "swiglpk", "pyoptinterface", "gamspy", "clingo")},
    "z3": "z3-solver",
    "pysat": "python-sat",
    "constraint": "python-constraint",
}
"""The pip package of each solver library."""

PACKAGES = {
    **SOLVERS,
    **{name: name for name in ("numpy", "pandas", "matplotlib", "sympy", "networkx", "tabulate")},
}

OPTIONAL_BACK_ENDS = ("GUROBI", "CPLEX", "XPRESS", "GLPK", "SCIP", "CBC", "HIGHS")


class Record:
    """What the script has done so far."""

    def __init__(self) -> None:
        self.path = os.path.abspath("capture.json")
        self.routes_path = os.path.abspath("routes.txt")
        self.process = os.getpid()
        self.solves: list[dict[str, Any]] = []
        self.printed: list[str] = []
        self.solving = False
        self.facts: dict[str, Any] = {}

    def note_route(self, route: str) -> None:
        """In a file, which a forked process shares."""
        with open(self.routes_path, "a", encoding="utf-8") as file:
            print(route, file=file)

    def save(self) -> None:
        if os.getpid() != self.process:
            return
        if os.path.exists(self.routes_path):
            with open(self.routes_path, encoding="utf-8") as file:
                self.facts["uncaptured"] = file.readline().strip()
        printed = "".join(self.printed)
        if len(printed) > 2 * MOST_PRINTED:
            printed = printed[:MOST_PRINTED] + "\n" + printed[-MOST_PRINTED:]
        with open(self.path, "w", encoding="utf-8") as file:
            printed = printed.encode(errors="replace").decode()
            json.dump({"solves": self.solves, "printed": printed, **self.facts}, file)

    def add(self, solve: dict[str, Any]) -> None:
        if os.getpid() != self.process:
            self.note_route("another process")
        if len(self.solves) > MOST_MODELS:  # Keep the first models and the last.
            self.solves[-1].update(model=None, solution=[], unread="it solves too many models")
        self.solves.append(solve)
        if len(self.solves) <= 2:  # In case the script leaves by os._exit.
            self.save()


class Tee:
    """Standard output, with a copy of what the script prints but not of the solver's log."""

    def __init__(self, stream: Any, record: Record) -> None:
        self.stream, self.record = stream, record

    def write(self, text: str) -> Any:
        written = self.stream.write(text)
        if not self.record.solving:
            self.record.printed.append(text)
        return written

    def writelines(self, lines: Any) -> None:
        for line in lines:
            self.write(line)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


def unsolved(read: Callable[[], Any]) -> dict[str, Any]:
    """The entry for a model that has no result yet."""
    try:
        entry = {"status": "failed", "model": vars(read())}
        json.dumps(entry, allow_nan=False)
        return entry
    except Exception as error:  # A fault of ours must not change what the script does.
        known = type(error).__name__ == "Unsupported"
        why = f"it uses {error}" if known else f"reading it failed with {error!r}"
        return {"status": "failed", "model": None, "unread": why}


def recorded(
    solve: Callable[..., Any], library: Any, record: Record, readers: Sequence[str] = ()
) -> Callable[..., Any]:
    reader_name, read, outcome = readers or HOOKS[library.__name__][1:]
    reader = importlib.import_module(reader_name)

    @functools.wraps(solve)
    def wrapper(*args: Any, **named: Any) -> Any:
        if record.solving:  # One library is driving another.
            return solve(*args, **named)
        record.solving, before = True, len(record.solves)
        try:
            entry = unsolved(lambda: getattr(reader, read)(library, *args, **named))
            # What a modelling layer cannot tell us, the solver under it may.
            record.solving = bool(entry["model"]) or reader_name != "refgrade_layers"
            try:
                result = solve(*args, **named)
            except Exception as error:
                note_refusal(error, record)
                raise
            if len(record.solves) > before:
                return result
            try:
                status, value, solution = getattr(reader, outcome)(library, result, *args, **named)
                numbers = [float(number) for number in (value or 0, *solution)]
                entry["status"] = status
                if value is not None and all(map(math.isfinite, numbers)):
                    entry.update(value=numbers[0], solution=numbers[1:])
            except Exception as error:
                record.facts["refusal"] = f"its result could not be read: {error!r}"
            record.add(entry)
            return result
        finally:
            record.solving = False

    return wrapper


def guarded(create: Callable[..., Any], record: Record) -> Callable[..., Any]:
    """Notes a refused licence even if the script catches the exception."""

    @functools.wraps(create)
    def wrapper(*args: Any, **named: Any) -> Any:
        try:
            return create(*args, **named)
        except Exception as error:
            note_refusal(error, record)
            raise

    return wrapper


def note_refusal(error: BaseException, record: Record) -> None:
    """Notes an error that comes from this machine's solver, not from the script."""
    text, origin = str(error).lower(), type(error).__module__.split(".")[0]
    words = ("licens", "size limit", "size-limit", "not available", "cannot execute")
    absent = ("not installed", "no executable", "unavailable solver", "no solver available")
    is_solvers = origin in SOLVERS or origin == "coptcore"
    if (is_solvers and any(word in text for word in words + absent)) or absent[2] in text:
        hint = " (`pip install 'pulp[cbc]'` brings CBC)" if origin == "pulp" else ""
        record.facts["refusal"] = f"{error}{hint}"


class Finder(importlib.abc.MetaPathFinder):
    """Wraps a solver's entry points as soon as its module has been run."""

    def __init__(self, record: Record) -> None:
        self.record = record

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        spec: Any = importlib.machinery.PathFinder.find_spec(name, path) if name in HOOKS else None
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_wrap(module: Any) -> None:
                execute(module)
                self.wrap(module)

            spec.loader.exec_module = execute_and_wrap
        return spec

    def wrap(self, library: Any) -> None:
        for entry_point in HOOKS[library.__name__][0]:
            class_name, _, name = entry_point.rpartition(".")
            owner = getattr(library, class_name, None) if class_name else library
            if hasattr(owner, name):
                setattr(owner, name, recorded(getattr(owner, name), library, self.record))
        if library.__name__ == "gurobipy":
            for kind in (library.Model, library.Env):
                kind.__init__ = guarded(kind.__init__, self.record)
        elif library.__name__ == "coptpy":
            relaxed = ("refgrade_copt", "read_relaxed", "relaxed_outcome")
            library.Model.solveLP = recorded(library.Model.solveLP, library, self.record, relaxed)
            library.Model.setCallback = importlib.import_module(relaxed[0]).noting(
                library.Model.setCallback
            )
        elif library.__name__ == "pulp":
            # `sequentialSolve`, `resolve` and a solver's own `solve` go straight to these.
            kinds = [library.LpSolver]
            for kind in kinds:
                kinds += kind.__subclasses__()
            for kind in set(kinds):
                for name in vars(kind).keys() & {"actualSolve", "actualResolve"}:
                    setattr(kind, name, recorded(vars(kind)[name], library, self.record))
        elif library.__name__.endswith("pywraplp"):
            create = library.Solver.CreateSolver

            def create_or_note(name: str) -> Any:
                solver = create(name)
                if solver is None and name.upper().startswith(OPTIONAL_BACK_ENDS):
                    self.record.facts["refusal"] = f"OR-Tools has no {name} back end"
                return solver

            library.Solver.CreateSolver = staticmethod(create_or_note)


def missing(tree: ast.Module) -> list[str]:
    """The packages that the script imports but lacks."""
    modules: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            modules.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules.add(node.module)
    tops = {module.split(".")[0] for module in modules} & PACKAGES.keys()
    return sorted(PACKAGES[top] for top in tops if importlib.util.find_spec(top) is None)


def main() -> None:
    record = Record()
    with open(SCRIPT, "rb") as file:
        tree = ast.parse(file.read(), SCRIPT)
    record.facts["missing"] = missing(tree)
    sys.path.insert(0, os.getcwd())

    def wrap(function: Callable[..., Any], library: str, name: str) -> Callable[..., Any]:
        is_pyomo = (library, name) == ("pyomo", "solve")
        return recorded(function, sys.modules[library], record, PYOMO) if is_pyomo else function

    code = importlib.import_module("refgrade_routes").watched(tree, SCRIPT, SOLVERS, record, wrap)
    is_reference = sys.argv[-1:] == ["reference"]
    built = importlib.import_module("refgrade_built").Built(SCRIPT) if is_reference else None
    needed = importlib.import_module("refgrade_versions").needed
    sys.meta_path.insert(0, Finder(record))
    sys.argv, sys.stdout = [SCRIPT], Tee(sys.stdout, record)
    script = sys.modules["__main__"] = types.ModuleType("__main__")
    script.__file__ = SCRIPT
    try:
        exec(code, vars(script))
    except Exception as error:
        if isinstance(error, MemoryError):
            raise
        note_refusal(error, record)
        top = (getattr(error, "name", None) or "").split(".")[0]
        if isinstance(error, ModuleNotFoundError) and top in PACKAGES:
            if importlib.util.find_spec(top) is None:
                record.facts["fatal"] = True
                record.facts["missing"] = sorted({*record.facts["missing"], PACKAGES[top]})
        elif isinstance(error, ImportError) and ".so" in str(error):
            record.facts["refusal"] = f"it cannot be loaded: {error}"
        refusal = record.facts.get("refusal")
        record.facts["needs"] = needed(traceback.format_exc())
        if record.facts["needs"] or (refusal and str(error) in refusal):
            record.facts["fatal"] = True
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != SCRIPT:
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
        sys.exit(1)
    finally:
        if built and not record.solves:
            record.solves = [unsolved(read) for read in built.readers()]
            record.facts["written"] = built.written()
        # A script may catch the error and print it.
        record.facts.setdefault("needs", needed("".join(record.printed)[-2000:]))
        record.save()
