"""Whole code benchmarks, beside the verdicts that their publishers give.

    python3 bench/published.py [livecodebench] [solutions] [multipl-e] [humanevalpack]

Each part prints how many verdicts agree, and every one that does not, with its first finding.
Needs numpy and sortedcontainers, and the compilers of the second tier.
"""

import gzip
import json
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from measure import REFGRADE, measure, reference_data

Row = dict[str, Any]


def read(name: str) -> list[Row]:
    path = reference_data(f"code/{name}")
    text = (
        gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    ).decode()
    rows: list[Row] = json.loads(text if text[0] == "[" else f"[{','.join(text.splitlines())}]")
    return rows


def grade(cases: str, records: Iterable[Row]) -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "answers.jsonl").write_text("".join(json.dumps(it) + "\n" for it in records))
        flags = ["--cases", str(reference_data(f"code/{cases}")), "--no-record", "--format=jsonl"]
        run = measure([REFGRADE, "grade", "answers.jsonl", *flags], folder, exits=(0, 1, 2))
        print(f"{cases}: {run.wall:.0f} s")
        with run.stdout.open() as printed:
            return [json.loads(line) for line in printed]


def compare(title: str, trials: Sequence[Row], labels: Sequence[bool | None]) -> None:
    """A trial whose label is None is left out. An `error` agrees with no label."""
    pairs = [pair for pair in zip(trials, labels, strict=True) if pair[1] is not None]
    others = [
        (trial, label)
        for trial, label in pairs
        if (trial["verdict"] == "pass") != label or trial["verdict"] == "error"
    ]
    print(f"  {title}: {len(pairs) - len(others)} of {len(pairs)} agree", flush=True)
    for trial, label in others:
        finding = "".join(trial["findings"][:1]).partition("\n")[0][:120]
        print(f"    {trial['problem']}, labelled {label}: {trial['verdict']}. {finding}")


def livecodebench() -> None:
    labels = {row["question_id"]: row for row in read("livecodebench/rebuilt_verdicts.jsonl")}
    results = [
        row
        for row in read("livecodebench/o1-mini_eval_all.json.gz")
        if row["question_id"] in labels
    ]
    trials = grade("livecodebench/rebuilt_tasks.jsonl.gz", results)
    own = [labels[trial["problem"]] for trial in trials]
    compare("published passes", trials, [row["published"] or None for row in own])
    compare("its own grader", trials, [row["official_grader_on_these_tests"] for row in own])


def solutions() -> None:
    name = "leetcode/LeetCodeDataset-v0.3.1-test.jsonl.gz"
    rows = read(name)
    records = ({"problem": row["task_id"], "solution": row["completion"]} for row in rows)
    compare("solutions", grade(name, records), [True] * len(rows))
    name = "leetcode/deepcoder_train_leetcode.json.gz"
    rows = read(name)
    records = ({"problem": str(at), "solution": row["solutions"]} for at, row in enumerate(rows, 1))
    compare("solutions", grade(name, records), [True] * len(rows))


def multipl_e() -> None:
    for part in "humaneval", "mbpp":
        rows = read(f"multipl-e/reflexion_gpt-4_{part}-rs.jsonl.gz")
        records = ({"problem": row["name"], "solution": row["solution"]} for row in rows)
        trials = grade(f"multipl-e/reflexion_gpt-4_{part}-rs.jsonl.gz", records)
        compare("Reflexion's labels", trials, [row["is_solved"] for row in rows])


def humanevalpack() -> None:
    for language in "python", "js", "cpp", "java", "go", "rust":
        name = f"humanevalpack/{language}.jsonl.gz"
        rows = read(name)
        records = (
            {"task_id": row["task_id"], "completion": row[field]}
            for row in rows
            for field in ("canonical_solution", "buggy_solution")
        )
        compare("right and buggy", grade(name, records), [True, False] * len(rows))


PARTS: dict[str, Callable[[], None]] = {
    "livecodebench": livecodebench,
    "solutions": solutions,
    "multipl-e": multipl_e,
    "humanevalpack": humanevalpack,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
