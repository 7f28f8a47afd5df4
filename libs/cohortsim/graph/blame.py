"""Step 3: which concepts a failure speaks against."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from tree_sitter import Node

from cohortsim.course.verdicts import Verdict
from cohortsim.graph.extraction import extract
from cohortsim.languages import LANGUAGES
from cohortsim.languages.concepts import CONCEPTS, uses
from cohortsim.languages.language import Language
from cohortsim.languages.skeletons import tidy
from cohortsim.languages.trees import differences, encloses
from cohortsim.v1.course_pb2 import Submission
from cohortsim.v1.events_pb2 import TaskProfile

MOST_BLAMED = 3
# Beyond this many differences a fix is a rewrite, and points at nothing.
MOST_DIFFERENCES = 6
ERROR_LINE = re.compile(r":(\d+)(?::\d+)?: error|line (\d+)")


def blame(language_name: str, failure: Submission, fix: Submission | None) -> list[str]:
    """What the grader's words, the student's own fix or the verdict point at. It may be nothing."""
    language = LANGUAGES[language_name]
    for mistake in language.mistakes:
        if mistake.shows_in(failure.feedback):
            return list(mistake.concepts)
    if failure.verdict == Verdict.COMPILE_ERROR:
        return _at_error(language, failure) or ["punctuation"]
    if fix and (changed := _changed(language, failure.code, fix.code)):
        return list(changed)
    used = extract(language_name, failure.code).concepts
    if failure.verdict == Verdict.LIMIT_EXCEEDED and "loop bounds" in used:
        return ["loop bounds"]
    return ["printing output"] if "presentation error" in failure.feedback.lower() else []


def suspects(task: TaskProfile) -> list[str]:
    """With nothing else to go on, the task's most advanced concepts."""
    order = list(CONCEPTS)
    return sorted(task.concepts, key=lambda c: order.index(c) if c in CONCEPTS else len(order))[-2:]


def concepts_at(language: Language, root: Node, spot: Node) -> list[str]:
    """The concepts of the smallest construct that holds a spot in the code, most particular first."""
    around = [
        (node.end_byte - node.start_byte, name)
        for name, nodes in reversed(uses(language, root).items())
        for node in nodes
        if encloses(node, spot) and name != "punctuation"
    ]
    return list(dict.fromkeys(name for _, name in sorted(around, key=lambda pair: pair[0])))[:2]


def _at_error(language: Language, failure: Submission) -> list[str]:
    root = language.parse(failure.code)
    if root.has_error or not (place := ERROR_LINE.search(failure.feedback)):
        return []
    row = int((place[1] or place[2])[:9]) - 1
    on_line = (
        name for name, nodes in uses(language, root).items() if any(n.start_point.row == row for n in nodes)
    )
    return list(on_line)[-2:]


@lru_cache(maxsize=50_000)
def _changed(language: Language, failing: str, fixed: str) -> tuple[str, ...]:
    wrong, right = tidy(language, failing), tidy(language, fixed)
    if wrong is None or right is None:
        return ()
    roots = language.parse(right), language.parse(wrong)
    spots = list(islice(differences(*roots), MOST_DIFFERENCES + 1))
    if len(spots) > MOST_DIFFERENCES:
        return ()
    sides = (next((root, node) for root, node in zip(roots, pair, strict=True) if node) for pair in spots)
    return _commonest(name for root, node in sides for name in concepts_at(language, root, _core(node)))


def _core(node: Node) -> Node:
    return node.named_children[0] if node.type == "expression_statement" and node.named_children else node


def _commonest(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for name, _ in Counter(names).most_common(MOST_BLAMED))
