import asyncio
from collections import Counter
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest
from rapidfuzz.distance import Indel

from cohortsim.events.envelope import opened
from cohortsim.events.facts import Facts
from cohortsim.events.sqlite import SqliteLog
from cohortsim.judging.stage import JudgingStage
from cohortsim.languages import LANGUAGES
from cohortsim.languages.skeletons import NAME
from cohortsim.refinement.luck import Luck
from cohortsim.refinement.manners import drawn_manner, manners_in
from cohortsim.refinement.stage import RefinementStage
from cohortsim.runs.roster import seal
from cohortsim.v1.events_pb2 import Attempt, BehaviorsPredicted, Prediction, RunStarted, SolutionsRefined

PYTHON = LANGUAGES["python"]
LEARNERS = [f"learner-{number}" for number in range(30)]


@pytest.fixture(scope="module", params=["with a history", "with none"])
def write(request, sample, executor, tmp_path_factory):
    """Gives the solutions to (learner, verdict) pairs on one task, as retries if `earlier` is given."""
    task_id = list(sample.tasks)[5]
    course = sample if request.param == "with a history" else replace(sample, histories={})
    with closing(SqliteLog(tmp_path_factory.mktemp("learners") / "log.sqlite")) as log:
        snapshot, events = seal(course, "tests")
        scope, facts = replace(snapshot, run="run"), Facts(log)
        run = RunStarted(preset="fast", rounds=3, beam_width=2, threshold=0.9, task_ids=[task_id])
        log.append([*events, scope.event(run)])
        stage = RefinementStage(facts, executor, SimpleNamespace(cast=lambda scope: None))
        for handle in (stage.gather, JudgingStage(facts, executor).check):
            log.append(asyncio.run(handle(scope.event(run), run)))

        def write(verdict, learners=LEARNERS, earlier=None):
            attempts = [
                Attempt(student_id=name, task_id=task_id, prediction=Prediction(verdict=verdict))
                for name in learners
            ]
            for attempt, solution in zip(attempts, earlier or (), strict=False):
                attempt.MergeFrom(Attempt(retry=1, earlier=solution))
            predicted = BehaviorsPredicted(attempts=attempts)
            [event] = asyncio.run(stage.refine(scope.event(predicted), predicted))
            return [attempt.solution for attempt in opened(event, SolutionsRefined).attempts]

        yield write


def test_learners_differ_and_do_not_depend_on_their_batch(write):
    together = write("wrong_answer")
    assert len({"".join(solution.code.split()) for solution in together}) > len(LEARNERS) / 2
    assert [write("wrong_answer", [name])[0] for name in LEARNERS[:5]] == together[:5]


def test_a_retry_mends_the_earlier_program(write):
    failed = write("wrong_answer")
    for before, after in zip(failed, write("correct", earlier=failed), strict=True):
        assert after.intended == "correct"
        assert 0.7 < Indel.normalized_similarity(before.code, after.code) < 1
        assert len(set(NAME.findall(after.code)) - set(NAME.findall(before.code))) <= 2


def test_a_retry_that_fails_keeps_or_replaces_the_mistake(write):
    failed = write("wrong_answer")
    pairs = list(zip(failed, write("wrong_answer", earlier=failed), strict=True))
    assert {before.code == after.code for before, after in pairs} == {True, False}
    assert min(Indel.normalized_similarity(before.code, after.code) for before, after in pairs) > 0.6


def test_drawn_manners_follow_the_class_without_copying_it(sample):
    real = list(manners_in(sample))
    drawn = [drawn_manner(PYTHON, real, Luck(0, number)) for number in range(400)]
    [(usual, count)] = Counter(manner.indent for manner in real).most_common(1)
    assert sum(m.indent == usual for m in drawn) / len(drawn) == pytest.approx(count / len(real), abs=0.1)
    assert len({str(manner) for manner in drawn}) > 3 * len(real)


def test_many_learners_share_few_executions(write):
    solutions = write("wrong_answer", [f"learner-{number}" for number in range(1000)])
    texts = {"".join(solution.code.split()) for solution in solutions}
    assert len({solution.program for solution in solutions}) < len(texts) / 3
