"""What the `cac` commands print."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.table import Table
from rich.text import Text

from cohortsim.cac.answers import Answer
from cohortsim.cac.by_model import lettered
from cohortsim.cli.terminal import printable, stdout
from cohortsim.course.questions import Question
from cohortsim.errors import InputError

if TYPE_CHECKING:
    from cohortsim.cac.audit import Audit
    from cohortsim.cac.summary import CompileSummary
    from cohortsim.embedded.cac.simulating import ClassSummary
    from cohortsim.embedded.cac.solving import Solved

LISTED = 5


def compiled(summary: "CompileSummary", kb: Path, out: Path) -> None:
    refused = ", ".join(f"{count:,} {rule.replace('_', ' ')}" for rule, count in summary.objections.items())
    _say(
        f"Compiled {summary.compiled:,} of {summary.questions:,} questions: {summary.taught:,} taught, in"
        f" {summary.mean_iterations} iterations on average, and {summary.known:,} already known.",
        f"{summary.still_pass:,} of them still pass at the end.",
        f"The gate refused: {refused or 'nothing'}.",
        f"Did not compile: {_some(summary.failed)}.",
        f"{kb} has {summary.memories:,} memories, {summary.memories_added:,} from this run.",
        f"Each question's iterations are in {out / 'compiled.jsonl'}",
    )


def solved(result: "Solved", shown: Sequence[str], out: Path) -> None:
    pairs = {q.question_id: (q, answer) for q, answer in zip(result.questions, result.answers, strict=True)}
    for name in shown or list(pairs)[:1]:
        if name not in pairs:
            raise InputError(f"--show: unknown question {name!r}")
        trace(*pairs[name])
    unknown = sum(answer.choice is None for answer in result.answers)
    _say(f"Answered {len(pairs) - unknown:,} of {len(pairs):,} questions, and did not know {unknown:,}.")
    if result.accuracy is not None:
        _say(f"Accuracy is {result.accuracy:.3f}, with not knowing scored as a guess.")
    _say(f"Answers and traces are in {out / 'answers.jsonl'}")


def trace(question: Question, answer: Answer) -> None:
    _say(f"Problem {question.question_id} (G0): {question.stem}", "  ".join(lettered(question.options)))
    _table(("Step", "Retrieved DM", "Action"), answer.rows(), lines=True)
    _say(answer.scoring(), "")


def audited(audit: "Audit", out: Path) -> None:
    rows = {
        "the knowledge base": audit.accuracy,
        "random memories": audit.accuracy_with_random,
        "no memories": audit.accuracy_with_nothing,
        "the other executor": audit.other_accuracy,
    }
    _table(
        ("With", "Accuracy"), ((name, f"{share:.3f}") for name, share in rows.items() if share is not None)
    )
    _table(("Component", "Right answers"), ((name, str(n)) for name, n in list(audit.reuse.items())[:LISTED]))
    _say(
        f"Of {audit.right:,} right answers, {audit.persist_without_used:,} persist without the memories that"
        f" they used, and {audit.persist_with_nothing:,} with no memories at all.",
        f"{sum(n > 1 for n in audit.reuse.values()):,} of {len(audit.reuse):,} components are reused.",
        f"Leaks: {_some([f'{each.text!r} on {each.question_id}' for each in audit.leaks])}.",
        f"Unused memories: {_some([repr(text) for text in audit.unused])}.",
        f"The full lists are in {out / 'audit.json'}",
    )


def simulated(summary: "ClassSummary", out: Path) -> None:
    if summary.tracing:
        _say("Knowledge tracing on held-out students:")
        _table(
            ("Components", "Count", "AUC", "Brier", "Errors predicted", "Errors made"),
            (
                (
                    name,
                    str(s.components),
                    *(f"{x:.3f}" for x in (s.auc, s.brier, s.predicted_errors, s.real_errors)),
                )
                for name, s in summary.tracing.items()
            ),
        )
    _say(
        f"{summary.students:,} students gave {summary.responses:,} responses: {summary.correct:.0%} right,"
        f" {summary.guessed:.0%} guessed, {summary.misled:.0%} from a misconception.",
        f"They are in {out / 'simulated.jsonl'}",
    )


def _some(items: Sequence[str]) -> str:
    more = f" and {len(items) - LISTED:,} more" if len(items) > LISTED else ""
    return ", ".join(items[:LISTED]) + more or "none"


def _say(*lines: str) -> None:
    stdout.print(printable("\n".join(lines)), soft_wrap=True)


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]], lines: bool = False) -> None:
    table = Table(*heads, box=box.HORIZONTALS, show_lines=lines)
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    stdout.print(table)
