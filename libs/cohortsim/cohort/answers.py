"""`simulate --learners` on a question bank. Nothing is written or run, so it needs no log."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from cohortsim.cohort.banks import choice
from cohortsim.cohort.syllabus import Syllabus
from cohortsim.course.verdicts import Verdict
from cohortsim.draws import keys, uniform
from cohortsim.errors import InputError
from cohortsim.prediction.population import draw, learner_name
from cohortsim.report.outputs import Finished
from cohortsim.report.summary import summary_of
from cohortsim.runs.cohorts import check_size
from cohortsim.runs.plan import checked_seed
from cohortsim.runs.run import Setbacks
from cohortsim.v1.events_pb2 import Cohort, Judgement, RunStarted

LEARNERS_AT_ONCE = 100


def answer(bank: Syllabus, cohort: Cohort, question_ids: Sequence[str] | None, seed: int) -> Finished:
    wanted = sorted(set(bank.questions if question_ids is None else question_ids))
    if unknown := [name for name in wanted if name not in bank.questions]:
        raise InputError(f"--tasks: unknown question {unknown[0]!r}")
    check_size(cohort, wanted)
    rows = partial(_answers, bank, cohort, wanted, checked_seed(seed))
    return Finished(
        summary_of(bank.name, RunStarted(preset="fast", seed=seed), bank.fit, rows()), rows, Setbacks()
    )


def _answers(bank: Syllabus, cohort: Cohort, wanted: Sequence[str], seed: int) -> Iterator[Judgement]:
    model, tasks = bank.model, np.array([bank.model.tasks[name] for name in wanted])
    for first in range(0, cohort.learners, LEARNERS_AT_ONCE):
        numbers = np.arange(first, min(first + LEARNERS_AT_ONCE, cohort.learners))
        names = list(map(learner_name, numbers.tolist()))
        who, place = np.divmod(np.arange(len(names) * len(tasks)), len(tasks))
        counters = keys(names)[who], model.keys[tasks[place]]
        chances = draw(model, cohort, seed, numbers).predict(who, tasks[place]).round(4)
        columns = (
            who,
            place,
            chances,
            uniform(seed, "pass", *counters) < chances,
            uniform(seed, "choice", *counters),
        )
        for learner, at, chance, passed, luck in zip(*(column.tolist() for column in columns), strict=True):
            question, verdict = (
                bank.questions[wanted[at]],
                Verdict.CORRECT if passed else Verdict.WRONG_ANSWER,
            )
            chosen = choice(question, passed, luck)
            yield Judgement(
                student_id=names[learner],
                task_id=question.question_id,
                p_correct=chance,
                verdict=verdict,
                sampled_verdict=verdict,
                choice=chosen,
                behavior=("Answers rightly" if passed else "Answers wrongly")
                + ("." if chosen is None else f": {question.options[chosen]}"),
                concepts=question.skills,
                note="No code: it is a question.",
            )
