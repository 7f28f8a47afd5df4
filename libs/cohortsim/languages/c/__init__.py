"""C, built with gcc."""

import re
from pathlib import Path

import tree_sitter
import tree_sitter_c

from cohortsim.languages._braces import BRACES
from cohortsim.languages.c import declarations
from cohortsim.languages.c.gcc import built_with
from cohortsim.languages.c.layout import CPrinter
from cohortsim.languages.language import Language, any_word_in
from cohortsim.languages.recipe import Recipe, find_tool
from cohortsim.v1.course_pb2 import Task

FOLDER = Path(__file__).parent
KNOWN_HEADERS = "stdio|stdlib|string|ctype|math|limits|float|stdbool|stddef"


def recipe(task: Task) -> Recipe:
    return built_with(find_tool("gcc", "gcc libc6-dev"), task, "main.c", {})


LANGUAGE = Language(
    name="c",
    folder=FOLDER,
    grammar=tree_sitter.Language(tree_sitter_c.language()),
    printer=CPrinter,
    recipe=recipe,
    probe='#include <stdio.h>\nint main(void) { puts("ok"); return 0; }\n',
    reserved=any_word_in(FOLDER / "reserved.txt"),
    style_sensitive=re.compile(
        rf"__|_GNU|\bextern\b|#define.*[#\\]|#define \w+ (?![\w.'\"(-])|#include (?!<({KNOWN_HEADERS})\.h>)"
    ),
    # Any C program may read memory that it never set.
    may_vary=re.compile(""),
    rewrites={
        "declares-in-for": declarations.in_for_loops,
        "declares-late": declarations.at_first_use,
        "variable-length-array": declarations.sized_by_input,
    },
    inherits=(BRACES,),
)
