"""The front door, with every service behind it."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from cohortsim import Classroom, Client, InputError, Settings, evaluate, simulate
from cohortsim.errors import ConflictError, NotFoundError
from cohortsim.v1 import services_pb2 as rpc
from cohortsim.v1.events_pb2 import Event, TasksMapped
from loadtests.scripted import error, prompt
from tests.services.support import fresh, raw_records, stack_log
from tests.support import cohortsim_command, until

MODEL = Settings(model="openai:scripted")


@pytest.fixture
def course(small_course):
    return fresh(small_course)


def test_the_command_writes_the_embedded_runs_results_exactly(stack, small_course, tmp_path):
    for out, options in (("here", []), ("there", ["--server", stack.address()])):
        done = cohortsim_command("simulate", small_course, "--out", tmp_path / out, "--seed", 3, *options)
        assert done.returncode == 0, done.stderr
    for file in ("results.jsonl", "summary.json"):
        assert (tmp_path / "there" / file).read_bytes() == (tmp_path / "here" / file).read_bytes() != b""
    assert (
        " done "
        in cohortsim_command("runs", "list", "--course", "course", "--server", stack.address()).stdout
    )


def test_courses_with_equal_ids_run_at_once_and_stay_apart(stack, course, tmp_path):
    students = list(course.histories)
    other = replace(
        course, name=f"{course.name}-b", histories={s: course.histories[s][:2] for s in students[:6]}
    )
    jobs = [(course, "paper"), (course, "hybrid"), (other, "hybrid")]

    def rows(job, server=None):
        out, settings = (
            tmp_path / f"{job[0].name}-{job[1]}-{bool(server)}",
            Settings(past_records=2, rounds=1),
        )
        options = {
            "preset": job[1],
            "model": "openai:scripted",
            "tasks": ["merge-bookings"],
            "settings": settings,
        }
        return list(simulate(job[0], out, server=server, **options).results())

    with ThreadPoolExecutor() as threads:
        served = list(threads.map(rows, jobs, [stack.address()] * 3))
    assert served == list(map(rows, jobs))


def test_a_synthetic_cohort_is_the_embedded_one(stack, course, tmp_path):
    options = {"learners": 15, "ability": -1, "tasks": list(course.tasks)[-2:]}
    served = simulate(course, tmp_path / "a", server=stack.address(), **options)
    assert list(served.results()) == list(simulate(course, tmp_path / "b", **options).results())


def test_evaluate_gives_the_same_scores(stack, sample, tmp_path):
    options = {"outcomes_only": True, "students": 1}
    assert evaluate(sample, tmp_path / "a", server=stack.address(), **options) == evaluate(
        sample, tmp_path / "b", **options
    )


def test_a_platform_feeds_submissions_and_asks_for_the_next_attempt(stack, course, tmp_path):
    failure = {
        "student_id": "s01",
        "task_id": next(iter(course.tasks)),
        "code": "if",
        "verdict": "compile_error",
    }
    with Client(stack.address()) as client, Classroom(course, tmp_path / "out") as classroom:
        client.upload(course)
        before = client.next_attempt(course.name, "s01", "merge-bookings")
        with ThreadPoolExecutor() as threads:
            list(threads.map(lambda name: client.record(course.name, failure, request_id=name), "abab"))
        for _ in "ab":
            classroom.record(failure)
        after = client.next_attempt(course.name, "s01", "merge-bookings")
        assert [after] == list(classroom.simulate(targets=[("s01", "merge-bookings")]).results()) != [before]

        client.record(course.name, failure | {"student_id": "newcomer"})
        client.refit(course.name)
        assert client.next_attempt(course.name, "newcomer", "merge-bookings").verified
        with pytest.raises(ConflictError):
            client.record(course.name, failure | {"code": "else"}, request_id="a")
        for names in (
            (course.name, "nobody", "merge-bookings"),
            (course.name, "s01", "nothing"),
            ("none", "s01", "x"),
        ):
            with pytest.raises(NotFoundError):
                client.next_attempt(*names)


def test_a_request_id_starts_one_run(stack, course):
    with Client(stack.address()) as client:
        client.upload(course)
        [run] = {client.start(course.name, request_id="once", outcomes_only=True).run for _ in range(2)}
        with pytest.raises(ConflictError):
            client.start(course.name, request_id="once", seed=1)
        with pytest.raises(InputError, match="unknown student"):
            client.start(course.name, targets=[("nobody", "merge-bookings")])
        rows, [status] = list(client.results(course.name, run)), client.runs(course.name)
    assert (status.state, status.done) == (rpc.RUN_STATE_DONE, len(rows))
    with (
        Client(stack.address(), settings=Settings(model="local:/etc/a.gguf")) as client,
        pytest.raises(InputError, match="its own"),
    ):
        client.start(course.name)


def test_cancelling_stops_queued_model_calls(stack, course):
    stack.endpoint.script = lambda _: 1.0
    with Client(stack.address(), settings=Settings.of(MODEL, preset="paper")) as client:
        client.upload(course)
        run = client.start(course.name).run
        until(lambda: len(stack.endpoint.requests) > 6)
        assert client.cancel(course.name, run).state == rpc.RUN_STATE_CANCELLED
        sent = len(stack.endpoint.requests)
        with pytest.raises(AssertionError, match="too long"):
            until(lambda: len(stack.endpoint.requests) > sent + 4, seconds=3)
        assert client.summary(course.name, run).unfinished


def test_a_run_stops_at_its_budget_and_the_same_command_goes_on(stack, course, tmp_path):
    def run():
        return simulate(
            course, tmp_path, server=stack.address(), settings=MODEL, max_tokens=3000, outcomes_only=True
        )

    first, second = run().summary, run().summary
    assert first.unfinished
    for summary in (first, second):
        assert (
            0
            < sum(usage.prompt_tokens + usage.completion_tokens for usage in summary.models.values())
            <= 3000
        )
    assert len({prompt(request) for request in stack.endpoint.requests}) == len(stack.endpoint.requests)


def test_poison_is_dead_lettered_while_the_rest_finish_and_can_be_retried(stack, course, tmp_path):
    course.histories["s02"][-1].code += "\n# poison"
    stack.endpoint.script = lambda request: (
        error(503, headers={"Retry-After": "0.3"}) if "poison" in prompt(request) else 0.05
    )
    settings = Settings.of(MODEL, preset="paper", past_records=1)
    with Client(stack.address(), settings=settings) as client, stack_log(stack) as log:
        garbage = log.producer.send(log.cluster.topic(TasksMapped), b"\xff not an event", key=b"x").get(30)
        client.upload(course)
        status = client.start(course.name, tasks=["merge-bookings"], outcomes_only=True)
        *_, status = client.watch(course.name, status.run)
        failed = {student for student, _ in client.summary(course.name, status.run).unfinished}
        assert (status.state, failed) == (rpc.RUN_STATE_FAILED, {"s02"})
        assert status.done == status.attempts - 1
        assert any(f"offset {garbage.offset}" in letter.cause for letter in client.dead_letters())
        assert "graph.study" in cohortsim_command("dead-letters", "list", "--server", stack.address()).stdout

        stack.endpoint.script = lambda _: None

        def mended():
            client.retry(course.name)
            return list(client.watch(course.name, status.run))[-1].state == rpc.RUN_STATE_DONE

        until(mended)
        assert not client.dead_letters(course.name)


def test_a_students_events_share_a_partition_and_carry_the_trace(stack, course):
    with Client(stack.address()) as client, stack_log(stack) as log:
        client.simulate(course, None, 0, outcomes_only=True)
        records = [r for r in raw_records(log) if r.value and course.name.encode() in r.value]
    places = {(event.student, r.partition) for r in records if (event := Event.FromString(r.value)).student}
    assert len(places) == len(course.histories)
    assert len({partition for _, partition in places}) > 1
    assert all("traceparent" in dict(record.headers) for record in records)
