import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from cohortsim.course.verdicts import FAILURES
from cohortsim.draws import keys, uniform
from cohortsim.judging import metrics
from cohortsim.prediction.evidence import Evidence
from cohortsim.prediction.fit import fit_course
from cohortsim.prediction.model import Model
from cohortsim.prediction.regression import sigmoid
from cohortsim.report.summary import pass_rate_interval
from cohortsim.v1.events_pb2 import Concept, GraphFitted, PrototypeBuilt, Record, TaskProfile
from tests.support import task

TASKS = 20
RANDOM = np.random.default_rng(0)
ABILITY, EASINESS = RANDOM.normal(size=300), RANDOM.normal(size=TASKS)
TRUTH = sigmoid(ABILITY[:, None] + EASINESS)


def student(*verdicts, slip="loops"):
    def record(number, verdict):
        bad = [] if verdict == "correct" else [slip]
        return Record(
            task_id=str(number), verdict=verdict, good=sorted({"loops", "strings"} - {*bad}), bad=bad
        )

    return PrototypeBuilt(records=[record(*pair) for pair in enumerate(verdicts)])


CLASS = [
    student(
        *np.where(RANDOM.random(TASKS) < chances, "correct", RANDOM.choice(FAILURES[:2], TASKS))[
            : 10 + n % 11
        ]
    )
    for n, chances in enumerate(TRUTH)
]


def fitted(prototypes=CLASS, **new_task):
    profiles = [TaskProfile(task_id=str(n), concepts=["loops"], tokens=50) for n in range(TASKS + 1)]
    graph = GraphFitted(concepts=[Concept(name="loops"), Concept(name="strings")], tasks=profiles)
    return fit_course(
        graph, {str(n): task(**new_task if n == TASKS else {}) for n in range(TASKS + 1)}, prototypes
    )


def learners(fit, prototypes):
    return Evidence(Model.of(fit), prototypes).learners()


def chance(fit, prototype, task_number=15):
    return learners(fit, [prototype]).predict(np.array([0]), np.array([task_number]))[0]


@pytest.fixture(scope="module")
def fit():
    return fitted()


def test_chances_are_calibrated_on_unseen_attempts(fit):
    who, what = np.nonzero(np.arange(TASKS) >= 10 + np.arange(300)[:, None] % 11)
    chances = learners(fit, CLASS).predict(who, what)
    assert metrics.calibration_error(chances, TRUTH[who, what]) < 0.04
    assert np.corrcoef(chances, TRUTH[who, what])[0, 1] > 0.8


def test_a_short_history_says_little(fit):
    blank, once, often = (chance(fit, student(*["correct"] * count)) for count in (0, 1, 10))
    assert blank < once < often
    assert once - blank < (often - blank) / 2


def test_slips_on_the_tasks_own_concepts_count_for_more(fit):
    verdicts = ["wrong_answer"] * 4
    assert chance(fit, student(*verdicts, slip="loops")) < chance(fit, student(*verdicts, slip="strings"))


def test_students_fail_in_their_own_way(fit):
    state = learners(fit, [student(*["compile_error"] * 8), student(*["wrong_answer"] * 8)])
    mixes = state.failure_mix(np.arange(2), np.array([15, 15]))
    assert mixes[0, FAILURES.index("compile_error")] > 0.75 > 0.25 > mixes[1, FAILURES.index("compile_error")]


def test_a_new_task_is_uncertain_and_follows_its_author(fit):
    assert fit.tasks[TASKS].first_attempts == 0
    assert fit.tasks[TASKS].error > 3 * fit.tasks[0].error
    assert sigmoid(fitted(difficulty=0.9).tasks[TASKS].easiness) == pytest.approx(0.1)


@pytest.mark.parametrize("prototypes", [[student()], [student("correct")], [student("incorrect")] * 3])
def test_the_smallest_histories_still_give_chances(prototypes):
    assert 0.05 < chance(fitted(prototypes), prototypes[0]) < 0.95


def test_an_interval_covers_luck_and_doubt():
    assert pass_rate_interval([0.5], 0.1) == (0, 1)
    sure, unsure = (pass_rate_interval([0.5] * 400, error) for error in (0.0, 1.0))
    assert sure == pytest.approx((0.45, 0.55), abs=0.01)
    assert unsure == pytest.approx((0.12, 0.88), abs=0.03)


@given(st.lists(st.text(alphabet="abc", max_size=6), min_size=1, unique=True), st.integers(0, 99))
def test_a_draw_does_not_depend_on_its_batch(names, seed):
    together = uniform(seed, "pass", keys(names))
    assert list(together) == [uniform(seed, "pass", keys([name]))[0] for name in names]
    assert ((together > 0) & (together < 1)).all()


@given(st.lists(st.tuples(st.sampled_from([0.1, 0.5, 0.7]), st.booleans()), max_size=30))
def test_auc_agrees_with_scikit_learn(pairs):
    chances, passed = np.array([*pairs, (0.5, True), (0.5, False)]).T
    assert metrics.auc(chances, passed) == pytest.approx(roc_auc_score(passed, chances))


def test_metrics_on_worked_examples():
    assert metrics.rouge_l(list("abcd"), list("axc")) == pytest.approx(4 / 7)
    assert metrics.bleu_4("a = b + c", "a=b+c") == pytest.approx(1)
    assert metrics.mix_distance(np.array(["correct", "failing"]), np.array(["correct"] * 2)) == 0.5
    assert metrics.pass_rate_error(np.array([0.5, 0.5, 0.2]), np.array([1, 0, 1]), np.array([0, 0, 2])) == 0.4
