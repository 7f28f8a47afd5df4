import asyncio
import json
import os
import shutil

import pytest
from mcp import Client, StdioServerParameters
from typer.testing import CliRunner

from cohortsim.cac.inputs import CacSettings
from cohortsim.cli.app import app
from cohortsim.embedded.cac.auditing import cac_audit
from cohortsim.embedded.cac.compiling import cac_compile
from cohortsim.embedded.cac.simulating import cac_simulate
from cohortsim.embedded.cac.solving import cac_solve
from cohortsim.errors import HaltError, IncompleteRunError
from cohortsim.sample.bank import SAMPLE_BANK
from loadtests.scripted import completion, error, first_token, kind, prompt
from tests.support import command, read_rows

QUESTIONS = SAMPLE_BANK / "questions.jsonl"
ROWS = read_rows(QUESTIONS)
BY_MODEL = CacSettings(executor="model", model="openai:m")


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    out = tmp_path_factory.mktemp("compiled")
    return out, cac_compile(QUESTIONS, out / "kb.jsonl", out, textbook=SAMPLE_BANK / "textbook.txt")


@pytest.fixture
def kb(compiled, tmp_path):
    return shutil.copytree(compiled[0], tmp_path / "out") / "kb.jsonl"


@pytest.fixture
def first(tmp_path):
    return write(tmp_path / "first.jsonl", ROWS[:1])


def test_what_compiled_is_solved_from_the_file_alone(compiled, kb, tmp_path):
    summary = compiled[1]
    assert summary.still_pass == summary.compiled >= len(ROWS) - 2
    bare = write(
        tmp_path / "bare.jsonl", [{k: row[k] for k in ("question_id", "stem", "options")} for row in ROWS]
    )
    assert cac_solve(bare, kb, tmp_path).accuracy is None
    for row, answer in zip(ROWS, read_rows(tmp_path / "answers.jsonl"), strict=True):
        assert answer["choice"] == row["answer"] or row["question_id"] in summary.failed
    assert read_rows(kb.parent / "components.jsonl")[0] == {
        "question_id": "q1",
        "components": ["dietary fiber"],
    }


def test_compiling_again_changes_nothing_until_someone_edits(compiled, kb):
    def again():
        return cac_compile(QUESTIONS, kb, kb.parent, textbook=SAMPLE_BANK / "textbook.txt")

    before = kb.read_text()
    assert (again(), kb.read_text()) == (compiled[1], before)
    kept = '{"Text":  "Bees make honey."}\n' + "".join(
        x for x in before.splitlines(True) if "ellulose" not in x
    )
    kb.write_text(kept)
    summary = again()
    assert summary.edits == 1 + before.count("\n") - (kept.count("\n") - 1)
    assert kb.read_text().startswith(kept)
    assert "Cellulose" in kb.read_text()


def test_an_edit_changes_the_answer(kb, first, tmp_path):
    kb.write_text(kb.read_text().replace("Cellulose", "Glycogen"))
    assert ROWS[0]["options"][cac_solve(first, kb, tmp_path).answers[0].choice] == "Glycogen"


def test_a_question_that_will_not_compile_is_reported_and_the_run_goes_on(tmp_path):
    hopeless = ROWS[0] | {"explanation": "Starch is the dietary fiber in potatoes and rice."}
    summary = cac_compile(write(tmp_path / "q.jsonl", [hopeless, ROWS[2]]), tmp_path / "kb.jsonl", tmp_path)
    assert (summary.failed, summary.taught, summary.objections) == (["q1"], 1, {"still_fails": 1})


def test_a_required_subgoal_is_taught(first, tmp_path):
    settings = CacSettings(subgoal="Recall what humans digest", max_steps=4)
    assert cac_compile(first, tmp_path / "kb.jsonl", tmp_path, settings=settings).taught == 1
    step = cac_solve(first, tmp_path / "kb.jsonl", tmp_path).answers[0].trace[0]
    assert (step.action, step.content) == ("subgoal", settings.subgoal)


def test_the_audit_tells_knowledge_from_prior_knowledge(kb, tmp_path, endpoint):
    def knows_it_all(request):
        row = next(row for row in ROWS if row["stem"] in prompt(request))
        return first_token({"A" if "Next action" in prompt(request) else "ABCD"[row["answer"]]: 0.9})

    endpoint.script = knows_it_all
    with kb.open("a") as file:
        file.write('{"text": "For dietary fiber, the answer is B."}\n{"text": "Utrecht is a Dutch city."}\n')
    explicit = cac_audit(QUESTIONS, kb, tmp_path, against="openai:m")
    assert (explicit.persist_with_nothing, explicit.accuracy_with_nothing, explicit.other_accuracy) == (
        0,
        0.25,
        1,
    )
    assert explicit.persist_without_used < explicit.right / 2
    assert {each.text for each in explicit.leaks} == {"For dietary fiber, the answer is B."}
    assert "Utrecht is a Dutch city." in explicit.unused
    assert explicit.reuse["antibiotics"] == 2
    model = cac_audit(QUESTIONS, kb, tmp_path, settings=BY_MODEL)
    assert model.persist_without_used == model.persist_with_nothing == len(ROWS)


def test_the_model_executor_follows_log_probabilities(kb, first, tmp_path, endpoint):
    endpoint.queue += [
        first_token({"G": 0.5, "A": 0.2}),
        {"text": "Find the fiber that humans cannot digest"},
    ]
    endpoint.queue += [first_token({" R": 0.5, "A": 0.2}), {"text": "Cellulose is fiber"}]
    endpoint.script = lambda request: (
        first_token(
            {"The": 0.5, "C": 0.2, " C": 0.1, "A": 0.1} if prompt(request).endswith("Answer:") else {"A": 0.9}
        )
        if kind(request) == "pick"
        else {"text": "Cellulose"}
    )
    [answer] = cac_solve(first, kb, tmp_path, settings=BY_MODEL).answers
    assert [step.action for step in answer.trace] == ["subgoal", "update", "answer", "answer"]
    assert (answer.choice, answer.probabilities) == (2, [0.25, 0, 0.75, 0])


def test_a_model_without_log_probabilities_is_named_as_the_cause(kb, first, tmp_path, endpoint):
    endpoint.script = lambda _: completion("A")
    with pytest.raises(HaltError, match="log-probabilities"):
        cac_solve(first, kb, tmp_path, settings=BY_MODEL)


def test_a_model_that_always_picks_one_letter_compiles_nothing(first, tmp_path, endpoint):
    endpoint.script = lambda _: first_token({"B": 0.8, "A": 0.1})
    assert cac_compile(first, tmp_path / "kb.jsonl", tmp_path, settings=BY_MODEL).objections == {"order": 1}


def test_the_model_teacher_probes_is_refused_a_leak_and_resumes(first, tmp_path, endpoint):
    def compile_():
        settings = CacSettings(teacher="model", model="openai:m")
        return cac_compile(first, tmp_path / "kb.jsonl", tmp_path, settings=settings)

    told = {"text": "The answer is B.", "goal": "fiber", "condition": "fiber", "kind": "fact"}
    endpoint.queue += [
        {"call": {"tool": "retrieve", "goal": "fiber", "working_memory": "fiber"}},
        {"call": {"tool": "similarity", "first": "fiber", "second": "fiber"}},
        {"call": {"tool": "submit", "memories": [told]}},
        error(401),
    ]
    with pytest.raises(IncompleteRunError, match="0 of 1"):
        compile_()
    assert "gave 1.0" in prompt(endpoint.requests[2])
    summary = compile_()
    assert (summary.iterations, summary.objections, len(endpoint.requests)) == ({2: 1}, {"leak": 1}, 5)
    assert "names an option" in prompt(endpoint.requests[4])


def test_students_answer_from_what_they_have(kb, tmp_path):
    kb.write_text(kb.read_text() + (SAMPLE_BANK / "misconceptions.jsonl").read_text())
    roster = [
        {"student_id": "all", "otherwise": 1},
        {"student_id": "gap", "otherwise": 1, "mastery": {"Dietary fiber": 0}},
    ]
    cac_simulate(QUESTIONS, kb, tmp_path, students=write(tmp_path / "roster.jsonl", roster), misconceptions=1)
    rows = {(row["student_id"], row["question_id"]): row for row in read_rows(tmp_path / "simulated.jsonl")}
    assert rows["all", "q1"]["correct"]
    assert ROWS[0]["options"][rows["gap", "q1"]["choice"]] == "Starch"
    assert (rows["gap", "q1"]["missing"], len(rows["gap", "q1"]["misconceptions"])) == (["dietary fiber"], 1)
    assert cac_simulate(QUESTIONS, kb, tmp_path, learners=3, mastery=0).guessed == 1


def test_tracing_finds_the_components_that_made_the_responses(kb, tmp_path):
    cac_simulate(QUESTIONS, kb, tmp_path, learners=40, mastery=0.5)
    responses = (tmp_path / "simulated.jsonl").rename(tmp_path / "responses.jsonl")
    tracing = cac_simulate(QUESTIONS, kb, tmp_path, responses=responses).tracing
    assert tracing["compiled"].auc > max(tracing["one per question"].auc, tracing["one for all"].auc)
    assert cac_simulate(QUESTIONS, kb, tmp_path, students=tmp_path / "students.jsonl").students == 40


def test_a_real_mcp_client_teaches_a_question(first, tmp_path):
    program, *arguments = command("cac", "mcp", first, "--kb", kb := tmp_path / "kb.jsonl")

    async def teach():
        async with Client(
            StdioServerParameters(command=program, args=arguments, env=dict(os.environ))
        ) as client:

            async def call(tool, **values):
                return (await client.call_tool(tool, values)).structured_content

            failure = await call("failure")
            assert (failure["fault"], failure["attempt"]["trace"][0]["retrieved"]) == ("it did not know", [])
            stem, fact = (
                failure["question"]["stem"],
                "Cellulose is fiber in plants that humans cannot digest.",
            )
            assert (await call("similarity", first=stem, second=fact))["result"] > 0.3
            assert (await call("submit", question_id="q1", memories=[{"text": "Choose B."}]))[
                "rule"
            ] == "leak"
            assert (await client.call_tool("failure", {"question_id": "nope"})).is_error
            done = await call("submit", question_id="q1", memories=[{"text": fact, "goal": stem}])
            assert done == {"committed": True, "failing": 0}
            assert (await call("retrieve", goal=stem, working_memory=stem))["result"][0]["text"] == fact
            kb.write_text((taught := kb.read_text()).replace("Cellulose", "Starch"))
            assert (await call("failure"))["fault"] == "it chose a wrong option"
            kb.write_text(taught)

    asyncio.run(teach())
    assert cac_solve(first, kb, tmp_path).accuracy == 1
    assert read_rows(kb)[0]["source"] == "mcp:q1"


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("compile b/questions.jsonl --kb new.jsonl", 0, "Compiled"),
        ("solve b/questions.jsonl --kb out/kb.jsonl --show q3", 0, "<A> Answer top goal"),
        ("audit first.jsonl --kb out/kb.jsonl", 0, "persist without"),
        ("simulate first.jsonl --kb out/kb.jsonl --learners 2", 0, "2 students"),
        ("solve first.jsonl --kb missing.jsonl", 2, "missing.jsonl"),
        ("solve first.jsonl --kb first.jsonl", 2, "first.jsonl:1"),
        ("solve first.jsonl --kb out/kb.jsonl --executor model", 2, "--model"),
        ("compile first.jsonl --kb new.jsonl --iterations 0", 2, "iterations"),
        ("simulate first.jsonl --kb out/kb.jsonl", 2, "exactly one"),
    ],
)
def test_commands(kb, first, tmp_path, monkeypatch, line, status, said):
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(app, ["cac", "example", "--out", "b"]).exit_code == 0
    result = CliRunner().invoke(app, ["cac", *line.split(), "--out", "o"])
    assert (result.exit_code, said in result.output) == (status, True), result.output
