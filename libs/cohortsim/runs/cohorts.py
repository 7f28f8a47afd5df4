"""What defines a synthetic cohort, and the attempts that it makes."""

from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from itertools import product

from cohortsim.course.model import plain_name
from cohortsim.errors import InputError
from cohortsim.prediction.population import learner_name
from cohortsim.v1.events_pb2 import AttemptsRequested, Cohort

MOST_LEARNERS, MOST_ATTEMPTS, MOST_SHIFT = 1_000_000, 10_000_000, 5


def cohort_of(learners: int, ability: float = 0.0, weak_on: Iterable[str] = ()) -> Cohort:
    if not 1 <= learners <= MOST_LEARNERS:
        raise InputError(f"--learners: must be from 1 to {MOST_LEARNERS:,}")
    if not abs(ability) <= MOST_SHIFT:
        raise InputError(f"--ability: must be from -{MOST_SHIFT} to {MOST_SHIFT} standard deviations")
    names = [weak_on] if isinstance(weak_on, str) else weak_on
    return Cohort(learners=learners, ability=ability, weak_on=sorted(set(map(plain_name, names))))


def check_concepts(cohort: Cohort, needed: Collection[str]) -> None:
    """`needed` holds the concepts that some task needs."""
    known = sorted(set(map(plain_name, needed)))
    for name in cohort.weak_on:
        if name not in known:
            offered = get_close_matches(name, known, 5) or known[:50]
            raise InputError(f"--weak-on: no task needs {name[:200]!r}; try {', '.join(offered) or 'none'}")


def check_size(cohort: Cohort, task_ids: Collection[str]) -> None:
    if cohort.learners * len(task_ids) > MOST_ATTEMPTS:
        raise InputError(f"a run may have {MOST_ATTEMPTS:,} attempts at most; narrow it with --tasks")


def cohort_batches(cohort: Cohort, task_ids: Sequence[str], size: int) -> list[AttemptsRequested]:
    """Every learner attempts every task once, in the order of the results."""
    check_size(cohort, task_ids)
    batches: list[AttemptsRequested] = []
    for number, (name, task) in enumerate(
        product(map(learner_name, range(cohort.learners)), sorted(task_ids))
    ):
        if number % size == 0:
            batches.append(AttemptsRequested())
        batches[-1].attempts.add(student_id=name, task_id=task)
    return batches
