"""What is scored, and how."""

import asyncio
import json
import tempfile
import unittest
from fractions import Fraction
from pathlib import Path

import refgrade
from refgrade.rewards import (
    GradingError,
    Reward,
    compute_score,
    compute_score_async,
    reward,
    reward_async,
)
from support import ADD, CALLS, SUM, fenced

SUBTRACT = fenced(ADD.replace("+", "-"))
NO_TESTS = {"inputs": [], "outputs": []}


class Array:
    """As numpy's, which is what verl and pandas make of a list."""

    ndim = 1

    def __init__(self, items):
        self.items = items

    def tolist(self):
        return self.items


class Scores(unittest.TestCase):
    def test_an_answer_in_any_form(self):
        for truth in "42", 42, 42.0, b"42", Fraction(84, 2), ["42"], '["42"]', Array(["42"]):
            for reply, score in ("42", 1.0), (r"So it is \boxed{42}.", 1.0), ("41", 0.0):
                with self.subTest(truth=truth, reply=reply):
                    self.assertEqual(repr(compute_score("x", reply, truth)), repr(score))

    def test_the_forms_that_training_prompts_ask_for(self):
        working = "She sells 16 - 3 - 4 = 9 eggs.\nShe makes 9 * 2 = $18 a day.\n"
        for end in "#### 18", "Answer: 18", "<answer>18</answer>", r"\boxed{18}":
            self.assertEqual(reward([working + end] * 2, ["18", "9"]), [1.0, 0.0], end)

    def test_a_box_needs_no_question(self):
        for score, reply in [
            (1.0, r"The chance of rain is $\boxed{18}$."),
            (1.0, r"So she has \boxed{18} eggs left."),
            (1.0, "She makes 9 * 2 = $18 every day. #### 18"),
            (0.0, r"She has \boxed{18} or \boxed{19} eggs."),
            (0.0, r"She has \boxed{18} eggs, or maybe 19."),
            (1.0, r"<think>Janet sells 9 eggs at $2.</think>Janet makes \boxed{18} dollars."),
            (1.0, r"Six are not on top. So the number of cups not on top is \boxed{18}."),
            (1.0, r"Adding them gives \boxed{18}."),
            (1.0, r"9 * 2 = 18. Janet makes \boxed{18} dollars."),
            (0.0, r"A common mistake gives \boxed{18}."),
            (0.0, r"The decoy is \boxed{18}."),
            (0.0, r"The area is 17. So the decoy area is \boxed{18}."),
            (0.0, r"The area is the square of \boxed{18}."),
            (0.0, r"The value that is not the area is \boxed{18}."),
            (0.0, r"Avoid \boxed{18}."),
            (0.0, r"Therefore the answer is more than \boxed{18}."),
            (0.0, r"The answer is $\boxed{18} + 1$."),
            (0.0, r"She does not have \boxed{18} eggs."),
            (0.0, r"If she sold none, she would have \boxed{18}."),
        ]:
            with self.subTest(reply):
                self.assertEqual(compute_score("x", reply, "18"), score)

    def test_tests_in_any_form(self):
        pairs = [{"input": i, "output": o} for i, o in zip(SUM["inputs"], SUM["outputs"])]
        arrays = {name: Array(items) for name, items in SUM.items()}
        for truth in SUM, json.dumps(SUM), pairs, arrays:
            self.assertEqual(reward([fenced(ADD), SUBTRACT], [truth] * 2), [1.0, 0.0])
        functions = [fenced(f"def add(a, b):\n    return a {sign} b") for sign in "+-"]
        self.assertEqual(reward(functions, [CALLS] * 2), [1.0, 0.0])
        self.assertEqual(Reward(partial=True)(functions, [CALLS] * 2), [1.0, 0.5])

    def test_a_whole_row_of_a_benchmark(self):
        row = {"task_id": 1, "text": "Add.", "code": "def add(a, b): return a + b"}
        row["test_list"] = ["assert add(1, 2) == 3"]
        replies = [fenced(row["code"]), fenced(row["code"].replace("+", "*"))]
        for truth in row, json.dumps(row):
            self.assertEqual(reward(replies, [truth] * 2), [1.0, 0.0])

    def test_every_test_counts(self):
        tests = {"inputs": [f"{n} 0\n" for n in range(11)] + ["1 1\n"]}
        tests["outputs"] = [f"{n}\n" for n in range(11)] + ["2\n"]
        self.assertEqual(compute_score("taco", SUBTRACT, tests), 0.0)
        self.assertEqual(compute_score("taco", SUBTRACT, tests, partial=True), 11 / 12)

    def test_an_inferred_answer_earns_nothing_unless_that_is_allowed(self):
        reply = "Half of 84 is wanted. Working it through we get 42 apples for the market stall."
        self.assertEqual(compute_score("x", reply, "42"), 0.0)
        self.assertEqual(compute_score("x", reply, "42", strict=False), 1.0)

    def test_limits_can_be_set(self):
        slow = "import time\nwhile time.process_time() < 0.3: pass\n"
        replies = [fenced(start + ADD) for start in ("", slow, "held = b'x' * (150 << 20)\n")]
        truths = [{"inputs": ["1 2\n"], "outputs": ["3\n"]}] * 3
        self.assertEqual(reward(replies, truths), [1.0, 1.0, 1.0])
        self.assertEqual(Reward(time=0.25, memory="100MiB")(replies, truths), [1.0, 0.0, 0.0])

    def test_only_the_last_words_of_the_assistant_count(self):
        def says(content, role="assistant", **more):
            return {"role": role, "content": content, **more}

        call = {"type": "function", "function": {"name": "f", "arguments": {"answer": "42"}}}
        thought = {"type": "thinking", "text": r"\boxed{42}"}
        for score, *messages in [
            (1.0, says("42")),
            (1.0, says([{"type": "text", "text": "42"}, {"type": "image"}])),
            (1.0, says(None, tool_calls=[call]), says("41", "tool"), says("42")),
            (0.0, says("42"), says("Sure?", "user"), says("41")),
            (0.0, says("", tool_calls=[call]), says("42", "tool")),
            (0.0, {"role": "assistant", "tool_calls": [call]}),
            (0.0, says([thought], reasoning_content="42")),
            (0.0,),
        ]:
            self.assertEqual(reward([messages], ["42"]), [score], messages)

    def test_what_the_frameworks_pass_along_is_accepted(self):
        info = {"num_turns": None, "tool": object(), "question": object()}
        named = {"data_source": "x", "solution_str": "42", "ground_truth": "42", "extra_info": info}
        self.assertEqual(compute_score(**named, reward_model_tokenizer=object()), 1.0)
        prompt = [{"role": "user", "content": [{"type": "image", "image": object()}]}]
        batch = {"prompts": [prompt], "completions": ["42"], "trainer_state": object()}
        self.assertEqual(reward(**batch, ground_truth=["42"], partial=["a column"]), [1.0])
        self.assertEqual(reward(**batch, reward_model=[{"ground_truth": "42"}]), [1.0])
        self.assertEqual(Reward(column="answer")(**batch, answer=["42"]), [1.0])
        with self.assertRaisesRegex(TypeError, "no column `ground_truth`.*answer"):
            reward(**batch, answer=["42"])
        with self.assertRaisesRegex(ValueError, "same length"):
            reward(["42", "42"], ["42"])

    def test_the_async_forms(self):
        async def both():
            one = compute_score_async("x", SUBTRACT, SUM, partial=True)
            graded = refgrade.grade_async([{"task": {"expected": "1"}, "reply": "2"}])
            return await asyncio.gather(one, reward_async(["1", "2"], [1, 1]), graded)

        one, batch, [graded] = asyncio.run(both())
        self.assertEqual((one, batch, graded["verdict"]), (0.25, [1.0, 0.0], "wrong"))


class Faults(unittest.TestCase):
    def test_a_bad_task_raises_or_is_skipped(self):
        for truth in None, "", float("nan"), NO_TESTS, {"inputs": ["1"], "outputs": []}:
            for reply in "", "42", fenced(ADD):
                with self.subTest(truth=truth, reply=reply), self.assertRaises(GradingError):
                    compute_score("x", reply, truth)
        with self.assertLogs("refgrade") as logged:
            self.assertEqual(reward(["1", "1"], [None, "1"]), [None, 1.0])
        self.assertIn("skips 1 of 2", logged.output[0])
        with self.assertRaises(GradingError):
            Reward(on_error="raise")(["1"], [None])

    def test_a_bad_setting_is_named(self):
        with self.assertRaisesRegex(GradingError, "`lots` is not a size"), self.assertLogs():
            compute_score("x", "42", "42", memory="lots")


class Grade(unittest.TestCase):
    def test_records_get_the_fields_of_the_command_line_in_order(self):
        records = [
            {"task": {"ground_truth": SUM}, "reply": SUBTRACT, "step": 7},
            {"reply": "1"},
            {"task": {"expected": "42"}, "reply": "42", "id": "mine"},
        ]
        wrong, bad, right = refgrade.grade(iter(records))
        self.assertEqual((wrong["verdict"], wrong["score"], wrong["step"]), ("wrong", 0.25, 7))
        self.assertEqual((bad["verdict"], right["verdict"], right["id"]), ("error", "pass", "mine"))
        self.assertEqual(refgrade.grade([]), [])

    def test_cases_are_read_again_when_they_change(self):
        record = {"problem": "a", "reply": "1"}
        with tempfile.TemporaryDirectory() as folder:
            cases = Path(folder, "questions.csv")
            with self.assertRaisesRegex(GradingError, "questions.csv"), self.assertLogs():
                refgrade.grade([record], cases)
            for expected, verdict in ("1", "pass"), ("22", "wrong"):
                cases.write_text(f"id,question,expected\na,How many?,{expected}\n")
                self.assertEqual(refgrade.grade([record], cases)[0]["verdict"], verdict)
