"""C's canonical layout: one statement a line, indented by its depth, so that it never misleads."""

import re

from tree_sitter import Node

from cohortsim.languages.printer import Printer, UnprintableError
from cohortsim.languages.trees import text

BLOCKS = {"compound_statement", "field_declaration_list"}
GUARDS = {"if_statement", "else_clause", "for_statement", "while_statement", "do_statement"}
DIRECTIVES = {"preproc_include", "preproc_def", "preproc_function_def"}
PREFIXED = {"unary_expression", "pointer_expression", "pointer_declarator", "update_expression"}
COMMENT = re.compile(r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|//.*|/\*.*?\*/""", re.DOTALL)


class CPrinter(Printer):
    def visit(self, node: Node, parent: str, depth: int) -> None:
        if node.type == "translation_unit":
            self._file(node)
        elif node.type in DIRECTIVES:
            self.token(" ".join(_uncommented(text(node)).split(maxsplit=2)).strip(), parent)
        elif node.type.startswith("preproc"):
            raise UnprintableError
        elif node.type in BLOCKS:
            self._block(node, depth)
        elif node.type == "case_statement":
            self._case(node, depth)
        elif node.type == "else_clause":
            self.line(depth)
            self.inline(node, parent, depth)
        elif parent in GUARDS and _takes_own_line(node, parent):
            self.line(depth + 1)
            self.inline(node, parent, depth + 1)
            if parent == "do_statement":
                self.line(depth)
        else:
            self.inline(node, parent, depth)

    def _file(self, root: Node) -> None:
        previous = ""
        for node in self.parts(root):
            if node.type != ";":
                if previous and (previous != node.type or previous == "function_definition"):
                    self.line(0)
                self.line(0)
                previous = node.type
            self.visit(node, root.type, 0)

    def _block(self, block: Node, depth: int) -> None:
        self.token("{", block.type)
        for node in self.parts(block)[1:-1]:
            if node.type != ";":
                self.line(depth + 1)
            self.visit(node, block.type, depth + 1)
        self.line(depth)
        self.token("}", block.type)

    def _case(self, case: Node, depth: int) -> None:
        in_body = False
        for node in self.parts(case):
            if in_body:
                self.line(depth + 1)
            self.visit(node, case.type, depth + 1)
            in_body |= node.type == ":"

    def touches_previous(self, token: str, parent: str, first: bool) -> bool:
        return (
            token in (")", "[", "]", ",", ";", ".", "->")
            or (token == "(" and parent in ("argument_list", "parameter_list", "sizeof_expression"))
            or (token in ("++", "--") and not first)
            or (token == ":" and parent != "conditional_expression")
            or (token == "}" and parent == "initializer_list")
        )

    def touches_next(self, token: str, parent: str, first: bool) -> bool:
        return token in ("(", "[", ".", "->") or (first and parent in (*PREFIXED, "initializer_list"))


def _takes_own_line(node: Node, parent: str) -> bool:
    is_else_if = parent == "else_clause" and node.type == "if_statement"
    return node.type.endswith("_statement") and not is_else_if and text(node) != ";"


def _uncommented(directive: str) -> str:
    return re.sub(r"^#\s*include\s*", "#include ", COMMENT.sub(lambda match: match[1] or " ", directive))
