"""A table with a submission in each row."""

from pathlib import Path

from cohortsim.course.formulas import unguarded
from cohortsim.course.sheets import TABLES, WORKBOOKS
from cohortsim.course.tables import STUDENT, TASK, Layout, Line
from cohortsim.course.verdicts import Verdict
from cohortsim.importers import tasks
from cohortsim.importers.harvest import Harvest, Hints
from cohortsim.importers.values import Marks, counter, items, named_verdict, times

LAYOUT = Layout(
    {
        "student_id": STUDENT,
        "task_id": TASK,
        "assignment": "assignmentid group lab module",
        "code": "source sourcecode program",
        "verdict": "status result outcome correct iscorrect passed",
        "score": "grade mark marks points",
        "max_score": "maxpoints maxgrade outof",
        "timestamp": "submittedat submitted submissiontime createdat datetime",
        "date": "submissiondate",
        "time": "",
        "order": "",
        "attempt": "attemptnumber",
        "language": "lang",
        "failed_tests": "",
        "feedback": "",
        "behavior": "behaviour",
        "held_out": "",
        "p_correct": "",
    },
    required=("student_id", "task_id|assignment", "code", "verdict|score"),
)


def recognises(path: Path, hints: Hints) -> bool:
    table = _beside(path, "submissions") if path.is_dir() else path
    return bool(table and table.suffix.lower() in TABLES and LAYOUT.choosing(hints.columns).fits(table))


def read(path: Path, harvest: Harvest) -> None:
    """A folder stands for the `submissions` and `tasks` in it. A workbook may have a sheet of tasks."""
    table = (_beside(path, "submissions") if path.is_dir() else None) or path
    if path.is_dir() and (described := _beside(path, "tasks")):
        tasks.read(described, harvest)
    elif table.suffix.lower() in WORKBOOKS and tasks.recognises(table, harvest.hints):
        tasks.read(table, harvest)
    lines = []
    for line in map(_tidied, LAYOUT.choosing(harvest.hints.columns).read(table)):
        if missing := next(
            (name for name in ("student_id", "task_id", "verdict") if not line.text(name)), ""
        ):
            harvest.skip(line.place, f"no `{missing}`")
        else:
            lines.append(line)
    marks = Marks([line.text("verdict") for line in lines], harvest)
    for line, time in zip(lines, times(lines, harvest, "timestamp"), strict=True):
        if not (verdict := marks.verdict(said := line.text("verdict"), line.place)):
            # A long or odd cell may be a student's work.
            shown = f" {said.lower()!r}" if len(said) < 25 and said.replace(" ", "").isalpha() else ""
            harvest.skip(line.place, f"unknown verdict{shown}")
            continue
        task_id = line.text("task_id")
        group = line.text("assignment") if line.text("assignment") != task_id else ""
        harvest.task(line.place, task_id, language=line.known("language"), group=group)
        harvest.submission(
            line.place,
            line.cells["code"],
            student_id=line.text("student_id"),
            task_id=task_id,
            verdict=verdict,
            order=counter(line, "order" if "order" in line.cells else "attempt"),
            timestamp=time,
            failed_tests=items(line.known("failed_tests") and line.cells["failed_tests"]),
            feedback=line.text("feedback"),
            behavior=line.text("behavior"),
            held_out=line.text("held_out") == "1" or named_verdict(line.text("held_out")) == Verdict.CORRECT,
        )


def _tidied(line: Line) -> Line:
    if "p_correct" in line.cells:  # Our own export.
        line.cells.update({name: unguarded(cell) for name, cell in line.cells.items()})
    line.cells.setdefault("task_id", line.text("assignment"))
    score, most = line.figure("score"), line.figure("max_score")
    line.cells["verdict"] = line.figure("verdict") or (f"{score}/{most}" if score and most else score)
    # Beside a date, `time` is the time of day. A judge's table may use it for the running time.
    day, clock = line.known("date"), line.known("time")
    is_moment = ":" in clock or (not day and len(clock) > 7)
    day = day.removesuffix("T00:00:00") if is_moment else day
    line.cells.setdefault("timestamp", f"{day} {clock}" if is_moment else day)
    return line


def _beside(folder: Path, stem: str) -> Path | None:
    return next((path for path in sorted(folder.iterdir()) if path.stem.lower() == stem), None)
