"""The canonical layout: one statement a line, indented by its depth, so that it never misleads."""

from tree_sitter import Node

from cohortsim.languages.printer import Printer
from cohortsim.languages.trees import text


class BracePrinter(Printer):
    """A language names its grammar's node types."""

    blocks: tuple[str, ...]
    cases: tuple[str, ...]
    # Statements whose body needs no braces.
    guards: tuple[str, ...] = ("if_statement", "for_statement", "while_statement", "do_statement")
    # A blank line goes between two of these.
    definitions: tuple[str, ...]
    # Their first token touches the next.
    prefixed: tuple[str, ...] = ("unary_expression", "update_expression")
    # Their opening parenthesis touches what comes before.
    applied: tuple[str, ...]
    # Their colon has a space on each side.
    spaced_colons: tuple[str, ...]
    initializer: str
    # Their < and > are brackets.
    angled: tuple[str, ...] = ()

    def visit(self, node: Node, parent: str, depth: int) -> None:
        if not parent:
            self.members(self.parts(node), node.type, depth)
        elif node.type in self.blocks:
            self.block(node, depth)
        elif node.type in self.cases:
            self._case(node, depth)
        elif parent in self.guards and _takes_own_line(node):
            self.line(depth + 1)
            self.statement(node, parent, depth + 1)
            if parent == "do_statement":
                self.line(depth)
        else:
            self.statement(node, parent, depth)

    def statement(self, node: Node, parent: str, depth: int) -> None:
        """Print a node whose line has been started."""
        self.inline(node, parent, depth)

    def members(self, nodes: list[Node], parent: str, depth: int) -> None:
        previous = ""
        for node in nodes:
            if node.type != ";" or not previous:
                if previous and (previous != node.type or previous in self.definitions):
                    self.line(0)
                self.line(depth)
                previous = node.type
            self.visit(node, parent, depth)

    def block(self, block: Node, depth: int) -> None:
        self.token("{", block.type)
        self.contents(self.parts(block)[1:-1], block.type, depth + 1)
        self.line(depth)
        self.token("}", block.type)

    def contents(self, nodes: list[Node], parent: str, depth: int) -> None:
        for node in nodes:
            if node.type not in (";", ",", ":"):
                self.line(depth)
            self.visit(node, parent, depth)

    def _case(self, case: Node, depth: int) -> None:
        in_body = False
        for node in self.parts(case):
            if in_body:
                self.line(depth + 1)
            self.visit(node, case.type, depth + 1)
            in_body |= node.type == ":"

    def touches_previous(self, token: str, parent: str, first: bool) -> bool:
        return (
            token in (")", "[", "]", ",", ";", ".")
            or (token == "->" and parent == "field_expression")
            or (token == "(" and parent in self.applied)
            or (token in ("++", "--", "::") and not first)
            or (token == ":" and parent not in self.spaced_colons)
            or (token == "}" and parent == self.initializer)
            or (token in ("<", ">") and parent in self.angled)
        )

    def touches_next(self, token: str, parent: str, first: bool) -> bool:
        return (
            token in ("(", "[", ".", "::")
            or (token == "->" and parent == "field_expression")
            or (first and parent in (*self.prefixed, *self.angled, self.initializer))
        )


def _takes_own_line(node: Node) -> bool:
    is_else_if = node.type == "if_statement" and _follows_else(node)
    return node.type.endswith(("_statement", "_loop")) and not is_else_if and text(node) != ";"


def _follows_else(node: Node) -> bool:
    before = node.prev_sibling
    while before and before.is_extra:
        before = before.prev_sibling
    return before is not None and before.type == "else"
