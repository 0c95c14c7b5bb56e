"""The audit against a reference, on the models of Bench4Opt's MILP.zip.

Each reference is graded against two scripts: itself in disguise, and itself with one defect, also
in disguise. Gurobi, which the audit does not use, makes sure of each defect beforehand and checks
each plan afterwards. Needs gurobipy, here and in the python3 on PATH.
"""

import argparse
import json
import math
import random
import statistics
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import gurobipy
from measure import REFGRADE, measure, reference_data

QUIET = {"OutputFlag": 0, "Threads": 1, "MIPGap": 0, "DualReductions": 0, "IntFeasTol": 1e-8}
ENV = gurobipy.Env(params=QUIET)
KINDS = "dropped loosened tightened added coefficient bound integrality objective".split()
MEASURED = 100

Terms = dict[str, float]
Row = tuple[Terms, str, float]
"""Its terms, one of `<`, `>` and `=`, and its right-hand side."""
Column = tuple[float, float, bool]
"""Its bounds, and whether it is an integer."""
Key = dict[str, tuple[str, float, float]]
"""For each new name: the old one, which is the new one times a scale plus an offset."""

SCRIPT = """import gurobipy as gp
from math import inf
columns, rows, cost, constant, sense = {!r}
model = gp.Model()
model.Params.MIPGap, model.Params.Threads = 0, 1
x = {{n: model.addVar(a, b, vtype="I" if i else "C", name=n) for n, (a, b, i) in columns.items()}}
total = lambda terms: gp.quicksum(c * x[name] for name, c in terms.items())
for terms, sign, side in rows:
    model.addLConstr(total(terms), sign, side)
model.setObjective(total(cost) + constant, sense)
model.optimize()
"""


@dataclass(frozen=True)
class Model:
    columns: dict[str, Column]
    rows: list[Row]
    cost: Terms
    constant: float
    sense: int

    def script(self) -> str:
        return SCRIPT.format((self.columns, self.rows, self.cost, self.constant, self.sense))

    def solve(self, fixed: Mapping[str, float] = {}) -> tuple[float, Terms] | None:
        """The best value and plan, with some variables fixed. Open ranges end at a million."""
        with gurobipy.Model(env=ENV) as model:
            x = {
                name: model.addVar(max(low, -1e6), min(high, 1e6), vtype="I" if whole else "C")
                for name, (low, high, whole) in self.columns.items()
            }
            for terms, sign, side in self.rows + [({n: 1.0}, "=", v) for n, v in fixed.items()]:
                model.addLConstr(gurobipy.quicksum(c * x[n] for n, c in terms.items()), sign, side)
            cost = gurobipy.quicksum(c * x[name] for name, c in self.cost.items())
            model.setObjective(cost + self.constant, self.sense)
            model.optimize()
            if model.Status != gurobipy.GRB.OPTIMAL:
                return None
            return model.ObjVal, {name: variable.X for name, variable in x.items()}

    def extremes(self, terms: Terms) -> list[Terms]:
        """The plans on which a sum is least and greatest."""
        ends = [replace(self, cost=terms, sense=sense).solve() for sense in (1, -1)]
        return [end[1] for end in ends if end]


def read(path: Path) -> Model:
    with gurobipy.read(str(path), ENV) as model:
        rows = []
        for constraint in model.getConstrs():
            row = model.getRow(constraint)
            terms = {row.getVar(at).VarName: row.getCoeff(at) for at in range(row.size())}
            rows.append((terms, constraint.Sense, constraint.RHS))
        columns = {v.VarName: (v.LB, v.UB, v.VType != "C") for v in model.getVars()}
        cost = {v.VarName: v.Obj for v in model.getVars() if v.Obj}
        return Model(columns, rows, cost, model.ObjCon, model.ModelSense)


def references(folder: Path) -> Iterator[tuple[str, Path, Model]]:
    """Those that have an optimum, in a fixed random order, each with its class."""
    with zipfile.ZipFile(reference_data("optimisation/MILP.zip")) as archive:
        names = archive.namelist()
        names = sorted(n for n in names if n.startswith("MILP/") and n.endswith("/model.lp"))
        random.Random(0).shuffle(names)
        for at, name in enumerate(names):
            path = folder / f"cases/m{at}/reference.lp"
            path.parent.mkdir(parents=True)
            path.write_bytes(archive.read(name))
            model = read(path)
            if model.solve():
                yield name.split("/")[1], path, model


def disguised(model: Model, rng: random.Random) -> tuple[Model, Key]:
    """Renamed, shuffled and rescaled, with slack, complements, and maybe the objective negated."""
    names = [f"v{number}" for number in rng.sample(range(10**5), len(model.columns))]
    new = dict(zip(model.columns, names, strict=True))
    key: Key = {}
    columns: dict[str, Column] = {}
    for old, (low, high, whole) in model.columns.items():
        scale, offset = (1.0 if whole else rng.choice([1, 1, 0.1, 2, 7.5, 100])), 0.0
        if (low, high, whole) == (0, 1, True) and rng.random() < 0.15:
            scale, offset = -1.0, 1.0
        key[new[old]] = (old, scale, offset)
        ends = sorted((end - offset) / scale for end in (low, high))
        columns[new[old]] = (ends[0], ends[1], whole)

    def rewritten(terms: Terms, factor: float) -> tuple[Terms, float]:
        offset = sum(c * key[new[name]][2] for name, c in terms.items())
        return {new[n]: factor * c * key[new[n]][1] for n, c in terms.items()}, factor * offset

    rows = []
    for terms, sign, side in rng.sample(model.rows, len(model.rows)):
        factor = rng.choice([1, -1]) * rng.choice([1, 2, 0.5, 10, rng.uniform(0.1, 10)])
        terms, offset = rewritten(terms, factor)
        sign = {"<": ">", ">": "<"}.get(sign, sign) if factor < 0 else sign
        if sign != "=" and rng.random() < 0.4:
            slack = f"v{10**5 + len(columns)}"
            columns[slack] = (0, math.inf, False)
            terms[slack], sign = (1 if sign == "<" else -1), "="
        rows.append((terms, sign, factor * side - offset))
    turn = rng.choice([1, 1, -1])
    cost, offset = rewritten(model.cost, turn)
    columns = dict(rng.sample(list(columns.items()), len(columns)))
    return Model(columns, rows, cost, turn * model.constant + offset, turn * model.sense), key


def changed(model: Model, kind: str, best: Terms, rng: random.Random) -> tuple[Model, list[Terms]]:
    """The model with one change, and plans on which the change may show."""
    at = rng.randrange(len(model.rows))
    terms, sign, side = model.rows[at]
    name = rng.choice(list(terms or model.columns))
    low, high, whole = model.columns[name]
    step = rng.choice([0.3, 1]) * max([abs(side) / 2, *map(abs, terms.values())])
    rows, columns, cost = list(model.rows), dict(model.columns), dict(model.cost)
    if kind == "dropped":
        del rows[at]
    elif kind == "loosened" and sign == "=":
        rows[at] = (terms, rng.choice("<>"), side)
    elif kind in ("loosened", "tightened"):
        rows[at] = (terms, sign, side + (step if (kind == "loosened") == (sign == "<") else -step))
    elif kind == "added":
        some = rng.sample(list(columns), min(len(columns), rng.choice([2, 3, 5])))
        terms = {name: float(rng.randint(1, 3)) for name in some}
        rows.append((terms, rng.choice("<>"), round(sum(c * best[n] for n, c in terms.items()), 6)))
    elif kind == "coefficient":
        rows[at] = ({**terms, name: terms.get(name, 1) * rng.choice([0, 0.5, 2, -1])}, sign, side)
    elif kind == "bound":
        ends = [(low, math.ceil(best[name])), (math.floor(best[name]), high)]
        columns[name] = (*rng.choice([*ends, (low - 1, high), (low, high + 1)]), whole)
        terms = {name: 1}
    elif kind == "integrality":
        columns[name] = (low, high, not whole)
    else:
        cost[name] = cost.get(name, 1) * rng.choice([0, 0.5, 1.1, 2])
        terms = {name: 1}
    other = replace(model, rows=rows, columns=columns, cost=cost)
    if kind == "integrality":
        found = (other if whole else model).solve({name: 0.5})
        return other, [found[1]] if found else []
    plans = model.extremes(terms) + other.extremes(terms)
    if kind == "coefficient":
        plans += model.extremes(rows[at][0])
    return other, plans


def differ(first: Model, second: Model, plan: Terms, turn: int = 1, key: Key | None = None) -> str:
    """Which alone accepts the plan, `both` if they value it differently, and otherwise nothing."""
    old = plan if key is None else {o: plan[n] * s + c for n, (o, s, c) in key.items() if n in plan}
    ours, theirs = first.solve(old), second.solve(plan)
    if ours and theirs:
        return "" if math.isclose(ours[0], turn * theirs[0], abs_tol=1e-5) else "both"
    return "reference" if ours else "candidate" if theirs else ""


def defective(model: Model, helpers: set[str], rng: random.Random) -> tuple[str, Model] | None:
    """With one defect that changes the plans or their values, and keeps the optimum."""
    value, best = model.solve() or (0.0, {})
    for kind in rng.sample(KINDS, len(KINDS)):
        for _ in range(8):
            other, plans = changed(model, kind, best, rng)
            solved = other.solve()
            if not solved or not math.isclose(solved[0], value, rel_tol=1e-9, abs_tol=1e-7):
                continue
            decisions = ({n: v for n, v in plan.items() if n not in helpers} for plan in plans)
            if any(differ(model, other, plan) for plan in decisions):
                return kind, other
    return None


def helpers_of(model: Model) -> set[str]:
    """What is no part of a plan: the unused variables, and the continuous ones without a cost."""
    used = {name for terms, _, _ in model.rows for name, c in terms.items() if c}
    idle = {name for name, (*_, whole) in model.columns.items() if not (whole and name in used)}
    return idle - set(model.cost)


def is_confirmed(row: Mapping[str, Any], reference: Model, candidate: Model, key: Key) -> bool:
    """Whether the plan is what the audit says, with the true key in place of the audit's."""
    plan = row.get("plan")
    if not plan:
        return False
    values = {name: value for name, value in plan["candidate"].items() if name in key}
    if plan["accepted_by"] == "candidate":
        # The reference has values only for what the audit takes to be decisions.
        values = {n: v for n, v in values.items() if key[n][0] in plan["reference"]}
    turn = reference.sense * candidate.sense
    # Where both accept the plan, each has given its helpers values of its own.
    old = {n: v * key[n][1] + key[n][2] for n, v in values.items()}
    common = {
        n: v for n, v in values.items() if math.isclose(old[n], plan["reference"].get(key[n][0], 0))
    }
    plans = [values, common] if plan["accepted_by"] == "both" else [values]
    return any(differ(reference, candidate, it, turn, key) == plan["accepted_by"] for it in plans)


def grade(reference: Path, candidate: Model) -> tuple[dict[str, Any], float]:
    case = {"id": "model", "question": "Model it.", "answer": "model", "reference": reference.name}
    reference.with_name("problem.yaml").write_text(json.dumps({"cases": [case]}))
    folder = reference.parents[2]
    (folder / "script.py").write_text(candidate.script())
    command = [REFGRADE, "grade", "script.py", "--cases", str(reference.parent), "--no-record"]
    command += ["--problem", reference.parent.name, "--format", "jsonl"]
    run = measure(command, folder, exits=(0, 1, 2))
    return json.loads(run.stdout.read_text()), run.wall


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rest", action="store_true", help="the models after the first hundred")
    parser.add_argument("--helpers", action="store_true", help="a change to a helper is a defect")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    results: dict[str, Counter[str]] = {"disguised": Counter(), "defective": Counter()}
    times = []
    with tempfile.TemporaryDirectory() as folder:
        models = list(references(Path(folder)))
        for kind, path, model in models[MEASURED:] if options.rest else models[:MEASURED]:
            rng = random.Random(f"{options.seed} {path.parent.name}")
            defect = defective(model, set() if options.helpers else helpers_of(model), rng)
            for change, source in [("", model), *([defect] if defect else [])]:
                candidate, key = disguised(source, rng)
                row, wall = grade(path, candidate)
                result = f"{row['verdict']}, {row['audit']}"
                if row["verdict"] == "unsound":
                    confirmed = is_confirmed(row, model, candidate, key)
                    result += ", confirmed" if confirmed else ", not confirmed"
                if result != ("unsound, wrong, confirmed" if change else "pass, exact"):
                    print(path.parent.name, kind, change, result, row["findings"], flush=True)
                results["defective" if change else "disguised"][result] += 1
                times.append(wall)
    for name, counts in results.items():
        for result, number in counts.most_common():
            print(f"{name:<12}{result:<36}{number:4} of {counts.total()}")
    print(
        f"a grade takes {statistics.median(times):.2f} s at the median, {max(times):.2f} s at most"
    )


if __name__ == "__main__":
    main()
