"""Measures `fuzz` with no generator on HumanEval+ with `plus_input` emptied, beside Hypothesis.

    python3 bench/fuzzing.py caught     # samples that pass the base inputs and fail the others
    python3 bench/fuzzing.py canonical  # the canonical solutions, which must raise no alarm
    python3 bench/fuzzing.py beyond     # samples that pass all of HumanEval+
    python3 bench/fuzzing.py unguarded  # plain HumanEval: are its finds legal by the contracts?

`caught` needs a Python that has hypothesis; `--alone` leaves it out. Hypothesis gets the same
contracts, strategies for the types in the base inputs, and the mean CPU time that `fuzz` took.
"""

import argparse
import json
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from humaneval import read, write
from measure import REFGRADE, Measured, measure, reference_data

# Exits with 1 once the sample differs from the reference, and with 0 when its time is up.
HYPOTHESIS = """
import copy, inspect, json, math, os, signal, sys, time
from hypothesis import HealthCheck, assume, given, settings, strategies as st
task, solution, seconds = json.load(open(sys.argv[1]))

def load(code):
    names = {}
    exec(code, names)
    return names

def like(values):
    kinds = {int: st.integers(), float: st.floats(-1e6, 1e6), bool: st.booleans()}
    kinds[type(None)] = st.none()
    letters = sorted({letter for value in values if type(value) is str for letter in value})
    kinds[str] = st.text(letters) | st.text()
    if items := [item for value in values if type(value) is list for item in value]:
        kinds[list] = st.lists(like(items))
    if pairs := [pair for value in values if type(value) is dict for pair in value.items()]:
        kinds[dict] = st.dictionaries(*map(like, zip(*pairs)))
    return st.one_of([kinds[kind] for kind in kinds if kind in map(type, values)])

def same(a, b):
    if type(a) is float and isinstance(b, (int, float)):
        return math.isclose(a, b, rel_tol=1e-7, abs_tol=task["atol"] or 1e-6)
    if type(a) in (list, tuple) and type(a) is type(b):
        return len(a) == len(b) and all(map(same, a, b))
    return a == b

def within(limit, function, arguments):
    signal.setitimer(signal.ITIMER_PROF, limit)
    try:
        return function(*copy.deepcopy(arguments))
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)

def late(*_):
    raise TimeoutError

name = task["entry_point"]
names = load(task["prompt"] + task["contract"] + task["canonical_solution"])
answer = load(task["prompt"] + "\\n" + solution)[name]
signal.signal(signal.SIGPROF, late)
strategy = st.tuples(*map(like, zip(*task["base_input"])))
end = time.process_time() + seconds

@settings(max_examples=10**9, deadline=None, database=None, derandomize=True,
          suppress_health_check=list(HealthCheck))
@given(strategy)
def test(arguments):
    if time.process_time() > end:
        os._exit(0)
    try:
        right = within(0.01, names[name], arguments)
    except Exception:
        assume(False)
    try:
        got = within(1.0, answer, arguments)
        if name == "find_zero":
            right, got = 0.0, names["poly"](arguments[0], got)
        if same(right, got):
            return
    except Exception:
        pass
    os._exit(1)

try:
    test()
except Exception:
    os._exit(0)
"""


def run(folder: Path, command: str, samples: list[Any], cases: Path, *more: str) -> Measured:
    write(folder / "samples.jsonl", samples)
    words = [REFGRADE, command, "samples.jsonl", "--cases", str(cases), "--format", "jsonl"]
    return measure([*words, *more], folder, exits=(0, 1, 2))


def describe(sample: Any, row: Any) -> str:
    failure = row.get("failure")
    shown = "{input} gives {got}, not {expected}".format(**failure) if failure else row["findings"]
    return f"{sample['task_id']:<14}{sample['model']:<20}{row['verdict']:<8}{str(shown)[:200]}"


def caught(folder: Path, samples: list[Any], tasks: dict[str, Any], alone: bool) -> None:
    """Each sample is fuzzed by itself, so that none is helped by another's counterexample."""
    runs = []
    for sample in samples:
        write(folder / "task.jsonl", [tasks[sample["task_id"]]])
        runs.append(run(folder, "fuzz", [sample], folder / "task.jsonl", "--jobs", "1"))
        print(f"{runs[-1].cpu:5.2f} s  {describe(sample, read(runs[-1].stdout)[0])}", flush=True)
    found = sum(bool(read(one.stdout)[0].get("failure")) for one in runs)
    wall, cpu = [one.wall for one in runs], [one.cpu for one in runs]
    print(f"fuzz caught {found} of {len(samples)}, in a median of {statistics.median(wall):.2f} s")
    print(f"CPU time: median {statistics.median(cpu):.2f} s, mean {statistics.mean(cpu):.2f} s")
    if not alone:
        found = 0
        for sample in samples:
            job = [tasks[sample["task_id"]], sample["solution"], statistics.mean(cpu)]
            (folder / "job.json").write_text(json.dumps(job))
            # A reference may ask for any amount of memory on an unbounded integer.
            script = 'ulimit -v 2000000 -t 30; "$0" -c "$1" job.json >/dev/null; echo $?'
            peer = measure(["bash", "-c", script, sys.executable, HYPOTHESIS], folder)
            found += peer.stdout.read_text().strip() == "1"
        print(f"Hypothesis caught {found} of {len(samples)}")


def alarms(folder: Path, samples: list[Any], cases: Path, *more: str) -> None:
    fuzzed = run(folder, "fuzz", samples, cases, *more)
    rows = read(fuzzed.stdout)
    for sample, row in zip(samples, rows, strict=True):
        if row["verdict"] != "pass":
            print(describe(sample, row))
    failed = sum(row["verdict"] != "pass" for row in rows)
    tried = sum(int(row["findings"][0].split()[-2]) for row in rows if row["verdict"] == "pass")
    print(f"{failed} of {len(rows)} do not pass; the others agree on {tried} inputs in all")
    print(f"{fuzzed.wall:.1f} s, and {fuzzed.cpu:.1f} s of CPU time")


def count_legal(saved: Path, tasks: dict[str, Any]) -> None:
    """Runs the contract of HumanEval+ on each input that was found without it."""
    legal = []
    for row in read(saved):
        task = tasks[row["task_id"]]
        names: dict[str, Any] = {"null": None, "true": True, "false": False}
        exec(task["prompt"] + task["contract"] + task["canonical_solution"], names)
        for text in row["found_input"]:
            try:
                names[task["entry_point"]](*eval(text, names))
                legal.append(True)
            except AssertionError:
                legal.append(False)
                print("illegal:", row["task_id"], text)
    print(f"{sum(legal)} of {len(legal)} distinct counterexamples are legal by the contracts")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["caught", "canonical", "beyond", "unguarded"])
    parser.add_argument("--tasks", choices=["all", "tuned", "aside"], default="all")
    parser.add_argument(
        "--labels", type=Path, help="keeps the verdicts of HumanEval+ for next time"
    )
    parser.add_argument("--alone", action="store_true")
    args = parser.parse_args()
    data = reference_data("humaneval")
    plus = data / "HumanEvalPlus.jsonl.gz"
    tasks = {task["task_id"]: {**task, "plus_input": []} for task in read(plus)}

    def is_taken(sample: Any) -> bool:
        is_aside = int(sample["task_id"].split("/")[1]) % 3 == 2
        return args.tasks in ("all", "aside" if is_aside else "tuned")

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        emptied = folder / "emptied.jsonl"
        write(emptied, list(tasks.values()))
        if args.what == "canonical":
            own = [
                {"task_id": name, "model": "canonical", "completion": task["canonical_solution"]}
                for name, task in tasks.items()
            ]
            return alarms(folder, list(filter(is_taken, own)), emptied)
        samples = read(data / "samples.jsonl")
        labels = args.labels or folder / "labels.jsonl"
        if not labels.exists():
            labels.write_bytes(
                run(folder, "grade", samples, plus, "--no-record").stdout.read_bytes()
            )

        def those(base: bool, rest: bool) -> list[Any]:
            return [
                sample
                for sample, row in zip(samples, read(labels), strict=True)
                if is_taken(sample)
                and [row.get("parts", {}).get(it) == "pass" for it in ("base", "plus")]
                == [base, rest]
            ]

        if args.what == "caught":
            caught(folder, those(True, False), tasks, args.alone)
        elif args.what == "beyond":
            alarms(folder, those(True, True), emptied)
        else:
            write(folder / "plain.jsonl", read(data / "HumanEval.jsonl.gz"))
            alarms(folder, those(True, True) + those(True, False), folder / "plain.jsonl", "--save")
            count_legal(folder / "plain.found.jsonl", tasks)


if __name__ == "__main__":
    main()
