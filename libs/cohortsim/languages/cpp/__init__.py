"""C++, built with g++."""

import re
from pathlib import Path

import tree_sitter
import tree_sitter_cpp

from cohortsim.languages import c
from cohortsim.languages._braces import BRACES
from cohortsim.languages.c.gcc import built_with
from cohortsim.languages.cpp.layout import CppPrinter
from cohortsim.languages.language import Language, any_word_in
from cohortsim.languages.recipe import Recipe, find_tool
from cohortsim.v1.course_pb2 import Task

FOLDER = Path(__file__).parent
# The headers whose names are in reserved.txt and library.txt.
KNOWN_HEADERS = (
    rf"({c.KNOWN_HEADERS}|assert|time|bits/stdc\+\+)\.h|c({c.KNOWN_HEADERS}|assert|time|stdint)|[iofs]+stream"
    "|iomanip|string|vector|array|list|deque|queue|stack|bitset|(unordered_)?(map|set)|algorithm|numeric"
    "|utility|tuple|functional|iterator|limits|memory|stdexcept"
)
STYLE_SENSITIVE = (
    rf"__|\bextern\b|\btypeid\b|#include (?!<({KNOWN_HEADERS})>)",
    # Macros that spell names out, or that a header would see.
    r"#define.*[#\\]|#define (?s:.*)#include",
    # Without the space these would be other tokens.
    r"> >|[>*&] =",
)


def recipe(task: Task) -> Recipe:
    support = {"memory.cpp": (FOLDER / "memory.cpp").read_text(encoding="utf-8")}
    return built_with(find_tool("g++", "g++"), task, "main.cpp", support)


LANGUAGE = Language(
    name="cpp",
    folder=FOLDER,
    grammar=tree_sitter.Language(tree_sitter_cpp.language()),
    printer=CppPrinter,
    recipe=recipe,
    probe='#include <cstdio>\nint main() { std::puts("ok"); }\n',
    reserved=any_word_in(c.FOLDER / "reserved.txt", FOLDER / "reserved.txt"),
    style_sensitive=re.compile("|".join(STYLE_SENSITIVE)),
    may_vary=c.LANGUAGE.may_vary,
    inherits=(BRACES, c.FOLDER),
)
