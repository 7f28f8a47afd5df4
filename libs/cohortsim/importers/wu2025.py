"""The layout of Wu et al. 2025: a folder for each student, with train.json and test.json."""

from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from cohortsim.course.files import explain, lines
from cohortsim.course.rows import Row
from cohortsim.errors import InputError
from cohortsim.importers.harvest import Harvest, Hints

LANGUAGES = {"java": "java", "c++": "cpp"}


class Record(Row):
    problem_id: str
    question: str
    program: str
    error_desc: str


def recognises(path: Path, _: Hints) -> bool:
    return bool(_students(path))


def read(path: Path, harvest: Harvest) -> None:
    for folder in _students(path):
        language = LANGUAGES.get(folder.name.partition("_")[0].lower(), "python")
        files = (folder / "train.json", folder / "test.json")
        for order, (file, record) in enumerate((f, r) for f in files for r in _records(f)):
            task_id = f"{language}-{record.problem_id}"
            harvest.task(file, task_id=task_id, language=language, statement=record.question)
            harvest.submission(
                file,
                student_id=folder.name,
                task_id=task_id,
                code=record.program,
                verdict="correct" if record.error_desc.strip(" .\n").lower() == "no error" else "incorrect",
                behavior=record.error_desc,
                order=order,
                held_out=file.stem == "test",
            )


def _students(path: Path) -> list[Path]:
    return sorted(file.parent for pattern in ("train.json", "*/train.json") for file in path.glob(pattern))


def _records(file: Path) -> list[Record]:
    try:
        return TypeAdapter(list[Record]).validate_json("".join(lines(file)))
    except ValidationError as error:
        cause = explain(error) if error.errors()[0]["loc"] else "not a JSON list of records"
        raise InputError(f"{file}: {cause}") from None
