import os
import pty
import sqlite3
import subprocess
import time
from contextlib import closing, suppress

import pytest

from cohortsim import SAMPLE_COURSE, Classroom, simulate
from tests.programs import C_TASK
from tests.support import cohortsim_command, command, read_rows, write_course

pytestmark = pytest.mark.usefixtures("executor")


def test_the_demo_shows_a_prototype_a_mistake_and_its_program(tmp_path):
    done = cohortsim_command("demo", "--out", tmp_path)
    assert done.returncode == 0
    for expected in (
        "model-written and synthetic",
        "The prototype of",
        "Predicted mistake:",
        "Executed: wrong_answer",
    ):
        assert expected in done.stdout


def test_bad_input_is_one_line_and_no_traceback(small_course, tmp_path):
    (tmp_path / "targets.csv").write_text("student_id,task_id\n[bold]x\x1b,y\n")
    done = cohortsim_command(
        "simulate", small_course, "--out", tmp_path / "out", "--targets", tmp_path / "targets.csv"
    )
    assert done.returncode == 2
    assert (
        done.stderr
        == f"error: {tmp_path}/targets.csv:2: unknown student '[bold]x\\x1b'; they have no submissions\n"
    )
    assert "COHORTSIM_WORKERS" in cohortsim_command("demo", "--out", tmp_path, COHORTSIM_WORKERS="0").stderr


def test_a_terminal_gets_progress_bars(small_course, tmp_path):
    screen, terminal = pty.openpty()
    arguments = command("simulate", small_course, "--out", tmp_path / "out", "--outcomes-only")
    with subprocess.Popen(
        arguments, stdout=subprocess.DEVNULL, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    ):
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert b"Mapping concepts" in shown


def test_c_is_verified_with_a_compiler_and_flagged_without(tmp_path):
    task = {"task_id": "t", "language": "c", "statement": "", "compile_flags": list(C_TASK.compile_flags)}
    task |= {
        "reference_solution": C_TASK.reference_solution,
        "tests": [{"id": "1", "input": C_TASK.tests[0].input}],
    }
    rows = [
        {"student_id": n, "task_id": "old", "code": "", "verdict": "compile_error", "order": 0}
        for n in range(8)
    ]
    course = write_course(tmp_path / "course", [task, task | {"task_id": "old"}], rows)
    without = cohortsim_command("simulate", course, "--out", tmp_path, PATH="/nowhere")
    assert without.stderr.count("gcc is not on PATH") == 1
    assert not any(row["verified"] for row in read_rows(tmp_path / "results.jsonl"))
    assert [row.verified for row in simulate(course, tmp_path).results()] == [True] * 8


def logged(folder, kind):
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"file:{folder}/log.sqlite?mode=ro", uri=True)) as db,
    ):
        return db.execute("SELECT count(*) FROM events WHERE kind LIKE ?", (f"%.{kind}",)).fetchone()[0]
    return 0


def test_after_kill_9_the_same_command_gives_a_clean_runs_results(tmp_path):
    simulate(SAMPLE_COURSE, tmp_path / "clean")
    arguments = command("simulate", SAMPLE_COURSE, "--out", tmp_path / "out")
    environment = os.environ | {"COHORTSIM_BATCH_SIZE": "20"}
    for kind, count in (
        ("HistorySealed", 1),
        ("GraphFitted", 1),
        ("ProgramExecuted", 9),
        ("SolutionsRefined", 2),
    ):
        with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, env=environment) as process:
            while process.poll() is None and logged(tmp_path / "out", kind) < count:
                time.sleep(0.01)
            process.kill()
        assert process.returncode == -9
    subprocess.run(arguments, check=True, stdout=subprocess.DEVNULL, env=environment)
    for file in ("results.jsonl", "summary.json"):
        assert (tmp_path / "out" / file).read_bytes() == (tmp_path / "clean" / file).read_bytes()


def test_a_second_run_on_the_same_folder_is_turned_away(small_course, tmp_path):
    with Classroom(small_course, tmp_path / "out") as first:
        second = cohortsim_command("simulate", small_course, "--out", tmp_path / "out")
        assert (second.returncode, "another run is using this folder" in second.stderr) == (1, True)
        assert first.simulate(outcomes_only=True).summary.attempts == len(
            read_rows(tmp_path / "out" / "results.jsonl")
        )


def test_model_options_and_the_standard_exporters(small_course, endpoint, tmp_path):
    options = [
        "simulate",
        small_course,
        "--out",
        tmp_path,
        "--tasks",
        "merge-bookings",
        "--model",
        "openai:small",
    ]
    estimate = cohortsim_command(*options, "--dry-run")
    assert ("No model was called" in estimate.stdout, endpoint.requests) == (True, [])
    exporters = {"OTEL_TRACES_EXPORTER": "console", "OTEL_METRICS_EXPORTER": "console"}
    done = cohortsim_command(*options, "--role-model", "pred=openai:large", **exporters)
    assert {request["model"] for request in endpoint.requests} == {"small", "large"}
    for expected in ("prompt tokens", '"chat large"', "gen_ai.client.token.usage", "cohortsim.model.calls"):
        assert expected in done.stdout
    assert (
        "role-models: Input should be 'desc'" in cohortsim_command(*options, "--role-model", "x=local").stderr
    )
