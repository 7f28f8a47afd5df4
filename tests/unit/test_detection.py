import math
import random

import pytest

from cohortsim.evaluation.detection import detection_auc, suspicion

STUDENTS = [f"s{number // 5}" for number in range(400)]


def programs(seed, equals=" = "):
    draw = random.Random(seed).choice
    return [f"{draw('abcdefg')}{equals}{draw('abcdefg')} {draw('+-*')} {draw('123')}" for _ in STUDENTS]


def test_samples_of_one_source_cannot_be_told_apart():
    assert detection_auc(*suspicion(programs(1), programs(2), STUDENTS)) == pytest.approx(0.5, abs=0.08)


def test_layout_alone_gives_programs_away():
    assert detection_auc(*suspicion(programs(1, "="), programs(2), STUDENTS)) > 0.99


def test_a_mark_that_only_one_student_has_is_no_help():
    real = [f"{code} # {student}" for code, student in zip(programs(1), STUDENTS, strict=True)]
    simulated = [f"{code} # {student}x" for code, student in zip(programs(2), STUDENTS, strict=True)]
    assert detection_auc(*suspicion(simulated, real, STUDENTS)) == pytest.approx(0.5, abs=0.08)


def test_too_few_students_give_no_figure():
    assert math.isnan(detection_auc(*suspicion(["a"], ["b"], ["s"])))
