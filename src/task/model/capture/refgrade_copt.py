"""Reads a coptpy model."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

from refgrade_form import INFINITY, Form, Outcome, Polynomial, Unsupported, constant, single

UNREAD = {
    "Cones ExpCones AffineCones PsdCols PsdConstrs LmiConstrs": "conic constraints",
    "NLConstrs HasNLObj": "a nonlinear function",
}
SPANS = {"L": (-INFINITY, 0), "G": (0, INFINITY), "E": (0, 0)}
CALLING_BACK: list[Any] = []
"""The models that were given a callback, which they do not tell."""


def noting(set_callback: Callable[..., Any]) -> Callable[..., Any]:
    def wrapper(model: Any, *args: Any, **named: Any) -> Any:
        CALLING_BACK.append(model)
        return set_callback(model, *args, **named)

    return wrapper


def polynomial(expression: Any) -> Polynomial:
    places = range(expression.getSize())
    if hasattr(expression, "getLinExpr"):
        pairs = [
            (expression.getCoeff(i), [expression.getVar1(i).index, expression.getVar2(i).index])
            for i in places
        ]
        return pairs + polynomial(expression.getLinExpr())
    terms = [(expression.getCoeff(i), [expression.getVar(i).index]) for i in places]
    return terms + constant(expression.getConstant())


def count(model: Any, attribute: str) -> int:
    """Older releases know fewer kinds of constraint."""
    return (
        int(model.getAttr(attribute)) if hasattr(sys.modules["coptpy"].COPT.Attr, attribute) else 0
    )


def read(library: Any, model: Any) -> Form:
    copt, form = library.COPT, Form()
    for attributes, what in UNREAD.items():
        if any(count(model, attribute) for attribute in attributes.split()):
            raise Unsupported(what)
    if count(model, "MultiObjs") > 1:
        raise Unsupported("several objectives")
    if any(model is each for each in CALLING_BACK):
        raise Unsupported("a callback, which may add constraints")
    for variable in model.getVars():
        kind, low, high = variable.vtype, variable.lb, variable.ub
        if kind == copt.BINARY:
            low, high = max(low, 0), min(high, 1)
        form.variable(variable.name, low, high, kind != copt.CONTINUOUS)
    for row in model.getConstrs():
        form.between(polynomial(model.getRow(row)), row.lb, row.ub)
        form.name(row.name)
    for row in map(model.getQConstr, range(count(model, "QConstrs"))):
        terms = polynomial(model.getQuadRow(row)) + constant(-row.getRhs())
        form.between(terms, *SPANS[row.getSense()])
        form.name(row.getName())
    for row in map(model.getGenConstr, range(count(model, "Indicators"))):
        rule = model.getGenConstrIndicator(row)
        if rule.getIndType() != copt.INDICATOR_IF:
            raise Unsupported("an indicator that works both ways")
        when = [(rule.getBinVar().index, int(rule.getBinVal()))]
        form.between(polynomial(rule.getExpr()), *SPANS[rule.getSense()], when)
        form.name(row.getName())
    for members in model.getSOSBuilders() if count(model, "Soss") else []:
        if members.getType() != copt.SOS_TYPE1:
            raise Unsupported("a special ordered set of type 2")
        form.rule("one_nonzero", [single(member.index) for member in members.getVars()])
    form.objective = polynomial(model.getObjective())
    form.maximise = model.objsense == copt.MAXIMIZE
    return form


def read_relaxed(library: Any, model: Any) -> Form:
    """As `solveLP` takes it."""
    form = read(library, model)
    for variable in form.variables:
        variable["integer"] = False
    return form


def outcome(library: Any, _result: Any, model: Any) -> Outcome:
    status, copt = model.status, library.COPT
    has_solution = model.hasmipsol or model.haslpsol
    if not has_solution or status in (copt.INFEASIBLE, copt.UNBOUNDED, copt.INF_OR_UNB):
        return "infeasible" if status == copt.INFEASIBLE else "failed", None, []
    return "optimal" if status == copt.OPTIMAL else "feasible", model.objval, model.getValues()


def relaxed_outcome(library: Any, _result: Any, model: Any) -> Outcome:
    if model.lpstatus != library.COPT.OPTIMAL:
        return "infeasible" if model.lpstatus == library.COPT.INFEASIBLE else "failed", None, []
    return "optimal", model.lpobjval, model.getLpSolution()[0]
