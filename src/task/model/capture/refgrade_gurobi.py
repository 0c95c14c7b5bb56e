"""Reads a gurobipy model."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from refgrade_form import (
    INFINITY,
    Form,
    Outcome,
    Polynomial,
    Unsupported,
    constant,
    product,
    scaled,
    single,
)


def polynomial(expression: Any) -> Polynomial:
    places = range(expression.size())
    if hasattr(expression, "getLinExpr"):
        pairs = [
            (expression.getCoeff(i), [expression.getVar1(i).index, expression.getVar2(i).index])
            for i in places
        ]
        return pairs + polynomial(expression.getLinExpr())
    terms = [(expression.getCoeff(i), [expression.getVar(i).index]) for i in places]
    return terms + constant(expression.getConstant())


def compare(
    form: Form, row: Polynomial, sense: str, right: float, when: Sequence[tuple[int, int]] = ()
) -> None:
    low, high = -INFINITY if sense == "<" else right, INFINITY if sense == ">" else right
    form.between(row, low, high, when)


def expand(grb: Any, opcodes: list[int], data: list[Any], parents: list[int]) -> Polynomial:
    """Multiplies out an expression tree, whose nodes come after their parents."""
    operands: list[list[Polynomial]] = [[] for _ in opcodes]
    value: Polynomial = []
    for node in reversed(range(len(opcodes))):
        opcode, of = opcodes[node], operands[node]
        is_constant = len(of) == 2 and not any(variables for _, variables in of[1])
        second = sum(number for number, _ in of[1]) if is_constant else None
        if opcode == grb.OPCODE_CONSTANT:
            value = constant(data[node])
        elif opcode == grb.OPCODE_VARIABLE:
            value = single(data[node].index)
        elif opcode == grb.OPCODE_PLUS:
            value = [term for operand in of for term in operand]
        elif opcode == grb.OPCODE_MINUS:
            value = of[0] + scaled(of[1], -1)
        elif opcode == grb.OPCODE_UMINUS:
            value = scaled(of[0], -1)
        elif opcode == grb.OPCODE_MULTIPLY:
            value = product(of)
        elif opcode == grb.OPCODE_SQUARE:
            value = product(of * 2)
        elif opcode == grb.OPCODE_DIVIDE and second:
            value = scaled(of[0], 1 / second)
        elif opcode == grb.OPCODE_POW and second is not None and second in range(9):
            value = product(of[:1] * int(second))
        else:
            raise Unsupported("a nonlinear function that is no polynomial")
        if parents[node] >= 0:
            operands[parents[node]].insert(0, value)
    return value


def general(form: Form, grb: Any, model: Any, constraint: Any) -> None:
    def each(*variables: Any) -> list[Polynomial]:
        return [single(variable.index) for variable in variables]

    kind = constraint.GenConstrType
    if kind == grb.GENCONSTR_INDICATOR:
        switch, on, row, sense, right = model.getGenConstrIndicator(constraint)
        compare(form, polynomial(row), sense, right, [(switch.index, int(on))])
    elif kind in (grb.GENCONSTR_AND, grb.GENCONSTR_OR):
        is_and = kind == grb.GENCONSTR_AND
        result, of = (model.getGenConstrAnd if is_and else model.getGenConstrOr)(constraint)
        form.rule("min" if is_and else "max", each(result, *of) + [constant(is_and)])
        for variable in (result, *of):  # Gurobi makes these binary, whatever their type.
            held = form.variables[variable.index]
            held.update(low=max(held["low"], 0), high=min(held["high"], 1), integer=True)
    elif kind in (grb.GENCONSTR_MIN, grb.GENCONSTR_MAX):
        is_min = kind == grb.GENCONSTR_MIN
        result, of, number = (model.getGenConstrMin if is_min else model.getGenConstrMax)(
            constraint
        )
        bound = [constant(number)] if number is not None and abs(number) < INFINITY else []
        form.rule("min" if is_min else "max", each(result, *of) + bound)
    elif kind == grb.GENCONSTR_ABS:
        result, of = each(*model.getGenConstrAbs(constraint))
        form.rule("max", [result, of, scaled(of, -1)])
    elif kind == grb.GENCONSTR_PWL:
        of, result, xs, ys = model.getGenConstrPWL(constraint)
        if len(set(xs)) < len(xs):
            raise Unsupported("a piecewise linear function with a jump")
        form.rule({"piecewise": list(zip(xs, ys))}, each(result, of))
    elif kind == getattr(grb, "GENCONSTR_NL", None):
        result, *tree = model.getGenConstrNLAdv(constraint)
        form.equal(single(result.index), expand(grb, *tree))
    else:
        raise Unsupported("a norm or a function constraint")


def read(library: Any, model: Any, *callback: Any, **named: Any) -> Form:
    model.update()
    if model.NumObj > 1 or model.NumPWLObjVars:
        raise Unsupported("several objectives, or a piecewise linear one")
    if model.Params.LazyConstraints and (callback or named):
        raise Unsupported("constraints added by a callback")
    form = Form()
    for variable in model.getVars():
        kind, low, high = variable.VType, variable.LB, variable.UB
        if kind in "SN":
            raise Unsupported("semi-continuous variables")
        if kind == "B":
            low, high = max(low, 0), min(high, 1)
        form.variable(variable.VarName, low, high, kind != "C")
    for row in model.getConstrs():
        compare(form, polynomial(model.getRow(row)), row.Sense, row.RHS)
        form.name(row.ConstrName)
    for row in model.getQConstrs():
        compare(form, polynomial(model.getQCRow(row)), row.QCSense, row.QCRHS)
        form.name(row.QCName)
    is_recent = hasattr(model, "getNLConstrs")
    for row in model.getNLConstrs() if is_recent else []:
        compare(form, expand(library.GRB, *model.getNLConstrLHSAdv(row)), row.NLCSense, row.NLCRHS)
    for constraint in model.getGenConstrs():
        general(form, library.GRB, model, constraint)
        form.name(constraint.GenConstrName)
    for ordered_set in model.getSOSs():
        kind, members, _ = model.getSOS(ordered_set)
        if kind != 1:
            raise Unsupported("a special ordered set of type 2")
        form.rule("one_nonzero", [single(member.index) for member in members])
    if is_recent and model.getNLObjAdv()[0]:
        form.objective = expand(library.GRB, *model.getNLObjAdv()) + constant(model.ObjCon)
        form.objective += [(variable.Obj, [variable.index]) for variable in model.getVars()]
        form.objective += polynomial(model.getQPTerms())
    else:
        form.objective = polynomial(model.getObjective())
    form.maximise = model.ModelSense < 0
    return form


def outcome(library: Any, _result: Any, model: Any, *_: Any, **__: Any) -> Outcome:
    if not model.SolCount:
        return "infeasible" if model.Status == library.GRB.INFEASIBLE else "failed", None, []
    status = "optimal" if model.Status == library.GRB.OPTIMAL else "feasible"
    return status, model.ObjVal, model.getAttr("X", model.getVars())
