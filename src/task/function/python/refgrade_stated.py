"""Reads the calls and the expected values that a row states. No code of the row's runs.

Each reader gives calls, each as its arguments, its keywords and the values that are right.
"""

from __future__ import annotations

import ast
import re
from typing import Any, Callable

from refgrade_leetcode import list_node, tree_node

Call = tuple[list[Any], dict[str, Any], list[Any]]
MAKERS: dict[str, Callable[[Any], Any]] = {"list_node": list_node, "tree_node": tree_node}


def annotations_of(name: str, starter: str) -> tuple[list[str], str]:
    """Those of the parameters but `self`, and that of the result."""
    found = re.search(rf"def {re.escape(name)}\(.*?\)\s*(->[^:\n]*)?:", starter, re.DOTALL)
    try:
        function: Any = ast.parse(found.group() + " pass" if found else "(").body[0]
    except SyntaxError:
        return [], ""
    nodes = [one.annotation for one in function.args.args if one.arg != "self"] + [function.returns]
    *parameters, result = [ast.unparse(node) if node else "" for node in nodes]
    return parameters, result


def as_annotated(value: Any, annotation: str) -> Any:
    """Nodes for the lists that stand for them."""
    if not isinstance(value, list) or not re.search("ListNode|TreeNode", annotation):
        return value
    _, is_list, inner = annotation.replace("list[", "List[").partition("List[")
    if is_list:
        return [as_annotated(item, inner) for item in value]
    return list_node(value) if "ListNode" in annotation else tree_node(value)


def with_integer_keys(value: Any) -> Any:
    """JSON has only text for keys."""
    try:
        return {int(key): item for key, item in value.items()}
    except (AttributeError, ValueError):
        return value


def listed(rows: list[Any], name: str, starter: str, wrapping: str, in_place: bool) -> list[Call]:
    """From argument lists and values."""
    parameters, result = annotations_of(name, starter)
    if in_place and parameters:
        result = parameters[0]
    may_be_wrapped = all(isinstance(value, list) and len(value) == 1 for _, value in rows)
    calls: list[Call] = []
    for arguments, value in rows:
        right = [value]
        if wrapping != "never":
            if may_be_wrapped:
                right = [value[0]] if wrapping == "always" else [value, value[0]]
            right += [with_integer_keys(one) for one in right if isinstance(one, dict)]
            arguments = [*map(with_integer_keys, arguments[:1]), *arguments[1:]]
        kinds = parameters + [""] * len(arguments)
        arguments = list(map(as_annotated, arguments, kinds))
        calls.append((arguments, {}, [as_annotated(one, result) for one in right]))
    return calls


def value_of(node: Any) -> Any:
    if isinstance(node, ast.Call):
        (values,) = node.args
        return MAKERS[ast.unparse(node.func)](ast.literal_eval(values))
    if isinstance(node, ast.List) and any(isinstance(item, ast.Call) for item in node.elts):
        return [value_of(item) for item in node.elts]
    return ast.literal_eval(node)


def asserted(tests: str) -> list[Call] | None:
    """From a `check` that only compares calls on literals with literals; otherwise nothing."""
    calls: list[Call] = []
    try:
        check: Any
        call: Any
        (check,) = ast.parse(tests).body
        (candidate,) = check.args.args
        for statement in check.body:
            test = statement.test
            if isinstance(test, ast.Call) and ast.unparse(test.func).startswith("is_same_"):
                call, right = test.args
            else:
                call, (operator,), (right,) = test.left, test.ops, test.comparators
                if not isinstance(operator, ast.Eq):
                    return None
            if not isinstance(statement, ast.Assert) or call.func.id != candidate.arg:
                return None
            keywords = {keyword.arg: value_of(keyword.value) for keyword in call.keywords}
            calls.append((list(map(value_of, call.args)), keywords, [value_of(right)]))
    except (AttributeError, KeyError, TypeError, ValueError):
        return None
    return calls
