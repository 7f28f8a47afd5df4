"""The page of an evaluation: the simulation beside what the students really did."""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence, Set
from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np

from cohortsim.course.model import Course, first_attempts
from cohortsim.course.verdicts import Verdict
from cohortsim.evaluation.scores import OURS, Comparison, Estimate, Scores
from cohortsim.report.html.charts import Curve, Spans, bars, curves
from cohortsim.report.html.page import Chart, Marked, Page, Section, Table, counted
from cohortsim.report.html.sections import cost, mistakes, spoken
from cohortsim.report.html.simulation import MOST_BARS, task_marks, unverified
from cohortsim.report.html.students import Students, mastery_map, one_graph
from cohortsim.report.html.tally import Tally, binned, calibration
from cohortsim.report.summary import pass_rate_interval

if TYPE_CHECKING:
    from cohortsim.embedded.evaluation_files import Evaluation

SETTINGS = ("known tasks", "new tasks")
HEADINGS = {
    "auc": "AUC",
    "brier": "Brier score",
    "rouge_l": "ROUGE-L",
    "bleu_4": "BLEU-4",
    "detection_auc": "detection AUC",
}


def evaluation_page(
    done: "Evaluation",
    compared: Sequence[Sequence[Comparison]],
    course: Course,
    unseen: Set[str],
    students: Students | None,
    student: str | None,
) -> Page:
    known, tally, pairs = done.known_tasks, Tally(), compared[0]
    deque(tally.counting(pair.simulated for pair in pairs), maxlen=0)
    tested = len({pair.real.student_id for pair in pairs})
    figures = {
        "students tested": f"{tested:,}",
        "held-out first attempts": f"{known.targets:,}",
        "AUC for pass or fail": _figure(known.outcomes[OURS]["auc"], interval=False),
        "verified by execution": f"{known.verified:,}",
    }
    sections = [
        Section(
            "Calibration and learning",
            "Each student's later work was hidden, simulated, and then compared with what they really did.",
            [_calibration(compared), _learning(pairs, course)],
        ),
        Section("Which tasks tripped this class", "Hardest first, on known tasks.", [_tasks(pairs, unseen)]),
        _scores("Known tasks", "Classmates' work on the task was visible.", known),
        *(
            [
                _scores(
                    "New tasks", "Nobody's work on the task was visible: it had no history.", done.new_tasks
                )
            ]
            if done.new_tasks
            else []
        ),
        mastery_map(students, tally, tested),
        mistakes(tally, unseen),
        one_graph(students, student),
        cost(done.models),
    ]
    subtitle = f"How faithful the simulation is, with cohortsim's {done.preset} preset and seed {done.seed}."
    return Page(
        done.course, subtitle, figures, sections, [*unverified(known.targets, known.verified), *done.warnings]
    )


def _passed(pair: Comparison) -> bool:
    return pair.real.verdict == Verdict.CORRECT


def _calibration(compared: Sequence[Sequence[Comparison]]) -> Chart:
    lines = {
        name: calibration((pair.simulated.p_correct for pair in pairs), map(_passed, pairs))
        for name, pairs in zip(SETTINGS, compared, strict=False)
    }
    caption = "Calibration, with 95% intervals. On the dashed line, students pass as often as predicted."
    return curves(lines, "predicted chance of passing", "really passed", caption, diagonal=True)


def _learning(pairs: Sequence[Comparison], course: Course) -> Chart:
    sequences = {
        s: list(first_attempts(course.histories[s])) for s in {pair.real.student_id for pair in pairs}
    }
    steps = np.array([sequences[pair.real.student_id].index(pair.real.task_id) + 1 for pair in pairs])
    x, predicted, real = binned(steps, [pair.simulated.p_correct for pair in pairs], [*map(_passed, pairs)])[
        1
    ]
    lines = {"predicted": Curve(x.tolist(), predicted.tolist()), "real": Curve(x.tolist(), real.tolist())}
    caption = "Learning curve over the hidden work. Later tasks may be harder, as well as students abler."
    return curves(lines, "the student's nth task", "passed at the first attempt", caption)


def _tasks(pairs: Sequence[Comparison], unseen: Set[str]) -> Chart:
    tasks: dict[str, list[Comparison]] = defaultdict(list)
    for pair in pairs:
        tasks[pair.real.task_id].append(pair)
    chances = {name: [pair.simulated.p_correct for pair in own] for name, own in tasks.items()}
    top = sorted(tasks, key=lambda name: fmean(chances[name]))[:MOST_BARS]
    intervals = [pass_rate_interval(chances[name], fmean(p.task_error for p in tasks[name])) for name in top]
    marks = [task_marks(len(tasks[n]), sum(p.simulated.verified for p in tasks[n]), n in unseen) for n in top]
    return bars(
        top,
        {"really failed": [1 - fmean(map(_passed, tasks[name])) for name in top]},
        "first attempts that fail",
        f"The {len(top)} hardest of {len(tasks)} tasks. " * (len(top) < len(tasks))
        + "A bar should end inside its interval 19 times in 20.",
        Spans(
            "predicted, with 95% interval",
            [1 - fmean(chances[name]) for name in top],
            [(1 - high, 1 - low) for low, high in intervals],
        ),
        ["#f0a35e"],
        [Marked(counted(len(tasks[name]), "attempt"), own) for name, own in zip(top, marks, strict=True)],
    )


def _scores(title: str, setting: str, scores: Scores) -> Section:
    mix = scores.verdict_mix
    shares = [
        [name, *(f"{own[verdict]:.0%}" for verdict in mix.real)]
        for name, own in (("simulated", mix.simulated), ("real", mix.real))
    ]
    ratings = [
        (name, f"{rated.value:.2f}")
        for name, rated in (("Con1", scores.con1), ("Con2", scores.con2))
        if rated and rated.value
    ]
    tables = [
        _estimates("Pass or fail: lower is better for the Brier score and the errors", scores.outcomes),
        _estimates(
            "Programs beside the real ones: a variety of 1 and a detection AUC of 0.5 are ideal",
            scores.programs,
        ),
        Table(["", *map(spoken, mix.real)], shares, "Verdicts"),
        Table(["", "mean"], ratings, "A judge's ratings, from 1 to 5"),
    ]
    return Section(
        title, f"{setting} {scores.verified:,} of {scores.targets:,} programs were verified.", tables
    )


def _estimates(title: str, methods: Mapping[str, Mapping[str, Estimate]]) -> Table:
    headings = [HEADINGS.get(name, spoken(name)) for name in methods.get(OURS, ())]
    rows = [
        [spoken(name), *(_figure(e, interval=name == OURS) for e in own.values())]
        for name, own in methods.items()
    ]
    return Table(["", *headings], rows, title)


def _figure(estimate: Estimate, interval: bool) -> str:
    if estimate.value is None or estimate.interval is None:
        return "n/a"
    return f"{estimate.value:.3f}" + "\n{:.2f} to {:.2f}".format(*estimate.interval) * interval
