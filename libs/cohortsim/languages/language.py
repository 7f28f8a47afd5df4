"""What a language must supply."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import tree_sitter
from tree_sitter import Node, Parser, Query, QueryCursor

from cohortsim.languages.catalogue import CataloguedMistake, Habit, Sites, Spacing
from cohortsim.languages.printer import Printer
from cohortsim.languages.recipe import Recipe
from cohortsim.v1.course_pb2 import Task


@dataclass(frozen=True, eq=False)
class Language:
    """Its folder also holds concepts.scm, names.scm and catalogue.toml."""

    name: str
    folder: Path
    grammar: tree_sitter.Language
    printer: type[Printer]
    # Raises FileNotFoundError, with the remedy, where a tool is missing.
    recipe: Callable[[Task], Recipe]
    # A program that prints "ok", to prove the tools and the sandbox.
    probe: str
    # Names that the language or its library owns. No variable is given one.
    reserved: re.Pattern[str]
    # Code whose verdict could depend on its names or layout.
    style_sensitive: re.Pattern[str]
    # Code that could behave differently from one run to the next.
    may_vary: re.Pattern[str]
    # Catalogued mistakes that take more than a query and a template.
    rewrites: Mapping[str, Sites] = field(default_factory=dict)
    # Whether a test may be an expression, evaluated after the program.
    has_calls: bool = False
    # Folders whose queries and catalogue it also has, the most general first.
    inherits: tuple[Path, ...] = ()
    # This grammar's words for those in the inherited queries.
    dialect: Mapping[str, str] = field(default_factory=dict)

    def parse(self, code: str) -> Node:
        return _parse(self, code)

    def is_keyword(self, word: str) -> bool:
        """Reserved outright. A pattern such as `_\\w*` would also let private names through."""
        return "_" not in word and bool(self.reserved.fullmatch(word))

    def captures(self, queries: str, root: Node) -> dict[str, list[Node]]:
        # QueryCursor.captures would also give the captures of patterns that go on to fail.
        found: dict[str, dict[Node, None]] = defaultdict(dict)
        for _, match in QueryCursor(_query(self, queries)).matches(root):
            for name, nodes in match.items():
                found[name].update(dict.fromkeys(nodes))
        return {name: list(nodes) for name, nodes in found.items()}

    @cached_property
    def mistakes(self) -> list[CataloguedMistake]:
        return [
            CataloguedMistake.read(self.grammar, name, entry, self.rewrites)
            for name, entry in self._catalogue["mistake"].items()
        ]

    @cached_property
    def habits(self) -> list[Habit]:
        return [Habit.read(self.grammar, entry) for entry in self._catalogue["habit"].values()]

    @cached_property
    def spacings(self) -> list[Spacing]:
        return [Spacing.model_validate(entry) for entry in self._catalogue["spacing"].values()]

    @cached_property
    def library(self) -> re.Pattern[str]:
        """Names that a local variable may hide, but that nothing at the top of a file may have."""
        return any_word_in(*self.folder.glob("library.txt"))

    @cached_property
    def _catalogue(self) -> dict[str, dict[str, dict[str, Any]]]:
        """An entry's own fields replace those that it inherits."""
        merged: dict[str, dict[str, dict[str, Any]]] = defaultdict(dict)
        for catalogue in map(tomllib.loads, self.sources("catalogue.toml")):
            for name in catalogue.pop("leaves_out", ()):
                del merged["mistake"][name]
            for kind, entries in catalogue.items():
                for name, entry in entries.items():
                    merged[kind].setdefault(name, {}).update(entry)
        return merged

    def sources(self, name: str) -> list[str]:
        """Each inherited file of this name, in this language's dialect, and then its own."""
        *inherited, own = (
            (folder / name).read_text(encoding="utf-8") for folder in (*self.inherits, self.folder)
        )
        for theirs, ours in self.dialect.items():
            inherited = [source.replace(theirs, ours) for source in inherited]
        return [*inherited, own]


def any_word_in(*lists: Path) -> re.Pattern[str]:
    """The files hold regular expressions between white space, and comments after #."""
    words = (re.sub("#.*", "", path.read_text(encoding="utf-8")) for path in lists)
    return re.compile("|".join(" ".join(words).split()))


@lru_cache(maxsize=256)
def _parse(language: Language, code: str) -> Node:
    return Parser(language.grammar).parse(code.encode()).root_node


@lru_cache
def _query(language: Language, name: str) -> Query:
    return Query(language.grammar, "\n".join(language.sources(f"{name}.scm")))
