"""How many of HumanEvalPack's Python bugs the docstrings' examples catch, before and after --save.

    python3 bench/strength.py [tuning|held-out|all] [FLAGS FOR check]

The suite that `check` is given holds the examples and the right solution. The buggy solutions are
written out only once the cases are saved. The peer is the benchmark's own full tests.
Every third task (2, 5, 8, ...) is held out: no rule was made with a look at those.
"""

import gzip
import json
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from measure import REFGRADE, measure, reference_data

Row = dict[str, Any]
SHOWN_TO_CHECK = ("task_id", "prompt", "entry_point", "canonical_solution")


def write(path: Path, rows: list[Row]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def read(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def suite(path: Path, tasks: list[Row], tests: str) -> Path:
    """In HumanEval's own format, whose tests define `check` and do not call it."""
    rows = [{key: task[key] for key in SHOWN_TO_CHECK} for task in tasks]
    for row, task in zip(rows, tasks, strict=True):
        row["test"] = task[tests].rsplit("\ncheck(", 1)[0]
    return write(path, rows)


def grade(answers: list[Row], cases: Path, folder: Path) -> list[Row]:
    path = write(folder / "answers.jsonl", answers)
    command = [REFGRADE, "grade", str(path), f"--cases={cases}", "--no-record", "--format=jsonl"]
    return read(measure(command, folder, exits=(0, 2)).stdout) if answers else []


def disputed(found: Path) -> str:
    """Models' solutions that HumanEval+ passes and the saved cases fail, rightly or not."""
    ids = {row["task_id"].replace("Python", "HumanEval"): row["task_id"] for row in read(found)}
    samples = [it for it in read(reference_data("humaneval/samples.jsonl")) if it["task_id"] in ids]
    trials = grade([{**it, "task_id": ids[it["task_id"]]} for it in samples], found, found.parent)
    failed = [it for it, trial in zip(samples, trials, strict=True) if trial["verdict"] != "pass"]
    plus = grade(failed, reference_data("humaneval/HumanEvalPlus.jsonl.gz"), found.parent)
    passed = [trial["problem"] for trial in plus if trial["verdict"] == "pass"]
    counts = f"{len(failed)} of {len(samples)}, of which HumanEval+ passes {len(passed)}"
    return " ".join([counts, *sorted(set(passed))])


def failing(cases: Path, tasks: list[Row], solution: str) -> set[str]:
    """The tasks of a suite on which this solution does not pass. An `error` catches nothing."""
    known = {row["task_id"] for row in read(cases)}
    answers = [{"task_id": task["task_id"], "completion": task[solution]} for task in tasks]
    trials = grade([it for it in answers if it["task_id"] in known], cases, cases.parent)
    harmless = ("pass", "error") if solution == "buggy_solution" else ("pass",)
    return {trial["problem"] for trial in trials if trial["verdict"] not in harmless}


def is_held_out(task: Row) -> bool:
    return int(task["task_id"].split("/")[1]) % 3 == 2


def main() -> None:
    part, *flags = sys.argv[1:] or ["all"]
    with gzip.open(reference_data("code/humanevalpack/python.jsonl.gz"), "rt") as file:
        tasks = [json.loads(line) for line in file]
    tasks = [
        task for task in tasks if part in ("all", "held-out" if is_held_out(task) else "tuning")
    ]
    with_examples = [task for task in tasks if task["example_test"].strip()]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        examples = suite(folder / "examples.jsonl", with_examples, "example_test")
        command = [REFGRADE, "check", f"--cases={examples}", "--strength", "--save", *flags]
        run = measure([*command, "--format=jsonl"], folder, exits=(0, 1))
        checked = read(run.stdout)
        found = folder / "examples.found.jsonl"
        before = failing(examples, tasks, "buggy_solution")
        after = before | failing(found, tasks, "buggy_solution")
        alarms = failing(found, tasks, "canonical_solution")
        samples = disputed(found)
        peer = failing(suite(folder / "whole.jsonl", tasks, "test"), tasks, "buggy_solution")

    print(f"{'bugs caught':<24}{'examples':>16}{'after --save':>16}{'full tests':>16}")
    groups = {
        "tuning": [task for task in tasks if not is_held_out(task)],
        "held out": [task for task in tasks if is_held_out(task)],
        "all": tasks,
    }
    for group, members in groups.items():
        ids = {task["task_id"] for task in members}
        if ids:
            cells = (
                f"{len(ids & it)} ({len(ids & it) / len(ids):.1%})" for it in (before, after, peer)
            )
            print(f"{f'{group}, {len(ids)} tasks':<24}" + "".join(f"{cell:>16}" for cell in cells))
    measured = [row["strength"] for row in checked if row["strength"]]
    caught = sum(it["caught"] for it in measured)
    missed, alike, cover = (
        [len(it[key]) for it in measured] for key in ("missed", "alike", "cover")
    )
    print(f"mutants: {caught} caught, {sum(missed)} missed, {sum(alike)} counted apart")
    print(f"cases saved: {sum(cover)} (median {statistics.median(cover):g}, most {max(cover)})")
    print(f"right solutions that fail the saved cases: {len(alarms)}", *sorted(alarms))
    print(f"models' solutions that fail them: {samples}")
    print(f"check --strength --save: {run.wall:.1f} s for {len(checked)} tasks")
    print("with no example:", *(task["task_id"] for task in tasks if task not in with_examples))
    print("not measured:", *(row["problem"] for row in checked if not row["strength"]))
    print("bugs left:", *(task["task_id"] for task in tasks if task["task_id"] not in after))


if __name__ == "__main__":
    main()
