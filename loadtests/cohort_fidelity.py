"""Fitted on two thirds of the students, is a synthetic cohort as near to the rest as those two thirds are?

python -m loadtests.cohort_fidelity COURSE
"""

import sys
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cohortsim.cohort.observation import Outline
from cohortsim.cohort.play import Play
from cohortsim.cohort.syllabus import fit_syllabus
from cohortsim.course.reader import read_course
from cohortsim.curriculum.policies import fixed

LEARNERS, RESAMPLES, FEWEST_TASKS = 4000, 1000, 8
UNSOLVED, UNTRIED = 0, -1


class Gap(NamedTuple):
    """Distances from the held-out third. The interval is the real distance's, over both groups' students."""

    synthetic: float
    real: float
    low: float
    high: float


def real_tries(course, students):
    """By student and task: the attempt that solved it."""
    tries = np.full((len(students), len(course.tasks)), UNTRIED)
    for row, student in zip(tries, students, strict=True):
        for column, task in enumerate(course.tasks):
            if passes := [s.verdict == "correct" for s in course.histories[student] if s.task_id == task]:
                row[column] = passes.index(True) + 1 if any(passes) else UNSOLVED
    return tries


def synthetic_tries(syllabus):
    """Once through the course in order. Each retries until they pass or give up, and may drop out."""
    outline, who = Outline.of(syllabus), np.arange(LEARNERS)
    play = Play(syllabus.model, syllabus.cohort(LEARNERS), 0, who)
    seen = play.seen
    while len(who):
        task = fixed(seen, outline)[who]
        going = (seen["passes"][who, task] + seen["gave_up"][who, task]) == 0
        who = who[going][~play.step(who[going], task[going])]
    return np.where(seen["attempts"], seen["attempts"] * seen["passes"], UNTRIED)


def pass_rates(tries):
    return (tries == 1).sum(axis=0) / np.maximum((tries != UNTRIED).sum(axis=0), 1)


def attempts_to_solve(tries):
    return np.maximum(tries, 0).sum(axis=0) / np.maximum((tries > 0).sum(axis=0), 1)


def attempt_shares(tries):
    """Never solved, and solved at attempt 1, 2, 3, 4, or later."""
    return np.bincount(np.minimum(tries[tries != UNTRIED], 5), minlength=6) / (tries != UNTRIED).sum()


def ability_spread(tries):
    """The standard deviation of students' first-attempt pass rates."""
    return pass_rates(tries[(tries != UNTRIED).sum(axis=1) >= FEWEST_TASKS].T).std()


MEASURES = pass_rates, attempts_to_solve, attempt_shares, ability_spread


def gaps(course, fold):
    students, random = list(course.histories), np.random.default_rng(0)
    hidden = students[fold::3]
    shown = [student for student in students if student not in hidden]
    syllabus = fit_syllabus(replace(course, histories={s: course.histories[s] for s in shown}))
    ours, theirs, truth = synthetic_tries(syllabus), real_tries(course, shown), real_tries(course, hidden)
    resamples = [[random.choice(rows, len(rows)) for rows in (theirs, truth)] for _ in range(RESAMPLES)]
    found = {}
    for measure in MEASURES:
        synthetic, real, *others = (
            np.abs(measure(a) - measure(b)).mean() for a, b in [(ours, truth), (theirs, truth), *resamples]
        )
        # Resampling inflates a distance, so the interval is moved back to centre on the real one.
        low, high = np.quantile(others, [0.025, 0.975]) + real - np.median(others)
        found[measure.__name__] = Gap(synthetic, real, max(0, low), high)
    return found


if __name__ == "__main__":
    whole = read_course(sys.argv[1])
    for third in range(3):
        for name, gap in gaps(whole, third).items():
            verdict = "as near" if gap.synthetic <= gap.high else "FARTHER"
            print(
                f"third {third}  {name:18}",
                "synthetic {:.3f}  real {:.3f} ({:.3f} to {:.3f})".format(*gap),
                verdict,
            )
