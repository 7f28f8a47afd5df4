"""Mines mistakes from failing programs and the same student's later fixes."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice

from tree_sitter import Node

from cohortsim.course.model import Course, later_fixes
from cohortsim.digests import digest
from cohortsim.graph.blame import concepts_at
from cohortsim.languages import LANGUAGES
from cohortsim.languages.language import Language
from cohortsim.languages.skeletons import fixed_names, skeleton, tidy
from cohortsim.languages.trees import differences, is_token, text
from cohortsim.refinement.patterns import generalise, literal_text
from cohortsim.refinement.privacy import PublicWords
from cohortsim.v1.course_pb2 import Submission, Task
from cohortsim.v1.material_events_pb2 import MinedMistake, Sighting

# With more differences than this, it is unclear which one was the mistake.
MOST_DIFFERENCES = 3
LARGEST_PATTERN = 40
MOST_MISTAKES = 2000


def mine_course(course: Course, public: PublicWords) -> list[MinedMistake]:
    mistakes: dict[str, MinedMistake] = {}
    sightings: dict[str, Counter[tuple[str, str]]] = {}
    for history in course.histories.values():
        own = {(m.id, s.task_id, s.verdict): m for s, m in mine_history(history, course.tasks)}
        for (name, task_id, verdict), mistake in own.items():
            mistakes.setdefault(name, mistake)
            sightings.setdefault(name, Counter())[task_id, verdict] += 1
    mined = []
    for name in sorted(mistakes, key=lambda name: (-sightings[name].total(), name)):
        mistake = mistakes[name]
        if public.cover(LANGUAGES[mistake.language], f"{literal_text(mistake.right)} {mistake.wrong}"):
            seen = [
                Sighting(task_id=t, verdict=v, students=n) for (t, v), n in sorted(sightings[name].items())
            ]
            mined.append(MinedMistake(sightings=seen))
            mined[-1].MergeFrom(mistake)
    return mined[:MOST_MISTAKES]


def mine_history(
    history: Sequence[Submission], tasks: Mapping[str, Task]
) -> Iterator[tuple[Submission, MinedMistake]]:
    for failure, fix in zip(history, later_fixes(history), strict=True):
        task = tasks[failure.task_id]
        if fix and task.language in LANGUAGES:
            for mistake in _mine_pair(LANGUAGES[task.language], failure.code, fix.code, fixed_names(task)):
                yield failure, mistake


@lru_cache(maxsize=50_000)
def _mine_pair(language: Language, failing: str, fixed: str, dictated: frozenset[str]) -> list[MinedMistake]:
    right, wrong = tidy(language, fixed), tidy(language, failing)
    if right is None or wrong is None:
        return []
    root = language.parse(right)
    spots = list(islice(differences(root, language.parse(wrong)), MOST_DIFFERENCES + 1))
    if len(spots) > MOST_DIFFERENCES:
        return []
    variables = {
        name for code in (fixed, failing) if (s := skeleton(language, code, dictated)) for name in s.names
    }
    mined = []
    for ours, theirs in spots:
        if (
            ours
            and (spot := _in_context(ours, theirs))
            and (general := generalise(*spot[:2], variables, spot[2]))
        ):
            pattern, template = general
            name = f"mined-{digest(language.name, pattern, template)[:12]}"
            concepts = concepts_at(language, root, ours)
            mined.append(
                MinedMistake(
                    id=name, language=language.name, right=pattern, wrong=template, concepts=concepts
                )
            )
    return mined


def _in_context(right: Node, wrong: Node | None) -> tuple[Node, Node | None, int] | None:
    """Widen a difference to its parent, so that `0` for `1` does not match every 1. Keep it on one line."""
    if right.descendant_count > LARGEST_PATTERN:
        return None
    if wrong is None:
        return (right, None, 0) if right.type.endswith(("statement", "clause")) else None
    if "\n" in text(right) + text(wrong):
        return None
    stands_alone = right.type.endswith("statement") or (right.type == wrong.type and not is_token(right))
    if stands_alone or not (right.parent and wrong.parent):
        return right, wrong, 0
    if "\n" not in text(right.parent) + text(wrong.parent):
        return right.parent, wrong.parent, 0
    place = right.parent.children.index(right)
    on_first_line = right.start_point.row == right.parent.start_point.row
    return (
        (right.parent, wrong.parent, place + 1)
        if on_first_line and wrong.parent.children.index(wrong) == place
        else None
    )
