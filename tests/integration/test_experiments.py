"""The paper's baselines, ablations and judges, against a scripted endpoint."""

import json

import pytest

from cohortsim import InputError, Settings, dry_run, evaluate, experiment, import_course, read_course
from cohortsim.evaluation.protocol import splits
from loadtests.scripted import completion, kind, prompt
from tests.support import cohortsim_command, real_data

MODEL = "openai:scripted"
STATEMENTS = [
    "Sort a list of numbers.",
    "Reverse a string.",
    "Count the vowels in a word.",
    "Add two matrices.",
]


@pytest.fixture
def course(tmp_path):
    def record(number, statement, error):
        return {
            "problem_id": number,
            "question": statement,
            "program": f"print({number})",
            "error_desc": error,
        }

    student = tmp_path / "source" / "student_1"
    student.mkdir(parents=True)
    past = [record(n, text, "No error." if n else "Sorts backwards.") for n, text in enumerate(STATEMENTS)]
    (student / "train.json").write_text(json.dumps(past))
    (student / "test.json").write_text(json.dumps([record(99, "Sort an array of integers.", "HIDDEN slip.")]))
    import_course(tmp_path / "source", tmp_path / "course")
    return tmp_path / "course"


def prompts(endpoint, name):
    return [prompt(request) for request in endpoint.requests if kind(request) == name]


def test_one_command_prints_table_2(endpoint, course, tmp_path):
    arguments = ["--out", tmp_path / "out", "--experiment", "methods", "--model", MODEL]
    done = cohortsim_command("evaluate", course, *arguments, "--judge-model", "openai:judge")
    assert done.returncode == 0, done.stderr
    assert all(words in done.stdout for words in ("Level+Similarity", "Prototype Mapping", "Con2 CoT"))
    cells = json.loads((tmp_path / "out" / "experiment-methods.json").read_text())["cells"]
    assert len(cells) == 18
    assert len({(cell["row"], cell["accuracy"], cell["con1"]["value"]) for cell in cells}) == 6

    for request in endpoint.requests:
        judging = kind(request) in ("con1", "con2")
        assert (request["model"] == "judge") == judging == ("HIDDEN" in prompt(request))
    assert all("print(99)" in text and "one step early" not in text for text in prompts(endpoint, "con2"))
    predictions = prompts(endpoint, "predict")
    assert any("level 4" in text and "earlier task" not in text for text in predictions)
    assert any("level 4" in text and "Sorts backwards" in text for text in predictions)
    assert sum("mastery of the relevant" in text for text in predictions) == 1
    reasoned = next(request for request in endpoint.requests if "step by step" in prompt(request))
    assert list(reasoned["response_format"]["json_schema"]["schema"]["properties"]) == ["reasoning", "code"]


def test_ablations_leave_out_what_they_name(endpoint, course, tmp_path):
    done = experiment(course, tmp_path / "out", name="ablations", model=MODEL)
    assert [cell.accuracy is None for cell in done.cells] == [False, False, True, False, False, False]
    assert any(": Good" in text for text in prompts(endpoint, "predict"))
    assert any("mastery of the relevant" in text for text in prompts(endpoint, "write"))
    assert "judged its own work" in done.warnings[0]
    assert sum(usage.calls for usage in done.models.values()) == len(endpoint.requests)


def test_sweeps_change_what_they_name(endpoint, course, tmp_path):
    endpoint.script = lambda request: {"score": 0.1} if kind(request) == "value" else None
    estimate = dry_run(experiment, course, tmp_path / "out", name="records", model=MODEL)
    assert not endpoint.requests
    done = experiment(course, tmp_path / "out", name="records", model=MODEL)
    assert sorted(text.count("earlier task") for text in prompts(endpoint, "predict")) == [1, 2, 3]
    assert estimate["refine"].calls == done.models["refine"].calls == 3 * (1 + 3 * 2)
    assert len(experiment(course, tmp_path / "out", name="beam", model=MODEL).cells) == 15
    assert len(experiment(course, tmp_path / "out", name="history", model=MODEL).cells) == 4


def test_a_judge_scores_any_preset_and_an_unreadable_rating_is_left_out(endpoint, course, tmp_path):
    endpoint.script = lambda _: completion("Five stars")
    done = evaluate(course, tmp_path / "out", settings=Settings(judge_model="openai:judge"))
    assert done.new_tasks is None
    assert (done.known_tasks.con1.value, done.known_tasks.con1.unrated) == (None, 1)
    assert done.known_tasks.con2.value == 1  # With no model and no solution, there is no program.


def test_import_never_overwrites_other_content(course, tmp_path):
    import_course(tmp_path / "source", course)
    (course / "tasks.jsonl").write_text("mine\n")
    with pytest.raises(InputError, match="exists, with other content"):
        import_course(tmp_path / "source", course)


def test_the_papers_data_keeps_its_split(tmp_path):
    imported = import_course(real_data("paper-java-cpp"), tmp_path)
    assert (imported.read["students"], imported.read["submissions"]) == (10, 500)
    [split], new = splits(read_course(tmp_path))
    assert ({len(history) for history in split.visible.histories.values()}, len(split.truth), new) == (
        {40},
        100,
        [],
    )
