"""Results as the tables of a ProgSnap2 data set."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from cohortsim.course.verdicts import Verdict
from cohortsim.report.results import Result
from cohortsim.v1.course_pb2 import Task

Row = Mapping[str, object]

EVENT_COLUMNS = """
    EventType EventID Order SubjectID ToolInstances CodeStateID AssignmentID ProblemID Attempt ParentEventID
    Score CompileResult CompileMessageType ExecutionID ExecutionResult TestID
    X-Verdict X-PCorrect X-Verified X-Behavior X-Concepts X-Note
"""
METADATA = {
    "Version": 6,
    "IsEventOrderingConsistent": True,
    "EventOrderScope": "Global",
    "CodeStateRepresentation": "Table",
    "X-Simulated": True,
    "X-FormulasGuarded": True,
}
RESULTS = {Verdict.CORRECT: "Success", Verdict.RUNTIME_ERROR: "Error", Verdict.LIMIT_EXCEEDED: "Timeout"}


def tables(
    results: Sequence[Result], tasks: Mapping[str, Task]
) -> dict[str, tuple[list[str], Iterable[Row]]]:
    """Each file's columns and rows."""
    states = {code: at for at, code in enumerate(dict.fromkeys(row.code or "" for row in results), 1)}
    problems = [
        {"ProblemID": t.task_id, "X-Title": t.title, "X-Language": t.language, "X-Statement": t.statement}
        for t in map(tasks.__getitem__, sorted(tasks.keys() & {row.task_id for row in results}))
    ]
    return {
        "MainTable.csv": (EVENT_COLUMNS.split(), _events(results, tasks, states)),
        "DatasetMetadata.csv": (
            ["Property", "Value"],
            ({"Property": p, "Value": v} for p, v in METADATA.items()),
        ),
        "CodeStates/CodeStates.csv": (
            ["CodeStateID", "Code"],
            ({"CodeStateID": state, "Code": code} for code, state in states.items()),
        ),
        "LinkTables/Problem.csv": (["ProblemID", "X-Title", "X-Language", "X-Statement"], problems),
    }


def _events(results: Sequence[Result], tasks: Mapping[str, Task], states: Mapping[str, int]) -> Iterator[Row]:
    order = 0
    tries: Counter[tuple[str, str]] = Counter()
    for row in results:
        tries[row.student_id, row.task_id] += 1
        shared = {
            "SubjectID": row.student_id,
            "ToolInstances": "cohortsim",
            "CodeStateID": states[row.code or ""],
            "AssignmentID": tasks[row.task_id].group if row.task_id in tasks else "",
            "ProblemID": row.task_id,
            "Attempt": tries[row.student_id, row.task_id],
        }
        for event in _attempt(row, order + 1):
            order += 1
            yield {**shared, **event, "EventID": order, "Order": order}


def _attempt(row: Result, submit: int) -> Iterator[Row]:
    """The first event has the id `submit`, and the others follow on."""
    score = int(row.verdict == Verdict.CORRECT)
    yield {
        "EventType": "Submit",
        "Score": score,
        "X-Verdict": row.verdict,
        "X-PCorrect": row.p_correct,
        "X-Verified": row.verified,
        "X-Behavior": row.behavior,
        "X-Concepts": row.concepts,
        "X-Note": row.note,
    }
    if row.verdict == Verdict.COMPILE_ERROR:
        yield {"EventType": "Compile", "ParentEventID": submit, "CompileResult": "Error"}
        yield {"EventType": "Compile.Error", "ParentEventID": submit + 1, "CompileMessageType": "error"}
        return
    run = {"ParentEventID": submit, "ExecutionID": submit}
    result = RESULTS.get(row.verdict, "TestFailed")
    yield run | {"EventType": "Run.Program", "ExecutionResult": result, "Score": score}
    for test in row.failed_tests:
        yield run | {"EventType": "Run.Test", "ExecutionResult": "TestFailed", "TestID": test, "Score": 0}
