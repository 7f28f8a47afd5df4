"""What a compilation came to."""

from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel

from cohortsim.report.usage import Usage
from cohortsim.v1.cac_services_pb2 import CompileResponse

POINTS = 50


class Growth(BaseModel):
    """Totals after so many questions."""

    questions: int
    compiled: int
    memories: int


class CompileSummary(BaseModel):
    questions: int
    # Those that passed the gate: `taught` with new memories, or `known` without.
    compiled: int
    taught: int
    known: int
    # How many of them pass on the finished knowledge base.
    still_pass: int
    memories: int
    memories_added: int
    # Lines that people had added to the file, or taken from it, since the last run in this folder.
    edits: int
    # How many of the taught questions took each number of iterations.
    iterations: dict[int, int]
    mean_iterations: float
    # Proposals that the gate refused, by rule.
    objections: dict[str, int]
    # New memories, by where they came from.
    sources: dict[str, int]
    growth: list[Growth]
    failed: list[str]
    lapsed: list[str]
    models: dict[str, Usage] = {}


def summarise(outcomes: Sequence[CompileResponse], memories_before: int, edits: int) -> CompileSummary:
    *results, last = outcomes
    statuses = Counter(result.settled.status for result in results)
    iterations = [result.settled.iterations for result in results if result.settled.status == "taught"]
    growth, compiled, memories = [], 0, memories_before
    for count, result in enumerate(results, 1):
        compiled, memories = compiled + (result.settled.status != "failed"), memories + len(result.memories)
        if count % max(1, len(results) // POINTS) == 0 or count == len(results):
            growth.append(Growth(questions=count, compiled=compiled, memories=memories))
    return CompileSummary(
        questions=len(results),
        compiled=compiled,
        taught=statuses["taught"],
        known=statuses["known"],
        still_pass=compiled - len(last.finished.lapsed),
        memories=memories,
        memories_added=memories - memories_before,
        edits=edits,
        iterations=dict(sorted(Counter(iterations).items())),
        mean_iterations=round(sum(iterations) / max(1, len(iterations)), 2),
        objections=Counter(each.rule for result in results for each in result.settled.objections),
        sources=Counter(each.source.partition(":")[0] for result in results for each in result.memories),
        growth=growth,
        failed=[result.settled.question_id for result in results if result.settled.status == "failed"],
        lapsed=list(last.finished.lapsed),
    )
