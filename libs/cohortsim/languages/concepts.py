"""The built-in concepts, and where a program uses them."""

import re
import tomllib
from pathlib import Path

from pydantic import BaseModel
from tree_sitter import Node

from cohortsim.languages.language import Language
from cohortsim.languages.trees import encloses, text

LEVELS = ("syntax", "structure", "algorithm")


class KnownConcept(BaseModel, extra="forbid"):
    level: str
    description: str
    # Its capture counts only inside one of this concept.
    within: str = ""
    # How a task's statement names it.
    stated: re.Pattern[str] | None = None
    is_a: str = ""
    part_of: str = ""
    needs: tuple[str, ...] = ()


CONCEPTS = {
    name: KnownConcept(level=level, **entry)
    for level, entries in tomllib.loads(
        Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
    ).items()
    for name, entry in entries.items()
}


def uses(language: Language, root: Node) -> dict[str, list[Node]]:
    """The nodes at which a program uses each concept."""
    captured = language.captures("concepts", root)
    found = {name.replace("-", " "): nodes for name, nodes in captured.items() if not name.startswith("_")}
    found["recursion"] = [
        call
        for name in captured.get("_defined", ())
        for call in captured.get("_called", ())
        if text(call) == text(name) and encloses(_definition(name), call)
    ]
    for name, nodes in found.items():
        if within := CONCEPTS[name].within:
            outer = found.get(within, ())
            found[name] = [node for node in nodes if any(o != node and encloses(o, node) for o in outer)]
    return {name: found[name] for name in CONCEPTS if found.get(name)}


def stated(statement: str) -> list[str]:
    lowered = statement.lower()
    return [name for name, concept in CONCEPTS.items() if concept.stated and concept.stated.search(lowered)]


def _definition(name: Node) -> Node:
    while name.parent and not name.child_by_field_name("body"):
        name = name.parent
    return name
