"""Rewards through Python, from two threads: beside verl's prime_code, and beside Math-Verify.

Run it with a Python that has numpy, math-verify and verl (`pip install --no-deps verl` is enough).
Name `code` or `maths` to run one part, and a factor to scale the number of samples by.
Every program is right and differs from all others, so no scorer can stop early or reuse a result.
"""

import importlib
import importlib.util
import json
import random
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import reference_data, reward_function

Sample = tuple[str, str]
"""A reply and its ground truth."""
Scorer = Callable[[str, str], float]

ROUNDS = 3
COMPUTE_SCORE = reward_function()


def ours(reply: str, truth: str) -> float:
    return COMPUTE_SCORE("bench", reply, truth)


def prime_code() -> Scorer:
    """Imported by itself, since `import verl` needs torch and Ray."""
    verl = importlib.util.find_spec("verl")
    if not (verl and verl.origin):
        sys.exit("pip install --no-deps verl")
    sys.path.append(str(Path(verl.origin).parent / "utils/reward_score"))
    score = importlib.import_module("prime_code").compute_score
    return lambda reply, truth: float(score(reply, truth, continuous=True)[0])


def math_verify() -> Scorer:
    """Without its timeouts, which work only on the main thread."""
    peer = importlib.import_module("math_verify")

    def score(reply: str, truth: str) -> float:
        gold, got = (peer.parse(text, parsing_timeout=None) for text in (f"${truth}$", reply))
        return float(peer.verify(gold, got, timeout_seconds=None))

    return score


def programs(tests: int, count: int, numbers: random.Random) -> list[Sample]:
    """Each has a task of its own, as JSON text, which is how verl's data sets keep tests."""

    def sample() -> Sample:
        pairs = [(numbers.randrange(10**9), numbers.randrange(10**9)) for _ in range(tests)]
        inputs, outputs = [f"{a} {b}\n" for a, b in pairs], [f"{a + b}\n" for a, b in pairs]
        name = f"a{numbers.getrandbits(64)}"
        code = f"{name}, b = map(int, input().split())\nprint({name} + b)"
        return f"```python\n{code}\n```", json.dumps({"inputs": inputs, "outputs": outputs})

    return [sample() for _ in range(count)]


def rate(score: Scorer, samples: Sequence[Sample]) -> tuple[float, float]:
    """Samples a second, and the mean score."""
    halves, start = [samples[::2], samples[1::2]], time.perf_counter()
    with ThreadPoolExecutor(2) as pool:
        total = sum(pool.map(lambda half: sum(score(*it) for it in half), halves))
    return len(samples) / (time.perf_counter() - start), total / len(samples)


def compare(name: str, peer: Scorer, make: Callable[[Scorer], Sequence[Sample]]) -> None:
    """The best of some rounds, taken in turns, so that both are warm."""
    rounds = [[rate(score, make(score)) for score in (peer, ours)] for _ in range(ROUNDS)]
    (slow, theirs), (fast, own) = map(max, zip(*rounds, strict=True))
    scores = f"mean scores {theirs:.3f} and {own:.3f}"
    print(
        f"{name:<24}{slow:8.1f}/s  refgrade{fast:9.1f}/s{fast / slow:6.1f}x  {scores}", flush=True
    )


def code(scale: float) -> None:
    peer, numbers = prime_code(), random.Random(1)
    for tests, count in (5, 80), (30, 40), (100, 16):

        def make(score: Scorer, tests: int = tests, count: int = count) -> list[Sample]:
            return programs(tests, 2 * int(scale * count * (2 if score is ours else 0.5)), numbers)

        compare(f"prime_code, {tests} tests", peer, make)


def maths(scale: float) -> None:
    questions, replies = (
        [json.loads(line) for line in reference_data(f"maths/{name}.jsonl").open()]
        for name in ("questions", "replies")
    )
    expected = {question["id"]: question["expected"] for question in questions}
    samples = [(row["reply"], expected[row["problem"]]) for row in replies]
    compare("Math-Verify", math_verify(), lambda _: samples[:: max(1, round(1 / scale))])


if __name__ == "__main__":
    for part in code, maths:
        if sys.argv[1:2] in ([], [part.__name__]):
            part(float(sys.argv[2]) if sys.argv[2:] else 1)
