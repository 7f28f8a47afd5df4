"""Gathers what programs are written from: the class's structures, names and mistakes."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from cohortsim.course.model import Course, first_attempts
from cohortsim.digests import digest
from cohortsim.languages import LANGUAGES
from cohortsim.languages.skeletons import fixed_names, skeleton
from cohortsim.refinement.manners import manners_in
from cohortsim.refinement.mining import mine_course
from cohortsim.refinement.mistakes import options
from cohortsim.refinement.privacy import PublicWords
from cohortsim.refinement.structures import MOST_COMPARED, MOST_NAMES, task_materials
from cohortsim.v1.course_pb2 import Submission
from cohortsim.v1.material_events_pb2 import MaterialsGathered, Shares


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
        name: task_materials(task, everything[name], firsts[name], public)
        for name, task in course.tasks.items()
        if task.language in LANGUAGES
    }
    materials = MaterialsGathered(
        tasks=tasks,
        mistakes=mine_course(course, public),
        symptoms=symptoms,
        manners=manners_in(course),
        names=_names_by_role(course, firsts, public),
    )
    typical = [
        (course.tasks[name], s.skeleton)
        for name, task in tasks.items()
        for s in task.structures[:2]
        if not s.HasField("lapse")
    ]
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


def _names_by_role(
    course: Course, firsts: Mapping[str, Sequence[Submission]], public: PublicWords
) -> dict[str, Shares]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for task_id, submissions in firsts.items():
        if language := LANGUAGES.get(course.tasks[task_id].language):
            dictated = fixed_names(course.tasks[task_id])
            for shape in filter(
                None, (skeleton(language, s.code, dictated) for s in submissions[:MOST_COMPARED])
            ):
                for role, name in zip(shape.roles, shape.names, strict=True):
                    if public.cover(language, name):
                        counts[role][name] += 1
    return {
        role: Shares(shares={name: count / names.total() for name, count in names.most_common(MOST_NAMES)})
        for role, names in counts.items()
    }
