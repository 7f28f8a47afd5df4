"""What a grader can say of a program."""

from enum import StrEnum


class Verdict(StrEnum):
    CORRECT = "correct"
    WRONG_ANSWER = "wrong_answer"
    COMPILE_ERROR = "compile_error"
    RUNTIME_ERROR = "runtime_error"
    LIMIT_EXCEEDED = "limit_exceeded"
    INCORRECT = "incorrect"


FAILURES = tuple(verdict for verdict in Verdict if verdict != Verdict.CORRECT)
# With mixed failures, the worst decides.
WORST_FIRST = (
    Verdict.COMPILE_ERROR,
    Verdict.LIMIT_EXCEEDED,
    Verdict.RUNTIME_ERROR,
    Verdict.WRONG_ANSWER,
    Verdict.INCORRECT,
    Verdict.CORRECT,
)
CONSEQUENCES = {
    Verdict.WRONG_ANSWER: "gives a wrong answer",
    Verdict.COMPILE_ERROR: "does not compile",
    Verdict.RUNTIME_ERROR: "crashes",
    Verdict.LIMIT_EXCEEDED: "runs past a limit",
    Verdict.INCORRECT: "fails the tests",
}
OUTCOMES = ("correct", "compile_error", "failing")


def outcome(verdict: str) -> str:
    """The coarse class of a verdict, on which graders agree."""
    return verdict if verdict in OUTCOMES else "failing"


def fulfils(actual: str, intended: str) -> bool:
    """Whether a verdict is the intended one. `incorrect` stands for any failed test."""
    if Verdict.INCORRECT in (actual, intended):
        return outcome(actual) == outcome(intended)
    return actual == intended
