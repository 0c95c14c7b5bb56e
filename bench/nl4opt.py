"""How many real scripts reach the right optimum from a wrong model.

Grades the coptpy scripts that ORLM wrote for NL4Opt against NL4Opt's own structured models, written
here as LP files. Those say nothing of integrality, so it is left free. The peer is ORLM's rule on
the value that it recorded: both values rounded, within 5%. Needs a python3 on PATH with coptpy.
"""

import argparse
import gzip
import json
import re
import tempfile
from collections import Counter
from fractions import Fraction
from pathlib import Path
from typing import Any

from measure import REFGRADE, measure, reference_data

COUNTING = "one two three four five six seven eight nine ten".split()
WORDS = {word: Fraction(number) for number, word in enumerate(COUNTING, 1)}
WORDS |= {"twice": Fraction(2), "thrice": Fraction(3), "fifteen": Fraction(15)}
WORDS |= {"twenty": Fraction(20), "half": Fraction(1, 2), "third": Fraction(1, 3)}


def number(text: str, is_share: bool = False) -> Fraction:
    """A share above 1 is a percentage whose sign the annotation left out."""
    bare = re.sub(r"^a |,|%| percent| times", "", text.lower())
    value = WORDS.get(bare) or Fraction(bare)
    is_percent = "%" in text or "percent" in text
    return value / 100 if is_percent or (is_share and value > 1) else value


def as_lp(problem: dict[str, Any]) -> str:
    names = [re.sub(r"\W+", "_", name).strip("_") for name in problem["vars"]]
    names = [f"n_{name}" if name[0].isdigit() else name for name in names]
    place = {**problem["order_mapping"], **{name: at for at, name in enumerate(problem["vars"])}}

    def row(terms: dict[str, Fraction], each: Fraction = Fraction(0)) -> list[Fraction]:
        coefficients = [each] * len(names)
        for mention, coefficient in terms.items():
            coefficients[place[mention]] += coefficient
        return coefficients

    def written(coefficients: list[Fraction]) -> str:
        return " ".join(f"{float(c):+.12g} {names[at]}" for at, c in enumerate(coefficients) if c)

    def stated(declared: dict[str, Any]) -> dict[str, Fraction]:
        return {mention: number(text) for mention, text in declared["terms"].items()}

    goal, one = problem["obj_declaration"], Fraction(1)
    costs = stated(goal) if "terms" in goal else dict.fromkeys(goal["vars"], one)
    is_max = re.search("max|high|large|increas", goal["direction"].lower())
    lines = ["Maximize" if is_max else "Minimize", f" obj: {written(row(costs))}", "Subject To"]
    for at, rule in enumerate(problem["const_declarations"], 1):
        kind, limit = rule["type"], Fraction(0)
        if kind == "ratio":
            share = number(rule["limit"], is_share=True)
            left = [c * share.denominator for c in row({rule["var"]: one}, -share)]
        elif kind in ("xy", "xby"):
            times = number(rule.get("param", "1"))
            left = row({rule["x_var"]: one})
            left[place[rule["y_var"]]] -= times
            left = [c * times.denominator for c in left]
        elif kind == "sum":
            left, limit = row({}, one), number(rule["limit"])
        else:
            terms = stated(rule) if kind == "linear" else {rule["var"]: one}
            left, limit = row(terms), number(rule["limit"])
        sign = "<=" if rule["operator"] == "LESS_OR_EQUAL" else ">="
        lines.append(f" {kind}_{at}: {written(left) or '0 ' + names[0]} {sign} {float(limit):.12g}")
    return "\n".join([*lines, "End", ""])


def rows(name: str) -> list[dict[str, Any]]:
    with gzip.open(reference_data(f"optimisation/{name}"), "rt") as file:
        return [json.loads(line) for line in file]


def write(folder: Path, part: str) -> dict[str, dict[str, Any]]:
    """Writes the cases and candidates of a part. Every third script is held out."""

    def key(statement: str) -> str:
        return re.sub(r"\W", "", statement.lower())

    problems = [problem for row in rows("nl4opt_test.jsonl.gz") for problem in row.values()]
    by_statement = {key(problem["document"]): problem for problem in problems}
    scripts, records = {}, []
    for at, script in enumerate(rows("orlm_NL4OPT_executed.jsonl.gz")):
        problem = by_statement.get(key(script["en_question"]))
        if problem is None or part == ("development" if at % 3 == 2 else "held-out"):
            continue
        name = f"p{at:03}"
        own = folder / "cases" / name
        own.mkdir(parents=True, exist_ok=True)
        (own / "reference.lp").write_text(as_lp(problem))
        case = {"id": "model", "question": problem["document"], "answer": "model"}
        case |= {"reference": "reference.lp", "integrality": "free"}
        (own / "problem.yaml").write_text(json.dumps({"cases": [case]}, ensure_ascii=False))
        records.append({"problem": name, "language": "python", "program": script["to_run_script"]})
        scripts[name] = script
    (folder / "scripts.jsonl").write_text("".join(json.dumps(it) + "\n" for it in records))
    return scripts


def passes_orlm(script: dict[str, Any]) -> bool:
    found, label = str(script["execution_best_solution"]), str(script["en_answer"])
    try:
        got, right = round(float(found)), round(float(label))
    except ValueError:
        return found == label
    return abs(got - right) <= 0.05 * (abs(right) or 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=["all", "development", "held-out"], default="all")
    parser.add_argument("--keep", type=Path, help="a folder for the cases, scripts and results")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        scripts = write(folder, options.part)
        flags = ["--no-record", "--format", "jsonl", "--jobs", "2"]
        run = measure([REFGRADE, "grade", "scripts.jsonl", *flags], folder, exits=(0, 2))
        printed = run.stdout.rename(folder / "results.jsonl").read_text()
    results = [json.loads(line) for line in printed.splitlines()]
    outcomes = Counter((it["verdict"], it.get("audit") or "none") for it in results)
    passed = [it for it in results if passes_orlm(scripts[it["problem"]])]
    by_orlm = Counter((it["verdict"], it.get("audit") or "none") for it in passed)
    print(f"{'verdict':<10}{'audit':<14}{'scripts':>8}{'ORLM passes':>13}")
    for outcome, count in outcomes.most_common():
        print(f"{outcome[0]:<10}{outcome[1]:<14}{count:>8}{by_orlm[outcome]:>13}")
    right = sum(it["verdict"] in ("pass", "unsound") for it in results)
    unsound = sum(it["verdict"] == "unsound" for it in results)
    undecided = sum(it.get("audit") == "inconclusive" for it in results)
    print(f"{len(results)} scripts in {run.wall:.1f} s, {run.cpu:.1f} s of CPU")
    print(f"the right optimum from a wrong model: {unsound} of the {right} with the right optimum")
    print(f"inconclusive: {undecided} ({undecided / len(results):.1%})")
    print(f"not audited, since the reference has no optimum: {outcomes['error', 'none']}")


if __name__ == "__main__":
    main()
