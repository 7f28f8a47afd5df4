"""A marker in one student's code is gone from either kind of log, and the others still simulate."""

from dataclasses import replace

import pytest

from cohortsim import Classroom, Client, InputError, Settings, forget, simulate
from cohortsim.errors import NotFoundError
from cohortsim.v1.events_pb2 import SubmissionsRecorded
from tests.services.support import fresh, raw_records, stack_log
from tests.support import cohortsim_command

MARKER, STUDENT = b"Zofia", "s01"
PAPER = Settings(model="openai:scripted", preset="paper", past_records=2, rounds=1)
LIVE = {"student_id": STUDENT, "task_id": "merge-bookings", "code": "Zofia(", "verdict": "compile_error"}


@pytest.fixture
def course(small_course):
    marked = fresh(small_course)
    for submission in marked.histories[STUDENT]:
        submission.code = f"Zofia = 'Zofia'  # Zofia\n{submission.code}"
    return replace(marked, histories=dict(list(marked.histories.items())[:4]))


def test_in_an_output_folder(executor, endpoint, course, tmp_path):
    out = tmp_path / "out"
    with Classroom(course, out, settings=PAPER) as classroom:
        classroom.record(LIVE)
        classroom.simulate(targets=[(student, "merge-bookings") for student in course.histories])

    def stored():
        return b"".join(file.read_bytes() for file in out.iterdir())

    with pytest.raises(NotFoundError):
        forget(course.name, student_id="typo", out=out)
    for wrong in ({}, {"student_id": ""}, {"student_id": STUDENT, "whole_course": True}):
        with pytest.raises(InputError, match="either one student or the whole course"):
            forget(course.name, out=out, **wrong)
    assert MARKER in stored()
    assert (out / "results.jsonl").exists()

    done = cohortsim_command("forget", course.name, "--student", STUDENT, "--out", out)
    assert done.returncode == 0, done.stderr
    assert MARKER not in stored()
    others = replace(course, histories={s: h for s, h in course.histories.items() if s != STUDENT})
    again = simulate(others, out, tasks=["merge-bookings"], settings=PAPER)
    assert again.summary.attempts == 3
    assert "refine" not in again.summary.models  # Their own replies were kept.
    assert MARKER not in stored()

    forget(course.name, whole_course=True, out=out)
    assert course.name.encode() not in stored()


def test_on_kafka(stack, course):
    def stored(log):
        return b"".join(record.value or b"" for record in raw_records(log))

    with Client(stack.address(), settings=PAPER) as client, stack_log(stack) as log:
        client.upload(course)
        client.record(course.name, LIVE)
        client.record(course.name, LIVE | {"student_id": "newcomer", "code": "x("})
        client.next_attempt(course.name, STUDENT, "merge-bookings")
        stack.endpoint.script = lambda _: 0.5
        client.start(course.name)  # Still going when they are forgotten.
        assert MARKER in stored(log)

        assert client.forget(course.name, student_id=STUDENT) > 0
        stack.endpoint.script = lambda _: None
        for student in ("s02", "newcomer"):
            assert client.next_attempt(course.name, student, "merge-bookings").code
        with pytest.raises(NotFoundError):
            client.next_attempt(course.name, STUDENT, "merge-bookings")
        assert MARKER not in stored(log)
        with stack_log(stack, SubmissionsRecorded) as rebuilt:
            assert {e.student for e in rebuilt.read(SubmissionsRecorded) if e.course == course.name} == {
                "s02",
                "s03",
                "s04",
            }

        client.forget(course.name, whole_course=True)
        with pytest.raises(NotFoundError):
            client.next_attempt(course.name, "s02", "merge-bookings")
        others = replace(course, histories={"s02": course.histories["s02"]})
        assert (
            client.simulate(others, [("s02", "merge-bookings")], 0, outcomes_only=True).summary.attempts == 1
        )
