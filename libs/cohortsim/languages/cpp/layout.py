"""C++'s canonical layout: C's, with templates, classes and lambdas."""

import re

from tree_sitter import Node

from cohortsim.languages.c.layout import CPrinter
from cohortsim.languages.trees import text

# The grammar takes these apart, but a space inside would change or disfigure them.
WHOLE = ("user_defined_literal", "operator_name", "destructor_name")
# Their square bracket is not a subscript.
BRACKETED = ("lambda_capture_specifier", "structured_binding_declarator")


class CppPrinter(CPrinter):
    blocks = (*CPrinter.blocks, "declaration_list")
    guards = (*CPrinter.guards, "for_range_loop")
    definitions = (*CPrinter.definitions, "template_declaration", "class_specifier", "struct_specifier")
    prefixed = (*CPrinter.prefixed, "reference_declarator")
    applied = (*CPrinter.applied, "decltype", "static_assert_declaration")
    spaced_colons = (*CPrinter.spaced_colons, "for_range_loop", "field_initializer_list", "base_class_clause")
    angled = ("template_argument_list", "template_parameter_list")

    def statement(self, node: Node, parent: str, depth: int) -> None:
        if node.type in WHOLE:
            self.token(text(node), parent)
        elif node.type == "template_argument_list" and re.search(r">\s+>\Z", text(node)):
            # C++98 needs this space, so it stays where the author put one.
            self.token("<", node.type, first=True)
            for part in self.parts(node)[1:-1]:
                self.visit(part, node.type, depth)
            self.token(">", "")
        else:
            super().statement(node, parent, depth)

    def touches_previous(self, token: str, parent: str, first: bool) -> bool:
        return not (first and parent in BRACKETED) and super().touches_previous(token, parent, first)
