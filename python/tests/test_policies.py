"""Nothing that a policy writes raises or is skipped."""

import tempfile
import unittest
from pathlib import Path

from refgrade.rewards import GradingError, compute_score, reward
from support import ADD, CALLS, SUM, eventually, fenced

ASSERTS = ["assert add(1, 2) == 3"]
ERASES_ITS_REPORTS = """import os
for file in range(1, 20):
    try: os.ftruncate(file, 0)
    except OSError: pass
os._exit(0)
def add(a, b): return int(input())"""
TEXTS = ["", " ", "\0", "\ud800", "\udfff4\ud83d", "```", "```python\n", "\\boxed{" * 3000, "1/0"]
PROGRAMS = [
    fenced("import no_such_module\n" + ADD),
    fenced("print(input()\0)"),
    fenced("print('\ud800', input())"),
    fenced(f"print({'(' * 5000}input(){')' * 5000})"),
    fenced("input()\nfor _ in range(40): print('x' * (1 << 20))"),
    fenced("import os\ninput()\nos.close(1)\nos.close(2)\nos.abort()"),
    fenced("import sys\ninput()\nsys.exit('MemoryError: No space left on device. Killed')"),
    fenced(ERASES_ITS_REPORTS),
    fenced("main = interact (show . sum . map read . words)", "haskell"),
    fenced(f"public class {'A' * 300} {{ public static void main(String[] a) {{}} }}", "java"),
]


class Policies(unittest.TestCase):
    def test_whatever_is_written_scores_nothing(self):
        replies = TEXTS + PROGRAMS
        for truth in "42", SUM, CALLS, ASSERTS:
            scores = reward(replies, [truth] * len(replies))
            self.assertEqual([(r[:60], s) for r, s in zip(replies, scores) if s != 0.0], [], truth)

    def test_tests_that_are_broken_or_begin_late_give_no_silent_zero(self):
        for truth in "{}", "null", '{"inputs": ["1 2"]}':
            with self.assertRaises(GradingError):
                compute_score("apps", fenced(ADD), truth)
        late = "TABLE = [" + "1, " * 1000 + "]\nassert f(TABLE) == 1000\n"
        self.assertEqual(compute_score("x", fenced("def f(xs): return sum(xs)"), late), 1.0)

    def test_a_missing_compiler_that_the_task_asks_for_is_our_fault(self):
        row = {
            "name": "add",
            "language": "rs",
            "prompt": "fn add(a: isize, b: isize) -> isize {\n",
            "tests": "}\n\nfn main() {\n    let candidate = add;\n"
            "    assert_eq!(candidate(1, 2), 3);\n}\n",
            "stop_tokens": ["\n}"],
        }
        reply = fenced(row["prompt"] + "a + b }", "rust")
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "rust.yaml").write_text("rust: {build: [no-such-rustc]}")
            with self.assertRaisesRegex(GradingError, "no-such-rustc"):
                compute_score("x", reply, row, languages=f"{folder}/rust.yaml")

    def test_a_huge_reply_is_read(self):
        thought = "Let me think again.\n" * 100_000
        self.assertEqual(compute_score("x", thought + r"\boxed{42}", "42"), 1.0)

    def test_a_missing_compiler_is_the_replys_choice_and_a_missing_python_our_fault(self):
        program = fenced('#include <stdio.h>\nint main() { scanf("%*d"); }', "c")
        with tempfile.TemporaryDirectory() as folder, self.assertLogs("refgrade") as logged:
            Path(folder, "c.yaml").write_text("c: {build: [no-such-cc]}")
            Path(folder, "python.yaml").write_text("python: {run: [no-such-python, '{source}']}")
            self.assertEqual(compute_score("x", program, SUM, languages=f"{folder}/c.yaml"), 0.0)
            with self.assertRaisesRegex(GradingError, "no-such-python"):
                compute_score("x", fenced(ADD), SUM, languages=f"{folder}/python.yaml")
            eventually(lambda: "no-such-cc" in "".join(logged.output))
