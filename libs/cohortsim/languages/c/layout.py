"""C's canonical layout."""

import re

from tree_sitter import Node

from cohortsim.languages._braces.layout import BracePrinter
from cohortsim.languages.printer import UnprintableError
from cohortsim.languages.trees import text

DIRECTIVES = {"preproc_include", "preproc_def", "preproc_function_def"}
COMMENT = re.compile(r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|//.*|/\*.*?\*/""", re.DOTALL)


class CPrinter(BracePrinter):
    blocks: tuple[str, ...] = ("compound_statement", "field_declaration_list")
    cases = ("case_statement",)
    guards = (*BracePrinter.guards, "else_clause")
    definitions: tuple[str, ...] = ("function_definition",)
    prefixed = (*BracePrinter.prefixed, "pointer_expression", "pointer_declarator")
    applied: tuple[str, ...] = ("argument_list", "parameter_list", "sizeof_expression")
    spaced_colons: tuple[str, ...] = ("conditional_expression",)
    initializer = "initializer_list"

    def statement(self, node: Node, parent: str, depth: int) -> None:
        if node.type in DIRECTIVES:
            self.token(" ".join(_uncommented(text(node)).split(maxsplit=2)).strip(), parent)
            return
        if node.type.startswith("preproc"):
            raise UnprintableError
        if node.type == "else_clause":
            self.line(depth)
        self.inline(node, parent, depth)


def _uncommented(directive: str) -> str:
    return re.sub(r"^#\s*include\s*", "#include ", COMMENT.sub(lambda match: match[1] or " ", directive))
