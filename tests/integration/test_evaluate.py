from copy import deepcopy

import pytest

from cohortsim import InputError, evaluate, read_course
from cohortsim.evaluation.protocol import known_tasks
from tests.support import read_rows, real_data


def test_changing_hidden_outcomes_changes_no_prediction(executor, sample, tmp_path):
    course = deepcopy(sample)
    for student in list(course.histories)[6:]:
        del course.histories[student]
    first = evaluate(course, tmp_path / "a")
    fold = next(known_tasks(course))
    tested = {student for student, _ in fold.truth}
    for student in tested:
        for hidden in course.histories[student][len(fold.visible.histories[student]) :]:
            hidden.verdict = "wrong_answer" if hidden.verdict == "correct" else "correct"
            hidden.code = "print('changed')"
    second = evaluate(course, tmp_path / "a2")

    for file in ("results.jsonl", "results-new-tasks.jsonl"):
        before, after = (
            [r for r in read_rows(tmp_path / out / file) if r["student_id"] in tested] for out in ("a", "a2")
        )
        assert before == after
        assert len(before) == len(fold.truth)
    assert first.known_tasks.outcomes != second.known_tasks.outcomes
    rouge = first.known_tasks.programs["cohortsim"]["rouge_l"]
    assert rouge.interval[0] < rouge.value < rouge.interval[1]


def test_short_histories_cannot_be_evaluated(small_course, tmp_path):
    with pytest.raises(InputError, match="no student has attempted 8 tasks"):
        evaluate(read_course(small_course), tmp_path / "out")


@pytest.mark.parametrize("name", ["cpack-c", "newcaledonia-python"])
def test_real_classes_are_predicted_better_than_by_rasch(name, tmp_path):
    done = evaluate(real_data(name), tmp_path, outcomes_only=True)
    known = done.known_tasks
    assert known.outcomes["cohortsim"]["auc"].value >= known.outcomes["rasch"]["auc"].value
    assert known.verdict_mix.distance.value <= 0.08
    assert (
        known.ability_quartiles[0].simulated_pass_rate + 0.2 < known.ability_quartiles[3].simulated_pass_rate
    )
    if name == "cpack-c":
        assert done.new_tasks.verdict_mix_by_group["lab04"].distance.value <= 0.15
