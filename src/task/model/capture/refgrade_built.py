"""Finds the model of a reference script that builds or writes one, and never solves it."""

from __future__ import annotations

import functools
import importlib
import os
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

KINDS = [
    ("gurobipy", "Model", "refgrade_gurobi", "read"),
    ("coptpy", "Model", "refgrade_copt", "read"),
    ("pulp", "LpProblem", "refgrade_linear", "read_pulp"),
    ("highspy", "Highs", "refgrade_linear", "read_highs"),
    ("ortools.linear_solver.pywraplp", "Solver", "refgrade_linear", "read_pywraplp"),
    ("ortools.sat.python.cp_model", "CpModel", "refgrade_cpsat", "read_model"),
    ("ortools.math_opt.python.model", "Model", "refgrade_mathopt", "read"),
    ("pyomo.core", "ConcreteModel", "refgrade_layers", "read_pyomo"),
    ("cvxpy.problems.problem", "Problem", "refgrade_layers", "read_cvxpy"),
]
"""A library's module and class of models, and our module and function that read one."""


class Built:
    """Keeps the models that the script, and each of its functions, holds when it ends."""

    def __init__(self, script: str) -> None:
        self.script, self.lent = script, set(os.listdir())
        self.models: dict[int, Callable[[], Any]] = {}
        sys.settrace(self.trace)

    def trace(self, frame: FrameType, event: str, result: Any) -> Any:
        code = frame.f_code
        is_expression = code.co_name.startswith("<") and code.co_name != "<module>"
        if code.co_filename != self.script or is_expression:
            return None
        frame.f_trace_lines = False
        if event == "return":
            self.keep([result, *frame.f_locals.values()])
        return self.trace

    def keep(self, values: list[Any]) -> None:
        for name, kind, reader, read in KINDS:
            library = sys.modules.get(name)
            for value in values if library else []:
                if isinstance(value, getattr(library, kind)):
                    function = getattr(importlib.import_module(reader), read)
                    self.models[id(value)] = functools.partial(function, library, value)

    def readers(self) -> list[Callable[[], Any]]:
        sys.settrace(None)
        return list(self.models.values())

    def written(self) -> str | None:
        """The text of the LP or MPS file that it wrote. MPS keeps more of a model."""
        for extension in (".mps", ".lp"):
            new = set(os.listdir()) - self.lent
            names = [name for name in new if name.lower().endswith(extension)]
            if len(names) == 1:
                with open(names[0], encoding="utf-8", errors="replace") as file:
                    return file.read()
        return None
