"""Sections that several pages have."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set

from cohortsim.report.html.page import Example, Marked, Section, Table, counted
from cohortsim.report.html.tally import Mistake, Tally
from cohortsim.report.usage import Usage

NO_HISTORY, UNVERIFIED = "no history", "unverified"
MOST_EXAMPLES, MOST_ON_A_TASK, MOST_LISTED, MOST_CODE = 8, 2, 100, 6000


def mistakes(tally: Tally, new: Set[str] = frozenset()) -> Section:
    def marks(mistake: Mistake) -> list[str]:
        is_sure = tally.examples[mistake].verified or tally.are_questions
        return [UNVERIFIED] * (not is_sure) + [NO_HISTORY] * (mistake[0] in new)

    ranked = tally.mistakes.most_common(MOST_LISTED)
    examples: list[Example] = []
    shown: Counter[str] = Counter()
    for mistake, count in ranked:
        row = tally.examples[mistake]
        if len(examples) < MOST_EXAMPLES and shown[row.task_id] < max(
            MOST_ON_A_TASK, MOST_EXAMPLES // len(tally.verdicts)
        ):
            shown[row.task_id] += 1
            failing = f", failing {counted(len(row.failed_tests), 'test')}" if row.failed_tests else ""
            share = f"{count:,} of {counted(tally.verdicts[row.task_id].total(), 'attempt')}"
            detail = f"{row.task_id}: {share}; {spoken(row.verdict)}{failing}. {row.note}"
            code = row.code.strip("\n")[:MOST_CODE] + "\n…" * (len(row.code) > MOST_CODE)
            examples.append(Example(row.behavior, Marked(detail, marks(mistake)), code))
    rows = [
        (Marked(m[0], marks(m)), tally.examples[m].behavior, spoken(m[1]), f"{count:,}")
        for m, count in ranked
    ]
    listed = Table(
        ["task", "mistake", "verdict", "attempts"], rows, f"The {len(rows)} commonest", True, words=3
    )
    intro = (
        "Each is shown with one simulated attempt that makes it." if rows else "No simulated attempt failed."
    )
    return Section("The commonest mistakes", intro, [*examples, listed])


def cost(models: Mapping[str, Usage], work: Sequence[tuple[str, str]] = ()) -> Section:
    counts = {
        role: (usage.calls, usage.prompt_tokens, usage.completion_tokens) for role, usage in models.items()
    }
    totals = {"total": tuple(map(sum, zip(*counts.values(), strict=True)))} if counts else {}
    rows = [[role, *(f"{count:,}" for count in row)] for role, row in (counts | totals).items()]
    paid = "What this run paid for. Replies that the log already held cost nothing."
    tables = (
        Table(["role", "calls", "prompt tokens", "completion tokens"], rows),
        Table(["work", "count"], work),
    )
    return Section("Cost", paid if models else "No language model was called: 0 tokens.", tables)


def spoken(name: str) -> str:
    return name.replace("_", " ")
