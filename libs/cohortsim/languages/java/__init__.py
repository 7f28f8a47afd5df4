"""Java, built and run with a JDK."""

import re
from pathlib import Path

from cohortsim.languages._braces import BRACES
from cohortsim.languages.java.jdk import recipe
from cohortsim.languages.java.layout import JavaPrinter
from cohortsim.languages.java.sources import GRAMMAR
from cohortsim.languages.language import Language, any_word_in

FOLDER = Path(__file__).parent
DIALECT = {
    "(translation_unit": "(program",
    "(function_definition": "(method_declaration",
    "(compound_statement": "(block",
    "(declaration": "(local_variable_declaration",
    "(init_declarator declarator:": "(variable_declarator name:",
    "(init_declarator": "(variable_declarator",
    "(else_clause FORM)": "(if_statement alternative: FORM)",
    "(conditional_expression": "(ternary_expression",
    "(subscript_expression": "(array_access",
    "(number_literal": "(decimal_integer_literal",
    "(char_literal": "(character_literal",
    "initializer: ": "init: ",
    # Java's increments have no fields.
    "argument: ": "",
    'operator: "++"': '"++"',
}
STYLE_SENSITIVE = (
    # An inherited member may have any name, and so hide or override one of the program's.
    r"\b(extends|implements|enum|record|import static)\b|\bnew .*\) \{",
    # Reflection and stack traces show names and line numbers.
    r"\b(reflect|invoke|getClass|forName|StackWalker|getStackTrace)\b|\.class\b|printStackTrace\(\w",
)

LANGUAGE = Language(
    name="java",
    folder=FOLDER,
    grammar=GRAMMAR,
    printer=JavaPrinter,
    recipe=recipe,
    probe='public static void main(String[] args) { System.out.println("ok"); }\n',
    reserved=any_word_in(FOLDER / "reserved.txt"),
    style_sensitive=re.compile("|".join(STYLE_SENSITIVE)),
    # Set.of and Map.of choose a new order in every run.
    may_vary=re.compile(
        r"[Rr]andom|shuffle|[Tt]ime|Date|Calendar|Instant|Thread|concurrent|parallel|(Set|Map)\.(of|copyOf)"
    ),
    has_calls=True,
    inherits=(BRACES,),
    dialect=DIALECT,
)
