"""Java's canonical layout."""

from tree_sitter import Node

from cohortsim.languages._braces.layout import BracePrinter
from cohortsim.languages.trees import text

BODIES = ("class_body", "interface_body")
ANNOTATIONS = ("annotation", "marker_annotation")


class JavaPrinter(BracePrinter):
    blocks = ("block", "constructor_body", "switch_block", "class_body", "interface_body", "enum_body")
    cases = ("switch_block_statement_group",)
    guards = (*BracePrinter.guards, "enhanced_for_statement")
    definitions = ("class_declaration", "method_declaration", "constructor_declaration")
    prefixed = (*BracePrinter.prefixed, *ANNOTATIONS)
    applied = ("argument_list", "formal_parameters", "annotation_argument_list")
    spaced_colons = ("ternary_expression", "enhanced_for_statement", "assert_statement")
    initializer = "array_initializer"
    angled = ("type_arguments", "type_parameters")

    def statement(self, node: Node, parent: str, depth: int) -> None:
        if node.type == "if_statement":
            for part in self.parts(node):
                if part.type == "else":
                    self.line(depth)
                self.visit(part, node.type, depth)
        elif node.type == "enum_body_declarations":
            self.token(";", node.type)
            self.members(self.parts(node)[1:], node.type, depth)
        else:
            self.inline(node, parent, depth)
            if node.type == "marker_annotation" and text(node) == "@Override":
                self.line(depth)

    def contents(self, nodes: list[Node], parent: str, depth: int) -> None:
        (self.members if parent in BODIES else super().contents)(nodes, parent, depth)

    def touches_previous(self, token: str, parent: str, first: bool) -> bool:
        if token == "<" and parent == "type_parameters":  # It may follow a modifier.
            return False
        return token == "..." or super().touches_previous(token, parent, first)
