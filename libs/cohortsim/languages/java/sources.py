"""Turns a submission, which may be bare methods, into what javac compiles, with the task's calls inside."""

import re
from collections.abc import Sequence

import tree_sitter
import tree_sitter_java
from tree_sitter import Node, Parser

from cohortsim.languages.trees import Edit, edited, text, walk

GRAMMAR = tree_sitter.Language(tree_sitter_java.language())
TYPES = ("class_declaration", "interface_declaration", "record_declaration", "enum_declaration")
USUAL_IMPORTS = "import java.util.*; import java.io.*;"
# A call may name these, whatever the program imports.
UTILITIES = re.compile(
    r"Arrays|Collections|Optional|(Array|Linked)?(List|Deque)|(Linked)?(Hash|Tree)?(Map|Set)"
)
LONGEST_FILE_NAME = 200


def arrange(program: str, calls: Sequence[str]) -> dict[str, str]:
    """The source, a list of it for javac, and a list of its classes for the launcher."""
    root = _parse(program)
    # The launcher looks for classes in no package.
    program = edited(program, (Edit.of(n, "") for n in root.children if n.type == "package_declaration"))
    if _is_bare(root):
        program = _wrapped(program)
    types = _types(_parse(program))
    if any(calls) and types:
        program = _with_calls(program, types, calls)
    names = [_name(node) for node in types]
    source = f"{names[0] if names and len(names[0].encode()) < LONGEST_FILE_NAME else 'Main'}.java"
    return {source: program, "sources": source, "classes": "\n".join(names)}


def _is_bare(root: Node) -> bool:
    """A method that has strayed outside a program's main class is an error, and must stay one."""
    types = _types(root)
    if any(_has(node, "public") or _name(node) == "Main" or "main" in _methods(node) for node in types):
        return False
    return not types or any(node.type == "method_declaration" for node in root.children)


def _wrapped(program: str) -> str:
    imports = [node.end_byte for node in _parse(program).children if node.type == "import_declaration"]
    start = max(imports, default=0)
    return edited(program, [Edit(start, start, f"{USUAL_IMPORTS} public class Main {{")]) + "\n}\n"


def _with_calls(program: str, types: Sequence[Node], calls: Sequence[str]) -> str:
    """The calls go inside the class whose methods they name, where even private ones are in reach."""
    unqualified = set(re.findall(r"(?<![\w.])(\w+)\s*\(", " ".join(calls)))
    host = max(types, key=lambda node: len(unqualified & _methods(node).keys()))
    own = {_name(node) for outer in types for node in walk(outer) if node.type in TYPES}
    cases = "".join(
        f"if (call$ == {number}) return {_qualified(call, own)}\n;"
        for number, call in enumerate(calls)
        if call
    )
    members = f"Object value$(int call$) throws Throwable {{ {cases} return null; }}"
    if all(_has(method, "static") for name, method in _methods(host).items() if name in unqualified):
        members = f"static {members}"
    end = host.children[-1].children[-1].start_byte
    # The semicolon ends an enum's constants.
    return edited(program, [Edit(end, end, ";" * (host.type == "enum_declaration") + members)])


def _qualified(call: str, own: set[str]) -> str:
    """Adding an import instead would repair a program that forgot one."""
    statement = f"{call};"
    edits = (
        Edit.of(node, f"java.util.{text(node)}")
        for node in walk(_parse(statement))
        if node.type.endswith("identifier") and UTILITIES.fullmatch(text(node)) and text(node) not in own
        if node.prev_sibling is None or node.prev_sibling.type != "."
    )
    return edited(statement, edits).rstrip("; ")


def _parse(code: str) -> Node:
    return Parser(GRAMMAR).parse(code.encode()).root_node


def _types(root: Node) -> list[Node]:
    """The public one first."""
    return sorted((node for node in root.children if node.type in TYPES), key=lambda n: not _has(n, "public"))


def _methods(declaration: Node) -> dict[str, Node]:
    body = declaration.children[-1]
    return {_name(node): node for node in body.children if node.type == "method_declaration"}


def _name(declaration: Node) -> str:
    name = declaration.child_by_field_name("name")
    return text(name) if name else ""


def _has(declaration: Node, modifier: str) -> bool:
    first = declaration.children[0]
    return first.type == "modifiers" and any(word.type == modifier for word in first.children)
