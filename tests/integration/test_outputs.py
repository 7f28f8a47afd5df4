"""Export, explain and replay."""

import csv
import json
import shutil

import pytest

from cohortsim import SAMPLE_COURSE, InputError, Settings, evaluate, import_course, read_course, simulate
from cohortsim.embedded.explain import explain
from cohortsim.embedded.replay import replay
from cohortsim.judging.sandbox.pool import Sandbox
from cohortsim.models.embeddings import MiniLm
from cohortsim.models.gateway import Gateway
from cohortsim.report.export import export
from cohortsim.report.outputs import OUTPUT_FILES, Finished, write_simulation
from cohortsim.runs.run import Setbacks
from tests.support import cohortsim_command, read_rows


@pytest.fixture(scope="module")
def done(executor, tmp_path_factory):
    """Its log holds two runs, and its files show the first, which was asked for again."""
    out = tmp_path_factory.mktemp("run")
    return [simulate(SAMPLE_COURSE, out, tasks=["merge-bookings"], seed=seed) for seed in (0, 1, 0)][-1]


def outputs(folder):
    return {file.name: file.read_bytes() for pattern in OUTPUT_FILES for file in folder.glob(pattern)}


def replayed_from_the_log_alone(folder, tmp_path, monkeypatch):
    for owner, method in ((Sandbox, "run"), (Gateway, "reply"), (MiniLm, "embed")):
        monkeypatch.delattr(owner, method)
    (tmp_path / "copy").mkdir()
    shutil.copy(folder / "log.sqlite", tmp_path / "copy")
    replay(tmp_path / "copy")
    return outputs(tmp_path / "copy")


def test_replay_rebuilds_a_simulation(done, tmp_path, monkeypatch):
    assert len(outputs(done.folder)) == 3
    assert replayed_from_the_log_alone(done.folder, tmp_path, monkeypatch) == outputs(done.folder)


def test_an_evaluation_is_replayed_and_explained(endpoint, sample, tmp_path, monkeypatch):
    out = tmp_path / "out"
    settings = Settings(preset="fast", judge_model="openai:judge")
    assert evaluate(sample, out, outcomes_only=True, students=1, settings=settings).known_tasks.con1
    assert len(outputs(out)) == 4
    assert replayed_from_the_log_alone(out, tmp_path, monkeypatch) == outputs(out)
    for name, new in (("results.jsonl", False), ("results-new-tasks.jsonl", True)):
        row = read_rows(out / name)[-1]
        chain = explain(out, row["student_id"], row["task_id"], new_tasks=new)
        assert (chain.result.model_dump(), chain.prediction.first_attempts == 0) == (row, new)
        assert chain.real.code == next(
            s.code for s in sample.histories[row["student_id"]] if s.task_id == row["task_id"]
        )
        assert row["task_id"] not in {seen.task_id for seen in chain.evidence}


def test_explain_gives_the_chain_behind_every_row(done, sample):
    for row in done.results():
        chain, history = explain(done.folder, row.student_id, row.task_id), sample.histories[row.student_id]
        assert (chain.result, chain.seed, chain.calls) == (row, 0, [])
        assert [seen.code for seen in chain.evidence] == [submission.code for submission in history]
        retrieved = chain.evidence[chain.retrieved[0]]
        assert {state.concept for state in chain.concepts} & {*retrieved.good, *retrieved.bad}
        [chosen] = [candidate for candidate in chain.beam if candidate.chosen]
        assert (chosen.verdict, chosen.failed_tests) == (row.verdict, row.failed_tests)


def test_explain_shows_the_model_calls_of_that_attempt_only(executor, endpoint, small_course, tmp_path):
    tasks = list(read_course(small_course).tasks.values())[:2]
    targets = [(student, task.task_id) for student in ("s01", "s02") for task in tasks]
    simulate(small_course, tmp_path / "out", targets=targets, preset="paper", model="openai:scripted")
    calls = explain(tmp_path / "out", *targets[0]).calls
    own = [call for call in calls if call.purpose == "attempt"]
    assert {call.role for call in own} == {"pred", "refine", "value"}
    assert [call.role for call in own].count("pred") == 1
    assert all(tasks[0].statement.strip() in call.prompt for call in own)
    assert {call.purpose for call in calls} == {"attempt", "prototype", "task"}
    paid = len(endpoint.requests)
    simulate(small_course, tmp_path / "out", targets=targets[:1], preset="paper", model="openai:scripted")
    again = explain(tmp_path / "out", *targets[0]).calls
    assert (len(endpoint.requests), all(call.reused for call in again)) == (paid, True)
    assert [call.reply for call in again] == [call.reply for call in calls]


def test_the_commands(done, tmp_path):
    row = next(row for row in done.results() if row.failed_tests)
    shown = cohortsim_command("explain", done.folder, row.student_id, row.task_id, "--full").stdout
    assert all(part in shown for part in ("Evidence", "<- chosen", row.failed_tests[0], row.behavior))
    refused = cohortsim_command("explain", done.folder, row.student_id, "nothing")
    assert (refused.returncode, "they have one on merge-bookings" in refused.stderr) == (2, True)
    assert cohortsim_command("export", done.folder, "--out", tmp_path / "a.zip").returncode == 0
    assert (
        "30 submissions as progsnap2"
        in cohortsim_command("import", tmp_path / "a.zip", "--out", tmp_path).stdout
    )


def test_a_servers_results_are_reported_but_never_explained_from_an_older_log(done, tmp_path):
    served = Finished(done.summary.model_copy(update={"attempts": 0}), list, Setbacks())
    write_simulation(served, tmp_path)
    with pytest.raises(InputError, match=r"has no log\.sqlite; a run with --server"):
        replay(tmp_path)
    shutil.copy(done.folder / "log.sqlite", tmp_path)
    write_simulation(served, tmp_path)
    with pytest.raises(InputError, match="not in its log; a run with --server"):
        explain(tmp_path, "s01", "merge-bookings")


@pytest.mark.parametrize("name", ["set", "set.zip", "rows.csv"])
def test_an_export_reads_back_equal_and_holds_no_formula(done, tmp_path, name):
    folder = shutil.copytree(done.folder, tmp_path / "run")
    rows = read_rows(folder / "results.jsonl")
    odd = {"student_id": "=1+1", "code": "@cache\ndef f(): ...", "behavior": "'-1", "verdict": "wrong_answer"}
    rows = [rows[0] | {"student_id": "007"}, rows[0] | odd | {"failed_tests": ["+t[1,2]"]}, *rows]
    (folder / "results.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    export(folder, tmp_path / name)
    back = import_course(tmp_path / name, tmp_path / "back")
    fields = ("student_id", "task_id", "code", "verdict", "failed_tests", "behavior")
    assert [[getattr(s, field) for field in fields] for s in read_course(back.folder).submissions()] == [
        [row[field] for field in fields] for row in rows
    ]
    assert not back.skipped
    for table in tmp_path.rglob("*.csv"):
        with table.open(encoding="utf-8-sig", newline="") as file:
            assert not [cell for row in csv.reader(file) for cell in row if cell.startswith(tuple("=+-@"))]


def test_an_export_replaces_nothing_unasked(done, tmp_path):
    (tmp_path / "marks.csv").write_text("mine")
    with pytest.raises(InputError, match="--overwrite"):
        export(done.folder, tmp_path / "marks.csv")
    with pytest.raises(InputError, match="the run's own files"):
        export(done.folder, done.folder / "log.sqlite", format="csv", overwrite=True)
    assert export(done.folder, tmp_path / "marks.csv", overwrite=True).rows == 30
