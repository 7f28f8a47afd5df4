"""DataShop's transaction and student-step exports. A response is a student's first try at a step."""

import re
from collections import Counter
from pathlib import Path

from cohortsim.course.questions import Question, Response
from cohortsim.course.rows import checked
from cohortsim.course.sheets import TABLES
from cohortsim.course.tables import Layout, Line, squeezed
from cohortsim.digests import digest
from cohortsim.errors import InputError
from cohortsim.importers.harvest import Harvest, Hints
from cohortsim.importers.values import counter, times

TIMES = ("time", "first_transaction_time", "step_start_time")
NAMES = ("anon_student_id", "problem_name", "problem_view", "step_name", "attempt_at_step")
LAYOUT = Layout(
    dict.fromkeys([*NAMES, *TIMES, "outcome", "first_attempt", "correct_first_attempt"], ""),
    required=("anon_student_id", "problem_name", "step_name", "outcome|first_attempt|correct_first_attempt"),
    bare_tabs=True,
)
# DataShop counts a hint as an error.
OUTCOMES = {"correct": True, "ok": True, "1": True} | dict.fromkeys(
    ("incorrect", "hint", "error", "bug", "initialhint", "hintlevelchange", "0"), False
)
SKILLS, AUTOMATIC = re.compile(r"(?i)\s*KC[\s_]*[(\uff08](.*)[)\uff09]\s*"), ("singlekc", "uniquestep")
HIERARCHY = re.compile(r"(?i)\s*(level\b|level_|problem.?hierarchy)")

Step = tuple[str, str, str]


def recognises(path: Path, _: Hints) -> bool:
    return path.is_file() and path.suffix.lower() in TABLES and LAYOUT.fits(path)


def read(path: Path, harvest: Harvest) -> None:
    lines = []
    for line in LAYOUT.read(path):
        if not line.text("anon_student_id") or not line.text("step_name"):
            harvest.skip(line.place, "no student or no step")
        elif _outcome(line) not in OUTCOMES:
            harvest.skip(line.place, "no outcome")
        else:
            lines.append(line)
    moments = times(lines, harvest, *TIMES)
    if all(moments):
        lines = [lines[at] for at in sorted(range(len(lines)), key=lambda at: (moments[at], at))]
    units = [at for at, name in enumerate(lines[0].headings) if HIERARCHY.match(name)] if lines else []
    steps = [
        (" ".join(ln.values[at] for at in units), ln.text("problem_name"), ln.text("step_name"))
        for ln in lines
    ]
    names, skills = _names(set(steps)), _skill_columns(lines[0], harvest.hints) if lines else []
    met: set[tuple[str, str, Step]] = set()
    orders: Counter[str] = Counter()
    for line, step in zip(lines, steps, strict=True):
        student, attempt = line.text("anon_student_id"), counter(line, "attempt_at_step")
        visit = student, line.text("problem_view"), step
        if (attempt or 1) > 1 or (attempt is None and "outcome" in line.cells and visit in met):
            harvest.skip(line.place, "later try at a step")
            continue
        met.add(visit)
        if names[step] not in harvest.questions:
            named = {skill.strip()[:200] for at in skills for skill in line.values[at].split("~~")} - {
                "",
                ".",
            }
            question = {"question_id": names[step], "stem": ": ".join(step[1:]), "skills": sorted(named)}
            harvest.questions[names[step]] = checked(Question, question | {"options": []}, line.place)
        response = {"student_id": student, "question_id": names[step], "correct": OUTCOMES[_outcome(line)]}
        harvest.responses.append(checked(Response, response | {"order": orders[student]}, line.place))
        orders[student] += 1
    harvest.responses.sort(key=lambda response: response.student_id)
    harvest.notes["questions that have only a name and skills, and no options"] += len(harvest.questions)


def _outcome(line: Line) -> str:
    return squeezed(line.text("outcome") or line.text("first_attempt") or line.text("correct_first_attempt"))


def _names(steps: set[Step]) -> dict[Step, str]:
    """A unit is named only where two have a step of the same name."""
    uses = Counter(step[1:] for step in steps)
    names = {step: " / ".join(step[uses[step[1:]] == 1 :]) for step in steps}
    return {
        step: name if len(name) <= 200 else f"{name[:160]} {digest(name)}" for step, name in names.items()
    }


def _skill_columns(line: Line, hints: Hints) -> list[int]:
    """Those of the chosen KC model, or else of the first that a person made."""
    models = {
        at: squeezed(found[1]) for at, name in enumerate(line.headings) if (found := SKILLS.fullmatch(name))
    }
    wanted = next((model for model in models.values() if model not in AUTOMATIC), "")
    if chosen := hints.columns.get("skills"):
        wanted = squeezed(found[1] if (found := SKILLS.fullmatch(chosen)) else chosen)
        if wanted not in models.values():
            raise InputError(f"{line.place}: the header has no KC model called {chosen!r}")
    return [at for at, model in models.items() if model == wanted]
