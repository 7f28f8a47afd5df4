from dataclasses import replace

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st

from cohortsim.cohort.observation import VERDICTS, Outline
from cohortsim.cohort.play import Play
from cohortsim.curriculum.policies import fixed
from cohortsim.errors import InputError
from cohortsim.prediction.rates import RATES
from cohortsim.v1.events_pb2 import PrototypeBuilt, Record
from tests.cohorts import CHAIN, syllabus

EVERYONE = np.arange(500)
COURSE = syllabus()


def play(course=COURSE, count=500, first=0, **mix):
    return Play(course.model, course.cohort(count, **mix), 0, first + np.arange(count))


def after(tasks, course=COURSE):
    learners = play(course)
    for task in tasks:
        learners.step(EVERYONE, np.full(500, task))
    return learners


def test_a_course_with_no_history_assumes_every_rate():
    assert {name: (rate.value, rate.fitted) for name, rate in COURSE.fit.rates.items()} == {
        name: (pytest.approx(prior.value), False) for name, prior in RATES.items()
    }


def test_the_fit_recovers_the_rates_that_made_a_history():
    truth = {
        "ability_spread": 1.4,
        "give_up": -1,
        "retry_fatigue": -1,
        "think_seconds": 100,
        "mistake_spread": 1,
    }
    course = COURSE.assuming(truth)
    learners, outline, who = play(course), Outline.of(course), EVERYONE
    histories, seen = [PrototypeBuilt() for _ in EVERYONE], learners.seen
    while len(who := who[(seen["passes"] + seen["gave_up"])[who, outline.order[-1]] == 0]):
        learners.step(who, fixed(seen, outline)[who])
        for n in who:
            task, verdict = outline.task_ids[seen["last_task"][n]], VERDICTS[seen["last_verdict"][n]]
            histories[n].records.append(
                Record(task_id=task, verdict=verdict, seconds=seen["last_seconds"][n, 0])
            )
    rates = syllabus(histories=histories).fit.rates
    assert {name: rates[name].value for name in truth} == pytest.approx(truth, rel=0.3)
    assert all(rates[name].fitted for name in truth)
    assert not rates["forgetting"].fitted


def test_options_shift_the_mix():
    weaker, usual, stronger = (play(ability=shift).score(EVERYONE) for shift in (-1, 0, 1))
    assert (weaker < usual).all()
    assert (usual < stronger).all()
    passed = []
    for learners in (play(), play(weak_on=["Loops"])):
        for task in (0, 1):
            learners.step(EVERYONE, np.full(500, task))
        passed.append(learners.seen["passes"].mean(axis=0))
    assert passed[1][1] < passed[0][1] - 0.1
    assert passed[1][0] == pytest.approx(passed[0][0], abs=0.03)


def test_mastery_grows_with_practice_and_fades_without_it():
    levels = [after(list(range(8)) * rounds).mastery(EVERYONE).mean() for rounds in range(4)]
    assert 0 == levels[0] < levels[1] < levels[2] < levels[3] < 1
    forgetful = COURSE.assuming({"forgetting": 0.5})
    assert after([*range(8), *[0] * 200], forgetful).mastery(EVERYONE).mean() < levels[1] / 2


def test_tasks_teach_more_after_their_prerequisites():
    course = syllabus(CHAIN).assuming({"forgetting": 0})
    in_order, backwards = (
        after(order, course).mastery(EVERYONE).mean() for order in (range(8), range(7, -1, -1))
    )
    assert in_order > 1.2 * backwards


def test_learners_give_up_only_after_failing_and_leave_only_after_giving_up():
    learners = play(COURSE.assuming({"drop_out": 0.5, "give_up": 0}))
    left = learners.step(EVERYONE, np.zeros(500, int))
    gave_up, failed = learners.seen["gave_up"][:, 0] == 1, learners.seen["last_verdict"] > 0
    assert 0 < left.sum() < gave_up.sum() < failed.sum()
    assert gave_up[left].all()
    assert failed[gave_up].all()


@given(st.lists(st.integers(0, 7), min_size=1, max_size=12), st.integers(0, 19))
def test_a_learner_does_not_depend_on_the_others(tasks, number):
    many, one = play(count=20), play(count=1, first=number)
    for task in tasks:
        many.step(np.arange(20), (np.arange(20) - number + task) % 8)
        one.step(np.array([0]), np.array([task]))
    assert all((many.seen[name][number] == rows[0]).all() for name, rows in one.seen.items())
    assert 0 <= one.mastery(np.array([0]))[0] <= 1


def test_nobody_does_worse_than_guessing():
    bank = replace(COURSE, fit=syllabus(guess=0.25).fit)
    assert play(bank, ability=-5).score(EVERYONE).mean() == pytest.approx(0.26, abs=0.015)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("reward", ["solved", "gain"])
def test_the_environment_passes_gymnasiums_checks(reward):
    check_env(gymnasium.make("cohortsim/Course-v0", course=COURSE, reward=reward).unwrapped)


def test_the_vector_environment_replaces_finished_learners():
    env = gymnasium.make_vec("cohortsim/Course-v0", 50, course=COURSE, attempts=3, rates={"drop_out": 0})
    first, _ = env.reset(seed=1)
    steps = [env.step(np.zeros(50, int)) for _ in range(5)]
    assert all(seen in env.observation_space for seen, *_ in steps)
    assert [seen["attempts"].sum() for seen, *_ in steps] == [50, 100, 150, 0, 50]
    assert [spent.all() for *_, spent, _ in steps] == [False, False, True, False, False]
    assert (sum(reward for _, reward, *_ in steps[:3]) == (steps[2][0]["passes"][:, 0] > 0)).all()
    assert (steps[0][0]["last_seconds"] != steps[4][0]["last_seconds"]).all()
    assert not first["attempts"].any()
    with pytest.raises(InputError, match="from 0 to 7"):
        env.step(np.full(50, -1))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rates": {"luck": 1}}, "unknown rate 'luck'"),
        ({"rates": {"forgetting": float("nan")}}, "must be from 0 to 0.9"),
        ({"weak_on": ["lops"]}, "no task needs 'lops'; try loops"),
        ({"ability": 9}, "--ability"),
        ({"attempts": 0}, "attempts"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        gymnasium.make("cohortsim/Course-v0", course=COURSE, **options)
