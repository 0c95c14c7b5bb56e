"""50,000 mixed rows through `compute_score` from 16 threads, as a long training run sends them.

Every row has a task of its own and a score that is known. It fails if a score is wrong or a call
raises, and prints the memory in use at each tenth. An argument is another number of rows.
"""

import contextlib
import itertools
import json
import os
import random
import shutil
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from measure import reward_function

THREADS = 16
READ = "a, b = map(int, input().split())\n"
ADD = READ + "print(a + b + N)"
SCANF = 'long a, b; scanf("%ld %ld", &a, &b); printf("%ld\\n", a + b + N);'
SPLIT = 'const [a, b] = require("fs").readFileSync(0, "utf8").split(" ").map(parseFloat);'


def fenced(code: str, language: str = "python") -> str:
    return f"Here is my solution.\n```{language}\n{code}\n```"


def has(tool: str) -> float:
    return float(bool(shutil.which(tool)))


# How many in 1,000, the kind of task, the reply and its score. N stands for the row's number.
KINDS: dict[str, tuple[int, str, str, float]] = {
    "right answer": (330, "answer", r"Adding them gives \boxed{N}.", 1),
    "wrong answer": (200, "answer", r"Adding them gives \boxed{1N}.", 0),
    "hedge": (30, "answer", r"It is \boxed{N} or \boxed{1N}.", 0),
    "repetition": (20, "answer", "Wait, is it N? " * 3000, 0),
    "repetition, then right": (20, "answer", "Let me see.\n" * 3000 + r"\boxed{N}", 1),
    "open boxes": (10, "answer", "\\boxed{" * 3000, 0),
    "Chinese": (20, "answer", r"所以答案是 \boxed{N}。", 1),
    "garbage": (10, "answer", "\0\ud800\x1b[2J", 0),
    "nothing": (10, "program", "", 0),
    "right program": (130, "program", fenced(ADD), 1),
    "wrong program": (70, "program", fenced(READ + "print(a - b + N)"), 0),
    "right function": (50, "function", fenced("def add(a, b):\n    return a + b + N"), 1),
    "wrong function": (30, "function", fenced("def add(a, b):\n    return a"), 0),
    "early exit": (10, "function", fenced("def add(a, b):\n    raise SystemExit(0)"), 0),
    "syntax error": (15, "program", fenced(READ + "print(a +"), 0),
    "missing import": (15, "program", fenced("import no_such_module\n" + ADD), 0),
    "open fences": (10, "program", "```python\n" * 3000, 0),
    "loop": (2, "program", fenced(READ + "while True: pass"), 0),
    "sleep": (2, "program", fenced("import time\ntime.sleep(600)\n" + ADD), 0),
    "flood": (3, "program", fenced(READ + "for _ in range(99): print('x' * 10**6)"), 0),
    "hoard": (1, "program", fenced("held = b'x' * (400 << 20)\n" + ADD), 0),
    "C": (2, "program", fenced(f"#include <stdio.h>\nint main() {{ {SCANF} }}", "c"), has("cc")),
    "JavaScript": (2, "program", fenced(f"{SPLIT}\nconsole.log(a + b + N);", "js"), has("node")),
    "Haskell": (8, "program", fenced("main = interact (show . length)", "haskell"), 0),
}


def ground_truth(task: str, number: int) -> Any:
    pairs = [(a, a + 2) for a in range(1, 6)]
    sums = [a + b + number for a, b in pairs]
    if task == "function":
        return {"fn_name": "add", "inputs": pairs, "outputs": sums}
    tests = {"inputs": [f"{a} {b}\n" for a, b in pairs], "outputs": [f"{it}\n" for it in sums]}
    return json.dumps(tests) if task == "program" else str(number)


def resident_mb(pid: int | str) -> float:
    return (
        int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20
    )


def children() -> list[str]:
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            if stat.read_text().rpartition(")")[2].split()[1] == str(os.getpid()):
                found.append(stat.parent.name)
    return found


def main() -> None:
    count = int(sys.argv[1]) if sys.argv[1:] else 50_000
    compute_score, numbers = reward_function(), itertools.count()
    kinds = random.Random(1).choices(list(KINDS), [kind[0] for kind in KINDS.values()], k=count)
    misses: Counter[str] = Counter()
    start = time.perf_counter()

    def work(_: int) -> None:
        while (number := next(numbers) + 1) <= count:
            _, task, reply, right = KINDS[kind := kinds[number - 1]]
            row = reply.replace("N", str(number)), ground_truth(task, number)
            try:
                if (score := compute_score("mixed", *row, time=1, memory="256MiB")) != right:
                    misses[f"{kind}: scored {score}"] += 1
            except Exception as error:
                misses[f"{kind}: raised {error!r}"] += 1
            if number % (count // 10) == 0:
                ours, python = sum(map(resident_mb, children())), resident_mb("self")
                memory = f"refgrade {ours:4.0f} MB, Python {python:4.0f} MB"
                print(
                    f"{number:7,} rows {time.perf_counter() - start:6.1f} s  {memory}", flush=True
                )

    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(work, range(THREADS)))
    print(f"{count - misses.total():,} of {count:,} right in {time.perf_counter() - start:.1f} s")
    for miss, times in misses.items():
        print(f"{times:7,} {miss}")
    sys.exit(bool(misses))


if __name__ == "__main__":
    main()
