"""What an attempt's events say of it."""

from collections.abc import Iterator, Sequence

from cohortsim.course.tables import Line, squeezed
from cohortsim.course.verdicts import WORST_FIRST, Verdict
from cohortsim.importers.harvest import Harvest
from cohortsim.importers.progsnap2.attempts import COMPILE_ERROR, GRADE, RUN, SUBMIT, TEST, kind
from cohortsim.importers.values import Marks, named_verdict

RESULTS = {
    "success": Verdict.CORRECT,
    "testfailed": Verdict.WRONG_ANSWER,
    "error": Verdict.RUNTIME_ERROR,
    "timeout": Verdict.LIMIT_EXCEEDED,
}
MESSAGES = ("compile_message_data", "program_error_output")
MOST_FEEDBACK = 2000


class Grader:
    def __init__(self, events: Sequence[Line], harvest: Harvest) -> None:
        self._marks = Marks([_mark(event) for event in events if kind(event) != TEST], harvest)
        self._has_submits = any(kind(event) == SUBMIT for event in events)

    def verdict(self, attempt: Sequence[Line]) -> Verdict | None:
        if stated := named_verdict(attempt[0].text("x_verdict")):
            return stated
        results = {squeezed(event.text("execution_result")) for event in attempt}
        graded, tests = next(self._grades(attempt), None), [*map(_test_result, _tests(attempt))]
        # Where work is handed in, a compilation or a run on the way there is no attempt.
        is_practice = self._has_submits and SUBMIT not in map(kind, attempt) and not (graded or tests)
        if "systemerror" in results or is_practice:
            return None
        if any(kind(e) == COMPILE_ERROR or squeezed(e.text("compile_result")) == "error" for e in attempt):
            return Verdict.COMPILE_ERROR
        # A run that merely ends is not thereby right.
        failures = [RESULTS[result] for result in results & RESULTS.keys() - {"success"}]
        evidence = filter(None, [*failures, *tests, graded])
        return graded if graded == Verdict.CORRECT else min(evidence, key=WORST_FIRST.index, default=None)

    def _grades(self, attempt: Sequence[Line]) -> Iterator[Verdict]:
        for wanted in (GRADE, SUBMIT, RUN):
            marked = (event for event in attempt if kind(event) == wanted)
            yield from filter(None, (self._marks.verdict(_mark(event), event.place) for event in marked))


def failed_tests(attempt: Sequence[Line]) -> list[str]:
    failed = (test for test in _tests(attempt) if _test_result(test) not in (Verdict.CORRECT, None))
    return [test.text("test_id") for test in failed if test.text("test_id")]


def feedback(attempt: Sequence[Line]) -> str:
    said = (
        next(filter(None, map(event.known, MESSAGES)), event.known("compile_message_type"))
        for event in attempt
    )
    return "\n".join(filter(None, said))[:MOST_FEEDBACK]


def _mark(event: Line) -> str:
    graded = event.known("intervention_message") if kind(event) == GRADE else ""
    return event.figure("correct") or event.figure("score") or graded


def _tests(attempt: Sequence[Line]) -> list[Line]:
    return [event for event in attempt if kind(event) == TEST]


def _test_result(test: Line) -> Verdict | None:
    if result := RESULTS.get(squeezed(test.text("execution_result"))):
        return result
    if score := test.known("score"):  # A test's share of the marks: any but none is a pass.
        return Verdict.CORRECT if score.strip("0.,") else Verdict.WRONG_ANSWER
    return None
