"""LeetCode's conventions: methods of `Solution`, and lists and trees of nodes.

Nodes travel as the flat lists that LeetCode writes for them, so their length is no depth.
"""

from __future__ import annotations

from refgrade_call import owners
from refgrade_wire import MAX_ITEMS, builders, flatteners

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class ListNode:
    def __init__(self, val: Any = 0, next: Any = None) -> None:
        self.val, self.next = val, next


class TreeNode:
    def __init__(self, val: Any = 0, left: Any = None, right: Any = None) -> None:
        self.val, self.left, self.right = val, left, right


def list_node(values: Any, kind: Any = None) -> Any:
    head = None
    for value in reversed(values):
        node = (kind or ListNode)(value)
        node.next, head = head, node
    return head


def tree_node(values: Any, kind: Any = None) -> Any:
    """From its values level by level, with `None` for each child that is missing."""
    nodes = [None if value is None else (kind or TreeNode)(value) for value in values]
    children = iter(nodes[1:])
    for node in nodes:
        if node is not None:
            node.left, node.right = next(children, None), next(children, None)
    return nodes[0] if nodes else None


def flatten(node: Any) -> tuple[str, tuple[Any, ...] | None] | None:
    """The kind and the values of a node. One that has no end has no values."""
    if not hasattr(node, "val") or isinstance(node, type):
        return None
    if hasattr(node, "left") and hasattr(node, "right"):
        name, links = "TreeNode", ["left", "right"]
    elif hasattr(node, "next"):
        name, links = "ListNode", ["next"]
    else:
        return None
    nodes = [node]
    for one in nodes:
        if len(nodes) > MAX_ITEMS:
            return name, None
        if one is not None:
            nodes += [getattr(one, link) for link in links]
    while nodes[-1] is None:
        nodes.pop()
    return name, tuple([None if one is None else one.val for one in nodes])


def is_same_list(one: Any, other: Any) -> bool:
    flat = flatten(one)
    return one is other is None or (flat is not None and flat == flatten(other))


is_same_tree = is_same_list


def adopt() -> None:
    """Holds for the rest of a solution's process, or of one request to the trusted one."""
    owners[:] = ["Solution"]
    flatteners[:] = [flatten]
    builders.update(ListNode=list_node, TreeNode=tree_node)
