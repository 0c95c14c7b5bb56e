"""Reads a model of OR-Tools' CP-SAT."""

from __future__ import annotations

import importlib
from typing import Any

from refgrade_form import (
    INFINITY,
    Form,
    Outcome,
    Polynomial,
    Unsupported,
    constant,
    linear,
    product,
    scaled,
    single,
)

TRUE_LITERALS = {"bool_or": (1, INFINITY), "at_most_one": (0, 1), "exactly_one": (1, 1)}
FUNCTIONS = {"lin_max": "max", "int_div": "quotient", "int_mod": "remainder"}


def message(model: Any) -> Any:
    """The model as a protocol buffer. Since 9.13 `Proto()` is a C++ object that prints as one."""
    proto = model.Proto()
    if hasattr(proto, "ListFields"):
        return proto
    empty = importlib.import_module("ortools.sat.cp_model_pb2").CpModelProto()
    return importlib.import_module("google.protobuf.text_format").Parse(str(proto), empty)


def expression(terms: Any) -> Polynomial:
    """A negative reference is the negation of variable `~reference`."""
    signed = [c if v >= 0 else -c for v, c in zip(terms.vars, terms.coeffs)]
    return linear([max(v, ~v) for v in terms.vars], signed, getattr(terms, "offset", 0))


def literal(reference: int) -> Polynomial:
    return single(reference) if reference >= 0 else linear([~reference], [-1], 1)


def within(domain: Any) -> dict[str, list[tuple[float, float]]]:
    ends = [float(end) for end in domain]
    return {"within": list(zip(ends[::2], ends[1::2]))}


def add(form: Form, constraint: Any) -> None:
    kind = constraint.WhichOneof("constraint")
    if kind is None:
        return
    body = getattr(constraint, kind)
    when = [(max(v, ~v), int(v >= 0)) for v in constraint.enforcement_literal]
    literals = list(getattr(body, "literals", []))
    true = [term for reference in literals for term in literal(reference)]
    operands = [expression(each) for each in getattr(body, "exprs", [])]
    if kind in ("table", "element") and not operands:
        operands = [single(variable) for variable in body.vars]
    if kind == "linear":
        form.rule(within(body.domain), [expression(body)], when)
    elif kind == "bool_and":
        form.between(true, len(literals), INFINITY, when)
    elif kind in TRUE_LITERALS:
        form.between(true, *TRUE_LITERALS[kind], when)
    elif kind == "bool_xor":
        form.rule({"within": [(odd, odd) for odd in range(1, len(literals) + 1, 2)]}, [true], when)
    elif kind in FUNCTIONS:
        form.rule(FUNCTIONS[kind], [expression(body.target), *operands], when)
    elif kind == "int_prod":
        form.equal(expression(body.target), product(operands), when)
    elif kind == "all_diff":
        form.rule("distinct", operands, when)
    elif kind == "table":
        values, width = list(body.values), len(operands)
        rows = [values[start : start + width] for start in range(0, len(values), width)]
        form.rule({"forbidden" if body.negated else "allowed": rows}, operands, when)
    elif kind == "element":
        if getattr(body, "exprs", None):
            ends = [expression(body.linear_target), expression(body.linear_index)]
        else:
            ends = [single(body.target), single(body.index)]
        form.rule("element", ends + operands, when)
    else:
        raise Unsupported(f"a constraint of the kind `{kind}`")
    form.name(constraint.name)


def read(library: Any, _solver: Any, model: Any, *_: Any, **__: Any) -> Form:
    return read_model(library, model)


def read_model(_library: Any, model: Any) -> Form:
    proto, form = message(model), Form()
    for index, variable in enumerate(proto.variables):
        form.variable(variable.name, variable.domain[0], variable.domain[-1], True)
        if len(variable.domain) > 2:
            form.rule(within(variable.domain), [single(index)])
    for constraint in proto.constraints:
        add(form, constraint)
    for assumed in proto.assumptions:
        form.equal(literal(assumed), constant(1))
    if proto.HasField("floating_point_objective"):
        form.objective = expression(proto.floating_point_objective)
        form.maximise = proto.floating_point_objective.maximize
    else:
        factor = proto.objective.scaling_factor or 1
        form.objective, form.maximise = scaled(expression(proto.objective), factor), factor < 0
    return form


def outcome(library: Any, status: Any, solver: Any, *_: Any, **__: Any) -> Outcome:
    if status not in (library.OPTIMAL, library.FEASIBLE):
        return "infeasible" if status == library.INFEASIBLE else "failed", None, []
    response = solver.ResponseProto()
    name = "optimal" if status == library.OPTIMAL else "feasible"
    return name, response.objective_value, list(response.solution)
