"""What the benchmarks share: finding the binary and the data, timing a command, printing a row."""

import importlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
REFGRADE = os.environ.get("REFGRADE", str(ROOT / "target/release/refgrade"))
# refgrade runs programs on the same Python as its peers do.
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


@dataclass
class Measured:
    wall: float
    cpu: float
    """User and system seconds of the command and the children that it waited for."""
    peak_mb: float
    """The largest resident set of any one of those processes."""
    stdout: Path


def reference_data(name: str) -> Path:
    folder = os.environ.get("REFGRADE_DATA")
    if not folder:
        sys.exit("set REFGRADE_DATA to the folder of reference data")
    return Path(folder).resolve() / name


def reward_function() -> Callable[..., float]:
    """`compute_score` of this checkout's package, on the binary that is measured."""
    os.environ["REFGRADE"] = REFGRADE
    sys.path.insert(0, str(ROOT / "python"))
    function: Callable[..., float] = importlib.import_module("refgrade.rewards").compute_score
    return function


def measure(
    command: Sequence[str | Path],
    folder: Path,
    env: Mapping[str, str] | None = None,
    exits: Sequence[int] = (0,),
) -> Measured:
    """Runs a command in a folder, keeping its standard output in a file there."""
    with (
        tempfile.NamedTemporaryFile(dir=folder, suffix=".stdout", delete=False) as out,
        tempfile.TemporaryFile() as err,
    ):
        start = time.perf_counter()
        child = subprocess.Popen(
            command,
            cwd=folder,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
        )
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in exits:
            err.seek(0)
            said = err.read()[-2000:].decode(errors="replace")
            sys.exit(f"{command[0]} exited with {child.returncode}:\n{said}")
        return Measured(
            wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, Path(out.name)
        )


def row(name: str, items: int, run: Measured, peer: Measured | None = None) -> None:
    """Prints a rate, and its ratio to a peer that did the same work."""
    ratio = f"{peer.wall / run.wall:7.1f}x" if peer else ""
    print(
        f"{name:<44}{items / run.wall:10.1f}/s{run.wall:8.2f} s{run.peak_mb:7.0f} MB{ratio}",
        flush=True,
    )
