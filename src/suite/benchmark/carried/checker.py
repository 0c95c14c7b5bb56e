"""Runs a checker of open-r1's, which prints a score, as one of ours, which exits with a code."""

import io
import runpy
import sys
from contextlib import redirect_stdout, suppress

with open("answer.txt", "wb") as answer:
    answer.write(sys.stdin.buffer.read())
sys.argv = ["scorer.py", sys.argv[1], sys.argv[2], "answer.txt"]
printed = io.StringIO()
try:
    with redirect_stdout(printed), suppress(SystemExit):
        runpy.run_path("scorer.py", run_name="__main__")
except (ImportError, SyntaxError):
    raise
except Exception:
    # These checkers parse an output without guarding against a malformed one.
    sys.exit(43)
sys.exit(42 if printed.getvalue().strip() in ("1", "100") else 43)
