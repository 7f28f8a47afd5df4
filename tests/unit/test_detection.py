import math
import random

import pytest

from cohortsim.evaluation.detection import detection_auc, suspicion

STUDENTS = [f"s{number // 5}" for number in range(400)]
ONE_FOLD = [0] * len(STUDENTS)


def programs(seed, equals=" = "):
    draw = random.Random(seed).choice
    return [f"{draw('abcdefg')}{equals}{draw('abcdefg')} {draw('+-*')} {draw('123')}" for _ in STUDENTS]


def test_samples_of_one_source_cannot_be_told_apart():
    assert detection_auc(*suspicion(programs(1), programs(2), STUDENTS, ONE_FOLD)) == pytest.approx(
        0.5, abs=0.08
    )


def test_layout_alone_gives_programs_away():
    assert detection_auc(*suspicion(programs(1, "="), programs(2), STUDENTS, ONE_FOLD)) > 0.99


def test_a_mark_that_only_one_student_has_is_no_help():
    real = [f"{code} # {student}" for code, student in zip(programs(1), STUDENTS, strict=True)]
    simulated = [f"{code} # {student}x" for code, student in zip(programs(2), STUDENTS, strict=True)]
    assert detection_auc(*suspicion(simulated, real, STUDENTS, ONE_FOLD)) == pytest.approx(0.5, abs=0.08)


def test_too_few_students_give_no_figure():
    assert math.isnan(detection_auc(*suspicion(["a"], ["b"], ["s"], [0])))


def test_borrowing_from_another_fold_does_not_pass_for_real():
    real = [f"{code} # note{number}" for number, code in enumerate(programs(1))]
    borrowed, folds = real[200:] + real[:200], [0] * 200 + [1] * 200
    assert detection_auc(*suspicion(borrowed, real, STUDENTS, ONE_FOLD)) < 0.3
    assert detection_auc(*suspicion(borrowed, real, STUDENTS, folds)) == pytest.approx(0.5, abs=0.08)
