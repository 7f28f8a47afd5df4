"""Fills in what a log does not say: the order of its submissions, and its tasks' languages and functions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from cohortsim.course.rows import SubmissionRow, TaskRow, checked
from cohortsim.course.verdicts import Verdict
from cohortsim.importers.harvest import Harvest
from cohortsim.languages import LANGUAGES
from cohortsim.languages.trees import text

SUFFIXES = {".py": "python", ".c": "c", ".cpp": "cpp", ".cc": "cpp", ".cxx": "cpp", ".java": "java"}
# The first that a program shows is its language.
SIGNS = {
    "cpp": re.compile(r"\bstd::|using namespace|#include ?<\w+>|<bits/"),
    "c": re.compile(r"#include ?<|\bint main ?\(|(?<!\.)\b(printf|scanf) ?\("),
    "python": re.compile(r"(?m)^ *(def \w+ ?\(|import \w+$|from \w+ import|print ?\(|for .* in .*:$)"),
    "java": re.compile(r"\b(public|private|static) [\w<>\[\] ]+[({]|System\.out"),
}
WITNESSES, FEWEST_AGREEING, AGREEMENT = 20, 3, 0.8


def in_order(harvest: Harvest) -> list[SubmissionRow]:
    """Student by student, numbered from 0."""
    histories: dict[str, dict[object, SubmissionRow]] = defaultdict(dict)
    for number, row in enumerate(harvest.submissions):
        placed = row.order is not None or row.timestamp is not None
        key = (row.task_id, row.order, row.timestamp, row.code, row.verdict) if placed else number
        if histories[row.student_id].setdefault(key, row) is not row:
            harvest.skip(f"student {row.student_id}", "exact repeat of another row")
    ordered = []
    for student in sorted(histories):
        for order, row in enumerate(_sorted(list(histories[student].values()), harvest)):
            row.order = order
            ordered.append(row)
    return ordered


def _sorted(rows: list[SubmissionRow], harvest: Harvest) -> list[SubmissionRow]:
    orders = {row.order for row in rows}
    if None not in orders and len(orders) == len(rows):
        return sorted(rows, key=lambda row: row.order or 0)
    if all(row.timestamp for row in rows):  # Clocks are coarse, and a fix follows its failure.
        return sorted(rows, key=lambda r: (r.timestamp, r.order or 0, r.verdict == Verdict.CORRECT))
    harvest.notes["students whose submissions lack a time or an order, and keep the file's"] += len(rows) > 1
    if None in orders:
        return rows
    tasks = {task: at for at, task in enumerate(dict.fromkeys(row.task_id for row in rows))}
    return sorted(rows, key=lambda row: (tasks[row.task_id], row.order))


def completed_tasks(harvest: Harvest) -> list[TaskRow]:
    programs: dict[str, list[str]] = defaultdict(list)
    solutions: dict[str, dict[str, str]] = defaultdict(dict)
    for row in harvest.submissions:
        programs[row.task_id].append(row.code)
        if row.verdict == Verdict.CORRECT:
            solutions[row.task_id].setdefault(row.student_id, row.code)
    seen = {
        name: _language([fields.get("reference_solution", ""), *programs[name][:WITNESSES]])
        for name, fields in harvest.tasks.items()
    }
    usual = _commonest(seen.values()) or "python"
    tasks = []
    for name, fields in sorted(harvest.tasks.items()):
        if not (language := fields.get("language") or harvest.hints.language):
            language = seen[name] or usual
            harvest.notes[f"tasks taken to be in {language} (--language says otherwise)"] += 1
        task = checked(TaskRow, {"statement": "", **fields, "language": language}, harvest.places[name])
        if not task.statement:
            harvest.notes["tasks with no statement (--tasks adds them)"] += 1
            task.statement = _required_functions(task, list(solutions[name].values())[:WITNESSES])
        harvest.notes["tasks with no tests, whose programs cannot be verified"] += not (
            task.tests or task.test_files
        )
        tasks.append(task)
    return tasks


def _language(programs: Sequence[str]) -> str:
    return _commonest(next((name for name in SIGNS if SIGNS[name].search(code)), "") for code in programs)


def _commonest(names: Iterable[str]) -> str:
    return next((name for name, _ in Counter(filter(None, names)).most_common(1)), "")


def _required_functions(task: TaskRow, solutions: Sequence[str]) -> str:
    """A function that nearly every solution defines was asked for by name, and must keep it."""
    language = LANGUAGES[task.language]
    defined = Counter(
        name
        for code in solutions
        for name in {*map(text, language.captures("names", language.parse(code)).get("function", ()))}
    )
    needed = max(FEWEST_AGREEING, AGREEMENT * len(solutions))
    names = sorted(
        name for name in defined.keys() - {"main"} if defined[name] >= needed or name == task.task_id
    )
    return " ".join(f"Define `{name}(...)`." for name in names)
