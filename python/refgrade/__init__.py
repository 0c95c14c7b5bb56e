"""Grades what language models answer. `refgrade.rewards` has reward functions for training."""

from __future__ import annotations

import asyncio
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future
from typing import Any

from . import rewards
from ._client import submit
from ._process import GradingError

__all__ = ["GradingError", "grade", "grade_async", "rewards"]


def grade(
    records: Iterable[Mapping[str, Any]],
    cases: str | os.PathLike[str] | None = None,
    strict: bool = False,
) -> list[dict[str, Any]]:
    """Grades records in parallel, and gives the fields of `--format jsonl` for each, in order.

    A record names a `problem` of `cases`, which is whatever `--cases` takes, or has its own `task`.
    A bad record gets the verdict `error`. Nothing is written to the ledger.
    """
    return [json.loads(result.result()) for result in list(_submit(records, cases, strict))]


async def grade_async(
    records: Iterable[Mapping[str, Any]],
    cases: str | os.PathLike[str] | None = None,
    strict: bool = False,
) -> list[dict[str, Any]]:
    """As `grade`, without blocking the event loop."""
    results = await asyncio.gather(*map(asyncio.wrap_future, _submit(records, cases, strict)))
    return [json.loads(result) for result in results]


def _submit(
    records: Iterable[Mapping[str, Any]], cases: str | os.PathLike[str] | None, strict: bool
) -> Iterator[Future[bytes]]:
    if isinstance(records, (str, bytes, Mapping)):
        raise TypeError("records must be a list of records, each of them a dict")
    flags = ["--strict"] if strict else []
    if cases is None and not os.path.exists("cases"):
        return (submit((*flags, "--no-cases"), record) for record in records)
    path = os.path.abspath("cases" if cases is None else cases)
    edition = _edition(path)
    return (submit((*flags, f"--cases={path}"), record, edition) for record in records)


def _edition(path: str) -> int:
    """Changes when the cases do, as they may between two calls from a notebook."""
    files = [os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names]
    facts = [(file, os.stat(file)) for file in files or [path] if os.path.exists(file)]
    return hash(frozenset((file, it.st_size, it.st_mtime_ns) for file, it in facts))
