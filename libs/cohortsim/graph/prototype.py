"""Step 4: a student's records, and from them their overall mastery of each concept."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from cohortsim.course.model import later_fixes
from cohortsim.course.verdicts import Verdict
from cohortsim.graph.blame import blame, suspects
from cohortsim.graph.extraction import extract, foremost
from cohortsim.v1.course_pb2 import Submission, Task
from cohortsim.v1.events_pb2 import Edge, Mastery, PrototypeBuilt, Record, TaskProfile

# What evidence keeps of its weight each time that the concept comes up again.
RECENCY = 0.9
LEVEL_WORDS = ((0.88, "Secure"), (0.75, "Mostly secure"), (0.55, "Shaky"), (0.0, "Weak"))


def records(
    history: Sequence[Submission], tasks: Mapping[str, Task], profiles: Mapping[str, TaskProfile]
) -> list[Record]:
    built = []
    for submission, fix, seconds in zip(history, later_fixes(history), _gaps(history), strict=True):
        language, task = tasks[submission.task_id].language, profiles[submission.task_id]
        failed = submission.verdict != Verdict.CORRECT
        blamed = blame(language, submission, fix) if failed else []
        bad = blamed or (suspects(task) if failed else [])
        concepts = foremost([*bad, *task.stated], extract(language, submission.code).concepts)
        good = [concept for concept in concepts if concept not in bad]
        built.append(
            Record(
                task_id=submission.task_id,
                verdict=submission.verdict,
                good=good,
                bad=bad,
                unexplained=failed and not blamed,
                seconds=seconds,
            )
        )
    return built


def prototype(student_id: str, evidence: Sequence[Record], edges: Iterable[Edge]) -> PrototypeBuilt:
    """`edges` are the class's; the student's graph has those between concepts that they have met."""
    libraries: dict[str, list[tuple[bool, float]]] = defaultdict(list)
    tries: Counter[str] = Counter()
    for record in evidence:
        tries[record.task_id] += 1
        for concept in (*record.good, *record.bad):
            # Twenty retries of one task are not twenty pieces of evidence.
            libraries[concept].append((concept in record.good, 1 / tries[record.task_id]))
    return PrototypeBuilt(
        student_id=student_id,
        records=evidence,
        mastery=[_mastery(concept, libraries[concept]) for concept in sorted(libraries)],
        edges=[edge for edge in edges if edge.source in libraries and edge.target in libraries],
    )


def _gaps(history: Sequence[Submission]) -> list[float]:
    times = [datetime.fromisoformat(row.timestamp).timestamp() if row.timestamp else None for row in history]
    return [now - last if now and last else 0.0 for last, now in zip([None, *times], times, strict=False)]


def _mastery(concept: str, library: Sequence[tuple[bool, float]]) -> Mastery:
    right = seen = 0.0
    for good, weight in library:
        right = right * RECENCY**weight + weight * good
        seen = seen * RECENCY**weight + weight
    level = (right + 0.75) / (seen + 1)
    successes = sum(good for good, _ in library)
    word = next(word for floor, word in LEVEL_WORDS if level >= floor) if len(library) > 1 else "Barely seen"
    latest = "" if library[-1][0] else ", and wrong in the latest"
    summary = f"{word}: right in {successes} of {len(library)} submissions{latest}."
    return Mastery(
        concept=concept, good=successes, bad=len(library) - successes, level=level, summary=summary
    )
