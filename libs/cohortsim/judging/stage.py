"""The judging stage's handlers."""

from dataclasses import dataclass

from cohortsim.concurrency import together
from cohortsim.course.model import Course, accepted_programs
from cohortsim.course.verdicts import Verdict, fulfils
from cohortsim.errors import SandboxError
from cohortsim.events.delivery import Handler
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import Facts
from cohortsim.judging.checks import NO_TESTS, benches, check_task, compile_only_benches
from cohortsim.judging.executor import Executor, Trial
from cohortsim.prediction.behavior import describe
from cohortsim.v1.events_pb2 import (
    Attempt,
    AttemptsJudged,
    Event,
    Judgement,
    ProgramExecuted,
    RunStarted,
    SolutionsRefined,
    TaskCheck,
    TasksChecked,
)

MOST_NAMED = 5


@dataclass(frozen=True)
class JudgingStage:
    facts: Facts
    executor: Executor

    def handlers(self) -> list[Handler]:
        return [
            Handler("judging.check", RunStarted, self.check),
            Handler("judging.judge", SolutionsRefined, self.judge),
        ]

    async def check(self, event: Event, run: RunStarted) -> list[Event]:
        scope = Scope.of(event)
        if run.outcomes_only:
            return [scope.event(TasksChecked())]
        course = self.facts.course(scope)
        accepted = accepted_programs(course)
        tasks = [course.tasks[name] for name in run.task_ids]
        blocked = {
            t.task_id: TaskCheck(problem=run.obstacles[t.language])
            for t in tasks
            if t.language in run.obstacles
        }
        runnable = [task for task in tasks if task.task_id not in blocked]
        for language in {task.language for task in runnable}:
            if obstacle := await self.executor.obstacle(
                language
            ):  # A server never hands out unverified rows.
                raise SandboxError(obstacle)
        results = await together(check_task(self.executor, scope, t, accepted[t.task_id]) for t in runnable)
        checks = {task.task_id: check for task, check in zip(runnable, results, strict=True)}
        warnings = [
            *(f"Programs are not verified: {obstacle}." for obstacle in sorted(set(run.obstacles.values()))),
            *(
                dict.fromkeys(
                    _warning(name, check, course) for name, check in checks.items() if check.problem
                )
            ),
        ]
        return [scope.event(TasksChecked(tasks=blocked | checks, warnings=warnings))]

    async def judge(self, event: Event, refined: SolutionsRefined) -> list[Event]:
        scope = Scope.of(event)
        checks = dict(self.facts.need(TasksChecked, scope).tasks)
        ready, compile_only = benches(checks), compile_only_benches(checks)

        def trial_of(attempt: Attempt) -> Trial | None:
            task_id, solution = attempt.task_id, attempt.solution
            bench = ready.get(task_id) or (compile_only.get(task_id) if solution.by_model else None)
            return Trial(bench, solution.program) if bench and solution.program else None

        trials = list(map(trial_of, refined.attempts))
        executed = await self.executor.execute(scope, filter(None, trials))
        judgements = [
            _judgement(attempt, checks.get(attempt.task_id), executed[trial] if trial else None)
            for attempt, trial in zip(refined.attempts, trials, strict=True)
        ]
        return [scope.event(AttemptsJudged(judgements=judgements), event.subject)]


def _warning(task_id: str, check: TaskCheck, course: Course) -> str:
    """An imported log may have no tests at all, which one warning can say."""
    untested = sum(not (task.tests or task.test_files) for task in course.tasks.values())
    if check.problem == NO_TESTS and untested > MOST_NAMED:
        return f"{untested} of the course's {len(course.tasks)} tasks are not verified: they have no tests."
    return f"Task {task_id} is not verified: {check.problem}."


def _judgement(attempt: Attempt, check: TaskCheck | None, executed: ProgramExecuted | None) -> Judgement:
    prediction, solution = attempt.prediction, attempt.solution
    row = Judgement(
        student_id=attempt.student_id,
        task_id=attempt.task_id,
        p_correct=prediction.p_correct,
        verdict=prediction.verdict,
        sampled_verdict=prediction.verdict,
        predicted_behavior=prediction.behavior,
        behavior=solution.behavior or prediction.behavior,
        concepts=dict.fromkeys([*solution.concepts, *(state.concept for state in attempt.mapping.concepts)]),
    )
    if prediction.unreadable:
        row.note = "No code: the model gave no usable prediction, so this attempt counts as failed."
    elif check is None:
        row.note = "No code: only outcomes were asked for."
    elif not attempt.HasField("solution"):
        row.note = f"No code: {attempt.why_no_solution}."
    elif executed is None or check.problem:
        row.code, row.note = solution.code, f"Not tested: {check.problem}."
        if not fulfils(solution.intended, prediction.verdict):
            row.verdict = solution.intended
        if executed and executed.verdict == Verdict.COMPILE_ERROR:
            row.verdict = executed.verdict
        elif executed and row.verdict == Verdict.COMPILE_ERROR:
            row.verdict = Verdict.INCORRECT
    else:
        row.code, row.verdict, row.verified = solution.code, executed.verdict, executed.stable
        row.failed_tests.extend(executed.failed_tests)
        if not executed.stable:
            row.note = "Executed, but its verdict can change from run to run."
    # A mistake that turned out to be harmless is not what happened.
    if not fulfils(row.verdict, prediction.verdict) and (
        row.verdict == Verdict.CORRECT or not solution.behavior
    ):
        row.behavior = describe(row.verdict, attempt.mapping)
    return row
