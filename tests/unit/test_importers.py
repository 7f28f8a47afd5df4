import csv
import json
import re
from collections import Counter
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from cohortsim import InputError, import_course, read_course
from cohortsim.course.questions import read_questions, read_responses
from tests.support import read_rows, real_data


def folder_of(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def zip_of(path, files):
    with ZipFile(path, "w", ZIP_DEFLATED) as zipped:
        for name, text in files.items():
            zipped.writestr(name, text)
    return path


def table(path, **options):
    with path.open(newline="") as file:
        return list(csv.DictReader(file, **options))


EVENTS = """EventID,Order,SubjectID,ProblemID,EventType,CodeStateID,ParentEventID,Score,ExecutionResult,TestID
1,1,007,p,File.Edit,a,,,,
2,2,007,p,Submit,a,,,,
3,3,007,p,Compile,a,2,,,
4,4,007,p,Compile.Error,a,3,,,
5,5,007,p,Compile.Error,a,3,,,
7,7,007,p,Run.Test,b,,,Success,t1
6,6,007,p,Submit,b,,,,
8,8,007,p,Run.Test,b,,,TestFailed,t2
9,9,007,p,Run.Program,c,,,Success,
10,10,007,p,Run.Program,c,11,1.0,Success,
11,11,007,p,Submit,c,,,,
12,12,007,p,Submit,c,,1,,
13,13,007,p,Submit,gone,,0,,
"""
STATES = {
    "table": {
        "CodeStates/CodeStates.csv": "CodeStateID,Code\n" + "".join(f"{s},print({s})\n" for s in "abc")
    },
    "folders": {f"CodeStates/{s}/src/main.py": f"print({s})" for s in "abc"} | {"CodeStates/a/notes.txt": ""},
}


@pytest.mark.parametrize("states", STATES)
@pytest.mark.parametrize("pack", [folder_of, zip_of])
def test_a_progsnap2_attempt_is_one_submission_however_many_events_it_spans(tmp_path, states, pack):
    files = {f"set/{name}": text for name, text in (STATES[states] | {"MainTable.csv": EVENTS}).items()}
    done = import_course(pack(tmp_path / "in.zip", files), tmp_path / "out")
    assert [(s.code, s.verdict, s.failed_tests) for s in read_course(done.folder).histories["007"]] == [
        ("print(a)", "compile_error", []),
        ("print(b)", "wrong_answer", ["t2"]),
        ("print(c)", "correct", []),
        ("print(c)", "correct", []),
    ]
    assert done.skipped == {"File.Edit event, which grades nothing": 1, "attempt with no code state": 1}
    assert done.first_skipped["attempt with no code state"] == f"{tmp_path}/in.zip/set/MainTable.csv:14"


def test_tasks_come_from_a_folder_of_statements_and_tests(tmp_path):
    files = {
        "submissions.csv": "student,task,code,verdict\na,sum,x,ok\na,other,def f(): pass,ok\n",
        "tasks/README.md": "About this course.",
        "tasks/lab1/sum/statement.md": "# Sum\nAdd them.",
        "tasks/lab1/sum/solution.c": "int main() {}",
        "tasks/lab1/sum/tests/01.in": "1 2\n",
        "tasks/lab1/sum/tests/01.out": "3\n",
        "tasks/lab1/sum/task.toml": "cpu_seconds = 2",
        "tasks/stack/README.md": "Write a stack.",
        "tasks/stack/stack.py": "class Stack: ...",
        "tasks/stack/test_stack.py": "import stack",
        "tasks/stack/data/words.txt": "a",
    }
    other, stack, added = read_course(
        import_course(folder_of(tmp_path / "in", files), tmp_path / "out").folder
    ).tasks.values()
    assert (added.title, added.group, added.language, added.cpu_seconds) == ("Sum", "lab1", "c", 2)
    assert [(test.id, test.input, test.expected_output) for test in added.tests] == [("01", "1 2\n", "3\n")]
    assert (stack.solution_file, stack.test_files, stack.files["data/words.txt"]) == (
        "stack.py",
        ["test_stack.py"],
        "a",
    )
    assert (other.language, other.statement) == ("python", "")


QUIZZES = {
    "gift": "$CATEGORY: top/Sums\n\n// A comment\n::q1::Is 1 \\= 1?{~No#Look again. =Yes}\n\nWrite.{}\n",
    "aiken": "Is 1 = 1?\nA) No\nB. Yes\nanswer: b\n",
    "moodle": """<quiz><question type="essay"/><question type="multichoice"><name><text>q1</text></name>
        <questiontext format="html"><text>&lt;p&gt;Is 1 = 1?&lt;/p&gt;</text></questiontext>
        <answer fraction="0"><text>No</text></answer><answer fraction="100"><text>Yes</text></answer>
        </question></quiz>""",
}


@pytest.mark.parametrize("format", QUIZZES)
@pytest.mark.parametrize("saving", [{}, {"encoding": "utf-8-sig", "newline": "\r\n"}])
def test_quizzes_are_recognised_and_read(tmp_path, format, saving):
    path = tmp_path / ("quiz.xml" if format == "moodle" else "quiz.txt")
    path.write_text(QUIZZES[format], **saving)
    done = import_course(path, tmp_path / "out")
    [question] = read_questions(done.folder).values()
    assert (question.question_id, question.stem, question.options, question.answer) == (
        "q1",
        "Is 1 = 1?",
        ["No", "Yes"],
        1,
    )
    assert (done.format, done.skipped) == (format, {} if format == "aiken" else {"essay question": 1})


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.zip", {"../escaped.csv": "x"}, "outside the archive's folder"),
        ("a.zip", {"..\\escaped.csv": "x"}, "outside the archive's folder"),
        ("a.zip", {"/escaped.csv": "x"}, "outside the archive's folder"),
        ("a.zip", {"d/" * 40 + "a.csv": "x"}, "nested more than 32"),
        ("a.xlsx", {"xl/sheet.xml": 60 << 20}, "200 times its size"),
        ("a.xlsx", {"notes.txt": "x"}, "not really a workbook"),
        ("a.zip", {"MainTable.csv": EVENTS}, r"a\.zip: no code states"),
        ("a.zip", {"a.gift": "Q{T}", "b.xml": "<quiz/>"}, "several things to import"),
        ("a.zip", "plain text", "not really a .zip"),
        ("a.xls", "old", "save it as .xlsx"),
        ("a.xml", '<!DOCTYPE quiz [<!ENTITY a "b">]><quiz>&a;</quiz>', "declares entities"),
        ("a.xml", "<quiz>" + "<a>" * 200, "nested more than 100"),
        ("a.xml", "<quiz><question>", "not well-formed"),
        ("a.gift", "Q{T}\n\nWhich?{=a\n\n~b}", r"a\.gift:3: .* not closed"),
        ("a.txt", "Q\nA. x\nB. y\nANSWER: C", r"a\.txt:4: the answer is C"),
        ("a.pdf", "x", "not in a known format"),
    ],
)
def test_bad_or_oversized_input_is_refused(tmp_path, name, content, message):
    if isinstance(content, dict):
        zip_of(tmp_path / name, {n: bytes(c) if isinstance(c, int) else c for n, c in content.items()})
    else:
        (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        import_course(tmp_path / name, tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_link_out_of_the_folder_is_not_followed(tmp_path):
    source = folder_of(tmp_path / "in", STATES["folders"] | {"MainTable.csv": EVENTS, "../private.py": "x"})
    (source / "CodeStates" / "gone.py").symlink_to(tmp_path / "private.py")
    with pytest.raises(InputError, match="a link that leads outside"):
        import_course(source, tmp_path / "out")


def verdicts(done):
    return Counter(row["verdict"] for row in read_rows(done.folder / "submissions.jsonl"))


def unpacked(name, tmp_path):
    with ZipFile(real_data("formats") / f"{name}.zip") as zipped:
        zipped.extractall(tmp_path / name)
    return tmp_path / name


def test_itap(tmp_path):
    source = real_data("formats") / "progsnap2-itap"
    code = {row["CodeStateID"]: row["Code"].replace("\r\n", "\n") for row in table(source / "CodeState.csv")}
    events = sorted(table(source / "MainTable.csv"), key=lambda row: (row["SubjectID"], int(row["Order"])))
    graded = [row for row in events if row["EventType"] == "Submit" and row["Correct"] != "NA"]
    done = import_course(source, tmp_path)
    course = read_course(tmp_path)
    assert [(s.student_id, s.task_id, s.code, s.verdict == "correct") for s in course.submissions()] == [
        (row["SubjectID"], row["ProblemID"], code[row["CodeStateID"]], row["Correct"] == "TRUE")
        for row in graded
    ]
    assert sum(done.skipped.values()) == len(events) - len(graded)
    assert course.tasks["oneToN"].statement == "Define `oneToN(...)`."


def test_blockpy_and_vpl(tmp_path):
    events = table(unpacked("progsnap2-blockpy", tmp_path) / "MainTable.csv")
    seen = Counter(row["ExecutionResult"] or row["EventType"] for row in events)
    done = import_course(real_data("formats") / "progsnap2-blockpy.zip", tmp_path / "a")
    assert verdicts(done) == {
        "correct": seen["Success"],
        "runtime_error": seen["Error"],
        "compile_error": seen["Compile.Error"],
    }
    assert done.read["submissions"] + sum(done.skipped.values()) == len(events)
    done = import_course(real_data("formats") / "progsnap2-directory-states.zip", tmp_path / "b")
    assert (verdicts(done), done.skipped) == ({"incorrect": 2}, {"attempt with no outcome": 1})


@pytest.mark.parametrize("name", ["ds96_tx_export_example.txt", "ds96_student_step_export.txt"])
def test_datashop(tmp_path, name):
    source = real_data("formats") / "datashop" / name
    firsts = [
        r
        for r in table(source, delimiter="\t", quoting=csv.QUOTE_NONE)
        if r.get("Attempt At Step", "1") == "1"
    ]
    import_course(source, tmp_path)
    questions = read_questions(tmp_path)
    responses = read_responses(tmp_path / "responses.jsonl", questions)
    assert Counter((r.student_id, r.question_id, r.correct) for r in responses) == Counter(
        (
            r["Anon Student Id"],
            f"{r['Problem Name']} / {r['Step Name']}",
            r.get("Outcome", r.get("First Attempt")).lower() == "correct",
        )
        for r in firsts
    )
    assert (
        "video_preview" in questions["u2_nc_vq_pre_ms / MS_component MultipleSelectionButtonPressed"].skills
    )


def test_gift_agrees_with_another_parser(tmp_path):
    source = unpacked("gift-examples", tmp_path)
    parsed = [
        q for file in sorted(source.glob("*.gift")) for q in json.loads(file.with_suffix(".json").read_text())
    ]
    expected = []
    for question in parsed:
        choices = question["choices"] if question["type"] == "MC" else []
        right = [at for at, c in enumerate(choices) if (c["weight"] or 100 * c["isCorrect"]) == 100]
        if question["type"] == "TF":
            expected.append((2, int(not question["isTrue"])))
        elif len(right) == 1:
            expected.append((len(choices), *right))
    done = import_course(real_data("formats") / "gift-examples.zip", tmp_path / "out")
    assert [(len(q.options), q.answer) for q in read_questions(done.folder).values()] == expected
    assert len(expected) + sum(done.skipped.values()) == sum(q["type"] != "Category" for q in parsed)


def test_moodle_xml(tmp_path):
    done = import_course(real_data("formats") / "moodle-multichoice.xml", tmp_path)
    [question] = read_questions(tmp_path).values()
    assert (len(question.options), question.options[question.answer]) == (4, "[French flag] French")
    assert done.notes == {"questions whose pictures or sound were left out": 1}


def test_cpack_gives_the_tasks_that_our_figures_use(tmp_path):
    source = unpacked("cpack-raw-sample", tmp_path)
    reports = [file.read_text() for file in source.glob("all_submissions/**/*.md")]
    done = import_course(source, tmp_path / "out")
    assert (done.read["submissions"], verdicts(done)["compile_error"], verdicts(done)["correct"]) == (
        len(reports),
        sum("Compile Time Error" in report for report in reports),
        sum(bool(re.search("#incorrect=0", report)) for report in reports),
    )
    ours, published = read_course(done.folder), read_course(real_data("cpack-c"))
    assert ours.tasks == published.tasks
    for student in ours.histories.keys() & published.histories.keys():
        assert [(s.task_id, s.code, s.verdict, s.failed_tests) for s in ours.histories[student]] == [
            (s.task_id, s.code, s.verdict, s.failed_tests) for s in published.histories[student]
        ]
