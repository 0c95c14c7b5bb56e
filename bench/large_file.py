"""A made-up LiveCodeBench file of 3 GB: the time to the first verdict, and the peak memory.

The peer is Python reading the same rows with `json.loads`, as the benchmark's own loader does.
Arguments: the size in MB, then any of jsonl, json, gzip and parquet (which needs pyarrow). The
files are made in TMPDIR, one at a time, and removed.
"""

import base64
import gzip
import importlib
import json
import pickle
import random
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from measure import REFGRADE, measure

MB = 1_000_000
SOLUTION = "import sys\nprint(len(sys.stdin.read().split()))\n"
PEER = "import json, sys\nfor line in open(sys.argv[1]): json.loads(line)"


def private_tests(size: int) -> str:
    """About `size` bytes, packed as the benchmark packs them."""
    digits = random.Random(size).randbytes(size * 5 // 8).hex(" ", 4)
    tests = [{"input": digits, "output": f"{digits.count(' ') + 1}\n", "testtype": "stdin"}]
    return base64.b64encode(zlib.compress(pickle.dumps(json.dumps(tests)), 1)).decode()


def rows(total: int) -> Iterator[dict[str, str]]:
    """As in the real file, most rows are small and a few are huge. The last is called `last`."""
    sizes = [20_000] * 6 + [MB] * 3 + [20 * MB]
    packed = {size: private_tests(size) for size in {*sizes, 120 * MB} if size < total}
    public = json.dumps([{"input": "1 2\n", "output": "2\n", "testtype": "stdin"}])
    written = number = 0
    while written < total:
        size = 120 * MB if number % 400 == 5 else sizes[number % len(sizes)]
        tests = packed.get(size, packed[20_000])
        written, number = written + len(tests), number + 1
        yield {
            "question_title": f"Count {number}",
            "question_content": "Print how many words the input has. " * 40,
            "platform": "atcoder",
            "question_id": f"abc{number}_a" if written < total else "last",
            "contest_id": f"abc{number}",
            "contest_date": "2024-03-02T00:00:00",
            "starter_code": "",
            "difficulty": "easy",
            "public_test_cases": public,
            "private_test_cases": tests if written < total else packed[MB],
            "metadata": "{}",
        }


def write_parquet(path: Path, all_rows: Iterable[dict[str, str]]) -> None:
    """In groups of 100 MB, as the Hugging Face hub writes them."""
    arrow = importlib.import_module("pyarrow")
    parquet = importlib.import_module("pyarrow.parquet")
    writer, group = None, []
    for row in all_rows:
        group.append(row)
        size = sum(len(one["private_test_cases"]) for one in group)
        if size > 100 * MB or row["question_id"] == "last":
            table, group = arrow.Table.from_pylist(group), []
            writer = writer or parquet.ParquetWriter(path, table.schema, use_dictionary=False)
            writer.write_table(table)
    if writer:
        writer.close()


def write(path: Path, total: int) -> None:
    if path.suffix == ".parquet":
        write_parquet(path, rows(total))
        return
    is_array = path.suffix == ".json"
    with gzip.open(path, "wt", 1) if path.suffix == ".gz" else path.open("w") as file:
        for number, row in enumerate(rows(total)):
            before = ("," if number else "[") if is_array else ""
            file.write(before + json.dumps(row) + ("" if is_array else "\n"))
        file.write("]" if is_array else "")


def main() -> None:
    if sys.argv[1:2] == ["--write"]:
        write(Path(sys.argv[2]), int(sys.argv[3]))
        return
    total = int(sys.argv[1]) * MB if sys.argv[1:] else 3000 * MB
    for form in sys.argv[2:] or ["jsonl"]:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            path = folder / ("test.jsonl.gz" if form == "gzip" else f"test.{form}")
            # A child starts with its parent's peak memory, so the file is made by another process.
            subprocess.run([sys.executable, __file__, "--write", path, str(total)], check=True)
            sample = {"problem": "last", "language": "python", "program": SOLUTION}
            (folder / "sample.jsonl").write_text(json.dumps(sample))
            grade = [REFGRADE, "grade", "sample.jsonl", "--no-record", "--format=jsonl"]
            run = measure([*grade, f"--cases={path}"], folder, {"REFGRADE_CACHE": name})
            verdict = json.loads(run.stdout.read_text())["verdict"]
            said = f"{form:<8}{path.stat().st_size / MB:6.0f} MB: {verdict} for the last row in"
            print(f"{said}{run.wall:6.1f} s ({run.cpu:.1f} of CPU),{run.peak_mb:5.0f} MB", end="")
            if form == "jsonl":
                peer = measure([sys.executable, "-c", PEER, path], folder)
                print(f"; json.loads alone{peer.wall:6.1f} s,{peer.peak_mb:5.0f} MB", end="")
            print(flush=True)
            if verdict != "pass":
                sys.exit("the right program did not pass")


if __name__ == "__main__":
    main()
