"""Checks that a task's tests can be trusted before any verdict rests on them."""

from collections.abc import Sequence
from copy import deepcopy

from cohortsim.course.verdicts import Verdict
from cohortsim.events.envelope import Scope
from cohortsim.judging.executor import Bench, Executor, Trial
from cohortsim.judging.suites import runner
from cohortsim.languages import LANGUAGES
from cohortsim.v1.course_pb2 import Task, Test
from cohortsim.v1.events_pb2 import TaskCheck

# How many accepted programs are tried. If most of them fail, these are not the tests that accepted them.
WITNESSES = 5
NO_TESTS = "it has no tests"


async def check_task(executor: Executor, scope: Scope, task: Task, accepted: Sequence[str]) -> TaskCheck:
    """`accepted` holds programs that the history calls correct, from different students."""
    if (task.test_files or task.interpreter) and (
        problem := await _interpreter_problem(executor, scope, task)
    ):
        return TaskCheck(problem=f"{problem}; mend that, then run again in a new output folder")
    if not task.tests and not task.test_files:
        known = [Trial(Bench(task), code) for code in (task.reference_solution, *accepted[:1]) if code]
        built = (await executor.execute(scope, known)).values()
        whole_programs = all(executed.verdict == Verdict.CORRECT for executed in built)
        return TaskCheck(task=task if whole_programs else None, problem=NO_TESTS)
    if not LANGUAGES[task.language].has_calls and any(test.call for test in task.tests):
        return TaskCheck(problem=f"{task.language} tasks cannot have `call` tests")
    task = deepcopy(task)
    if task.reference_solution:
        [reference] = (await executor.execute(scope, [Trial(Bench(task), task.reference_solution)])).values()
        if reference.verdict != Verdict.CORRECT:
            return TaskCheck(
                problem=f"its reference solution gets {reference.verdict}", reference_suspect=True
            )
        for test, output in zip(task.tests, reference.outputs, strict=False):
            if not test.HasField("expected_output"):
                test.expected_output = output
    if not all(test.HasField("expected_output") for test in task.tests):
        return TaskCheck(problem="it has a test with no expected output, and no reference solution")

    bench = Bench(task)
    witnesses = await executor.execute(scope, (Trial(bench, code) for code in accepted[:WITNESSES]))
    rejected = sum(executed.verdict != Verdict.CORRECT for executed in witnesses.values())
    if 2 * rejected > len(witnesses):
        problem = (
            f"its tests reject {rejected} of {len(witnesses)} submissions that the history calls correct"
        )
        return TaskCheck(problem=problem, reference_suspect=True)
    if task.test_files:
        sound = [reference] if task.reference_solution else list(witnesses.values())
        task.test_ids.extend(next((run.outputs for run in sound if run.verdict == Verdict.CORRECT), ()))
    return TaskCheck(task=task)


async def _interpreter_problem(executor: Executor, scope: Scope, task: Task) -> str:
    needed = "pytest" if runner(task) == "pytest" else "unittest"
    probe = Task(
        language="python", interpreter=task.interpreter, tests=[Test()], cpu_seconds=20, memory_mb=1024
    )
    try:
        [ran] = (await executor.execute(scope, [Trial(Bench(probe), f"import {needed}")])).values()
    except FileNotFoundError as missing:
        return str(missing)
    python = task.interpreter or "cohortsim's own Python"
    return "" if ran.verdict == Verdict.CORRECT else f"{python} cannot import {needed} in the sandbox"


def benches(checks: dict[str, TaskCheck]) -> dict[str, Bench]:
    """The tasks on which programs can be verified."""
    return {name: Bench(check.task) for name, check in checks.items() if not check.problem}


def compile_only_benches(checks: dict[str, TaskCheck]) -> dict[str, Bench]:
    """With no tests, a compiler can still show that what a model wrote is not a program."""
    return {
        name: Bench(check.task) for name, check in checks.items() if check.problem and check.HasField("task")
    }
