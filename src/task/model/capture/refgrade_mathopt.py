"""Reads a model of OR-Tools' MathOpt."""

from __future__ import annotations

from typing import Any

from refgrade_form import Form, Outcome, Polynomial, Unsupported, constant, linear

READ = (
    "name variables objective linear_constraints linear_constraint_matrix quadratic_constraints"
    " indicator_constraints"
).split()


def read(_library: Any, opt_model: Any, *_: Any, callback_reg: Any = None, **__: Any) -> Form:
    proto, form = opt_model.export_model(), Form()
    for field, _value in proto.ListFields():
        if field.name not in READ:
            raise Unsupported(field.name.replace("_", " "))
    if callback_reg is not None and callback_reg.add_lazy_constraints:
        raise Unsupported("constraints added by a callback")
    own = proto.variables
    index = {variable: place for place, variable in enumerate(own.ids)}

    def polynomial(terms: Any, pairs: Any = None) -> Polynomial:
        products = zip(pairs.coefficients, pairs.row_ids, pairs.column_ids) if pairs else []
        quadratic = [(c, [index[a], index[b]]) for c, a, b in products]
        return linear([index[variable] for variable in terms.ids], terms.values) + quadratic

    for place, (low, high, whole) in enumerate(
        zip(own.lower_bounds, own.upper_bounds, own.integers)
    ):
        form.variable(own.names[place] if own.names else "", low, high, whole)
    bounds, matrix = proto.linear_constraints, proto.linear_constraint_matrix
    rows: dict[int, Polynomial] = {row: [] for row in bounds.ids}
    for row, variable, coefficient in zip(matrix.row_ids, matrix.column_ids, matrix.coefficients):
        rows[row] += linear([index[variable]], [coefficient])
    for terms, low, high in zip(rows.values(), bounds.lower_bounds, bounds.upper_bounds):
        form.between(terms, low, high)
    for constraint, name in zip(form.constraints, bounds.names):
        constraint["name"] = name
    for each in proto.quadratic_constraints.values():
        terms = polynomial(each.linear_terms, each.quadratic_terms)
        form.between(terms, each.lower_bound, each.upper_bound)
        form.name(each.name)
    for each in proto.indicator_constraints.values():
        if each.HasField("indicator_id"):
            when = [(index[each.indicator_id], int(not each.activate_on_zero))]
            form.between(polynomial(each.expression), each.lower_bound, each.upper_bound, when)
            form.name(each.name)
    goal = proto.objective
    form.objective = polynomial(goal.linear_coefficients, goal.quadratic_coefficients)
    form.objective += constant(goal.offset)
    form.maximise = goal.maximize
    return form


def outcome(_library: Any, result: Any, opt_model: Any, *_: Any, **__: Any) -> Outcome:
    reason = result.termination.reason.name
    if not result.has_primal_feasible_solution():
        return "infeasible" if reason == "INFEASIBLE" else "failed", None, []
    solution = result.variable_values(sorted(opt_model.variables(), key=lambda each: each.id))
    return "optimal" if reason == "OPTIMAL" else "feasible", result.objective_value(), solution
