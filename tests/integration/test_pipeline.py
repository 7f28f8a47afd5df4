import asyncio
import json
import logging
import random
import shutil

import pytest

import cohortsim
from cohortsim import Classroom, Settings, simulate
from cohortsim.embedded.runtime import runtime
from cohortsim.errors import SandboxError
from cohortsim.events.consumer import Consumer, no_progress
from cohortsim.events.facts import Facts
from cohortsim.judging.sandbox.pool import Sandbox
from cohortsim.v1.events_pb2 import (
    AttemptsJudged,
    AttemptsRequested,
    HistorySealed,
    RunStarted,
    SubmissionsRecorded,
    TasksRecorded,
)
from cohortsim.wiring import pipeline
from tests import independent
from tests.support import missing_tool, read_rows, write_course

pytestmark = pytest.mark.usefixtures("executor")


def everything(rows):
    tasks, submissions = rows
    return sorted({(row["student_id"], task["task_id"]) for row in submissions for task in tasks})


def test_rows_are_sorted_verified_and_true_when_run_again(small_course, small_rows, tmp_path):
    if not shutil.which("bwrap"):
        missing_tool("the independent grader needs bubblewrap")
    done = simulate(small_course, tmp_path / "out", targets=everything(small_rows)[::-1])
    rows = read_rows(tmp_path / "out" / "results.jsonl")
    assert [(row["student_id"], row["task_id"]) for row in rows] == everything(small_rows)
    assert all(row["verified"] and row["behavior"] and row["concepts"] for row in rows)
    assert all(
        bool(row["failed_tests"]) == (row["verdict"] not in ("correct", "compile_error")) for row in rows
    )
    assert independent.disagreements(small_course, rows) == []
    assert len(done.summary.verdicts) >= 3
    assert [task.new for task in done.summary.tasks].count(True) == 1
    handed_in = {row["code"].strip() for row in small_rows[1]}
    assert sum(row["code"].strip() in handed_in for row in rows) == 0


def test_batches_workers_and_other_targets_change_no_row(small_course, small_rows, tmp_path):
    targets = everything(small_rows)
    whole = list(simulate(small_course, tmp_path / "a", targets=targets).results())
    settings = Settings(batch_size=5, workers=1)
    assert (
        list(simulate(small_course, tmp_path / "b", targets=targets[::3], settings=settings).results())
        == whole[::3]
    )
    assert list(simulate(small_course, tmp_path / "a", targets=targets, seed=1).results()) != whole


@pytest.mark.parametrize("seed", range(2))
def test_shuffled_duplicated_and_rebatched_events_change_no_result(small_course, tmp_path, log, seed):
    course, chance = cohortsim.read_course(small_course), random.Random(seed)
    with runtime(tmp_path / "out", Settings(), no_progress) as host:
        roster = host.seal(course)
        snapshot = roster.snapshot
        run = host.run(roster, [(s, t) for s in list(course.histories)[:3] for t in course.tasks], 0, False)
        expected = list(run.judgements())
        attempts = [a for s in run.requests for a in run.facts.need(AttemptsRequested, run.scope, s).attempts]
        scopes = (snapshot.whole_course, snapshot, run.scope)
        kinds = (TasksRecorded, SubmissionsRecorded, HistorySealed, RunStarted)
        arriving = [event for kind in kinds for scope in scopes for event in host.log.read(kind, scope)]
    chance.shuffle(attempts)
    arriving += [run.scope.event(AttemptsRequested(attempts=attempts[n::4]), str(n)) for n in range(4)]
    arriving *= 2
    chance.shuffle(arriving)

    class Forgetful:
        """Loses a third of all acknowledgements, so that handlers see events again."""

        def __getattr__(self, name):
            return (
                (lambda *_: None) if name == "acknowledge" and chance.random() < 1 / 3 else getattr(log, name)
            )

    async def deliver():
        async with pipeline(Facts(log), Settings()) as stages:
            for event in arriving:
                log.append([event])
                handlers = chance.sample(stages.handlers, len(stages.handlers))
                await Consumer(Forgetful(), handlers, at_once=3).drain(run.scope)

    asyncio.run(deliver())
    again = [row for judged in Facts(log).every(AttemptsJudged, run.scope) for row in judged.judgements]
    assert sorted(again, key=lambda row: (row.student_id, row.task_id)) == expected


def test_a_planted_name_reaches_no_other_student_and_no_trace_or_log(small_rows, tmp_path, caplog, spans):
    caplog.set_level(logging.DEBUG, "cohortsim")
    tasks, submissions = small_rows
    plants = [
        "# Zofia\n{}",
        "Zofia = 1\n{}",
        "x = 'by Zofia'\n{}",
        "def Zofia_1(Zofia): pass\n{}",
        "{}\nint.Zofia",
    ]
    plants += ["x = 'a\\nZofia'\n{}", "x = dict(Zofia=1)\n{}", "class Zofia: pass\n{}", "x = 20481234\n{}"]
    planted = [
        {
            "student_id": "s01",
            "task_id": task["task_id"],
            "code": code,
            "verdict": verdict,
            "feedback": "Zofia",
        }
        for task in tasks
        for plant in plants
        for code, verdict in (
            (plant.format(task["reference_solution"]), v) for v in ("wrong_answer", "correct")
        )
    ]
    rows = [*submissions, *(row | {"order": 100 + n, "behavior": "Zofia"} for n, row in enumerate(planted))]
    done = simulate(
        write_course(tmp_path / "c", tasks, rows), tmp_path / "out", targets=everything(small_rows)
    )
    others = [row.model_dump_json() for row in done.results() if row.student_id != "s01"]
    spans = spans.get_finished_spans()
    seen = [
        *others,
        done.summary.model_dump_json(),
        *(s.to_json() for s in spans),
        *(str(vars(r)) for r in caplog.records),
    ]
    assert not [text for text in seen if "zofia" in text.lower() or "20481234" in text]
    assert {span.name.split(".")[0] for span in spans} >= {
        "graph",
        "mapping",
        "prediction",
        "refinement",
        "judging",
    }
    assert len({span.context.trace_id for span in spans}) == 1
    assert caplog.records


def test_a_live_submission_updates_one_prototype_and_is_remembered(small_course, small_rows, tmp_path):
    steps, new_task = [], small_rows[0][-1]["task_id"]
    failure = {
        "student_id": "s01",
        "task_id": small_rows[0][0]["task_id"],
        "code": "if",
        "verdict": "compile_error",
    }
    with Classroom(small_course, tmp_path / "out", progress=lambda step, *_: steps.append(step)) as classroom:
        before = list(classroom.simulate(tasks=[new_task], outcomes_only=True).results())
        known = len(classroom.prototype("s01").records)
        steps.clear()
        assert len(classroom.record(failure).records) == known + 1
        assert set(steps) == {"graph.update"}
        assert len(classroom.record(failure | {"student_id": "s99"}).records) == 1
    after = list(simulate(small_course, tmp_path / "out", tasks=[new_task], outcomes_only=True).results())
    assert after[0].p_correct < before[0].p_correct
    assert after[1:-1] == before[1:]
    assert after[-1].student_id == "s99"


def test_the_graph_has_all_four_relations_and_merges_near_duplicates(small_rows, tmp_path):
    tasks, submissions = small_rows
    for task, names in zip(
        tasks, (["For-Loop", "unit conversion"], ["Unit Conversions"], ["leap years"]), strict=False
    ):
        task["concepts"] = names
    with Classroom(write_course(tmp_path / "c", tasks, submissions), tmp_path / "out") as classroom:
        prototypes = [classroom.prototype(f"s0{number}") for number in range(1, 6)]
    concepts = {state.concept for prototype in prototypes for state in prototype.mastery}
    assert {"for loops", "unit conversion", "leap years"} <= concepts
    assert not {"for loop", "unit conversions"} & concepts
    relations = {edge.relation for prototype in prototypes for edge in prototype.edges}
    assert relations == {"Prerequisite_of", "Used_for", "Hyponym_of", "Part_of"}


def test_untrustworthy_tasks_are_named_and_the_rest_run(small_rows, tmp_path):
    tasks, submissions = small_rows
    tasks[0]["reference_solution"] = "raise ValueError"
    tasks[1] |= {key: tasks[5][key] for key in ("reference_solution", "tests")}
    tasks[2]["tests"] = []
    tasks.append({"task_id": "bare", "language": "python", "statement": "Do something."})
    done = simulate(
        write_course(tmp_path / "c", tasks, submissions), tmp_path / "out", targets=everything(small_rows)
    )
    causes = ("reference solution gets runtime_error", "tests reject", "no tests")
    for task, cause in zip(tasks, causes, strict=False):
        assert [w for w in done.summary.warnings if task["task_id"] in w and cause in w]
    trusted = {task["task_id"] for task in tasks[3:6]}
    for row in done.results():
        assert row.verified == (row.task_id in trusted) == (row.note is None)
        assert (row.code is None) == (row.task_id == "bare")


def test_without_a_sandbox_nothing_runs_and_one_message_says_why(small_course, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("cohortsim.judging.sandbox.pool.sys", type("sys", (), {"platform": "darwin"}))
        done = simulate(small_course, tmp_path / "out")
    [warning] = done.summary.warnings
    assert "needs Linux" in warning
    assert all(row.code and not row.verified for row in done.results())
    assert all(row.verified for row in simulate(small_course, tmp_path / "out").results())


def test_a_sandbox_fault_ends_the_run_and_the_next_run_retries(small_course, tmp_path, monkeypatch):
    healthy = Sandbox.run

    async def faulty(self, job):
        if "V0_" in job.files[job.source]:
            raise SandboxError("the disk is on fire")
        return await healthy(self, job)

    with monkeypatch.context() as patch:
        patch.setattr(Sandbox, "run", faulty)
        with pytest.raises(
            cohortsim.IncompleteRunError, match=r"on fire\n\d+ attempts were not simulated \(s01"
        ):
            simulate(small_course, tmp_path / "out")
    assert list(simulate(small_course, tmp_path / "out").results()) == list(
        simulate(small_course, tmp_path / "b").results()
    )


def test_it_can_be_called_from_a_running_event_loop(small_course, tmp_path):
    async def notebook():
        return simulate(small_course, tmp_path / "out", outcomes_only=True)

    assert all(row.code is None and row.note for row in asyncio.run(notebook()).results())
    assert json.loads((tmp_path / "out" / "summary.json").read_text())["attempts"] >= 12


def test_everything_exported_exists():
    assert all(getattr(cohortsim, name) for name in cohortsim.__all__)
