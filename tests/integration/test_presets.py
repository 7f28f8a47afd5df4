"""The presets that use a model, against a scripted endpoint and the real sandbox."""

import json
from collections import Counter

import pytest

from cohortsim import IncompleteRunError, InputError, Settings, dry_run, read_course, simulate
from cohortsim.models.recollection import Recollection
from loadtests.scripted import completion, kind, prompt
from tests.support import missing_tool, submission, task, write_course

pytestmark = pytest.mark.usefixtures("executor")
MODEL = "openai:scripted"


@pytest.fixture
def run(endpoint, small_course, small_rows, tmp_path):
    targets = [(f"s0{n}", task["task_id"]) for n in (1, 2, 3) for task in small_rows[0][-3:]]
    return lambda out="out", **options: simulate(
        small_course, tmp_path / out, **{"targets": targets, "model": MODEL} | options
    )


def test_paper_makes_the_papers_calls(run, endpoint, small_course):
    endpoint.script = lambda request: {"score": 0.5} if kind(request) == "value" else None
    course = read_course(small_course)
    history, new_task = course.histories["s01"], next(t for t in course.tasks if t == "merge-bookings")
    done = run(
        targets=[("s01", new_task)], preset="paper", settings=Settings(role_models={"value": "openai:judge"})
    )
    calls = {role: usage.calls for role, usage in done.summary.models.items()}
    records = len({(s.task_id, s.code, s.verdict) for s in history})
    assert (calls["desc"], calls["node"], calls["local"]) == (
        len({s.task_id for s in history}) + 1,
        records,
        records,
    )
    assert 0 < calls["edge"] <= records
    assert calls["global"] >= 8
    assert (calls["pred"], calls["refine"]) == (1, 1 + 3 * 2)
    assert 0 < calls["value"] <= 3 * 2
    for request in endpoint.requests:
        assert (request["temperature"] > 0) == (kind(request) == "write")
        assert (request["model"] == "judge") == (kind(request) == "value")
    [predict] = [prompt(request) for request in endpoint.requests if kind(request) == "predict"]
    assert predict.count("one step early") == 5
    assert any(s.code.strip() in predict for s in history)
    assert next(done.results()).verified


def test_paper_stops_refining_at_the_threshold(run, endpoint):
    endpoint.script = lambda request: {"score": 0.9} if kind(request) == "value" else None
    assert run(preset="paper").summary.models["refine"].calls == 9 * (1 + 2)


def test_an_unreadable_reply_never_counts_as_correct(run, endpoint):
    endpoint.script = lambda _: completion("Correct!")
    done = run(preset="paper")
    assert {(row.verdict, row.code, row.verified) for row in done.results()} == {("incorrect", None, False)}
    assert all("no usable prediction" in row.note for row in done.results())
    assert any("repairs" in warning for warning in done.summary.warnings)


@pytest.mark.parametrize("script", [lambda _: None, lambda _: completion("")], ids=["helpful", "useless"])
def test_hybrid_keeps_fasts_chances_and_verdicts_whatever_the_model_says(run, endpoint, script):
    endpoint.script = script
    fast, hybrid = list(run("fast", preset="fast").results()), run()
    assert hybrid.summary.preset == "hybrid"
    assert hybrid.summary.missed <= 1
    assert [(r.p_correct, r.verdict == "correct", True) for r in fast] == [
        (r.p_correct, r.verdict == "correct", r.verified) for r in hybrid.results()
    ]


def test_hybrid_states_the_change_that_the_model_made_and_analyses_a_task_once(run, endpoint, small_rows):
    done = run(targets=[(f"s0{n}", task["task_id"]) for n in range(1, 7) for task in small_rows[0]])
    assert [
        row for row in done.results() if "one step early" in row.behavior and "instead of" in row.behavior
    ]
    assert Counter(map(kind, endpoint.requests))["analyse"] == len(small_rows[0])


def test_with_no_tests_and_no_material_the_model_writes_and_values(endpoint, tmp_path):
    tasks = [{"task_id": name, "language": "java", "statement": "Add."} for name in "ab"]
    rows = [
        {"student_id": "s", "task_id": "a", "code": "int f() { return 1; }", "verdict": "correct", "order": 0}
    ]
    done = simulate(write_course(tmp_path / "c", tasks, rows), tmp_path / "out", model=MODEL)
    [row] = done.results()
    assert (row.code.strip(), row.verified) == (rows[0]["code"], False)
    assert done.summary.models["value"].calls > 0


@pytest.mark.parametrize("preset", ["hybrid", "paper"])
def test_with_no_tests_what_does_not_compile_is_never_called_correct(endpoint, tmp_path, preset):
    replies = {"write": {"code": "Here is ("}, "predict": {"correct": True, "behavior": "Solves it."}}
    endpoint.script = lambda request: replies.get(kind(request))
    tasks = [{"task_id": name, "language": "python", "statement": "Add.", "difficulty": 0} for name in "ab"]
    rows = [{"student_id": "s", "task_id": "a", "code": "pass", "verdict": "correct", "order": 0}]
    [row] = simulate(
        write_course(tmp_path / "c", tasks, rows), tmp_path / "out", model=MODEL, preset=preset
    ).results()
    assert row.p_correct > 0.9
    assert (row.verdict, row.verified) == ("compile_error", False)


@pytest.mark.parametrize("preset", ["hybrid", "paper"])
def test_one_students_work_is_never_in_a_prompt_about_another(endpoint, small_rows, tmp_path, preset):
    tasks, submissions = small_rows
    for row in (row for row in submissions if row["student_id"] == "s01"):
        row |= {"code": f"Zofia = 1  # Zofia\n{row['code']}", "feedback": "Zofia", "behavior": "Zofia"}
    targets = [(student, task["task_id"]) for student in ("s02", "s03") for task in tasks]
    simulate(
        write_course(tmp_path / "c", tasks, submissions),
        tmp_path / "out",
        targets=targets,
        model=MODEL,
        preset=preset,
    )
    assert endpoint.requests
    assert "Zofia" not in json.dumps(endpoint.requests)


def test_a_budget_stops_cleanly_and_the_next_run_pays_only_for_the_rest(run, endpoint):
    whole = run("whole", preset="paper")
    calls, tokens = len(endpoint.requests), endpoint.tokens
    small_steps = Settings(batch_size=1, model_concurrency=2)
    stopped = run(preset="paper", max_tokens=tokens * 4 // 5, settings=small_steps).summary
    assert endpoint.tokens - tokens <= tokens * 4 // 5
    assert 0 < stopped.attempts == 9 - len(stopped.unfinished) < 9
    assert any("budget" in warning for warning in stopped.warnings)
    for _ in range(2):
        resumed = run(preset="paper", settings=small_steps)
        assert len(endpoint.requests) == 2 * calls
        assert list(resumed.results()) == list(whole.results())
        assert resumed.summary == whole.summary


@pytest.mark.parametrize("preset", ["hybrid", "paper"])
def test_a_dry_run_estimates_without_calling_or_writing(endpoint, small_course, tmp_path, preset):
    options = {"model": MODEL, "preset": preset, "tasks": ["merge-bookings"]}
    estimate = dry_run(simulate, small_course, tmp_path / "out", **options)
    assert not endpoint.requests
    assert not (tmp_path / "out").exists()
    simulate(small_course, tmp_path / "out", **options)
    assert 0.8 < sum(usage.calls for usage in estimate.values()) / len(endpoint.requests) < 2
    assert dry_run(simulate, small_course, tmp_path / "out", **options) == {}


def test_model_spans_equal_model_calls(run, endpoint, spans, monkeypatch):
    usage = run().summary.models
    chats = [span.attributes for span in spans.get_finished_spans() if span.name == "chat scripted"]
    paid = [chat for chat in chats if not chat["cohortsim.cache_hit"]]
    assert len(paid) == len(endpoint.requests) < len(chats)
    assert Counter(chat["cohortsim.role"] for chat in paid) == {
        role: used.calls for role, used in usage.items()
    }
    assert (
        sum(chat["gen_ai.usage.input_tokens"] + chat["gen_ai.usage.output_tokens"] for chat in paid)
        == endpoint.tokens
    )
    assert [span for span in spans.get_finished_spans() if span.name.startswith("embeddings ")]
    assert not [span for span in spans.get_finished_spans() if "one step early" in span.to_json()]
    monkeypatch.setenv("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "true")
    run("captured")
    assert [
        s
        for s in spans.get_finished_spans()
        if "one step early" in s.attributes.get("gen_ai.output.messages", "")
    ]


def test_nothing_is_sent_unless_a_model_is_named(run, endpoint):
    assert run(model=None).summary.preset == "fast"
    assert not endpoint.requests
    with pytest.raises(InputError, match="need --model"):
        run(model=None, preset="paper")
    with pytest.raises(InputError, match="model: name a model as openai:NAME"):
        run(model="gpt")


def test_a_wrong_key_ends_the_run_with_one_cause(run, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "wrong")
    with pytest.raises(
        IncompleteRunError,
        match=r"^the model endpoint at 127.0.0.1 answered HTTP 401; check OPENAI_API_KEY\n9 ",
    ):
        run()


def test_a_record_without_an_analysis_gets_one_from_its_verdict_and_feedback():
    failure = submission(
        "", "compile_error", feedback="main.c: In function 'f':\nmain.c:2:1: error: no return\n 2 | }"
    )
    assert (
        Recollection.of(failure, {"task": task()}).behavior
        == "The program does not compile. The grader said:\nerror: no return"
    )


def test_the_smallest_real_model_runs_locally(tmp_path):
    try:
        import xllamacpp  # noqa: F401
    except ImportError:
        missing_tool("the `local` extra is not installed")
    tests = [{"id": "t", "call": "double(2)"}]
    tasks = [
        {"task_id": "double", "language": "python", "statement": "Write double(n), which returns 2 * n."}
    ]
    tasks[0] |= {"reference_solution": "def double(n):\n    return 2 * n\n", "tests": tests, "difficulty": 1}
    rows = [
        {
            "student_id": "s",
            "task_id": "double",
            "code": "def double(n): n",
            "verdict": "wrong_answer",
            "order": 0,
        }
    ]
    course = write_course(tmp_path / "c", tasks, rows)
    done = simulate(
        course, tmp_path / "out", targets=[("s", "double")], model="local:HuggingFaceTB/SmolLM2-135M-Instruct"
    )
    [row] = done.results()
    assert row.verified
    assert row.verdict != "correct"
    for role in ("desc", "pred", "refine"):
        usage = done.summary.models[role]
        assert usage.completion_tokens > 0
        assert usage.calls > usage.repairs
    assert not row.behavior.startswith("Hands in")
