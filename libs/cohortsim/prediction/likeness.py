"""What tasks have in common, so that like tasks can share their evidence."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np

from cohortsim.draws import Floats
from cohortsim.prediction.episodes import Indices
from cohortsim.v1.course_pb2 import Task
from cohortsim.v1.events_pb2 import TaskProfile

# Prior variances of a task's difficulty, as shares of one episode's own.
COURSE, GROUP, MEANING, CONCEPTS, SIZE = 0.01, 0.03, 0.1, 0.005, 0.003
# The same, for how one student's strength varies between tasks.
TOPIC_MEANING, TOPIC_CONCEPTS, TOPICS = 0.14, 0.03, 24
# Before any evidence: one standard deviation more of tokens, branches, statement, tests, attempts.
SIZE_SLOPES = (-0.01, -0.1, -0.03, -0.05, 0.1)


@dataclass(frozen=True)
class Likeness:
    """Each has a row for each task."""

    features: Floats
    # Its effect before any evidence, in standard deviations of an episode.
    prior: Floats
    topics: Floats


def likeness(
    tasks: Sequence[Task], profiles: Sequence[TaskProfile], needs: Floats, attempts: Indices
) -> Likeness:
    meaning = directions(np.array([profile.meaning for profile in profiles]))
    # With no reference, only a solved task shows its concepts and size, and that must not count as ease.
    seen = np.array([[p.tokens > 0 or len(t.concepts) > 0] for t, p in zip(tasks, profiles, strict=True)])
    concepts = directions(needs * seen)
    counts = [
        (profile.tokens, profile.decisions + (profile.tokens > 0) / 100, len(task.statement), len(task.tests))
        for task, profile in zip(tasks, profiles, strict=True)
    ]
    sizes = np.column_stack([_standard(np.log1p(column)) for column in (*np.array(counts).T, attempts)])
    shared = [name for name, count in Counter(task.group for task in tasks).items() if 1 < count < len(tasks)]
    groups = np.array([[task.group == name for name in shared] for task in tasks])
    blocks = (
        (np.ones((len(tasks), 1)), COURSE),
        (groups, GROUP),
        (meaning, MEANING),
        (concepts, CONCEPTS),
        (sizes, SIZE),
    )
    axes, lengths, _ = np.linalg.svd(
        np.hstack([sqrt(TOPIC_MEANING) * meaning, sqrt(TOPIC_CONCEPTS) * concepts]), full_matrices=False
    )
    return Likeness(
        np.hstack([sqrt(variance) * block for block, variance in blocks]),
        sizes @ np.array(SIZE_SLOPES),
        (axes * lengths)[:, :TOPICS],
    )


def directions(vectors: Floats, centre: Floats | None = None) -> Floats:
    """Which way each row lies from the centre. A row of zeros is unknown, and stays so."""
    known = vectors.any(axis=1, keepdims=True)
    away = known * (vectors - (mean_of_known(vectors) if centre is None else centre))
    return np.asarray(away / np.maximum(np.sqrt((away**2).sum(axis=1, keepdims=True)), 1e-3))


def mean_of_known(vectors: Floats) -> Floats:
    return np.asarray(vectors.sum(axis=0) / max(1, vectors.any(axis=1).sum()))


def _standard(sizes: Floats) -> Floats:
    known = sizes[sizes > 0]
    # The floor keeps a course of like-sized tasks from making much of small differences.
    return np.where(sizes > 0, (sizes - known.mean()) / max(known.std(), 0.4), 0) if len(known) else sizes
