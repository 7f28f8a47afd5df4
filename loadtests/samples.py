"""Held-out samples of real courses, small enough for a slow model."""

from collections import Counter
from dataclasses import replace

from cohortsim import read_course
from cohortsim.evaluation.protocol import splits


def first_fold(folder, students=None, tasks=None, targets=None):
    """The first split: its first few students, on its most attempted tasks, in order of id."""
    split = splits(read_course(folder))[0][0]
    who = sorted({student for student, _ in split.truth})[:students]
    what = dict(Counter(task for _, task in sorted(split.truth)).most_common(tasks))
    kept = [target for target in sorted(split.truth) if target.student_id in who and target.task_id in what]
    return replace(split, truth={target: split.truth[target] for target in kept[:targets]})
