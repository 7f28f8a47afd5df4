import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

import cohortsim
from cohortsim.cohort.observation import Outline
from cohortsim.cohort.syllabus import fit_syllabus
from cohortsim.curriculum.compare import compare
from cohortsim.curriculum.drive import drive
from cohortsim.curriculum.prepare import prepare
from cohortsim.curriculum.prepared import PreparedCohort
from cohortsim.errors import CohortsimError, InputError
from loadtests.cohort_fidelity import gaps
from loadtests.drive_example import example_service
from tests.cohorts import CHAIN, QUESTIONS, syllabus, write_bank
from tests.support import cohortsim_command, read_rows, real_data, write_course

COURSE = syllabus(CHAIN)


def forwards(seen, course):
    return seen["attempts"].sum(axis=1) // 2


def backwards(seen, course):
    return [course.task_ids[7 - place] for place in forwards(seen, course)]


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    return write_bank(tmp_path_factory.mktemp("bank"))


@pytest.fixture(scope="module")
def faulty(bank):
    with example_service(bank, "--fail", 0.1, "--stall", 0.1) as url:
        yield url


@pytest.fixture
def broken():
    """A service that names a task of another course."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(200 if self.headers["Authorization"] == "open" else 401)
            self.end_headers()
            self.wfile.write(b'{"task_id": "elsewhere"}')

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_planted_best_policy_is_found(tmp_path):
    done = compare(COURSE, tmp_path, policies=[backwards, "random", forwards], learners=300, attempts=16)
    assert done.winner == done.winner_for_weakest_quarter == done.policies[0].name == "forwards"
    assert done.winner_survives
    assert {"prerequisites", "forgetting"} <= {scenario.rate for scenario in done.sweep}
    best = done.policies[0]
    assert best.curve[-1].score - best.curve[0].score == pytest.approx(best.overall.gain.value, abs=0.001)
    assert json.loads((tmp_path / "summary.json").read_text())["winner"] == "forwards"


def test_the_sweep_says_when_a_winner_rests_on_an_assumption(tmp_path):
    def stop(seen, course):
        return np.where(seen["attempts"].sum(axis=1) < 16, forwards(seen, course), -1)

    def drill(seen, course):
        """Perfects the first task, while the others fade."""
        return np.maximum(stop(seen, course), 0)

    done = compare(
        COURSE, tmp_path, policies=[stop, drill], learners=200, attempts=32, rates={"forgetting": 0.003}
    )
    assert (done.winner, done.winner_survives) == ("drill", False)
    assert ("forgetting", 0.006, ["stop"]) in [(s.rate, s.value, s.best) for s in done.sweep]


@pytest.mark.parametrize("name", ["random", "mastery"])
def test_identical_policies_show_no_difference(tmp_path, name):
    done = compare(COURSE, tmp_path, policies=[name, name], learners=50, sweep=False)
    first, second = done.policies
    assert first.overall == second.overall
    assert second.overall.gain_against_best.interval == (0, 0)
    assert done.winner is done.winner_survives is None


def test_a_policy_may_let_learners_finish(tmp_path):
    done = compare(
        COURSE, tmp_path, policies={"idle": lambda seen, _: [None] * len(seen["luck"])}, learners=8
    )
    assert done.policies[0].overall.gain.value == done.policies[0].curve[-1].active == 0


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ("best", "unknown policy 'best'"),
        ("no_such_module:choose", "No module named"),
        ("ftp://127.0.0.1", "a service's address"),
        (lambda seen, _: 0, "one task for each"),
        (lambda seen, _: seen["learner"] + 99, "from 0 to 7"),
    ],
)
def test_a_bad_policy_is_named(tmp_path, policy, message):
    with pytest.raises(InputError, match=message):
        compare(COURSE, tmp_path, policies=[policy], learners=8)


def test_a_users_module_is_found_in_the_working_folder(tmp_path, monkeypatch):
    (tmp_path / "our_policies.py").write_text("def first(seen, course):\n    return 0 * seen['learner']\n")
    monkeypatch.chdir(tmp_path)
    done = compare(COURSE, "out", policies=["our_policies:first", "Fixed"], learners=50, sweep=False)
    assert done.winner == "Fixed"


def test_a_service_is_compared_like_the_policy_that_it_runs(bank, tmp_path):
    with example_service(bank) as url:
        done = compare(
            bank, tmp_path, policies=[url, "target-difficulty"], learners=12, attempts=15, sweep=False
        )
    assert done.policies[0].curve == done.policies[1].curve


def test_a_services_faults_stop_a_comparison(broken, tmp_path):
    with pytest.raises(CohortsimError, match="/next: HTTP 401"):
        compare(COURSE, tmp_path, policies=[broken], learners=8)
    with pytest.raises(InputError, match="unknown task 'elsewhere'"):
        compare(COURSE, tmp_path, policies=[broken], learners=8, headers=["Authorization: open"])


@pytest.mark.parametrize("workers", [0, 2])
def test_drive_reports_errors_and_timeouts_without_stopping(bank, faulty, tmp_path, workers):
    load = f"--learners 40 --seconds 3 --rate 40 --timeout 0.5 --workers {workers} --max-error-rate 0.01"
    done = cohortsim_command("curriculum", "drive", bank, "--out", tmp_path, "--url", faulty, *load.split())
    report = json.loads((tmp_path / "summary.json").read_text())
    assert (done.returncode, report["learners"], report["requested_rate"]) == (1, 40, 40)
    assert "of requests failed" in done.stderr
    assert {cause.partition(": ")[2] for cause in report["errors"]} == {"HTTP 500", "timed out"}
    assert 0 < report["total"]["timeouts"] < report["total"]["errors"] < report["total"]["requests"]
    assert report["achieved_rate"] > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [({"url": ""}, "address"), ({"rate": 0}, "`rate`"), ({"headers": ["a: b\nc: d"]}, "--header")],
)
def test_drive_refuses_bad_options_before_any_work(bank, broken, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        drive(bank, tmp_path / "out", **{"url": broken} | options)
    assert not (tmp_path / "out").exists()


def test_prepared_learners_hand_in_programs_that_get_their_verdicts(small_rows, tmp_path, execute):
    cases = [
        {"id": eggs, "call": f"boxes_needed({eggs}, 6)", "expected_output": n}
        for eggs, n in ((12, 2), (13, 3))
    ]
    rows = [row for row in small_rows[1] if row["task_id"] == "egg-boxes"]
    course = write_course(tmp_path / "course", [small_rows[0][1] | {"tests": cases}], rows)
    prepare(course, tmp_path / "out", authors=2)
    cohort = PreparedCohort.load(tmp_path / "out")
    learners = [cohort.learner(number) for number in range(10)]
    attempts = [learner.attempt("egg-boxes") for learner in learners for _ in range(3)]
    task = cohortsim.read_course(course).tasks["egg-boxes"]
    executed = execute(task, *(attempt.code for attempt in attempts))
    assert [run.verdict for run in executed] == [attempt.verdict for attempt in attempts]
    assert len({attempt.code for attempt in attempts}) > 3
    assert cohort.learner(0).attempt("egg-boxes") == attempts[0]


def test_learners_answer_a_question_bank(tmp_path):
    questions = [QUESTIONS[0] | {"prerequisites": ["q3", "Sums"]}, *QUESTIONS[1:]]
    questions[-1] = questions[-1] | {"options": [], "answer": None}
    responses = [
        {"student_id": s, "question_id": f"q{n}", "order": n, "correct": n != 2}
        for s in range(30)
        for n in (1, 2)
    ]
    components = [{"question_id": "q3", "components": ["sums"]}]
    bank = write_bank(tmp_path / "bank", questions, responses=responses, components=components)
    assert [f"q{n}" for n in (3, 1, 2, 4, 5, 6, 7, 8, 9, 10, 11)] == [
        outline.task_ids[task] for outline in [Outline.of(fit_syllabus(bank))] for task in outline.order
    ]
    done = cohortsim.simulate(bank, tmp_path / "out", learners=200, weak_on=["sums"])
    rates = {task.task_id: task.expected_pass_rate for task in done.summary.tasks}
    assert 0.25 < rates["q2"] < 0.4 < 0.8 < rates["q1"]
    rows = [row for row in read_rows(tmp_path / "out" / "results.jsonl") if row["task_id"] == "q2"]
    assert {(row["choice"], row["verdict"] == "correct") for row in rows} == {(n, n == 2) for n in range(4)}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"prerequisites": ["q99"]}, "unknown prerequisite 'q99'"),
        ({"prerequisites": ["q1"]}, "go in a circle"),
    ],
)
def test_a_bad_bank_is_named(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        fit_syllabus(write_bank(tmp_path, [QUESTIONS[0] | change, *QUESTIONS[1:]]))


def test_synthetic_learners_do_not_depend_on_the_cohorts_size_or_batches(small_course, tmp_path):
    def rows(learners, **options):
        done = cohortsim.simulate(
            small_course, tmp_path / "out", learners=learners, outcomes_only=True, **options
        )
        return list(done.results())

    few, many = rows(3, settings=cohortsim.Settings(batch_size=4)), rows(40)
    assert few == many[:18]
    assert len({row.p_correct for row in many}) > 200
    assert all(a.p_correct < b.p_correct for a, b in zip(rows(3, ability=-1), few, strict=True))


def test_a_course_with_no_history_needs_synthetic_learners(small_rows, tmp_path):
    course = write_course(tmp_path / "course", small_rows[0], [])
    with pytest.raises(InputError, match="--learners N draws"):
        cohortsim.simulate(course, tmp_path / "out")
    done = cohortsim.simulate(course, tmp_path / "out", learners=20, outcomes_only=True)
    assert done.summary.attempts == 120
    assert all(task.new and 0.2 < task.expected_pass_rate < 0.8 for task in done.summary.tasks)


def test_a_synthetic_cohort_is_as_near_to_unseen_students_as_real_ones_are():
    found = gaps(cohortsim.read_course(real_data("cpack-c")), 0)
    assert all(gap.synthetic <= gap.high for gap in found.values()), found


@pytest.mark.parametrize("preset", ["hybrid", "paper"])
def test_a_model_can_play_synthetic_learners(small_course, tmp_path, executor, endpoint, preset):
    options = {"learners": 3, "tasks": ["egg-boxes"], "preset": preset, "model": "openai:scripted"}
    done = cohortsim.simulate(small_course, tmp_path / "out", ability=-2, **options)
    assert [bool(row.code) for row in done.results()] == [True] * 3
    assert done.summary.models


def test_drive_fails_if_nothing_answers(bank, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        report = drive(bank, tmp_path, url=url, learners=5, seconds=1, rate=20)
    assert report.breaches == ["no request succeeded"]
    assert list(report.errors) == ["/next: ConnectionRefusedError"]
