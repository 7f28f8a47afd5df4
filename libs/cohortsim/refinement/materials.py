"""Gathers what programs are written from: the class's structures, names and mistakes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from cohortsim.course.model import Course, first_attempts
from cohortsim.course.verdicts import Verdict
from cohortsim.digests import digest
from cohortsim.languages import LANGUAGES
from cohortsim.languages.skeletons import SLOT, Skeleton, fixed_names, skeleton
from cohortsim.languages.trees import tokens
from cohortsim.refinement.manners import manners_in
from cohortsim.refinement.mining import mine_course
from cohortsim.refinement.mistakes import options
from cohortsim.refinement.privacy import PublicWords
from cohortsim.v1.course_pb2 import Submission, Task
from cohortsim.v1.material_events_pb2 import MaterialsGathered, Slot, Structure, TaskMaterials

MOST_STRUCTURES = 60
# A larger class is represented by a sample.
MOST_COMPARED = 400


def gather(course: Course) -> MaterialsGathered:
    public = PublicWords(course)
    everything: dict[str, list[Submission]] = defaultdict(list)
    firsts: dict[str, list[Submission]] = defaultdict(list)
    symptoms: Counter[str] = Counter()
    for student in sorted(course.histories, key=digest):
        history = course.histories[student]
        for submission in history:
            everything[submission.task_id].append(submission)
        for first in first_attempts(history).values():
            firsts[first.task_id].append(first)
        symptoms.update(symptoms_in(history, course))
    tasks = {
        name: _task_materials(task, everything[name], firsts[name], public)
        for name, task in course.tasks.items()
        if task.language in LANGUAGES
    }
    materials = MaterialsGathered(
        tasks=tasks, mistakes=mine_course(course, public), symptoms=symptoms, manners=manners_in(course)
    )
    typical = [(course.tasks[name], s.skeleton) for name, task in tasks.items() for s in task.structures[:2]]
    reach = Counter(
        o.id for task, code in typical for o in options(LANGUAGES[task.language], task, code, materials)
    )
    materials.reach.update({name: count / len(typical) for name, count in reach.items()})
    return materials


def symptoms_in(history: Sequence[Submission], course: Course) -> Counter[str]:
    """On how many tasks the grader's words show a student making each catalogued mistake."""
    shown = {
        (submission.task_id, mistake.id)
        for submission in history
        if submission.feedback and (language := LANGUAGES.get(course.tasks[submission.task_id].language))
        for mistake in language.mistakes
        if mistake.shows_in(submission.feedback)
    }
    return Counter(name for _, name in shown)


@lru_cache(maxsize=20_000)
def phrases(skeleton_text: str) -> frozenset[str]:
    """Pairs of neighbouring tokens, with all names alike."""
    return frozenset(map(" ".join, pairwise(tokens(SLOT.sub("V", skeleton_text)))))


def fingerprint(code: str) -> str:
    return digest(code.strip())[:12]


def _task_materials(
    task: Task, submissions: Sequence[Submission], firsts: Sequence[Submission], public: PublicWords
) -> TaskMaterials:
    language, dictated = LANGUAGES[task.language], fixed_names(task)
    reference = skeleton(language, task.reference_solution, dictated)
    peers = [s for first in firsts[:MOST_COMPARED] if (s := skeleton(language, first.code, dictated))]

    found: dict[str, tuple[Skeleton, str]] = (
        {reference.text: (reference, Verdict.CORRECT)} if reference else {}
    )
    correct = [submission for submission in submissions if submission.verdict == Verdict.CORRECT]
    # Where nobody has solved the task, failing programs are all there is.
    for submission in (correct if correct or reference else submissions)[:MOST_COMPARED]:
        if (shape := skeleton(language, submission.code, dictated)) and public.cover(language, shape.text):
            found.setdefault(shape.text, (shape, submission.verdict))
    likeness = cdist(
        [_by_role(shape) for shape, _ in found.values()],
        [_by_role(peer) for peer in peers],
        scorer=Indel.normalized_similarity,
    )
    structures = [
        Structure(
            skeleton=shape.text,
            slots=[
                Slot(role=role, name=name if public.cover(language, name) else "")
                for role, name in zip(shape.roles, shape.names, strict=True)
            ],
            verdict=verdict,
            centrality=float(row.mean()) if peers else 0.0,
            is_reference=shape is reference,
        )
        for (shape, verdict), row in zip(found.values(), likeness, strict=True)
    ]
    structures.sort(key=lambda structure: (-structure.centrality, structure.skeleton))

    used = Counter(phrase for peer in peers for phrase in phrases(peer.text))
    materials = TaskMaterials(
        structures=structures[:MOST_STRUCTURES],
        phrases={phrase: count / len(peers) for phrase, count in used.items() if count > 1},
        texts=sorted({fingerprint(submission.code) for submission in submissions}),
    )
    for (role, name), count in Counter(
        p for peer in peers for p in zip(peer.roles, peer.names, strict=True)
    ).items():
        if public.cover(language, name):
            materials.names[role].shares[name] = count / len(peers)
    return materials


def _by_role(shape: Skeleton) -> list[str]:
    return [
        shape.roles[int(slot[1])] if (slot := SLOT.fullmatch(token)) else token
        for token in tokens(shape.text)
    ]
