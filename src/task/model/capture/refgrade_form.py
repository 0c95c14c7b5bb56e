"""The neutral form of an optimisation model, as src/task/model/form.rs reads it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

INFINITY = 1e30
"""JSON has no infinity."""

Polynomial = list[tuple[float, list[int]]]
"""Terms, each a coefficient and the variables that it multiplies."""

Outcome = tuple[str, Any, Sequence[float]]
"""A solve's status (optimal, feasible, infeasible or failed), objective value and solution."""


class Unsupported(Exception):
    """The model uses something that the form cannot hold."""


def finite(number: float) -> float:
    return max(-INFINITY, min(INFINITY, float(number)))


def constant(number: float) -> Polynomial:
    return [(float(number), [])] if number else []


def linear(variables: Iterable[int], coefficients: Iterable[float], plus: float = 0) -> Polynomial:
    return [(float(c), [int(v)]) for v, c in zip(variables, coefficients)] + constant(plus)


def single(variable: int) -> Polynomial:
    return [(1.0, [variable])]


def scaled(polynomial: Polynomial, factor: float) -> Polynomial:
    return [(coefficient * factor, variables) for coefficient, variables in polynomial]


def product(factors: Iterable[Polynomial]) -> Polynomial:
    result = constant(1)
    for factor in factors:
        if len(result) * len(factor) > 10_000:
            raise Unsupported("a product with too many terms")
        result = [(a * b, left + right) for a, left in result for b, right in factor]
    return result


class Form:
    def __init__(self) -> None:
        self.variables: list[dict[str, Any]] = []
        self.constraints: list[dict[str, Any]] = []
        self.objective: Polynomial = []
        self.maximise = False

    def variable(self, name: str, low: float, high: float, integer: bool) -> None:
        self.variables.append(
            {"name": name, "low": finite(low), "high": finite(high), "integer": bool(integer)}
        )

    def rule(self, rule: Any, of: list[Polynomial], when: Sequence[tuple[int, int]] = ()) -> None:
        """Where the rule is a function, the first of `of` is its result."""
        self.constraints.append({"rule": rule, "of": of, "when": list(when)})

    def name(self, name: str | None) -> None:
        """Names the last constraint."""
        self.constraints[-1]["name"] = name or ""

    def between(
        self, of: Polynomial, low: float, high: float, when: Sequence[tuple[int, int]] = ()
    ) -> None:
        self.rule({"within": [(finite(low), finite(high))]}, [of], when)

    def equal(
        self, left: Polynomial, right: Polynomial, when: Sequence[tuple[int, int]] = ()
    ) -> None:
        self.between(left + scaled(right, -1), 0, 0, when)
