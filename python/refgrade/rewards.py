"""Reward functions with the signatures of verl and TRL.

`ground_truth` is an answer, or tests. A reward is 1.0 or 0.0, unless partial credit is asked for.
"""

from __future__ import annotations

import asyncio
import dataclasses
import functools
import json
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future
from typing import Any, Literal

from ._client import Flags, submit
from ._process import LOG, GradingError

__all__ = [
    "GradingError",
    "Reward",
    "compute_score",
    "compute_score_async",
    "reward",
    "reward_async",
]


@dataclasses.dataclass(frozen=True)
class Reward:
    """A reward with settings. Call it as TRL does, or its `compute_score` as verl does.

    It holds nothing but its settings, so it can be pickled, and shared by threads and forks.
    """

    partial: bool = False
    """Give the share of tests that pass."""
    strict: bool = True
    """Take only an answer that is marked or stands alone."""
    time: float | None = None
    """Seconds of CPU time for each test."""
    memory: str | None = None
    """Such as "512MiB"."""
    jobs: int | None = None
    """How many programs to run at once; one for each core."""
    sandbox: bool = True
    languages: str | None = None
    """A file of changes to the language table."""
    column: str = "ground_truth"
    """The column of TRL's data set that holds the answer or the tests."""
    on_error: Literal["skip", "raise"] = "skip"
    """Whether a fault gives TRL `None`. verl cannot skip a sample, so there it always raises."""

    def __post_init__(self) -> None:
        if self.on_error not in ("skip", "raise"):
            raise ValueError(f'on_error is "skip" or "raise", not {self.on_error!r}')

    def compute_score(
        self,
        data_source: Any,
        solution_str: Any,
        ground_truth: Any,
        extra_info: Any = None,
        **_: Any,
    ) -> float:
        sample = self._submit(solution_str, ground_truth, data_source, extra_info)
        return self._score(sample.result())

    async def compute_score_async(
        self,
        data_source: Any,
        solution_str: Any,
        ground_truth: Any,
        extra_info: Any = None,
        **_: Any,
    ) -> float:
        sample = self._submit(solution_str, ground_truth, data_source, extra_info)
        return self._score(await asyncio.wrap_future(sample))

    def __call__(
        self, completions: Sequence[Any], ground_truth: Sequence[Any] | None = None, **columns: Any
    ) -> list[float | None]:
        samples = self._submit_all(completions, ground_truth, columns)
        return self._scores(sample.result() for sample in samples)

    async def reward_async(
        self, completions: Sequence[Any], ground_truth: Sequence[Any] | None = None, **columns: Any
    ) -> list[float | None]:
        samples = self._submit_all(completions, ground_truth, columns)
        return self._scores(await asyncio.gather(*map(asyncio.wrap_future, samples)))

    @property
    def __name__(self) -> str:
        """What TRL logs the reward under."""
        return "refgrade"

    def _submit(
        self, completion: Any, truth: Any, source: Any, extra_info: Any, prompt: Any = None
    ) -> Future[bytes]:
        """The task is a row of verl's. Of `extra_info`, most differs from sample to sample."""
        info = extra_info if isinstance(extra_info, Mapping) else {}
        task = {"reward_model": {"ground_truth": truth}}
        question = _said("user", info.get("question") if prompt is None else prompt)
        texts = {"data_source": source, "prompt": question}
        row = {**task, **{key: it for key, it in texts.items() if it and isinstance(it, str)}}
        return submit(_flags(self), {"task": row, "reply": _said("assistant", completion)})

    def _submit_all(
        self, completions: Sequence[Any], truths: Sequence[Any] | None, columns: Mapping[str, Any]
    ) -> list[Future[bytes]]:
        if self.column != "ground_truth":
            truths = columns.get(self.column)
        elif truths is None and "reward_model" in columns:
            truths = [row["ground_truth"] for row in columns["reward_model"]]
        if truths is None:
            raise TypeError(
                f"there is no column `{self.column}`, only {', '.join(columns) or 'completions'}; "
                "name the one with the answers or tests, as in Reward(column='answer')"
            )
        count = len(completions)
        if isinstance(completions, str) or isinstance(truths, str) or len(truths) != count:
            raise ValueError(f"completions and {self.column} must be lists of the same length")
        others = [columns.get(name, ()) for name in ("data_source", "extra_info", "prompts")]
        others = [it if _is_list(it) and len(it) == count else [None] * count for it in others]
        return list(map(self._submit, completions, truths, *others))

    def _score(self, result: bytes) -> float:
        trial = json.loads(result)
        if trial["verdict"] == "error":
            raise GradingError(" ".join(trial["findings"]))
        return float(trial["score"] if self.partial else trial["verdict"] == "pass")

    def _scores(self, results: Iterable[bytes]) -> list[float | None]:
        scores: list[float | None] = []
        faults = []
        for result in results:
            try:
                scores.append(self._score(result))
            except GradingError as fault:
                if self.on_error == "raise":
                    raise
                scores.append(None)
                faults.append(fault)
        if faults:
            LOG.warning("refgrade skips %d of %d samples: %s", len(faults), len(scores), faults[0])
        return scores


@functools.lru_cache
def _flags(settings: Reward) -> Flags:
    switches = {
        "strict": settings.strict,
        "first-failure": not settings.partial,
        "no-sandbox": not settings.sandbox,
    }
    values = {name: getattr(settings, name) for name in ("time", "memory", "jobs", "languages")}
    return (
        *("--no-cases", "--training", "--shrink=0"),
        *(f"--{name}" for name, is_on in switches.items() if is_on),
        *(f"--{name}={value}" for name, value in values.items() if value is not None),
    )


def _is_list(value: Any) -> bool:
    return isinstance(value, (list, tuple)) or getattr(value, "ndim", 0) > 0


def _said(role: str, said: Any) -> str:
    """Text, or that of the last chat message in this role. A tool's output is no one's answer."""
    if isinstance(said, Mapping):
        said = [said]
    if not _is_list(said):
        return _text(said)
    own = [it for it in said if not isinstance(it, Mapping) or it.get("role", role) == role]
    last = own[-1] if own else None
    return _text(last.get("content") if isinstance(last, Mapping) else last)


def _text(content: Any) -> str:
    if isinstance(content, Mapping):
        is_text = content.get("type", "text") in ("text", "output_text", "input_text")
        return _text(content.get("text")) if is_text else ""
    if isinstance(content, bytes):
        return content.decode(errors="replace")
    if _is_list(content):
        return "".join(map(_text, content))
    return "" if content is None else str(content)


_SETTINGS = {field.name for field in dataclasses.fields(Reward)}
_USUAL = Reward()


def _with(settings: Mapping[str, Any]) -> Reward:
    """verl passes other things along with its `reward_kwargs`."""
    own = {name: value for name, value in settings.items() if name in _SETTINGS}
    return Reward(**own) if own else _USUAL


def compute_score(
    data_source: Any, solution_str: Any, ground_truth: Any, extra_info: Any = None, **settings: Any
) -> float:
    """For verl. `settings` are those of `Reward`. A fault raises `GradingError`."""
    return _with(settings).compute_score(data_source, solution_str, ground_truth, extra_info)


async def compute_score_async(
    data_source: Any, solution_str: Any, ground_truth: Any, extra_info: Any = None, **settings: Any
) -> float:
    """As `compute_score`, without blocking the event loop."""
    score = _with(settings).compute_score_async
    return await score(data_source, solution_str, ground_truth, extra_info)


def reward(
    completions: Sequence[Any], ground_truth: Sequence[Any] | None = None, **columns: Any
) -> list[float | None]:
    """For TRL. Completions are text or chat messages. A fault is logged, and gives `None`."""
    return _USUAL(completions, ground_truth, **columns)


async def reward_async(
    completions: Sequence[Any], ground_truth: Sequence[Any] | None = None, **columns: Any
) -> list[float | None]:
    """As `reward`, without blocking the event loop."""
    return await _USUAL.reward_async(completions, ground_truth, **columns)
