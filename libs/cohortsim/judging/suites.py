"""Python tasks that bring a pytest or unittest suite, or name their own interpreter."""

import json
import re
import shutil
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cohortsim.course.verdicts import Verdict
from cohortsim.judging.sandbox.jobs import Ending, Run
from cohortsim.languages.recipe import Machine, Recipe
from cohortsim.v1.course_pb2 import Task

HOME = ".cohortsim"
GUESTS = {
    f"{HOME}/{name}": Path(__file__).with_name("sandbox").joinpath(name).read_text(encoding="utf-8")
    for name in ("guest.py", "interpreter.py")
}
ENVIRONMENT = {
    **dict.fromkeys(
        ("PYTHONUTF8", "PYTHONDONTWRITEBYTECODE", "PYTHONNOUSERSITE", "OPENBLAS_NUM_THREADS"), "1"
    ),
    "PYTHONHASHSEED": "0",
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    "TMPDIR": ".",
    "HOME": ".",
}
# pytest is slow to import where it was installed without compiled files.
STARTUP_SECONDS = {"run": 0.5, "unittest": 0.5, "pytest": 1.5}
PYTEST_SETTINGS = frozenset({"pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"})


def runner(task: Task) -> str:
    tests = "\n".join(task.files[name] for name in task.test_files)
    only_unittest = "unittest" in tests and not re.search(r"(?m)\bpytest\b|^def test|^class \w+:", tests)
    return (task.test_runner or ("unittest" if only_unittest else "pytest")) if task.test_files else "run"


def as_guest(task: Task, recipe: Recipe) -> Recipe:
    """The same program, started by an interpreter of its own. Raises FileNotFoundError, with the remedy."""
    python, action = _interpreter(task.interpreter or sys.executable), runner(task)
    guest, support = (str(python), f"{HOME}/guest.py"), dict(GUESTS)
    support[f"{HOME}/calls.json"] = json.dumps([test.call for test in task.tests])
    if action == "pytest" and PYTEST_SETTINGS.isdisjoint(task.files):
        support["pytest.ini"] = ""  # Or it would look for one in the folders above.
    return replace(
        recipe,
        build=(*guest, "check", recipe.source) if task.interpreter else (),
        run=(*guest, action, recipe.source, *task.test_files),
        readable=(*recipe.readable, *_libraries(python)),
        support=support,
        environment=ENVIRONMENT,
        machine=Machine(startup_seconds=STARTUP_SECONDS[action]),
    )


def suite_verdicts(task: Task, run: Run) -> dict[str, Verdict]:
    """A suite that breaks off fails the test that it was in. After a crash, so do those that it never ran."""
    said: dict[str, Verdict | None] = {}
    for line in run.output.splitlines():
        with suppress(ValueError, TypeError, RecursionError):  # The program can write here too.
            test, verdict = json.loads(line)
            said[str(test)[:200]] = Verdict(verdict) if verdict else None
    is_whole = said.pop("", None) and said and run.ending == Ending.FINISHED
    broken = Verdict.LIMIT_EXCEEDED if run.ending == Ending.OVER_LIMIT else Verdict.RUNTIME_ERROR
    verdicts = {test: verdict or broken for test, verdict in said.items()}
    if is_whole:
        return verdicts
    if None not in said.values() or broken == Verdict.RUNTIME_ERROR:
        verdicts |= {test: broken for test in task.test_ids if test not in said}
    return verdicts if broken in verdicts.values() else verdicts | {task.test_files[0]: broken}


def _interpreter(name: str) -> Path:
    """It comes from a course's file, so it is never run outside the sandbox, even to ask where it lives."""
    if not (found := shutil.which(name)):
        raise FileNotFoundError(f"its interpreter, {name}, is not installed")
    with Path(found).open("rb") as file:
        if file.read(2) == b"#!":
            raise FileNotFoundError(f"its interpreter, {found}, is a script; name the Python that it starts")
    return Path(found).absolute()


def _libraries(python: Path) -> list[str]:
    """A virtual environment's, and those of the installation behind it."""
    homes = {python.parent.parent, python.resolve().parent.parent}
    settings = python.parent.parent / "pyvenv.cfg"
    for line in settings.read_text(encoding="utf-8").splitlines() if settings.is_file() else ():
        if line.startswith("home = "):
            homes.add(Path(line.removeprefix("home = ")).parent)
    if Path("/usr") in homes:
        homes.add(Path("/usr/local"))
    return sorted(
        [
            str(python.resolve()),
            str(settings),
            *(str(home / lib) for home in homes for lib in ("lib", "lib64")),
        ]
    )
