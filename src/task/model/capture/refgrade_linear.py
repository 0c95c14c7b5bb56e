"""Reads the models of the linear interfaces: PuLP, highspy, OR-Tools' pywraplp and SciPy."""

from __future__ import annotations

import importlib
import inspect
import operator
from collections.abc import Callable
from typing import Any

from refgrade_form import INFINITY, Form, Outcome, Polynomial, Unsupported, constant, linear


def pulp_problem(library: Any, *args: Any, **named: Any) -> tuple[Any, list[Any]]:
    """The problem among the arguments, and its variables but for the `__dummy` that PuLP adds."""
    problem = next(each for each in (*args, *named.values()) if isinstance(each, library.LpProblem))
    return problem, [variable for variable in problem.variables() if variable.name != "__dummy"]


def read_pulp(library: Any, *args: Any, **named: Any) -> Form:
    (problem, variables), form = pulp_problem(library, *args, **named), Form()
    is_4 = hasattr(library, "LpSolveStats")
    if problem.has_sos() if is_4 else problem.sos1 or problem.sos2:
        raise Unsupported("special ordered sets")
    # PuLP 4 makes a new object for a variable each time that it is asked for one.
    key: Callable[[Any], int] = operator.attrgetter("id") if is_4 else id
    index = {key(variable): place for place, variable in enumerate(variables)}

    def polynomial(expression: Any) -> Polynomial:
        terms = [(float(c), [index[key(v)]]) for v, c in expression.items() if key(v) in index]
        return terms + constant(expression.constant)

    for variable in variables:
        low = -INFINITY if variable.lowBound is None else variable.lowBound
        high = INFINITY if variable.upBound is None else variable.upBound
        form.variable(variable.name, low, high, variable.cat == library.LpInteger)
    if is_4:
        rows = problem.constraints()
    else:  # The public mapping is deprecated since 3.3, and using it would print a warning.
        is_deprecated = hasattr(problem, "_constraints")
        rows = (problem._constraints if is_deprecated else problem.constraints).values()
    for row in rows:
        low = -INFINITY if row.sense == library.LpConstraintLE else 0
        high = INFINITY if row.sense == library.LpConstraintGE else 0
        form.between(polynomial(row), low, high)
        form.name(row.name)
    if problem.objective is not None:
        form.objective = polynomial(problem.objective)
    form.maximise = problem.sense == library.LpMaximize
    return form


def pulp_outcome(library: Any, result: Any, *args: Any, **named: Any) -> Outcome:
    problem, variables = pulp_problem(library, *args, **named)
    if hasattr(library, "LpSolveStats"):
        found, proved = result.has_solution, result.status == library.LpSolveStatus.Optimal
        refuted = result.status == library.LpSolveStatus.Infeasible
    else:
        found, refuted = result == library.LpStatusOptimal, result == library.LpStatusInfeasible
        proved = problem.sol_status != library.LpSolutionIntegerFeasible
    if not found:
        return "infeasible" if refuted else "failed", None, []
    value = 0 if problem.objective is None else problem.objective.valueOrDefault()
    solution = [variable.varValue or 0 for variable in variables]
    return "optimal" if proved else "feasible", value, solution


def read_highs(library: Any, highs: Any) -> Form:
    if highs.getHessianNumNz():
        raise Unsupported("a quadratic objective in HiGHS")
    form, lp = Form(), highs.getLp()
    names, kinds = list(lp.col_names_), list(lp.integrality_)
    integer, continuous = library.HighsVarType.kInteger, library.HighsVarType.kContinuous
    if any(kind not in (integer, continuous) for kind in kinds):
        raise Unsupported("semi-continuous variables")
    for column, (low, high) in enumerate(zip(lp.col_lower_, lp.col_upper_)):
        name = names[column] if column < len(names) else ""
        form.variable(name, low, high, column < len(kinds) and kinds[column] == integer)
    matrix = lp.a_matrix_
    by_column = matrix.format_ == library.MatrixFormat.kColwise
    starts, indices, values = list(matrix.start_), list(matrix.index_), list(matrix.value_)
    rows: list[Polynomial] = [[] for _ in range(lp.num_row_)]
    for outer, (start, end) in enumerate(zip(starts, starts[1:])):
        for inner, value in zip(indices[start:end], values[start:end]):
            row, column = (inner, outer) if by_column else (outer, inner)
            rows[row] += linear([column], [value])
    for terms, low, high in zip(rows, lp.row_lower_, lp.row_upper_):
        form.between(terms, low, high)
    for constraint, name in zip(form.constraints, lp.row_names_):
        constraint["name"] = name
    form.objective = linear(range(lp.num_col_), lp.col_cost_, lp.offset_)
    form.maximise = lp.sense_ == library.ObjSense.kMaximize
    return form


def highs_outcome(library: Any, _result: Any, highs: Any) -> Outcome:
    status, solution = highs.getModelStatus(), highs.getSolution()
    if status == library.HighsModelStatus.kInfeasible:
        return "infeasible", None, []
    if not solution.value_valid or abs(highs.getObjectiveValue()) >= INFINITY:
        return "failed", None, []
    name = "optimal" if status == library.HighsModelStatus.kOptimal else "feasible"
    return name, highs.getObjectiveValue(), list(solution.col_value)


def read_pywraplp(_library: Any, solver: Any, *_: Any) -> Form:
    form = Form()
    proto = importlib.import_module("ortools.linear_solver.linear_solver_pb2").MPModelProto()
    solver.ExportModelToProto(proto)
    if proto.general_constraint:
        raise Unsupported("general constraints in pywraplp")
    # A solver for linear programs ignores integrality.
    whole = not solver.SolverVersion().lower().startswith(("glop", "clp", "pdlp"))
    for each in proto.variable:
        form.variable(each.name, each.lower_bound, each.upper_bound, whole and each.is_integer)
    for row in proto.constraint:
        form.between(linear(row.var_index, row.coefficient), row.lower_bound, row.upper_bound)
        form.name(row.name)
    costs = [variable.objective_coefficient for variable in proto.variable]
    form.objective = linear(range(len(costs)), costs, proto.objective_offset)
    form.maximise = proto.maximize
    return form


def pywraplp_outcome(_library: Any, status: Any, solver: Any, *_: Any) -> Outcome:
    if status not in (solver.OPTIMAL, solver.FEASIBLE):
        return "infeasible" if status == solver.INFEASIBLE else "failed", None, []
    solution = [variable.solution_value() for variable in solver.variables()]
    name = "optimal" if status == solver.OPTIMAL else "feasible"
    return name, solver.Objective().Value(), solution


def read_milp(
    library: Any,
    c: Any,
    *,
    integrality: Any = None,
    bounds: Any = None,
    constraints: Any = None,
    options: Any = None,
) -> Form:
    # SciPy's own check of the arguments turns their many forms into arrays by column.
    checked = library._milp_iv(c, integrality, bounds, constraints, dict(options or {}))
    costs, kinds, lows, highs, starts, indices, values, row_lows, row_highs, _ = checked
    if any(kind > 1 for kind in kinds):
        raise Unsupported("semi-continuous variables")
    form = Form()
    rows: list[Polynomial] = [[] for _ in row_lows]
    for column, kind in enumerate(kinds):
        form.variable("", lows[column], highs[column], kind == 1)
        for entry in range(starts[column], starts[column + 1]):
            rows[indices[entry]] += linear([column], [values[entry]])
    for terms, low, high in zip(rows, row_lows, row_highs):
        form.between(terms, low, high)
    form.objective = linear(range(len(costs)), costs)
    return form


def read_linprog(library: Any, *args: Any, **named: Any) -> Form:
    optimize, numpy = map(importlib.import_module, ("scipy.optimize", "numpy"))
    call = inspect.signature(library.linprog).bind(*args, **named)
    call.apply_defaults()
    given = call.arguments
    problem = library._LPProblem(*(given[field] for field in library._LPProblem._fields))
    lp, _ = library._parse_linprog(problem, {}, given["method"].lower())
    rows = [(lp.A_ub, -numpy.inf, lp.b_ub), (lp.A_eq, lp.b_eq, lp.b_eq)]
    return read_milp(
        optimize._milp,
        lp.c,
        # Other methods ignore integrality.
        integrality=given["integrality"] if given["method"].lower() == "highs" else None,
        bounds=optimize.Bounds(*lp.bounds.T),
        constraints=[optimize.LinearConstraint(*row) for row in rows if len(row[2])],
    )


def scipy_outcome(_library: Any, result: Any, *_: Any, **__: Any) -> Outcome:
    if result.x is None:
        return "infeasible" if result.status == 2 else "failed", None, []
    return "optimal" if result.status == 0 else "feasible", result.fun, list(result.x)
