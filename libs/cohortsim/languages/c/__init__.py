"""C, built with gcc."""

import re
import shutil
from pathlib import Path

import tree_sitter
import tree_sitter_c

from cohortsim.languages.c import declarations
from cohortsim.languages.c.layout import CPrinter
from cohortsim.languages.language import Language, Recipe
from cohortsim.v1.course_pb2 import Task

FOLDER = Path(__file__).parent
KNOWN_HEADERS = "stdio|stdlib|string|ctype|math|limits|float|stdbool|stddef"


def recipe(task: Task) -> Recipe:
    found = shutil.which("gcc")
    if not found:
        raise FileNotFoundError("gcc is not on PATH; install it (on Debian: apt-get install gcc libc6-dev)")
    gcc = Path(found).resolve()
    prefix = gcc.parent.parent
    toolchain = [prefix / name for name in ("bin", "lib", "lib64", "libexec", "include")]
    return Recipe(
        "main.c",
        # Flags go last, because the linker wants libraries after the code that uses them.
        build=(str(gcc), "-pipe", "main.c", "-o", "main", *(task.compile_flags or ["-lm"])),
        run=("./main",),
        readable=tuple(map(str, [*toolchain, *prefix.glob("*-linux-gnu")])),
    )


LANGUAGE = Language(
    name="c",
    folder=FOLDER,
    grammar=tree_sitter.Language(tree_sitter_c.language()),
    printer=CPrinter,
    recipe=recipe,
    probe='#include <stdio.h>\nint main(void) { puts("ok"); return 0; }\n',
    reserved=re.compile("|".join((FOLDER / "reserved.txt").read_text(encoding="utf-8").split())),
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
)
