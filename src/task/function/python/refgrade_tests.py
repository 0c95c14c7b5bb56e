"""The trusted side: runs a task's tests on reported values, and reads argument lists.

No code of a candidate's runs here.
"""

from __future__ import annotations

import ast
import builtins
import json
import os
import random
import sys
from contextlib import redirect_stderr, redirect_stdout
from functools import lru_cache
from marshal import dumps, loads
from time import process_time
from types import CodeType, FunctionType
from typing import Any, Callable

from refgrade_call import (
    FILE,
    compiled,
    fresh_names,
    owners,
    perform,
    prepare_interpreter,
    run_prompt,
)
from refgrade_hints import hinted
from refgrade_leetcode import adopt
from refgrade_read import Unusable, decode, overwrite
from refgrade_stated import Call, asserted, listed
from refgrade_wire import MAX_DEPTH, builders, condensed, described, encode, flatteners

MAX_CALLS = 100_000


class Stop(BaseException):
    """Ends the tests early, past any `except Exception` in them."""


def encode_call(name: str, arguments: Any, keywords: dict[str, Any]) -> bytes:
    """The last field tells the other side that there is no description to rebuild."""
    data = encode((name, tuple(arguments), keywords, True))
    return data if b"(\6\0\0\0." not in data else data[:-1] + b"F"


def reshape(value: Any, shape: str) -> Any:
    """Restores what JSON lost. `shape` has a letter for each level of nesting."""
    letter, rest = shape[:1], shape[1:]
    if letter == "l":
        return [reshape(item, rest) for item in value]
    if letter == "t" or (letter in ("o", "r") and isinstance(value, list)):
        return tuple([reshape(item, shape if letter == "r" else rest) for item in value])
    if letter == "d":
        return {key: reshape(item, rest) for key, item in value.items()}
    if letter == "s":
        return set(value) if value and isinstance(value, list) else {}
    if letter in ("f", "c"):
        return float(value) if letter == "f" else complex(value)
    return value


def published_calls(name: str, lists: list[str], shapes: list[str]) -> Any:
    """As `written_calls`. The last shape serves for all further arguments."""
    shapes = shapes or [""]
    read: list[tuple[bytes, None]] = []
    for row in (row for text in lists for row in json.loads(text)):
        row = argument_list(row, f"found-{len(read) + 1}") if isinstance(row, str) else row
        arguments = [reshape(item, shapes[min(i, len(shapes) - 1)]) for i, item in enumerate(row)]
        read.append((encode_call(name, arguments, {}), None))
    return read


def literal(text: str, what: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        try:
            return ast.literal_eval(text.strip())
        except (ValueError, SyntaxError, TypeError):
            raise Unusable(f"{what} is neither JSON nor a Python literal: {text[:80]}") from None


def argument_list(text: str, case: str) -> Any:
    arguments = literal(text, f"the argument list of case `{case}`")
    if not isinstance(arguments, (list, tuple)):
        raise Unusable(f"the arguments of case `{case}` are not a list; write [{text[:80]}]")
    return arguments


def written_calls(name: str, rows: list[tuple[str, str, str | None]]) -> Any:
    """Each case's call, and its expected value if it states one."""
    read = []
    for case, text, stated in rows:
        arguments = argument_list(text, case)
        what = f"the expected value of case `{case}`"
        expected = None if stated is None else encode(literal(stated, what))
        read.append((encode_call(name, arguments, {}), expected))
    return read


def stated_calls(name: str, calls: list[Call]) -> Any:
    """The calls, and for each the values that are right."""
    adopt()
    right = [[encode(condensed(value)) for value in values] for *_, values in calls]
    return [encode_call(name, arguments, keywords) for arguments, keywords, _ in calls], right


def listed_calls(name: str, rows: list[tuple[str, str, str]], *how: Any) -> Any:
    read = [
        (argument_list(text, case), literal(value, f"the expected value of case `{case}`"))
        for case, text, value in rows
    ]
    return stated_calls(name, listed(read, name, *how))


class Guard(ast.NodeTransformer):
    """Lets the tests go on after a failed assertion, so that every call gets a verdict."""

    def __init__(self) -> None:
        self.assertions: list[ast.Assert] = []

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        number = ast.Constant(len(self.assertions))
        self.assertions.append(node)
        # A message decides nothing, and some call the function again.
        node.msg = None
        guard = ast.Call(ast.Name("__assertion__", ast.Load()), [number], [])
        guarded = ast.With([ast.withitem(guard)], [node])
        for made in (number, guard.func, guard, guarded):
            ast.copy_location(made, node)
        return guarded

    def generic_visit(self, node: ast.AST) -> ast.AST:
        # In a `try`, a `with` or a helper, something may be waiting for the assertion's error.
        inside = isinstance(node, (ast.Module, ast.For, ast.If))
        name = node.name if isinstance(node, ast.FunctionDef) else ""
        if inside or name == "check" or name.startswith("test_"):
            return super().generic_visit(node)
        return node


@lru_cache(maxsize=256)
def guarded_tests(tests: str) -> tuple[CodeType, list[ast.Assert]]:
    guard = Guard()
    tree = guard.visit(ast.parse(tests))
    return compile(tree, "<tests>", "exec", dont_inherit=True), guard.assertions


def stated_value(assertion: ast.Assert) -> bytes | None:
    """What `assert f(…) == LITERAL` expects."""
    test = assertion.test
    if not isinstance(test, ast.Compare) or not isinstance(test.ops[0], (ast.Eq, ast.Is)):
        return None
    call = test.left
    if not isinstance(call, ast.Call) or any(isinstance(part, ast.Call) for part in call.args):
        return None
    try:
        return encode(ast.literal_eval(test.comparators[0]))
    except (ValueError, TypeError):
        return None


def constructor(kind: type) -> Callable[..., Any]:
    """Remembers how an object was made, so that the solution can make one of its own class."""

    def construct(*arguments: Any, **keywords: Any) -> Any:
        built = kind(*arguments, **keywords)
        first = dict(getattr(built, "__dict__", {}))

        def description(convert: Callable[[Any], Any]) -> Any:
            held = getattr(built, "__dict__", {}).items()
            since = tuple(pair for pair in held if first.get(pair[0], built) is not pair[1])
            return (..., kind.__name__, True, None, convert(since), convert((arguments, keywords)))

        described[id(built)] = description
        return built

    return construct


class Rehearsal:
    """One run of the tests. Calls are answered from `reports` while they are the `known` ones.

    From the first call that is not, the reference answers, to predict the calls to come.
    """

    def __init__(self, task: Any, known: list[bytes], reports: list[tuple[bytes, bytes]]) -> None:
        self.prompt, self.reference, self.tests, self.functions, self.has_check = task
        self.known, self.reports = known, reports
        self.calls: list[bytes] = []
        self.predicted: list[tuple[bytes, bytes, float]] = []
        self.failures: list[tuple[int, str, bytes | None]] = []
        self.reference_names: dict[str, Any] | None = None
        self.raised: BaseException | None = None
        self.assertions: list[ast.Assert] = []
        self.current = self.calls_before = 0

    def load_reference(self) -> dict[str, Any]:
        if self.reference_names is None:
            self.reference_names = fresh_names()
            state = random.getstate()
            try:
                exec(compiled(self.reference, FILE), self.reference_names)
            except Exception:
                # The tests decide, not the reference: they can do without it.
                pass
            random.setstate(state)
        return self.reference_names

    def report_for(self, call: bytes) -> tuple[bytes, bytes]:
        index = len(self.calls)
        if not self.predicted and self.known[index : index + 1] == [call]:
            if index >= len(self.reports):
                raise Stop
            self.calls.append(call)
            return self.reports[index]
        if self.failures and self.known and not self.predicted:
            raise Stop
        if index >= MAX_CALLS:
            raise Unusable(f"they make more than {MAX_CALLS} calls")
        self.calls.append(call)
        names, state, start = self.load_reference(), random.getstate(), process_time()
        kind, payload = perform(call, names, self.reference, True)
        self.predicted.append((kind, payload, process_time() - start))
        random.setstate(state)
        return kind, payload

    def proxy(self, name: str) -> Callable[..., Any]:
        def function(*arguments: Any, **keywords: Any) -> Any:
            if any(isinstance(one, FunctionType) for one in (*arguments, *keywords.values())):
                raise Unusable("they pass a function, and only data reaches the answer's process")
            kind, payload = self.report_for(encode_call(name, arguments, keywords))
            value = decode(payload)
            if kind == b"m":
                value, after = value
                overwrite((arguments, keywords), after[1:3])
            elif kind == b"x":
                self.raised = rebuilt_error(value, self.tests)
                raise self.raised
            return value

        return function

    def __call__(self, assertion: int) -> Rehearsal:
        self.current, self.calls_before = assertion, len(self.calls)
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: Any, error: BaseException | None, _trace: Any) -> bool:
        if not isinstance(error, Exception):
            return False
        assertion = self.assertions[self.current]
        one_call = len(self.calls) == self.calls_before + 1
        self.fail(error, ast.unparse(assertion.test), stated_value(assertion) if one_call else None)
        return True

    def fail(self, error: BaseException, text: str, stated: bytes | None) -> None:
        if not self.calls or (error is not self.raised and type(error) in OURS):
            raise Unusable(f"they raise {type(error).__name__}: {error}")
        self.failures.append((len(self.calls) - 1, text[:300], stated))

    def test_names(self) -> dict[str, Any]:
        if self.has_check:
            names = fresh_names()
            run_prompt(self.prompt, self.functions[0], names)
        else:
            names = dict(self.load_reference())
            for name, item in names.items():
                if isinstance(item, type) and item.__module__ == "solution":
                    names[name] = constructor(item)
        names.update({name: self.proxy(name) for name in self.functions}, __assertion__=self)
        return names

    def run(self) -> bool:
        """Whether the tests came to their end."""
        code, self.assertions = guarded_tests(self.tests)
        names = self.test_names()
        random.seed(0)
        try:
            exec(code, names)
            if self.has_check:
                names["check"](names[self.functions[0]])
        except Stop:
            return False
        except BaseException as error:
            # What `pytest.raises` and `pytest.fail` raise is no `Exception`.
            if not isinstance(error, Exception) and type(error).__name__ != "Failed":
                raise
            self.fail(error, self.failing_line(error), None)
            return False
        if not self.calls:
            raise Unusable(f"they never call `{self.functions[0]}`")
        return True

    def failing_line(self, error: BaseException) -> str:
        line, trace = 1, error.__traceback__
        while trace:
            if trace.tb_frame.f_code.co_filename == "<tests>":
                line = trace.tb_lineno
            trace = trace.tb_next
        return str(self.tests.split("\n")[line - 1].strip().removeprefix("assert "))


# No returned value can make sound tests raise these.
OURS = (NameError, ImportError, ModuleNotFoundError)


def rebuilt_error(report: Any, tests: str) -> Exception:
    """An error of the same built-in type, for tests that expect one."""
    kind = vars(builtins).get(str(report[0]))
    # Unless they expect it, it would end `all(map(…))` early, and in success.
    is_silent = kind is StopIteration and "StopIteration" not in tests
    if isinstance(kind, type) and issubclass(kind, Exception) and not is_silent:
        try:
            return kind(str(report[2]))
        except TypeError:
            pass
    return RuntimeError()


def rehearse(task: Any, known: list[bytes], reports: list[tuple[bytes, bytes]]) -> Any:
    rehearsal = Rehearsal(task, known, reports)
    finished = rehearsal.run()
    return rehearsal.calls, rehearsal.predicted, rehearsal.failures, finished


OPERATIONS: dict[str, Callable[..., Any]] = {
    "published": published_calls,
    "written": written_calls,
    "listed": listed_calls,
    "asserted": lambda name, tests: stated_calls(name, asserted(tests) or []),
    "rehearse": rehearse,
    "hinted": hinted,
}


def serve(request: bytes) -> bytes:
    """Answers with the result, or with a sentence that says what is wrong with the task."""
    operation, *arguments = loads(request)
    prepare_interpreter()
    sys.setrecursionlimit(4 * MAX_DEPTH)
    for kept in described, flatteners, builders, owners:
        kept.clear()
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
        try:
            return dumps(OPERATIONS[operation](*arguments), 2)
        except Unusable as error:
            return dumps(str(error), 2)
        except (Exception, SystemExit) as error:
            return dumps(f"{type(error).__name__}: {error}", 2)
