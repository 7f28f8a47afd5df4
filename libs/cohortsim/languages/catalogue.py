"""A language's catalogue.toml: common novice mistakes, and habits that tell one author from another."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from string import Template
from typing import Any, Self

from pydantic import BaseModel
from tree_sitter import Language as Grammar
from tree_sitter import Node, Query, QueryCursor

from cohortsim.languages.trees import Edit, text

# Every way of making one change to a program.
Sites = Callable[[Node], Iterator[list[Edit]]]


@dataclass(frozen=True)
class Rewrite:
    """Replaces a query's @edit capture with a template over its captures."""

    grammar: Grammar
    query: str
    becomes: str

    @cached_property
    def _compiled(self) -> Query:
        return Query(self.grammar, self.query)

    def matches(self, root: Node) -> list[dict[str, list[Node]]]:
        return [captures for _, captures in QueryCursor(self._compiled).matches(root)]

    def edit(self, captures: Mapping[str, list[Node]]) -> Edit:
        [node] = captures["edit"]
        template = Template(self.becomes.replace("\n", "\n" + " " * node.start_point.column))
        return Edit.of(node, template.substitute({name: text(nodes[0]) for name, nodes in captures.items()}))

    def __call__(self, root: Node) -> Iterator[list[Edit]]:
        return ([self.edit(captures)] for captures in self.matches(root))


@dataclass(frozen=True, eq=False)
class CataloguedMistake:
    id: str
    says: str
    concepts: tuple[str, ...]
    verdict: str
    # How common it is among novices, from 1 up. Model-estimated; a course's history outweighs it.
    weight: float
    sites: Sites
    # What a grader says of it.
    symptom: re.Pattern[str] | None
    # The compiler flags under which it is a mistake.
    flags: re.Pattern[str]

    @classmethod
    def read(
        cls, grammar: Grammar, name: str, entry: Mapping[str, Any], rewrites: Mapping[str, Sites]
    ) -> Self:
        return cls(
            id=name,
            says=entry["says"],
            concepts=tuple(entry["concepts"]),
            verdict=entry.get("verdict", "wrong_answer"),
            weight=entry.get("weight", 1),
            sites=rewrites.get(name) or _substitution(grammar, entry),
            symptom=re.compile(entry["symptom"]) if "symptom" in entry else None,
            flags=re.compile(entry.get("flags", "")),
        )

    def shows_in(self, feedback: str) -> bool:
        return bool(self.symptom and self.symptom.search(feedback))


def _substitution(grammar: Grammar, entry: Mapping[str, Any]) -> Sites:
    """`swap` changes text inside the capture. `everywhere` makes the mistake at every site at once."""
    rewrite = Rewrite(grammar, entry["query"], entry.get("becomes", "$edit"))
    pattern, replacement = entry.get("swap", ("^", ""))

    def sites(root: Node) -> Iterator[list[Edit]]:
        edits = [
            edit._replace(text=re.sub(pattern, replacement, edit.text, count=1))
            for [edit] in rewrite(root)
            if re.search(pattern, edit.text)
        ]
        if edits:
            yield from [edits] if entry.get("everywhere") else ([edit] for edit in edits)

    return sites


@dataclass(frozen=True, eq=False)
class Habit:
    """Ways of writing the same thing."""

    forms: tuple[Rewrite, ...]
    # The compiler flags under which the forms could get different verdicts; by default, any.
    # Under others it is applied after execution, so its forms must keep the canonical layout.
    harmless_unless: re.Pattern[str]

    @classmethod
    def read(cls, grammar: Grammar, entry: Mapping[str, Any]) -> Self:
        """Each form's query stands for FORM in the habit's `where`."""
        where = entry.get("where", "FORM")
        return cls(
            tuple(Rewrite(grammar, where.replace("FORM", q), becomes) for becomes, q in entry["forms"]),
            re.compile(entry.get("harmless_unless", "")),
        )

    def uses(self, root: Node) -> list[int]:
        return [len(form.matches(root)) for form in self.forms]

    def edits(self, root: Node, preferred: int) -> list[Edit]:
        wanted = self.forms[preferred]
        return [
            wanted.edit(match) for form in self.forms if form is not wanted for match in form.matches(root)
        ]


class Spacing(BaseModel, frozen=True, extra="forbid"):
    """A departure from the canonical layout. It may change white space between tokens, and nothing else."""

    canonical: re.Pattern[str]
    variant: re.Pattern[str]
    becomes: str
