"""Syntax-tree patterns: generalised from one student's mistake, matched in another program."""

from collections.abc import Iterator, Sequence, Set

from tree_sitter import Node

from cohortsim.languages.trees import Edit, edited, is_token, text, walk
from cohortsim.v1.material_events_pb2 import Pattern

NUMBERS = ("integer", "float", "number_literal", "decimal_integer_literal", "decimal_floating_point_literal")


def generalise(
    right: Node, wrong: Node | None, variables: Set[str], heading: int = 0
) -> tuple[Pattern, str] | None:
    """A pattern for the right code, and a template for the wrong. What they share becomes a hole.

    With `heading`, only that many children count. None if the wrong code has a variable of its own.
    """
    ours = right.children[:heading] if heading else [right]
    theirs = [] if wrong is None else wrong.children[:heading] if heading else [wrong]
    shared = {text(node) for part in theirs for node in walk(part) if node.is_named}
    holes: dict[str, int] = {}

    def pattern(node: Node) -> Pattern:
        code = text(node)
        if code in variables and code not in shared:
            return Pattern(kind="identifier", hole=holes.setdefault(code, len(holes) + 1))
        constant = node.type in NUMBERS or (node.type == "identifier" and code not in variables)
        if node.is_named and code in shared and not constant and node != right:
            return Pattern(hole=holes.setdefault(code, len(holes) + 1))
        if is_token(node):
            return Pattern(kind=node.type, text=code)
        return Pattern(kind=node.type, children=map(pattern, node.children))

    whole = Pattern(kind=right.type, children=map(pattern, ours), heading=True) if heading else pattern(right)
    if wrong is None:
        return whole, ""
    spots = [spot for part in theirs for spot in _spots(part, holes.keys(), variables)]
    if any(text(spot) not in holes for spot in spots):
        return None
    start = wrong.start_byte
    edits = [Edit(n.start_byte - start, n.end_byte - start, f"\0{holes[text(n)]}\1") for n in spots]
    template = edited((wrong.text or b"")[: theirs[-1].end_byte - start].decode(), edits)
    return whole, template.translate({0: "{", 1: "}", ord("{"): "{{", ord("}"): "}}"})


def apply(pattern: Pattern, template: str, nodes: Sequence[Node]) -> Iterator[Edit]:
    for node in nodes:
        bound: dict[int, str] = {}
        if _matches(pattern, node, bound):
            last = node.children[len(pattern.children) - 1] if pattern.heading else node
            fillings = (bound[hole] for hole in sorted(bound))
            yield Edit(node.start_byte, last.end_byte, template.format("", *fillings))


def literal_text(pattern: Pattern) -> str:
    return " ".join([pattern.text, *map(literal_text, pattern.children)])


def _spots(node: Node, holes: Set[str], variables: Set[str]) -> Iterator[Node]:
    if node.is_named and (text(node) in holes or text(node) in variables):
        yield node
    elif not is_token(node):
        for child in node.children:
            yield from _spots(child, holes, variables)


def _matches(pattern: Pattern, node: Node, bound: dict[int, str]) -> bool:
    if pattern.kind and pattern.kind != node.type:
        return False
    if pattern.hole:
        return node.is_named and bound.setdefault(pattern.hole, text(node)) == text(node)
    if not pattern.children:
        return pattern.text == text(node)
    children = node.children[: len(pattern.children)] if pattern.heading else node.children
    return len(children) == len(pattern.children) and all(
        _matches(part, child, bound) for part, child in zip(pattern.children, children, strict=True)
    )
