"""Replies that loop: how time and memory grow with their length, under a cap of 1 GB.

Each run grades one looping reply between two right ones. It fails if a trial is missing, if a right
reply does not pass, or if time or memory grows much faster than the reply.
"""

import argparse
import functools
import itertools
import json
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import REFGRADE, Measured, measure

CAP_KB = 1_000_000
SLACK = 1.5
"""How far growth may exceed the ratio of the sizes."""
NOISE_SECONDS = 0.05
REPEATS = 4
"""How many more times both sizes run, where the time seems to grow faster than the reply."""

# `@` stands for the right answer, and `§` for a number that counts up.
SHAPES = {
    "answer": "@ ",
    "answer-lines": "@\n",
    "labels": "Answer: @\n",
    "boxes": "\\boxed{@} ",
    "corrections": "It is @. Wait, actually no. ",
    "hedges": "§ or ",
    "counting": "§, ",
    "sums": "1+",
    "formulas": "$x$ ",
    "powers": "9^9999 = 7!. ",
    "brackets": "([{",
    "letters": "RX",
    "blank-lines": "\n",
    "bullets": "- x (§, 1, 2) R99\n",
    "rows": "| X | O | X |\n",
    "claims": "4 lines of ",
    "fences": "```\n",
    "blocks": "Fixed a§.py:\n```python\nx = §\n```\n",
    "code": "x§ = f(1)\n",
    "tags": "<answer>`a=1` **",
}

BOARD = "XXX XXX XXX\nXXX XXO OOO\nOOO OOO OOO"
MOVES = "solve 3x3 1 2 3 4 5 6 0 7 8\n"
PROGRAM = "```python\nprint(sum(map(int, input().split())))\n```"


@dataclass
class Kind:
    problem: dict[str, object]
    right: str
    must_pass: bool = True
    """Not so for a kind whose right answer is long or needs a solver."""


def question(text: str, expected: str, answer: str) -> Kind:
    case = {"id": "it", "question": text, "expected": expected, "answer": answer}
    return Kind({"cases": [case]}, expected)


def puzzle(oracle: str, query: str, answer: str, right: str, must_pass: bool = True) -> Kind:
    case = {"id": "it", "question": "Solve it.", "input": query, "answer": answer}
    return Kind({"oracle": f"builtin:{oracle}", "cases": [case]}, right, must_pass)


KINDS = {
    "integer": question("How many apples are left?", "42", "integer"),
    "number": question("What is the ratio?", "0.35", "number"),
    "expression": question("What is the derivative?", "2x+3", "expression"),
    "boolean": question("Is 7 a prime?", "yes", "boolean"),
    "choice": question("Which is a prime?\nA. 4\nB. 7\nC. 9", "B", "choice"),
    "text": question("What is the capital of France?", "Paris", "text"),
    "list": question("Sort 3, 1 and 2.", "[1, 2, 3]", "list"),
    "set": question("Which are the roots?", "{2, 3}", "set"),
    "json": question("Extract the record.", '{"a": [1, 2]}', "json"),
    "json-list": question("Extract the list.", '[{"a": 1}]', "json"),
    "program": Kind({"cases": [{"id": "one", "input": "1 2\n", "expected": "3\n"}]}, PROGRAM),
    "output": Kind({"cases": [{"id": "it", "input": "1 2\n", "expected": "3\n"}]}, "3"),
    "function": Kind(
        {"function": "f", "cases": [{"id": "one", "args": [1], "expected": 2}]},
        "```python\ndef f(x):\n    return x + 1\n```",
    ),
    "tiles": puzzle("sliding", MOVES, "tiles", "7, 8"),
    "gap-moves": puzzle("sliding", MOVES, "gap-moves", "R R"),
    "board": puzzle("tictactoe", "max 3 3 14\n", "board", BOARD, must_pass=False),
    "lines": puzzle("tictactoe", "lines 3 3\n", "lines", "(1,1,1) (1,1,2)", must_pass=False),
    "model": puzzle("tictactoe", "min 3 3 14\n", "model", "print(4)", must_pass=False),
}


def looping(shape: str, right: str, size: int) -> Iterator[str]:
    """In pieces, since a child's peak memory starts at that of the process that starts it."""
    unit = shape.replace("@", right)
    for first in itertools.count(0, 1000):
        piece = "".join(unit.replace("§", str(first + number)) for number in range(1000))[:size]
        yield piece
        size -= len(piece)
        if size == 0:
            return


def grade(binary: str, folder: Path, kind: Kind, shape: str, size: int) -> tuple[Measured, str]:
    """The cost of one run, and what was wrong with it."""
    names = {"problem": "p"} | ({"case": "it"} if '"it"' in json.dumps(kind.problem) else {})
    with (folder / "replies.jsonl").open("w") as file:
        replies: list[Iterable[str]] = [
            [kind.right],
            looping(shape, kind.right, size),
            [kind.right],
        ]
        for number, pieces in enumerate(replies):
            file.write(json.dumps({"id": str(number), **names, "reply": ""})[:-2])
            file.writelines(json.dumps(piece)[1:-1] for piece in pieces)
            file.write('"}\n')
    capped = ["sh", "-c", f'ulimit -c 0; ulimit -v {CAP_KB}; exec "$@"', "sh"]
    command = [binary, "grade", "replies.jsonl", "--no-record", "--format", "jsonl", "--jobs", "2"]
    run = measure([*capped, *command], folder, exits=range(-64, 256))
    with run.stdout.open() as printed:
        verdicts = [json.loads(line)["verdict"] for line in printed]
    run.stdout.unlink()
    if len(verdicts) != 3:
        return run, f"{len(verdicts)} of 3 trials printed"
    if "error" in verdicts or kind.must_pass and verdicts[::2] != ["pass", "pass"]:
        return run, " ".join(verdicts)
    return run, ""


def growth(small: Measured, large: Measured) -> float:
    return large.cpu / max(small.cpu, NOISE_SECONDS)


def both_sizes(
    run: Callable[[int], tuple[Measured, str]], sizes: list[int]
) -> tuple[Measured, Measured, str]:
    """The fastest run of each size. The worst of many single runs would measure the machine."""
    runs = [[run(size)] for size in sizes]
    if growth(runs[0][0][0], runs[1][0][0]) > sizes[1] / sizes[0]:
        for _ in range(REPEATS):
            for done, size in zip(runs, sizes, strict=True):
                done.append(run(size))
    small, large = (min((cost for cost, _ in done), key=lambda it: it.cpu) for done in runs)
    return small, large, max(fault for done in runs for _, fault in done)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", nargs="?", default=REFGRADE)
    parser.add_argument("--sizes", nargs=2, type=int, default=[10**6, 10**7], metavar="BYTES")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    args = parser.parse_args()
    binary, ratio = str(Path(args.binary).resolve()), args.sizes[1] / args.sizes[0]
    print(f"{'':<12}{'most CPU':>10}{'most memory':>14}{'growth of CPU':>16}{'of memory':>12}")
    faults = []
    for name in args.kinds:
        worst = [0.0] * 4
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            (folder / "cases/p").mkdir(parents=True)
            (folder / "cases/p/problem.yaml").write_text(json.dumps(KINDS[name].problem))
            for shape in args.shapes:
                one = functools.partial(grade, binary, folder, KINDS[name], SHAPES[shape])
                small, large, fault = both_sizes(one, args.sizes)
                time, memory = growth(small, large), large.peak_mb / small.peak_mb
                figures = [large.cpu, large.peak_mb, time, memory]
                worst = [max(pair) for pair in zip(worst, figures, strict=True)]
                if fault or max(time, memory) > SLACK * ratio:
                    grown = f"{time:.1f}x the CPU, {memory:.1f}x the memory"
                    faults.append(f"{name}, {shape}: {fault or grown}")
        cpu, peak, time, memory = worst
        print(f"{name:<12}{cpu:8.2f} s{peak:11.0f} MB{time:15.1f}x{memory:11.1f}x", flush=True)
    if faults:
        sys.exit("\n".join(faults))
    print("every trial of every run was printed")


if __name__ == "__main__":
    main()
