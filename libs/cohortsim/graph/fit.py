"""Builds the class's graph, and every student's prototype against it."""

from collections import Counter
from collections.abc import Sequence

from cohortsim.course.model import Course, accepted_programs
from cohortsim.graph.edges import settle
from cohortsim.graph.extraction import Link, extract, links
from cohortsim.graph.habits import habits
from cohortsim.graph.merging import merge
from cohortsim.graph.profiles import profile
from cohortsim.graph.prototype import prototype, records
from cohortsim.languages.concepts import CONCEPTS
from cohortsim.models.ports import Embedder
from cohortsim.v1.course_pb2 import Submission
from cohortsim.v1.events_pb2 import Concept, GraphFitted, PrototypeBuilt, Record, TaskProfile


def fit_graph(course: Course, embedder: Embedder) -> tuple[GraphFitted, list[PrototypeBuilt]]:
    profiles = _profiles(course, embedder)
    evidence: dict[str, list[Record]] = {}
    votes: Counter[Link] = Counter()
    for student, history in course.histories.items():
        evidence[student] = records(history, course.tasks, profiles)
        for submission, record in zip(history, evidence[student], strict=True):
            seen = extract(course.tasks[submission.task_id].language, submission.code).links
            votes.update(set(links([*record.good, *record.bad], seen)))
    authored = sorted({name for task in profiles.values() for name in task.stated} - CONCEPTS.keys())
    graph = GraphFitted(
        concepts=[
            *(Concept(name=name, description=c.description, level=c.level) for name, c in CONCEPTS.items()),
            *(Concept(name=name, level="algorithm") for name in authored),
        ],
        edges=settle(votes),
        tasks=profiles.values(),
    )
    return graph, [with_habits(s, history, evidence.pop(s), graph) for s, history in course.histories.items()]


def with_habits(
    student: str, history: Sequence[Submission], evidence: Sequence[Record], graph: GraphFitted
) -> PrototypeBuilt:
    built = prototype(student, evidence, graph.edges)
    built.habits.extend(habits(history))
    return built


def _profiles(course: Course, embedder: Embedder) -> dict[str, TaskProfile]:
    aliases = merge((name for task in course.tasks.values() for name in task.concepts), embedder)
    accepted = accepted_programs(course)
    profiles = {name: profile(task, accepted[name], aliases) for name, task in course.tasks.items()}
    meanings = embedder.embed([f"{task.title} {task.statement}" for task in course.tasks.values()])
    for described, meaning in zip(profiles.values(), meanings, strict=True):
        described.meaning.extend(meaning.tolist())
    return profiles
