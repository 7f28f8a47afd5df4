"""Turns what a program did into a verdict."""

import ast
import json
import math
from collections.abc import Callable, Sequence
from contextlib import suppress

from cohortsim.course.verdicts import WORST_FIRST, Verdict
from cohortsim.judging.sandbox.jobs import Ending, Report, Run
from cohortsim.judging.suites import suite_verdicts
from cohortsim.v1.course_pb2 import Task, Test
from cohortsim.v1.events_pb2 import ProgramExecuted

COMPARED: dict[str, Callable[[str], object]] = {
    "exact": str,
    "lines": lambda output: [line.rstrip() for line in output.rstrip().splitlines()],
    "tokens": str.split,
}
# A program that finishes after this share of its time might not finish on another machine.
NEAR_LIMIT = 0.5


def grade(task: Task, report: Report) -> ProgramExecuted:
    if report.build.ending != Ending.FINISHED:
        return ProgramExecuted(verdict=Verdict.COMPILE_ERROR, stable=report.build.ending == Ending.FAILED)
    verdicts, *repeats = [_verdicts(task, runs) for runs in report.passes]
    runs = report.passes[0]
    slow = any(
        run.ending != Ending.OVER_LIMIT and run.cpu_seconds > NEAR_LIMIT * task.cpu_seconds for run in runs
    )
    verdict = min(verdicts.values(), key=WORST_FIRST.index, default=Verdict.CORRECT)
    return ProgramExecuted(
        verdict=verdict,
        failed_tests=[test for test, result in verdicts.items() if result != Verdict.CORRECT],
        stable=not slow and all(repeat == verdicts for repeat in repeats),
        outputs=_outputs(task, runs, verdicts),
    )


def _outputs(task: Task, runs: Sequence[Run], verdicts: dict[str, Verdict]) -> list[str]:
    """What a correct program can tell of a task: its suite's test ids, or its missing expected outputs."""
    if task.test_files and not task.test_ids:
        return list(verdicts)
    return (
        [] if all(test.HasField("expected_output") for test in task.tests) else [run.output for run in runs]
    )


def _verdicts(task: Task, runs: Sequence[Run]) -> dict[str, Verdict]:
    if task.test_files:
        return suite_verdicts(task, runs[0])
    return {test.id: _verdict(task, test, run) for test, run in zip(task.tests, runs, strict=False)}


def _verdict(task: Task, test: Test, run: Run) -> Verdict:
    if run.ending != Ending.FINISHED:
        return Verdict.LIMIT_EXCEEDED if run.ending == Ending.OVER_LIMIT else Verdict.RUNTIME_ERROR
    if not test.HasField("expected_output"):
        return Verdict.CORRECT
    if test.call:
        passed = _equal(_value(run.output), _value(test.expected_output))
    else:
        passed = COMPARED[task.comparison](run.output) == COMPARED[task.comparison](test.expected_output)
    return Verdict.CORRECT if passed else Verdict.WRONG_ANSWER


def _value(written: str) -> object:
    """A Python literal, or JSON, which spells true, false and null as Java does, or else plain text."""
    for read in (ast.literal_eval, json.loads):
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            return read(written.strip())
    return written.strip()


def _equal(actual: object, expected: object) -> bool:
    if isinstance(actual, int | float) and isinstance(expected, int | float):
        return _close(actual, expected) if float in (type(actual), type(expected)) else actual == expected
    if isinstance(actual, list | tuple) and isinstance(expected, type(actual)):
        return len(actual) == len(expected) and all(map(_equal, actual, expected))
    if isinstance(actual, dict) and isinstance(expected, dict):
        return actual.keys() == expected.keys() and all(_equal(actual[key], expected[key]) for key in actual)
    return actual == expected


def _close(actual: float, expected: float) -> bool:
    try:
        return math.isclose(actual, expected, rel_tol=1e-9, abs_tol=1e-9)
    except OverflowError:
        return False
