"""Run by tests/cli/stream.rs, in a workspace with the problems `sum` and `answer`."""

import unittest
from concurrent.futures import ThreadPoolExecutor

from verl_reward import GradingError, compute_score


class RewardTest(unittest.TestCase):
    def test_programs(self):
        reply = "```python\na, b = map(int, input().split())\nprint(a {} b)\n```"
        self.assertEqual(compute_score("demo", reply.format("+"), "sum"), 1.0)
        self.assertEqual(compute_score("demo", reply.format("-"), "sum"), 0.0)

    def test_an_empty_reply_earns_nothing(self):
        self.assertEqual(compute_score("demo", "", "answer", {"case": "it"}), 0.0)
        self.assertEqual(compute_score("demo", "```ruby\nputs gets\n```", "sum"), 0.0)

    def test_threads_get_their_own_answers(self):
        with ThreadPoolExecutor(4) as pool:
            scores = pool.map(lambda n: compute_score("demo", f"It is {n}.", "answer"), range(60))
        self.assertEqual(list(scores), [float(n == 42) for n in range(60)])

    def test_a_fault_is_raised_and_the_process_goes_on(self):
        with self.assertRaisesRegex(GradingError, "unknown problem"):
            compute_score("demo", "42", "missing")
        self.assertEqual(compute_score("demo", "42", "answer"), 1.0)


if __name__ == "__main__":
    unittest.main()
