"""Reduces a program to its skeleton: canonical layout, no comments, and numbered slots for names."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from cohortsim.languages import LANGUAGES
from cohortsim.languages.language import Language
from cohortsim.languages.printer import UnprintableError
from cohortsim.languages.trees import Edit, edited, text, walk
from cohortsim.v1.course_pb2 import Task

SLOT = re.compile(r"\bV(\d+)_\b")
NAME = re.compile(r"[^\W\d]\w*")
# A literal or a member is matched whole, so that it is never taken for a name.
MACRO_WORD = re.compile(r"""(["'])(\\.|[^\\])*?\1|(\.|->|::)?\w+""")
# Imports, calls, keyword arguments, attributes, and names in strings.
REACHING = re.compile(r"""import \([^)]*|import .*|\b\w+[(=]|\.\w+|["']\w+["']""")
INTROSPECTION = re.compile(r"\b(inspect|ast|tokenize|__doc__|__code__|__file__|read_text|dir|vars|open)\b")
# A name that plays several roles takes the first.
ROLES = (
    *("constant", "function", "parameter", "array", "character", "counter", "item"),
    *("input", "result", "total", "count", "variable"),
)


@dataclass(frozen=True)
class Skeleton:
    text: str
    # Slot by slot.
    names: tuple[str, ...]
    roles: tuple[str, ...]


@lru_cache(maxsize=50_000)
def tidy(language: Language, code: str) -> str | None:
    """The program in canonical layout, or None if it cannot be parsed."""
    root = language.parse(code)
    if root.has_error or not root.named_child_count:
        return None
    try:
        return language.printer().print(root)
    except (UnprintableError, RecursionError):
        return None


def fixed_names(task: Task) -> frozenset[str]:
    """Names that the task dictates."""
    in_tests = (name for test in task.tests for name in NAME.findall(test.call))
    has_calls = task.language in LANGUAGES and LANGUAGES[task.language].has_calls
    called = re.findall(r"(\w+)\(", task.statement) if has_calls else []
    return frozenset({"main", *in_tests, *called, *_used_by_files(task)})


def reads_source(task: Task) -> bool:
    """Whether a task's own tests could tell a program from its skeleton."""
    return any(INTROSPECTION.search(text) for name, text in task.files.items() if name.endswith(".py"))


def _used_by_files(task: Task) -> Iterator[str]:
    """The names by which a task's own files could reach the program's."""
    for name, source in task.files.items():
        if name.endswith((".py", ".h", ".hpp", ".java")):
            reaching = (
                [source] if "import *" in source or not name.endswith(".py") else REACHING.findall(source)
            )
            yield from NAME.findall(" ".join(reaching))


@lru_cache(maxsize=50_000)
def skeleton(language: Language, code: str, fixed: frozenset[str]) -> Skeleton | None:
    program = tidy(language, code)
    if program is None or SLOT.search(program):
        return None
    root = language.parse(program)
    captured = language.captures("names", root)

    def named(capture: str) -> set[str]:
        return {text(node) for node in captured.get(capture, ())}

    roles = {name: role for role in reversed(ROLES) for name in named(role)}
    # Without types, `a.size` may be the program's or the library's, and so may a call of `max`.
    ambiguous = named("field") & named("member")
    borrowed = {n for n in named("callee") if n not in named("function") or language.library.fullmatch(n)}
    renamed = roles.keys() - fixed - named("fixed") - ambiguous - borrowed
    misread = set(captured.get("misread", ()))
    members = {node.start_byte for node in captured.get("member", ())}
    slots: dict[str, str] = {}

    def slot(name: str) -> str:
        return slots.setdefault(name, f"V{len(slots)}_") if name in renamed else name

    edits = []
    for node in walk(root):
        if (node.type == "identifier" and node.start_byte not in members) or node in misread:
            edits.append(Edit.of(node, slot(text(node))))
        elif node.type == "preproc_arg":
            edits.append(Edit.of(node, MACRO_WORD.sub(lambda word: slot(word[0]), text(node))))
    seen: Counter[str] = Counter()
    numbered = []
    for name in slots:
        seen[roles[name]] += 1
        numbered.append(f"{roles[name]} {seen[roles[name]]}")
    return Skeleton(edited(program, edits), tuple(slots), tuple(numbered))
