"""The paper's rivals to prototype mapping (appendix D.2): a random record, a similar one, and a level."""

from collections.abc import Sequence
from statistics import fmean

from cohortsim.course.verdicts import Verdict
from cohortsim.draws import keys, uniform
from cohortsim.models.ports import Embedder
from cohortsim.v1.course_pb2 import Submission, Task
from cohortsim.v1.events_pb2 import Attempt, Mapping, RunStarted


def without_prototype(
    run: RunStarted,
    attempt: Attempt,
    history: Sequence[Submission],
    tasks: dict[str, Task],
    embedder: Embedder,
) -> Mapping:
    recent, mapping = history[-run.past_records :], Mapping()
    if not recent:
        return mapping
    skipped = len(history) - len(recent)
    if run.variant.retrieval == "random":
        luck = uniform(run.seed, "record", keys([attempt.student_id]), keys([f"task {attempt.task_id}"]))
        mapping.records.append(skipped + int(luck[0] * len(recent)))
    elif run.variant.retrieval == "similarity":
        vectors = embedder.embed(
            [tasks[name].statement for name in (attempt.task_id, *(r.task_id for r in recent))]
        )
        mapping.records.append(skipped + int((vectors[1:] * vectors[0]).sum(axis=1).argmax()))
    if run.variant.tells_level:
        mapping.level = 1 + round(4 * fmean(row.verdict == Verdict.CORRECT for row in recent))
    return mapping
