"""Measures `fuzz` with no generator on programs, and on benchmarks' functions with braces.

    python3 bench/shapes.py atcoder CONDEFECTS  # a clone of github.com/appmlk/ConDefects
    python3 bench/shapes.py apps
    python3 bench/shapes.py pack

`atcoder` takes the problems that ConDefects shares with LiveCodeBench. Each keeps only the samples
of its statement and one accepted program as the reference. The other accepted programs, and
o1-mini's where it passed the contest's tests, should raise no alarm. The rejected ones that pass
the samples should be caught. `apps` does the same with the folders' own solutions, and `pack`
with HumanEvalPack's right and buggy functions.
"""

import argparse
import gzip
import json
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import compress
from pathlib import Path
from typing import Any

from humaneval import read, write
from measure import REFGRADE, reference_data

Row = dict[str, Any]
# A problem's id, statement and tests, and its right and its wrong programs.
Problem = tuple[str, str, Row, list[str], list[str]]
SLOW_TO_LOAD = ("numpy", "scipy", "numba", "networkx")


def run(command: str, rows: list[Row], samples: list[Row], *flags: str) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder, "rows.jsonl"), rows)
        write(Path(folder, "samples.jsonl"), samples)
        line = [str(REFGRADE), command, "samples.jsonl", "--cases=rows.jsonl", "--format=jsonl"]
        done = subprocess.run([*line, *flags], cwd=folder, stdout=subprocess.PIPE, check=False)
    results = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(results) == len(samples), f"{command} gave {len(results)} rows of {len(samples)}"
    return results


def report(title: str, rows: list[Row], samples: list[Row], count: int) -> None:
    results = run("fuzz", rows, samples, f"--count={count}", "--shrink=0")
    tally: Counter[tuple[str, str]] = Counter()
    for sample, result in zip(samples, results, strict=True):
        outcome = result["verdict"] if result["verdict"] in ("pass", "error") else "fail"
        tally[sample["model"], outcome] += 1
        if (sample["model"], outcome) not in [("right", "pass"), ("wrong", "fail")]:
            shown = result["failure"]["input"] if result.get("failure") else result["findings"][0]
            print(" ", sample["task_id"], sample["model"], result["verdict"], repr(shown[:100]))
    for model, what in [("right", "alarms"), ("wrong", "caught")]:
        failed, passed, refused = (tally[model, it] for it in ("fail", "pass", "error"))
        print(f"{title}: {failed} {what} of {failed + passed} {model}; {refused} not fuzzed")


def atcoder(clone: Path, part: str) -> Iterator[Problem]:
    data = reference_data("code/livecodebench")
    with gzip.open(data / "o1-mini_eval_all.json.gz") as file:
        replies = {row["question_id"]: row for row in json.load(file)}
    for row in read(data / "rebuilt_tasks.jsonl.gz"):
        name, tests = row["question_id"], json.loads(row["public_test_cases"])
        folders = sorted((clone / "Code" / name / "Python").glob("*"))[:3]
        if folders and tests and (sum(name.encode()) % 3 == 0) == (part == "aside"):
            right = [(folder / "correctVersion.py").read_text() for folder in folders]
            right += replies[name]["code_list"][:1] * replies[name]["graded_list"][0]
            wrong = [(folder / "faultyVersion.py").read_text() for folder in folders]
            pairs = {f"{key}s": [test[key] for test in tests] for key in ("input", "output")}
            yield name, row["question_content"], pairs, right, wrong


def apps() -> Iterator[Problem]:
    for folder in sorted(reference_data("code/apps/native/train").iterdir()):
        tests = json.loads((folder / "input_output.json").read_text())
        if "fn_name" not in tests:
            right = json.loads((folder / "solutions.json").read_text())
            yield folder.name, (folder / "question.txt").read_text(), tests, right, []


def programs(problems: list[Problem], args: argparse.Namespace) -> None:
    rows, samples = {}, []
    for name, statement, tests, right, wrong in problems:
        question = "?" if args.bare else statement
        rows[name] = {"problem_id": name, "question": question, "input_output": json.dumps(tests)}
        for model, codes in [("right", right), ("wrong", wrong)]:
            quick = [code for code in codes if not any(word in code for word in SLOW_TO_LOAD)]
            samples += [{"task_id": name, "model": model, "solution": code} for code in quick]
    graded = run("grade", list(rows.values()), samples, "--no-record")
    kept = []
    for sample in compress(samples, (result["verdict"] == "pass" for result in graded)):
        row = rows[sample["task_id"]]
        if "solutions" in row:
            kept.append(sample)
        elif sample["model"] == "right":
            row["solutions"] = json.dumps([sample["solution"]])
    report(args.what, list(rows.values()), kept, args.count)


def pack(args: argparse.Namespace) -> None:
    for language in ("js", "go", "rust", "java", "cpp"):
        rows = read(reference_data(f"code/humanevalpack/{language}.jsonl.gz"))
        rows = rows[5 if args.part == "aside" else 0 :: args.every]
        samples = [
            {"task_id": row["task_id"], "model": model, "completion": row[f"{kind}_solution"]}
            for row in rows
            for model, kind in [("right", "canonical"), ("wrong", "buggy")]
        ]
        report(language, rows, samples, args.count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["atcoder", "apps", "pack"])
    parser.add_argument("clone", nargs="?", type=Path, default=Path("ConDefects"))
    parser.add_argument("--part", choices=["tuned", "aside"], default="aside")
    parser.add_argument("--count", type=int, default=120, help="inputs for each problem")
    parser.add_argument("--every", type=int, default=1, help="take one problem in so many")
    parser.add_argument("--bare", action="store_true", help="leave the statements out")
    args = parser.parse_args()
    if args.what == "pack":
        pack(args)
    else:
        problems = apps() if args.what == "apps" else atcoder(args.clone, args.part)
        programs(list(problems)[:: args.every], args)


if __name__ == "__main__":
    main()
