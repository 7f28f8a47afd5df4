"""Python's canonical layout."""

from tree_sitter import Node

from cohortsim.languages.printer import Printer

CLAUSES = {"elif_clause", "else_clause", "except_clause", "finally_clause"}
PREFIXED = {
    "unary_operator",
    "list_splat",
    "dictionary_splat",
    "list_splat_pattern",
    "dictionary_splat_pattern",
    "decorator",
}
UNSPACED = {"slice", "keyword_argument", "default_parameter"}


class PythonPrinter(Printer):
    def visit(self, node: Node, parent: str, depth: int) -> None:
        if node.type == "module":
            self._statements(node, 0)
        elif node.type == "block":
            self._statements(node, depth + 1)
        else:
            if node.type in CLAUSES or (parent == "decorated_definition" and node.prev_named_sibling):
                self.line(depth)
            self.inline(node, parent, depth)

    def _statements(self, block: Node, depth: int) -> None:
        statements = [node for node in self.parts(block) if node.is_named and not _is_docstring(node)]
        if not statements:
            self.line(depth)
            self.token("pass", block.type)
        previous = ""
        for node in statements:
            if depth == 0 and previous and "definition" in previous + node.type:
                self.line(0)
            self.line(depth)
            self.visit(node, block.type, depth)
            previous = node.type

    def touches_previous(self, token: str, parent: str, first: bool) -> bool:
        return (
            token in (")", "]", "}", ",", ":")
            or (token == "." and parent != "import_prefix")
            or (token == "=" and parent in UNSPACED)
            or (token == "(" and parent in ("argument_list", "parameters"))
            or (token == "(" and parent == "generator_expression" and self.follows_name())
            or (token == "[" and parent in ("subscript", "type_parameter"))
        )

    def touches_next(self, token: str, parent: str, first: bool) -> bool:
        return (
            token in ("(", "[", "{", ".")
            or (token in ("=", ":") and parent in UNSPACED)
            or (first and parent in PREFIXED)
        )

    def follows_name(self) -> bool:
        return self._last is not None and self._last[1] in ("call", "attribute")


def _is_docstring(node: Node) -> bool:
    return node.type == "expression_statement" and [child.type for child in node.children] == ["string"]
