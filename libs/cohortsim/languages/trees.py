"""Small tools for syntax trees."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from tree_sitter import Node

# Printed, compared and matched whole.
LITERALS = frozenset(
    {"string", "string_literal", "raw_string_literal", "char_literal", "system_lib_string", "preproc_arg"}
)


class Edit(NamedTuple):
    start: int
    end: int
    text: str

    @classmethod
    def of(cls, node: Node, text: str) -> "Edit":
        return cls(node.start_byte, node.end_byte, text)


def text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def is_token(node: Node) -> bool:
    return node.child_count == 0 or node.type in LITERALS


def walk(root: Node) -> Iterator[Node]:
    """Every node, in source order."""
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        stack.extend(reversed(node.children))


def encloses(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def edited(code: str, edits: Iterable[Edit]) -> str:
    """Apply edits, skipping any that overlaps an earlier one."""
    source, pieces, position = code.encode(), [], 0
    for start, end, replacement in sorted(edits):
        if start >= position:
            pieces += [source[position:start].decode(), replacement]
            position = end
    return "".join([*pieces, source[position:].decode()])


def differences(right: Node, wrong: Node) -> Iterator[tuple[Node | None, Node | None]]:
    """The smallest subtrees in which two tidy programs differ. None marks one that is missing."""
    if right.text == wrong.text:
        return
    if right.type != wrong.type or is_token(right) or is_token(wrong):
        yield right, wrong
        return
    ours, theirs = right.children, wrong.children
    matcher = SequenceMatcher(None, [n.text for n in ours], [n.text for n in theirs], autojunk=False)
    for change, i, i_end, j, j_end in matcher.get_opcodes():
        removed, added = ours[i:i_end], theirs[j:j_end]
        if change == "equal":
            continue
        if len(removed) == len(added):
            for pair in zip(removed, added, strict=True):
                yield from differences(*pair)
        elif not added and all(node.is_named for node in removed):
            yield from ((node, None) for node in removed)
        elif not removed and all(node.is_named for node in added):
            yield from ((None, node) for node in added)
        else:
            yield right, wrong
            return


def tokens(code: str) -> list[str]:
    """Words and single marks, in any language."""
    return re.findall(r"\w+|\S", code)
