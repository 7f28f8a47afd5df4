"""A sampled verdict in words, before any code is written."""

from cohortsim.course.verdicts import Verdict
from cohortsim.v1.events_pb2 import Mapping

CONSEQUENCES = {
    Verdict.WRONG_ANSWER: "gives a wrong answer",
    Verdict.COMPILE_ERROR: "does not compile",
    Verdict.RUNTIME_ERROR: "crashes",
    Verdict.LIMIT_EXCEEDED: "runs past a limit",
    Verdict.INCORRECT: "fails the tests",
}


def describe(verdict: str, mapping: Mapping) -> str:
    by_level = sorted(mapping.concepts, key=lambda state: (state.level, state.concept))
    if verdict == Verdict.CORRECT:
        strongest = " and ".join(state.concept for state in by_level[:-3:-1])
        return f"Solves it, drawing on {strongest}." if strongest else "Solves it."
    weakest = next((f" The weakest concept here is {state.concept}." for state in by_level if state.bad), "")
    return f"Hands in a program that {CONSEQUENCES[Verdict(verdict)]}.{weakest}"
