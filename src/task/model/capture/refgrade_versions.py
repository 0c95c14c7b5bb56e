"""Tells a script that is written for another major version of a library from one that is wrong.

Only what a release is known to have removed or added counts: a name that never existed is a crash.
"""

from __future__ import annotations

import re
import sys

LACKS = r"(?:has no attribute|name) '(?:{})'"

CHANGES = [
    (
        "pulp<4",
        LACKS.format(
            r"PULP_CBC_CMD|LpStatus\w*|LpSolution\w*|LpConstraintVar|LpElement|dicts?|matrix"
            r"|addVariables?|clone_expr"
        )
        + r"|'LpProblem' object has no attribute '(status|sol_status|solution(Cpu)?Time|sos[12])'"
        + r"|(LpVariable|LpAffineExpression|LpConstraint)\.__init__\(\)|instance of 'Variable'"
        + r"|solver PULP_CBC_CMD does not exist"
        + r"|\.constraints\b.*\n(.*\n)?\w+Error: .*'(method|function)'",
    ),
    (
        "pulp>=4",
        LACKS.format(
            r"LpSolveStat(s|us)|CPSAT|GLOP|CLARABEL|lpSum_vars(_coefs)?|add_column|add_sos_group"
            r"|add_variable(_dicts?|_matrix)?"
        )
        + r"|'int' object has no attribute '(status(_str)?|has_solution|objective|best_bound)'"
        + r"|\.constraints\(\).*\n(.*\n)?TypeError: .* not callable",
    ),
    (
        "gurobipy<12",
        r"addConstr\(\) (takes at most 3|got an unexpected keyword argument '(sense|rhs))",
    ),
    ("gurobipy>=12", LACKS.format("nlfunc|addGenConstrNL")),
    (
        "numpy<2",
        r"removed in the NumPy 2|'numpy' has no attribute '((cum)?product|alltrue|sometrue|in1d)'",
    ),
    ("numpy<1.24", r"was a deprecated alias for the builtin"),
    ("pandas<2", r"'(DataFrame|Series)' object has no attribute '(append|iteritems)'"),
]
"""What to install, and the errors of a script that needs it."""


def needed(errors: str) -> str | None:
    """The requirement that the script's errors call for, unless it is met already."""
    for requirement, signs in CHANGES:
        name, relation, turn = re.split("(<|>=)", requirement)
        library = sys.modules.get(name)
        if library is not None and re.search(signs, errors):
            is_older = numbers(getattr(library, "__version__", "")) < numbers(turn)
            if is_older != (relation == "<"):
                return requirement
    return None


def numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
