"""Recognises a format, reads it, and writes a course."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel

from cohortsim.course.archives import archive, is_content
from cohortsim.course.files import write_new
from cohortsim.course.rows import language_name
from cohortsim.errors import InputError
from cohortsim.importers import formats, tasks
from cohortsim.importers.completion import completed_tasks, in_order
from cohortsim.importers.harvest import Harvest, Hints
from cohortsim.languages import LANGUAGES


class Imported(BaseModel):
    format: str
    folder: Path
    read: dict[str, int]
    # By reason: how many, and where the first is.
    skipped: dict[str, int]
    first_skipped: dict[str, str]
    # What was assumed or lost, and how often.
    notes: dict[str, int]


def import_course(
    path: str | Path,
    out: str | Path,
    *,
    format: str | None = None,
    tasks_from: str | Path | None = None,
    columns: Mapping[str, str] | None = None,
    language: str | None = None,
    pass_mark: float | None = None,
    day_first: bool | None = None,
    overwrite: bool = False,
) -> Imported:
    """Write what `path` holds to the folder `out`, as a course or as questions. See docs/importing.md.

    `tasks_from` is a table or a folder of tasks, and `columns` gives the heading of each field that has an
    unusual one.
    """
    harvest = Harvest(_hints(columns or {}, language, pass_mark, day_first))
    if tasks_from is not None:
        with _opened(Path(tasks_from), harvest) as source:
            tasks.read(source, harvest)
    with _opened(Path(path), harvest) as source:
        format = formats.read(source, format, harvest)
        submissions = in_order(harvest)
        parts: dict[str, Sequence[BaseModel]] = {
            "tasks": completed_tasks(harvest),
            "submissions": submissions,
            "questions": list(harvest.questions.values()),
            "responses": harvest.responses,
        }
    if not any(parts.values()) or (formats.FORMATS[format].holds_submissions and not submissions):
        reasons = "; ".join(f"{count:,} skipped: {why}" for why, count in harvest.skipped.most_common(5))
        raise InputError(f"{path}: holds nothing to import as {format} ({reasons or 'it has no rows'})")
    write_new({Path(out, f"{name}.jsonl"): _lines(rows) for name, rows in parts.items() if rows}, overwrite)
    students = {row.student_id for row in submissions} | {row.student_id for row in harvest.responses}
    counts = {"students": len(students)} | {name: len(rows) for name, rows in parts.items()}
    return Imported(
        format=format,
        folder=Path(out),
        read={name: count for name, count in counts.items() if count},
        skipped=dict(harvest.skipped.most_common()),
        first_skipped=harvest.first_skipped,
        notes=+harvest.notes,
    )


def _hints(
    columns: Mapping[str, str], language: str | None, pass_mark: float | None, day_first: bool | None
) -> Hints:
    if unknown := columns.keys() - formats.FIELDS:
        raise InputError(
            f"--column: no field is called {min(unknown)!r}; they are {', '.join(formats.FIELDS)}"
        )
    if language is not None and language_name(language) not in LANGUAGES:
        raise InputError(f"--language: choose one of {', '.join(LANGUAGES)}")
    return Hints(columns, language, pass_mark, day_first)


def _lines(rows: Sequence[BaseModel]) -> bytes:
    return "".join(
        f"{row.model_dump_json(exclude_defaults=True, ensure_ascii=True)}\n" for row in rows
    ).encode()


@contextmanager
def _opened(path: Path, harvest: Harvest) -> Iterator[Path]:
    """A zip is read as the folder that it holds, but messages name the zip."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if path.is_dir() or path.suffix.lower() != ".zip":
        yield path
        return
    with TemporaryDirectory(prefix="cohortsim-") as scratch:
        root = Path(scratch, path.stem.strip(".") or "archive")
        root.mkdir()
        with archive(path) as zipped:
            zipped.extractall(root)
        inside = [entry for entry in root.iterdir() if is_content(entry.name)]
        try:
            yield inside[0] if len(inside) == 1 else root
        except InputError as error:
            raise InputError(str(error).replace(str(root), str(path))) from None
    for reason, place in harvest.first_skipped.items():
        harvest.first_skipped[reason] = place.replace(str(root), str(path))
