"""Reads the models of Pyomo and CVXPY, whose solvers are given no names, or are other programs."""

from __future__ import annotations

import importlib
import math
import sys
from typing import Any

from refgrade_form import INFINITY, Form, Outcome, Polynomial, Unsupported, constant, linear

PYOMO_PARTS = (
    "Block Var Param Set RangeSet SetOf Expression Constraint Objective Suffix BuildAction"
)


def pyomo_parts(*args: Any, **named: Any) -> tuple[list[Any], Any, list[Any]]:
    """The constraints, the objective and the variables of the model among the arguments."""
    core, expr = map(importlib.import_module, ("pyomo.core", "pyomo.core.expr"))
    given = (each for each in (*args, *named.values()) if hasattr(each, "component_data_objects"))
    model = next(given, None)
    if model is None:
        raise Unsupported("a persistent solver's own copy of a model")
    for kind in model.collect_ctypes(active=True):
        if kind.__name__ not in PYOMO_PARTS.split():
            raise Unsupported(f"Pyomo's {kind.__name__}")
    rows = list(model.component_data_objects(core.Constraint, active=True))
    goals = list(model.component_data_objects(core.Objective, active=True))
    if len(goals) > 1:
        raise Unsupported("several objectives")
    used = (v for part in goals + rows for v in expr.identify_variables(part.expr))
    return rows, goals[0] if goals else None, list({id(v): v for v in used}.values())


def read_pyomo(_library: Any, *args: Any, **named: Any) -> Form:
    (rows, goal, variables), form = pyomo_parts(*args, **named), Form()
    standard = importlib.import_module("pyomo.repn").generate_standard_repn
    index = {id(variable): place for place, variable in enumerate(variables)}

    def polynomial(expression: Any) -> Polynomial:
        terms = standard(expression, quadratic=True)
        if terms.nonlinear_expr is not None:
            raise Unsupported("a function that is not linear or quadratic")
        pairs = zip(terms.quadratic_coefs, terms.quadratic_vars)
        products = [(float(c), [index[id(a)], index[id(b)]]) for c, (a, b) in pairs]
        places = [index[id(variable)] for variable in terms.linear_vars]
        return linear(places, terms.linear_coefs, terms.constant) + products

    def span(low: float | None, high: float | None) -> tuple[float, float]:
        return -INFINITY if low is None else low, INFINITY if high is None else high

    for each in variables:
        if not (each.is_integer() or each.is_continuous()):
            raise Unsupported("a variable whose domain has gaps")
        low, high = (each.value, each.value) if each.fixed else span(*each.bounds)
        form.variable(each.name, low, high, each.is_integer())
    # Pyomo would write a fixed variable as a constant, and so hide a decision.
    fixed = [variable for variable in variables if variable.fixed]
    try:
        for variable in fixed:
            variable.fixed = False
        for row in rows:
            form.between(polynomial(row.body), *span(row.lb, row.ub))
            form.name(row.name)
        if goal is not None:
            form.objective, form.maximise = polynomial(goal.expr), not goal.is_minimizing()
    finally:
        for variable in fixed:
            variable.fixed = True
    return form


def pyomo_outcome(_library: Any, result: Any, *args: Any, **named: Any) -> Outcome:
    _, goal, variables = pyomo_parts(*args, **named)
    is_legacy = not hasattr(result, "termination_condition")
    ending = (result.solver if is_legacy else result).termination_condition.name
    if ending in ("infeasible", "provenInfeasible"):
        return "infeasible", None, []
    is_proved = ending in ("optimal", "globallyOptimal", "convergenceCriteriaSatisfied")
    status = "optimal" if is_proved else "feasible"
    solution = [variable.value for variable in variables]
    is_loaded = named.get("load_solutions", True) and any(v is not None for v in solution)
    is_stopped = ending in ("feasible", "maxTimeLimit", "maxIterations", "iterationLimit")
    if not (is_proved or (is_stopped and is_loaded)):
        return "failed", None, []
    if goal is None:
        return status, 0, [value or 0 for value in solution]
    if is_loaded:
        return status, goal(exception=False), [value or 0 for value in solution]
    if not is_legacy:
        return status, getattr(result, "incumbent_objective", None), []
    found = result.solution[0].objective.values()
    return status, next((each["Value"] for each in found), result.problem.upper_bound), []


def cvxpy_names(variable: Any) -> list[str]:
    """Of its entries, column by column. One without a name takes that which the script gave it."""
    name = variable.name()
    if name == f"var{variable.id}":
        script = vars(sys.modules["__main__"])
        name = next((key for key, value in script.items() if value is variable), "")
    places = importlib.import_module("numpy").ndindex(variable.shape[::-1])
    return [f"{name}{list(at[::-1])}".replace(" ", "") if name and at else name for at in places]


def read_cvxpy(library: Any, problem: Any, *_: Any, **__: Any) -> Form:
    # A copy, since a problem remembers the solver that it was last compiled for.
    copy, form = library.Problem(problem.objective, problem.constraints), Form()
    try:
        data, _chain, inverse = copy.get_problem_data("SCIPY")
    except library.error.SolverError:
        raise Unsupported("a function that CVXPY cannot make linear") from None
    size, starts = len(data["c"]), data["param_prob"].var_id_to_col
    names = [""] * size
    for variable in data["param_prob"].variables:
        own = next((each for each in problem.variables() if each.id == variable.id), None)
        if own is not None and own.shape == variable.shape:
            names[starts[own.id] : starts[own.id] + own.size] = cvxpy_names(own)
    binary, whole = set(data["bool_vars_idx"]), set(data["int_vars_idx"])
    lows, highs = data.get("lower_bounds"), data.get("upper_bounds")
    for at, name in enumerate(names):
        low = -INFINITY if lows is None else lows[at]
        high = INFINITY if highs is None else highs[at]
        if at in binary:
            low, high = max(low, 0), min(high, 1)
        form.variable(name, low, high, at in binary or at in whole)
    for matrix, limits, is_equal in ((data["A"], data["b"], True), (data["G"], data["h"], False)):
        if matrix is None:
            continue
        rows = matrix.tocsr()
        for start, end, limit in zip(rows.indptr, rows.indptr[1:], limits):
            terms = linear(rows.indices[start:end], rows.data[start:end])
            form.between(terms, limit if is_equal else -INFINITY, limit)
    form.maximise = isinstance(problem.objective, library.Maximize)
    sign = -1 if form.maximise else 1
    form.objective = linear(range(size), sign * data["c"]) + constant(sign * inverse[-1]["offset"])
    return form


def cvxpy_outcome(_library: Any, _result: Any, problem: Any, *_: Any, **__: Any) -> Outcome:
    if problem.value is None or not math.isfinite(problem.value):
        return "infeasible" if problem.status == "infeasible" else "failed", None, []
    return "optimal" if problem.status == "optimal" else "feasible", problem.value, []
