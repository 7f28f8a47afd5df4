"""C-Pack-IPAs (Orvalho, Janota and Manquinho 2024), as its repository lays it out."""

import re
from pathlib import Path

from cohortsim.course.archives import files_under
from cohortsim.course.files import program_in, text_of
from cohortsim.course.verdicts import WORST_FIRST, Verdict
from cohortsim.importers.harvest import Harvest, Hints
from cohortsim.importers.task_folders import paired_tests
from cohortsim.importers.values import named_verdict

FLAGS = "-Wall -Wextra -Werror -ansi -pedantic -lm"
TEST_RESULT = re.compile(r"(?m)^\W*(ex\d+_\d+): *(.+?)\s*$")
SECTION = re.compile(r"(?ms)^#+ +(.*?) *$(.*?)(?=^#+ |\Z)")
MOST_FEEDBACK = 2000


def recognises(path: Path, _: Hints) -> bool:
    return (path / "all_submissions").is_dir()


def read(path: Path, harvest: Harvest) -> None:
    for description in files_under(path / "IPAs_description"):
        _lab(path, description, harvest)
    root = path / "all_submissions"
    # year/lab/exercise/student/submission. The grader's counter runs through a lab.
    homes = {file.parent for file in files_under(root) if len(file.parts) - len(root.parts) == 6}
    places = {home: home.relative_to(root).parts for home in homes}
    for order, home in enumerate(sorted(homes, key=lambda h: _numbers(*places[h][:2], h.name, places[h][2]))):
        _, lab, exercise, student, number = places[home]
        source, report = (home / f"{exercise}-{student}-{number}.{suffix}" for suffix in ("c", "md"))
        if not source.is_file():
            harvest.skip(home, "no program")
        elif not report.is_file() or not (grade := _grade(report, source)):
            harvest.skip(home, "no outcome")
        else:
            task_id = f"{lab}-{exercise}"
            harvest.task(home, task_id, language="c", group=lab, compile_flags=FLAGS)
            harvest.submission(
                home, program_in(source), student_id=student, task_id=task_id, order=order, **grade
            )


def _numbers(*names: str) -> list[int]:
    return [int(re.sub(r"\D", "", name) or 0) for name in names]


def _lab(path: Path, description: Path, harvest: Harvest) -> None:
    lab, shared = description.stem.lower(), ""
    for place, (heading, body) in enumerate(SECTION.findall(text_of(description).replace("\u200b", ""))):
        if not (named := re.fullmatch(r"(?i)(ex\d+)\W*(.*)", heading)):
            shared = body.strip() if place else ""  # It holds for the exercises below it.
            continue
        exercise = named[1].lower()
        reference = path / "reference_implementations" / lab / f"{exercise}.c"
        harvest.task(
            description,
            f"{lab}-{exercise}",
            language="c",
            title=named[2],
            group=lab,
            statement=f"{body.strip()}\n\n{shared}".strip(),
            compile_flags=FLAGS,
            reference_solution=reference in files_under(reference.parent) and text_of(reference),
            tests=paired_tests(files_under(path / "tests" / lab / exercise)),
        )


def _grade(report: Path, source: Path) -> dict[str, object]:
    said, log = program_in(report), report.with_name("compilation_log.gcc")
    if "Compile Time Error" in said:
        # The file's name holds the student's.
        messages = program_in(log).replace(source.name, "main.c") if log.is_file() else ""
        return {"verdict": Verdict.COMPILE_ERROR, "feedback": messages[:MOST_FEEDBACK].strip()}
    results = dict(TEST_RESULT.findall(said))
    verdicts = {test: named_verdict(result) or Verdict.RUNTIME_ERROR for test, result in results.items()}
    failed = [test for test, verdict in verdicts.items() if verdict != Verdict.CORRECT]
    if not verdicts:
        return {}
    return {
        "verdict": min(verdicts.values(), key=WORST_FIRST.index),
        "failed_tests": failed,
        "feedback": "\n".join(f"{test}: {results[test]}" for test in failed),
    }
