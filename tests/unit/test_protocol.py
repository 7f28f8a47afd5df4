from dataclasses import replace

from cohortsim.course.model import first_attempts
from cohortsim.evaluation.protocol import known_tasks, new_tasks


def test_a_tested_student_keeps_only_what_came_before_the_cut(sample):
    tested = []
    for split in known_tasks(sample):
        students = {student for student, _ in split.truth}
        tested += students
        for student, history in sample.histories.items():
            visible = split.visible.histories[student]
            assert visible == history[: len(visible) if student in students else None]
            if student in students:
                assert len(first_attempts(visible)) == int(0.6 * len(first_attempts(history)))
                assert split.truth[student, history[len(visible)].task_id] == history[len(visible)]
    assert sorted(tested) == [
        s for s, history in sample.histories.items() if len(first_attempts(history)) >= 8
    ]


def test_new_tasks_hide_everyones_records_and_cover_the_same_targets(sample):
    ungrouped = replace(sample, tasks={name: type(task)(task_id=name) for name, task in sample.tasks.items()})
    for course in (sample, ungrouped):
        splits = list(new_tasks(course))
        for split in splits:
            assert not {task for _, task in split.truth} & {s.task_id for s in split.visible.submissions()}
        assert sorted(t for s in splits for t in s.truth) == sorted(
            t for s in known_tasks(course) for t in s.truth
        )
