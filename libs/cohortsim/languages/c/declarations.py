"""Declarations written as in C99, which C90 rejects. Each moves code, so a template cannot say it."""

from collections.abc import Iterator

from tree_sitter import Node

from cohortsim.languages.trees import Edit, encloses, text, walk


def in_for_loops(root: Node) -> Iterator[list[Edit]]:
    """Every variable that serves only as a counter is declared in its loops."""
    edits = []
    for declaration, kind, declarators in _locals(root):
        moved = []
        for declarator in declarators:
            uses = _later_uses(declaration, declarator)
            starts = [use for use in uses if _is_assigned_in(use, "for_statement")]
            loops = [_ancestor(start, 2) for start in starts]
            if starts and all(any(encloses(loop, use) for loop in loops) for use in uses):
                moved.append(declarator)
                edits += [Edit.of(start, f"{kind} {text(start)}") for start in starts]
        if moved:
            edits.append(_without(declaration, moved))
    if edits:
        yield edits


def at_first_use(root: Node) -> Iterator[list[Edit]]:
    """One variable is declared just before the statement that first needs it."""
    for declaration, kind, declarators in _locals(root):
        for declarator in declarators:
            uses = _later_uses(declaration, declarator)
            if not uses:
                continue
            statement = _statement_beside(declaration, uses[0])
            if _follows_a_statement(statement):
                merges = (
                    _is_assigned_in(uses[0], "expression_statement") and _ancestor(uses[0], 2) == statement
                )
                before = f"{kind} " if merges else f"{kind} {text(declarator)};\n"
                yield [_without(declaration, [declarator]), Edit.of(statement, before + text(statement))]


def sized_by_input(root: Node) -> Iterator[list[Edit]]:
    """An array takes its size from the first number read."""
    for declaration, kind, declarators in _locals(root):
        read = (
            n for n in walk(_ancestor(declaration, 1)) if n.type == "pointer_expression" and text(n)[0] == "&"
        )
        size = next(read, None)
        if size is None or size.children[1].type != "identifier":
            continue
        statement = _statement_beside(declaration, size)
        for declarator in declarators:
            if declarator.type == "array_declarator" and kind != "char":
                array = f"{text(statement)}\n{kind} {_name(declarator)}[{text(size.children[1])}];"
                yield [_without(declaration, [declarator]), Edit.of(statement, array)]


def _locals(root: Node) -> Iterator[tuple[Node, str, list[Node]]]:
    for node in walk(root):
        if node.type == "declaration" and _ancestor(node, 1).type == "compound_statement":
            yield node, _kind(node), node.children_by_field_name("declarator")


def _kind(declaration: Node) -> str:
    first = declaration.children_by_field_name("declarator")[0]
    return " ".join(text(node) for node in declaration.children if node.end_byte <= first.start_byte)


def _name(declarator: Node) -> str:
    return next((text(node) for node in walk(declarator) if node.type == "identifier"), "")


def _later_uses(declaration: Node, declarator: Node) -> list[Node]:
    name = _name(declarator)
    block = walk(_ancestor(declaration, 1))
    return [
        n for n in block if n.type == "identifier" and n.start_byte > declarator.end_byte and text(n) == name
    ]


def _is_assigned_in(use: Node, statement: str) -> bool:
    assigned = use.next_sibling is not None and use.next_sibling.type == "="
    holder = _ancestor(use, 2)
    return assigned and holder.type == statement and holder.named_children[0] == use.parent


def _statement_beside(declaration: Node, node: Node) -> Node:
    while node.parent and node.parent != declaration.parent:
        node = node.parent
    return node


def _follows_a_statement(node: Node) -> bool:
    return node.prev_named_sibling is not None and node.prev_named_sibling.type != "declaration"


def _without(declaration: Node, moved: list[Node]) -> Edit:
    kept = [text(node) for node in declaration.children_by_field_name("declarator") if node not in moved]
    return Edit.of(declaration, f"{_kind(declaration)} {', '.join(kept)};" if kept else "")


def _ancestor(node: Node, steps: int) -> Node:
    for _ in range(steps):
        node = node.parent or node
    return node
