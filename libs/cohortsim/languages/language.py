"""What a language must supply."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

import tree_sitter
from tree_sitter import Node, Parser, Query, QueryCursor

from cohortsim.languages.catalogue import CataloguedMistake, Habit, Sites, Spacing
from cohortsim.languages.printer import Printer
from cohortsim.v1.course_pb2 import Task


@dataclass(frozen=True)
class Recipe:
    """How to build and run a program in its own folder."""

    source: str
    build: tuple[str, ...]
    # Empty for Python, which the sandbox runs without starting another interpreter.
    run: tuple[str, ...]
    readable: tuple[str, ...]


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
    def _catalogue(self) -> dict[str, dict[str, dict[str, object]]]:
        return tomllib.loads((self.folder / "catalogue.toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=256)
def _parse(language: Language, code: str) -> Node:
    return Parser(language.grammar).parse(code.encode()).root_node


@lru_cache
def _query(language: Language, name: str) -> Query:
    return Query(language.grammar, (language.folder / f"{name}.scm").read_text(encoding="utf-8"))
