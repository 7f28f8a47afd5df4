"""Python."""

import builtins
import keyword
import re
import sysconfig
from pathlib import Path

import tree_sitter
import tree_sitter_python

from cohortsim.languages.language import Language
from cohortsim.languages.python.layout import PythonPrinter
from cohortsim.languages.recipe import Recipe
from cohortsim.v1.course_pb2 import Task

# A notebook adds builtins of its own, and results must not depend on the caller.
BUILTINS = {name for name, value in vars(builtins).items() if getattr(value, "__module__", "") == "builtins"}
SITE_BUILTINS = (
    "open",
    "exit",
    "quit",
    "help",
    "copyright",
    "credits",
    "license",
    "Ellipsis",
    "NotImplemented",
)
WORDS = sorted({*BUILTINS, *SITE_BUILTINS, *keyword.kwlist, "match", "case"})


def recipe(task: Task) -> Recipe:
    libraries = {sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")}
    source = task.solution_file or ("solution.py" if task.test_files else "main.py")
    return Recipe(source, build=(), run=(), readable=(*sorted(libraries), sysconfig.get_config_var("LIBDIR")))


LANGUAGE = Language(
    name="python",
    folder=Path(__file__).parent,
    grammar=tree_sitter.Language(tree_sitter_python.language()),
    printer=PythonPrinter,
    recipe=recipe,
    probe='print("ok")\n',
    reserved=re.compile("|".join([*WORDS, r"__\w*"])),
    style_sensitive=re.compile(
        r"\b(eval|exec|locals|globals|vars|dir|[gs]etattr|hasattr|inspect|traceback|class|except|open)\b"
        r"|__(?!name__ ==|main__)|=\s*[}!:]|[(,] ?\*\*|import \*"
    ),
    may_vary=re.compile(r"\b(random|secrets|time|datetime|uuid|os|id)\b"),
    has_calls=True,
)
