"""Threads, forks, pickles and deaths."""

import asyncio
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

from refgrade.rewards import GradingError, Reward, compute_score
from support import ADD, SUM, descendants, eventually, fenced, parents, python

# It says so once a program is asleep for good, and then waits to be ended.
PARENT = """import asyncio, os, sys, time
from support import *
from refgrade.rewards import compute_score_async as score
async def main():
    sleeper = fenced("import time; input(); time.sleep(50)")
    asleep = asyncio.ensure_future(score("x", sleeper, SUM, time=30))
    await score("x", fenced(ADD), SUM, time=30)
    if not (child := os.fork()):
        sys.stdin.read()
        os._exit(0)
    print(child, flush=True)
    time.sleep(1 if "exit" in os.environ["END"] else 100)
asyncio.run(main())
"""

# Stands in for a refgrade that one record crashes.
FRAGILE = """import os, sys
for line in sys.stdin:
    if "poison" in line:
        os.kill(os.getpid(), 9)
    print(line.split()[0], '{"verdict": "pass"}', flush=True)
"""


def started_by(call):
    before = descendants()
    call()
    [started] = [pid for pid in descendants() - before if parents().get(pid) == os.getpid()]
    return started


class Processes(unittest.TestCase):
    def test_threads_get_their_own_answers_from_one_process(self):
        def score_all():
            with ThreadPoolExecutor(16) as pool:
                scores = list(pool.map(own.compute_score, "x" * 300, replies, range(300)))
            self.assertEqual(scores, [float(n % 3 == 0) for n in range(300)])

        own = Reward(time=1.1)
        replies = ["\n" * 40 * n + str(n - n % 3) for n in range(300)]
        started_by(score_all)

    def test_a_reward_works_in_forked_and_in_fresh_workers(self):
        own = Reward(partial=True)
        rows = [("x", fenced(ADD.replace("+", sign)), SUM) for sign in "+-"]
        self.assertEqual(own.compute_score(*rows[0]), 1.0)
        self.assertEqual(pickle.loads(pickle.dumps(own)), own)
        for method in "fork", "spawn":
            with multiprocessing.get_context(method).Pool(2) as pool:
                self.assertEqual(pool.starmap(own.compute_score, rows), [1.0, 0.25])
        self.assertEqual(own.compute_score(*rows[1]), 0.25)

    def test_a_killed_process_is_replaced_and_loses_no_row(self):
        own = Reward(time=1.2)
        server = started_by(lambda: own.compute_score("x", "1", "1"))

        async def kill_meanwhile():
            os.kill(server, signal.SIGSTOP)
            scores = asyncio.ensure_future(own.reward_async([fenced(ADD), "2"], [SUM, "1"]))
            await asyncio.sleep(0)
            os.kill(server, signal.SIGKILL)
            return await scores

        with self.assertLogs("refgrade"):
            self.assertEqual(asyncio.run(kill_meanwhile()), [1.0, 0.0])
        self.assertEqual(own.compute_score("x", "1", "1"), 1.0)

    def test_a_record_that_kills_the_process_fails_alone(self):
        async def score_all():
            scores = (own.compute_score_async("x", reply, "1") for reply in replies)
            return await asyncio.gather(*scores, return_exceptions=True)

        own, replies = Reward(time=1.3), ["a", "poison", "b", "c"]
        with tempfile.TemporaryDirectory() as folder, self.assertLogs("refgrade"):
            fragile = Path(folder, "refgrade")
            fragile.write_text(f"#!{sys.executable}\n{FRAGILE}")
            fragile.chmod(0o755)
            with mock.patch.dict(os.environ, REFGRADE=str(fragile)):
                first, failed, *others = asyncio.run(score_all())
        self.assertEqual([first, *others], [1.0] * 3)
        self.assertRegex(repr(failed), "GradingError.*signal 9")

    def test_a_missing_binary_is_named(self):
        with mock.patch.dict(os.environ, REFGRADE="/no/such/refgrade"):
            with self.assertRaisesRegex(GradingError, "cannot start /no/such/refgrade"):
                compute_score("x", "1", "1", time=1.4)

    def test_nothing_outlives_the_parent_though_its_fork_does(self):
        for end in "kill", "exit":
            environment = {**os.environ, "END": end}
            with python(PARENT, stdin=subprocess.PIPE, env=environment) as parent:
                fork = int(parent.stdout.readline())
                started = descendants(parent.pid) - {fork}
                if end == "kill":
                    self.assertGreater(len(started), 2)
                    parent.kill()
                parent.wait()
                eventually(lambda started=started: started.isdisjoint(parents()))
                self.assertIn(fork, parents())
