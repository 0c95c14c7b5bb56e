"""A reward function for verl, for rows that name a problem of your own cases.

Where `ground_truth` is an answer or tests, use `refgrade.rewards` instead: see docs/rewards.md.

Set reward.custom_reward_function.path to this file. In the data set, `ground_truth` is the id of a
problem, and `extra_info["case"]` may name one of its questions. REFGRADE_CASES is what `--cases`
takes, and REFGRADE the binary. It needs no Python package, and keeps warm processes.
"""

from __future__ import annotations

import json
import os
import subprocess
import threading
from typing import Any


class GradingError(RuntimeError):
    """refgrade or an oracle is at fault. A reward of 0 would teach the model a falsehood."""


class Grader:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[str] | None = None
        self._owner = 0

    def grade(self, record: dict[str, Any]) -> dict[str, Any]:
        with self._lock:
            process = self._running()
            assert process.stdin and process.stdout
            try:
                process.stdin.write(f"- {json.dumps(record)}\n")
                process.stdin.flush()
                line = process.stdout.readline()
            except BrokenPipeError:
                line = ""
            if not line:
                raise GradingError(f"refgrade exited with code {process.wait()}")
        trial: dict[str, Any] = json.loads(line.partition(" ")[2])
        if trial["verdict"] == "error":
            raise GradingError(" ".join(trial["findings"]))
        return trial

    def _running(self) -> subprocess.Popen[str]:
        # A forked worker must not read answers that are meant for its parent.
        if self._process is None or self._owner != os.getpid() or self._process.poll() is not None:
            command = [os.environ.get("REFGRADE", "refgrade"), "serve", "--training", "--shrink=0"]
            command += ["--cases", os.environ.get("REFGRADE_CASES", "cases")]
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8")
            self._owner = os.getpid()
        return self._process


# There come to be as many as there are threads that ask at one time.
_IDLE: list[Grader] = []


def compute_score(
    data_source: str,
    solution_str: str,
    ground_truth: str,
    extra_info: dict[str, Any] | None = None,
    **_: Any,
) -> float:
    """1.0 for a pass and 0.0 for any other verdict. For partial credit, return trial["score"]."""
    record = {"problem": ground_truth, "reply": solution_str}
    if extra_info and extra_info.get("case"):
        record["case"] = extra_info["case"]
    try:
        grader = _IDLE.pop()
    except IndexError:
        grader = Grader()
    try:
        trial = grader.grade(record)
    finally:
        _IDLE.append(grader)
    return 1.0 if trial["verdict"] == "pass" else 0.0
