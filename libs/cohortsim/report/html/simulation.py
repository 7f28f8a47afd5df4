"""The page of a simulation."""

from collections.abc import Sequence
from statistics import fmean

from cohortsim.course.verdicts import FAILURES
from cohortsim.report.html.charts import Spans, bars, curves
from cohortsim.report.html.page import Marked, Page, Section, Table, counted
from cohortsim.report.html.sections import NO_HISTORY, UNVERIFIED, cost, mistakes, spoken
from cohortsim.report.html.students import Students, learning_curves, mastery_map, one_graph
from cohortsim.report.html.tally import Tally, calibration
from cohortsim.report.summary import Summary, TaskSummary
from cohortsim.runs.run import Run
from cohortsim.v1.events_pb2 import ProgramExecuted

MOST_BARS = 25
FAILURE_COLOURS = dict(zip(FAILURES, ("#f0a35e", "#79b8e0", "#d98cb3", "#6cc3a5", "#b4bac4"), strict=True))


def simulation_page(summary: Summary, tally: Tally, run: Run | None, student: str | None) -> Page:
    subtitle = f"Simulated first attempts, by cohortsim's {summary.preset} preset with seed {summary.seed}."
    figures = {"students": f"{summary.students:,}", "attempts": f"{summary.attempts:,}"}
    if not summary.attempts:
        return Page(summary.course, subtitle, figures, [cost(summary.models)], summary.warnings)
    figures["expected to pass"], warnings = f"{fmean(tally.chances):.0%}", summary.warnings
    if not tally.are_questions:  # An answer to a question has nothing to execute.
        figures["verified by execution"] = f"{summary.verified:,}"
        warnings = [*unverified(summary.attempts, summary.verified), *warnings]
    students = Students.of([run], summary.students, student) if run else None
    sections = [
        _tasks(sorted(summary.tasks, key=lambda task: task.expected_pass_rate), tally),
        mastery_map(students, tally, summary.students),
        mistakes(tally, {task.task_id for task in summary.tasks if task.new}),
        one_graph(students, student),
        _curves(tally, students),
        cost(summary.models, _work(summary, run)),
    ]
    return Page(
        summary.course,
        subtitle,
        figures,
        sections,
        warnings,
    )


def unverified(attempts: int, verified: int) -> list[str]:
    said = f"{attempts - verified:,} of {attempts:,} results are unverified: no test confirms them."
    return [said] * (verified < attempts)


def task_marks(attempts: int, verified: int, new: bool) -> list[str]:
    partly = f"{attempts - verified:,} " * bool(verified)
    return [NO_HISTORY] * new + [partly + UNVERIFIED] * (verified < attempts)


def _tasks(tasks: Sequence[TaskSummary], tally: Tally) -> Section:
    marks = [
        task_marks(task.attempts, task.attempts if tally.are_questions else task.verified, task.new)
        for task in tasks
    ]
    top = tasks[:MOST_BARS]
    shares = {v: [tally.verdicts[task.task_id][v] / task.attempts for task in top] for v in FAILURES}
    seen = [verdict for verdict in FAILURES if any(shares[verdict])]
    chart = bars(
        [task.task_id for task in top],
        {spoken(verdict): shares[verdict] for verdict in seen},
        "first attempts that fail",
        f"The {len(top)} hardest of {len(tasks)} tasks. " * (len(top) < len(tasks))
        + "Bars show how this simulation's attempts failed. A task with few attempts has a wide interval.",
        Spans(
            "expected, with 95% interval",
            [1 - task.expected_pass_rate for task in top],
            [(1 - task.interval[1], 1 - task.interval[0]) for task in top],
        ),
        [FAILURE_COLOURS[verdict] for verdict in seen],
        [Marked(counted(task.attempts, "attempt"), own) for task, own in zip(top, marks, strict=False)],
    )
    rows: list[Sequence[str | Marked]] = [
        (
            Marked(task.task_id, own),
            f"{task.attempts:,}",
            f"{task.expected_pass_rate:.0%}",
            "{:.0%} to {:.0%}".format(*task.interval),
            f"{task.simulated_pass_rate:.0%}",
        )
        for task, own in zip(tasks, marks, strict=True)
    ]
    table = Table(
        ["task", "attempts", "expected to pass", "95% interval", "passed"],
        rows,
        "Every task's pass rate",
        True,
    )
    guessed = ' Nobody has attempted a task marked "no history", so its difficulty is inferred.'
    intro = "Hardest first." + guessed * any(task.new for task in tasks)
    return Section("Which tasks will trip this class", intro, [chart, table])


def _curves(tally: Tally, students: Students | None) -> Section:
    chart = curves(
        {"simulated attempts, with 95% interval": calibration(tally.chances, tally.passed)},
        "predicted chance of passing",
        "passed",
        "Calibration of the simulation: its attempts should pass as often as predicted.",
        diagonal=True,
    )
    intro = "To check the predictions against real students' later work, run: cohortsim evaluate"
    learning = learning_curves(students.prototypes.values()) if students else []
    return Section("Calibration and learning", intro, [chart, *learning])


def _work(summary: Summary, run: Run | None) -> list[tuple[str, str]]:
    work = {
        "attempts simulated": summary.attempts,
        "programs that missed the sampled verdict": summary.missed,
    }
    if run:
        executions = run.facts.log.ids(ProgramExecuted, run.scope.whole_course)
        work["distinct programs executed, by all runs in this folder"] = len(executions)
    return [(name, f"{count:,}") for name, count in work.items()]
