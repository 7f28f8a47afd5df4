"""Every table reader, on the same table saved in other ways."""

import csv
import io
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from cohortsim import InputError, import_course, read_course
from cohortsim.course.formulas import guarded, unguarded
from cohortsim.course.targets import TARGETS
from tests.support import read_rows

CODE = 'def f(a, b):\n    return "a;b", a  # é\n'
EARLY, LATE = datetime(2024, 3, 2, 9, 30), datetime(2024, 3, 14, 15, 5)
TABLES = {
    "submissions": [
        ["student_id", "task_id", "code", "verdict", "timestamp"],
        ["007", "01", CODE, "correct", LATE],
        ["007", "01", "  x = 1", "wrong_answer", EARLY],
        ["7", "01", "", "compile_error", EARLY],
    ],
    "tasks": [
        ["task_id", "statement", "language", "input", "expected_output"],
        ["007", "Add, then print.", "python", "1 2", "3"],
        ["007", "", "", "2 2", "4"],
    ],
    "questions": [["question_id", "stem", "a", "b", "answer"], ["007", "Which; one?", "01", "2.50", "B"]],
    "datashop": [
        ["Anon Student Id", "Problem Name", "Step Name", "Attempt At Step", "Outcome", "Time", "KC (Mine)"],
        ["007", "p", "late", "1", "correct", LATE, "adding"],
        ["007", "p", "early", "1", "incorrect", EARLY, "carrying"],
    ],
    "progsnap2": [
        ["EventType", "SubjectID", "ProblemID", "Code", "Correct", "ServerTimestamp"],
        ["Submit", "007", "01", CODE, "true", LATE],
        ["Submit", "007", "01", "x", "false", EARLY],
    ],
    "targets": [["student_id", "task_id"], ["007", "01"], ["7", "01"]],
}
VERDICTS = {"correct", "wrong_answer", "compile_error", "incorrect", "true", "false"}
SAVINGS = {
    "bom": {"encoding": "utf-8-sig"},
    "crlf": {"newline": "\r\n"},
    "semicolons": {"delimiter": ";"},
    "quoted tabs": {"delimiter": "\t", "quoting": csv.QUOTE_ALL},
    "capitals": {"case": lambda word: word.upper().replace("_", " ")},
    "day first": {"dates": "%d/%m/%Y %H:%M"},
    "month first": {"dates": "%m/%d/%y %I:%M %p"},
    "dotted": {"dates": "%d.%m.%Y %H:%M:%S"},
    "month names": {"dates": "%b %d, %Y %H:%M"},
    "empty rows": {"gaps": True},
    "title": {"title": True},
    "excel": {"suffix": ".xlsx", "title": True, "gaps": True},
}
SAVINGS["all"] = {k: v for name in list(SAVINGS)[:-1] for k, v in SAVINGS[name].items()} | {"delimiter": ";"}


def save(stem, table, suffix=".csv", case=str, dates="%Y-%m-%dT%H:%M:%S", gaps=False, title=False, **text):
    rows = [["Term 2, final", ""], []] * title + [[*map(case, table[0])]]
    for row in table[1:]:
        rows += [[""] * len(row), []] * gaps + [[case(cell) if cell in VERDICTS else cell for cell in row]]
    path = stem.with_suffix(suffix)
    if suffix == ".xlsx":
        book = Workbook()
        book.active.append(["notes"])
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        book.save(path)
        return path
    saving = {name: text.pop(name, usual) for name, usual in (("encoding", "utf-8"), ("newline", "\n"))}
    csv.writer(written := io.StringIO(), lineterminator="\n", **text).writerows(
        [cell.strftime(dates) if isinstance(cell, datetime) else cell for cell in row] for row in rows
    )
    path.write_text(written.getvalue(), **saving)
    return path


def content(kind, path):
    if kind == "targets":
        return str([line.cells for line in TARGETS.read(path)]).replace("'", '"')
    imported = import_course(path, path.with_suffix(""))
    assert (imported.format, imported.skipped) == (kind, {})
    return "".join(file.read_text() for file in sorted(imported.folder.iterdir()))


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("kind", TABLES)
def test_a_table_reads_alike_however_it_was_saved(tmp_path, kind, saving):
    clean = content(kind, save(tmp_path / "clean", TABLES[kind]))
    assert content(kind, save(tmp_path / "other", TABLES[kind], **SAVINGS[saving])) == clean
    assert '"007"' in clean


def imported(tmp_path, text, **options):
    (tmp_path / "table.csv").write_text(text)
    return import_course(tmp_path / "table.csv", tmp_path / "out", overwrite=True, **options)


def column(tmp_path, field, file="submissions"):
    return [row.get(field) for row in read_rows(tmp_path / "out" / f"{file}.jsonl")]


def test_a_table_of_submissions_becomes_a_course(tmp_path):
    import_course(save(tmp_path / "table", TABLES["submissions"]), tmp_path / "out")
    histories = read_course(tmp_path / "out").histories
    assert [(row.code, row.verdict) for row in histories["007"]] == [
        ("  x = 1", "wrong_answer"),
        (CODE, "correct"),
    ]
    assert [row.verdict for row in histories["7"]] == ["compile_error"]


HEADER = "student,task,code,verdict,timestamp\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "a,t,x,ok,01/02/2024\n", r":2: '01/02/2024' could be more than one date.*--day-first"),
        (HEADER + "a,t,x,ok,13/02/2024\na,t,y,ok,02/13/2024\na,t,z,ok,03/04/2024\n", r":4: .* more than one"),
        (HEADER + "a,t,x,7,\n", r":2: scores reach 7; .*--pass-mark"),
        (HEADER + 'a,t,"secret,ok,\n', r":2: a quote is not closed"),
        (HEADER + 'a,t,"x\ny",ok,\na,t,secret(1,2),ok,2024-01-01\n', r":4: more cells than headings"),
        (HEADER + "a,t,x,pending,\n", r"nothing to import .*1 skipped: unknown verdict 'pending'"),
        (HEADER, r"it has no rows"),
        ("student,task,answer,verdict\na,t,secret,ok\n", r":1: no header with a column for `code`.*--column"),
        ("student,user,task,code,verdict\n", r"'student' and 'user' could each be `student_id`"),
        ("question,a,b,answer\nWhich?,2,1,1\n", r":2: the answer could be an option's text or counted"),
        ("question,a,b,answer\nWhich?,x,y,E\n", r":2: the answer is not an option's"),
        ("id,a,b,answer\n1,x,y,A\n", r":1: no header with a column for `stem`;"),
        ("", r"no header"),
    ],
)
def test_an_ambiguity_or_a_fault_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message) as error:
        imported(tmp_path, text)
    assert "secret" not in str(error.value)
    assert not (tmp_path / "out").exists()


def test_options_settle_what_the_table_leaves_open(tmp_path):
    text = "Who;Lab;Answer;Points;date;time\na;t;x;7,5;1/2/2024;10:00\na;t;y;3;2/1/2024;10:00\n;t;z;1;;\n"
    columns = {"student_id": "who", "task_id": "Lab", "code": "Answer"}
    done = imported(tmp_path, text, columns=columns, pass_mark=7.5, day_first=True, language="C++17")
    assert column(tmp_path, "timestamp") == ["2024-01-02T10:00:00Z", "2024-02-01T10:00:00Z"]
    assert column(tmp_path, "verdict") == ["incorrect", "correct"]
    assert column(tmp_path, "language", "tasks") == ["cpp"]
    assert (done.skipped, done.first_skipped["no `student_id`"][-2:]) == ({"no `student_id`": 1}, ":4")


@pytest.mark.parametrize("marks", ["100 99", "1 0.5", "8/8 7/8", "100% 1%", "PASS Fail", "Accepted no"])
def test_only_full_marks_are_correct(tmp_path, marks):
    imported(tmp_path, HEADER + "".join(f"a,t,x,{mark},\n" for mark in marks.split()))
    assert column(tmp_path, "verdict") == ["correct", "incorrect"]


@pytest.mark.parametrize("full", ['"1,250.5"', '"1.250,5"', '"1\xa0250,5"', "\uff11250.5"])
def test_a_score_may_group_its_thousands(tmp_path, full):
    imported(tmp_path, f"student,task,code,score,out of\na,t,x,{full},1250.5\na,t,y,1250,{full}\n")
    assert column(tmp_path, "verdict") == ["correct", "incorrect"]


@pytest.mark.parametrize("keys", ["B a", "2 1", "1 0", "SKY sea", "b) (A)"])
def test_an_answer_is_a_letter_a_number_or_the_text(tmp_path, keys):
    imported(
        tmp_path, "Question,Option 1,Option 2,Correct\n" + "".join(f"Up?,sea,sky,{k}\n" for k in keys.split())
    )
    assert column(tmp_path, "answer", "questions") == [1, 0]


def test_a_workbooks_numbers_are_read_as_shown(tmp_path):
    book = Workbook()
    book.active.append(["student_id", "task_id"])
    book.active.append([7, 12.0])
    book.active["A2"].number_format = "000"
    book.save(tmp_path / "targets.xlsx")
    assert [line.cells for line in TARGETS.read(tmp_path / "targets.xlsx")] == [
        {"student_id": "007", "task_id": "12"}
    ]


@given(st.text("'=+-@ \t\r\na1"))
def test_a_guarded_cell_is_no_formula_and_can_be_restored(cell):
    assert not guarded(cell).lstrip().startswith(tuple("=+-@"))
    assert unguarded(guarded(cell)) == cell
