import json
import random

import pytest

from cohortsim import InputError, read_course
from cohortsim.course.targets import choose_targets
from tests.support import write_course

TASKS = [
    {"task_id": name, "language": "python", "statement": "Add.", "group": name[0]}
    for name in ("a1", "a2", "b1")
]


def row(**changes):
    return {"student_id": "007", "task_id": "a1", "code": "x = 1", "verdict": "correct", "order": 0} | changes


@pytest.mark.parametrize(
    ("tasks", "submissions", "message"),
    [
        ([], [row()], r"tasks.jsonl: empty"),
        ([{"task_id": "a1", "language": "c"}], [row()], r"tasks.jsonl:1: missing field `statement`"),
        ([TASKS[0] | {"language": "cobol"}], [row()], r"tasks.jsonl:1: `language`"),
        ([TASKS[0] | {"tests": [{"id": "t"}]}], [row()], r"tasks.jsonl:1: `tests.0`: a test needs"),
        (
            [TASKS[0] | {"tests": [{"id": "t", "input": ""}] * 2}],
            [row()],
            r":1: `tests`: duplicate test id 't'",
        ),
        ([*TASKS, TASKS[0]], [row()], r"tasks.jsonl:4: duplicate task 'a1', first on line 1"),
        (TASKS, [row(), row(task_id="zz", order=1)], r"submissions.jsonl:2: unknown task 'zz'"),
        (TASKS, [row(), row()], r"submissions.jsonl:2: duplicate of line 1"),
        (TASKS, [row(code=None)], r"submissions.jsonl:1: missing field `code`"),
        (TASKS, [row(order=None)], r":1: missing field `order` or `timestamp`"),
        (TASKS, [row(), row(order=None, timestamp="2024-01-01")], r":2: no `order`"),
        (TASKS, [row(verdict="meh")], r":1: `verdict`: Input should be 'correct'"),
        (TASKS, [row(timestamp="01/02/2024")], r":1: `timestamp`: '01/02/2024' could be more than one date"),
        (TASKS, [row(timestamp="soon")], r":1: `timestamp`: 'soon' is not a date"),
        (TASKS, [row(code="x" * 200_001)], r":1: `code`: String should have at most 200000"),
        (TASKS, [[1]], r":1: each line must be one JSON object"),
    ],
)
def test_bad_input_names_its_file_line_and_cause(tmp_path, tasks, submissions, message):
    with pytest.raises(InputError, match=message):
        read_course(write_course(tmp_path, tasks, submissions))


def test_a_message_never_quotes_a_program(tmp_path):
    write_course(tmp_path, TASKS, [])
    (tmp_path / "submissions.jsonl").write_text('{"code": "my secret", oops}\n')
    with pytest.raises(InputError, match=":1: ") as error:
        read_course(tmp_path)
    assert "secret" not in str(error.value)


def test_untidy_files_read_as_clean_ones(tmp_path):
    rows = [row(order=n, verdict="wrong_answer", code=f"x = {n}") for n in range(12)]
    clean = read_course(write_course(tmp_path, TASKS, rows))
    untidy = [
        {k.upper(): v for k, v in (r | {"verdict": " Wrong Answer", "order": str(r["order"])}).items()}
        for r in rows
    ]
    random.Random(0).shuffle(untidy)
    (tmp_path / "submissions.jsonl").write_bytes(
        ("\ufeff" + "\r\n\r\n".join(map(json.dumps, untidy))).encode()
    )
    assert read_course(tmp_path) == clean


def test_timestamps_order_a_history_in_any_spelling(tmp_path):
    times = ["2024-03-01T09:00:00+02:00", "2024/03/01 08:00", 1709283600, "13 March 2024", "14/03/2024"]
    rows = [row(order=None, timestamp=time, code=str(n)) for n, time in enumerate(times)]
    course = read_course(write_course(tmp_path, TASKS, rows[::-1]))
    assert [submission.code for submission in course.histories["007"]] == list("01234")


@pytest.fixture
def course(tmp_path):
    return read_course(write_course(tmp_path, TASKS, [row()]))


def test_by_default_students_get_what_they_have_not_attempted(course):
    assert choose_targets(course, None, None) == [("007", "a2"), ("007", "b1")]
    assert choose_targets(course, None, ["a"]) == choose_targets(course, None, ["a2"]) == [("007", "a2")]
    with pytest.raises(InputError, match="unknown task or group 'c'"):
        choose_targets(course, None, ["c"])


@pytest.mark.parametrize(
    "text",
    [
        "student_id,task_id\n007,a1\n007,b1\n",
        "\ufeffWeek 3\r\n\r\nTask ID;Notes;Student_ID\r\nb1;;007\r\n;;\r\n a1 ;x;007\r\n",
        '"student_id"\t"task_id"\n"007"\t"a1"\n007\tb1',
    ],
)
def test_targets_read_however_they_were_saved(course, tmp_path, text):
    (tmp_path / "targets.csv").write_bytes(text.encode())
    assert choose_targets(course, tmp_path / "targets.csv", None) == [("007", "a1"), ("007", "b1")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student_id,task_id\n7,a1\n", ":2: unknown student '7'"),
        ("student_id,task_id\n\n007,zz\n", ":3: unknown task 'zz'"),
        ("student_id,task_id\n007,a1\n007,a1\n", ":3: duplicate of .*:2"),
        ("student_id,task_id\n007\n", ":2: missing `task_id`"),
        ("student_id,task_id\n", "no targets"),
        ("007,a1\n", "no header"),
    ],
)
def test_bad_targets_name_their_line(course, tmp_path, text, message):
    (tmp_path / "targets.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        choose_targets(course, tmp_path / "targets.csv", None)
