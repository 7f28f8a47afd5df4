"""Every way in which a skeleton could go wrong: from the catalogue, and from what the class has done."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import lru_cache

from tree_sitter import Node

from cohortsim.course.verdicts import Verdict
from cohortsim.languages.language import Language
from cohortsim.languages.skeletons import tidy
from cohortsim.languages.trees import Edit, edited, walk
from cohortsim.refinement.likeness import phrases
from cohortsim.refinement.patterns import apply
from cohortsim.v1.course_pb2 import Task
from cohortsim.v1.material_events_pb2 import MaterialsGathered

# What one student's sighting adds to a mistake's weight, on this task and on another.
SEEN_HERE, SEEN_ELSEWHERE = 6.0, 0.2
TYPICAL, MOST_SITES = 100.0, 6


@dataclass(frozen=True, eq=False)
class Option:
    """One mistake, and the places where it could be made."""

    id: str
    verdict: str
    weight: float
    concepts: tuple[str, ...]
    sites: list[list[Edit]]
    says: str = ""


def options(language: Language, task: Task, skeleton: str, materials: MaterialsGathered) -> list[Option]:
    root = language.parse(skeleton)
    return [
        o for o in (*_catalogued(language, task, root, materials), *_mined(task, root, materials)) if o.sites
    ]


def by_site(option: Option, skeleton: str, usual: Mapping[str, float]) -> Iterator[Option]:
    """Shares its weight among its sites. A program that stays like the class's attempts is the likelier."""
    sites = option.sites[:: -(-len(option.sites) // MOST_SITES)]
    for site in sites:
        change = _typicality(edited(skeleton, site), usual) - _typicality(skeleton, usual)
        yield replace(option, weight=option.weight / len(sites) * math.exp(TYPICAL * change), sites=[site])


def _typicality(skeleton: str, usual: Mapping[str, float]) -> float:
    """Dice's coefficient between its phrases and an average attempt's."""
    own = phrases(skeleton)
    return 2 * math.fsum(usual.get(phrase, 0.0) for phrase in own) / (len(own) + sum(usual.values()) + 1)


@lru_cache(maxsize=20_000)
def commit(language: Language, skeleton: str, option: Option, site: int) -> str:
    """The skeleton with the mistake in it."""
    wrong = edited(skeleton, option.sites[site])
    # The grammar forgives some slips of punctuation, and printing afresh would hide or mend them.
    is_slip = option.verdict == Verdict.COMPILE_ERROR and "punctuation" in option.concepts
    return wrong if is_slip else tidy(language, wrong) or wrong


def _catalogued(language: Language, task: Task, root: Node, materials: MaterialsGathered) -> Iterator[Option]:
    for known in language.mistakes:
        if known.flags.search(" ".join(task.compile_flags)):
            weight = known.weight + _rate(materials.symptoms.get(known.id, 0), known.id, materials)
            yield Option(known.id, known.verdict, weight, known.concepts, list(known.sites(root)), known.says)


def _mined(task: Task, root: Node, materials: MaterialsGathered) -> Iterator[Option]:
    by_kind: dict[str, list[Node]] = defaultdict(list)
    for node in walk(root):
        by_kind[node.type].append(node)
    for mistake in materials.mistakes:
        if mistake.language != task.language:
            continue
        edits = apply(mistake.right, mistake.wrong, by_kind[mistake.right.kind])
        if sites := [[edit] for edit in edits if edit.text or _has_company(root, edit)]:
            weights: dict[str, float] = defaultdict(float)
            for seen in mistake.sightings:
                here = seen.task_id == task.task_id
                weights[seen.verdict] += (
                    SEEN_HERE * seen.students if here else _rate(seen.students, mistake.id, materials)
                )
            verdict = max(weights, key=weights.__getitem__)
            yield Option(mistake.id, verdict, weights[verdict], tuple(mistake.concepts), sites)


def _rate(sightings: int, mistake: str, materials: MaterialsGathered) -> float:
    """Ten sightings of a mistake that few tasks allow say more than ten of one that all do."""
    return SEEN_ELSEWHERE * sightings / (materials.reach.get(mistake, 0.0) + 0.2)


def _has_company(root: Node, deletion: Edit) -> bool:
    """Deleting the whole body of a loop or a branch is not a mistake that people make."""
    node = root.named_descendant_for_byte_range(deletion.start, deletion.end)
    while node and node.parent and node.parent.byte_range == node.byte_range:
        node = node.parent
    if node is None or node.parent is None:
        return False
    in_block = (
        node.parent.type in ("module", "block", "compound_statement") and node.parent.named_child_count > 1
    )
    return in_block or node.type.endswith("clause")


def first_change(right: str, wrong: str) -> str:
    return next(_changes(right, wrong), "Misplaces a line")


@lru_cache(maxsize=20_000)
def in_words(right: str, wrong: str) -> str:
    """Of several changes, the first need not be the harmful one, so it says that there are more."""
    more = sum(1 for _ in _changes(right, wrong)) - 1
    rest = f", and differs from a correct program in {more} more place{'s' * (more > 1)}" if more > 0 else ""
    return f"{first_change(right, wrong)}{rest}."


def _changes(right: str, wrong: str) -> Iterator[str]:
    ours, theirs = ([line.strip() for line in code.splitlines() if line.strip()] for code in (right, wrong))
    for change, i, _, j, _ in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        if change == "delete":
            yield f"Leaves out `{ours[i]}`"
        elif change == "replace":
            yield f"Writes `{theirs[j]}` instead of `{ours[i]}`"
        elif change == "insert":
            yield f"Adds `{theirs[j]}`"
