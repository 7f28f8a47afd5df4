"""Results as a spreadsheet, or as a ProgSnap2 data set."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from io import BytesIO, StringIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from pydantic import BaseModel

from cohortsim.course.files import json_rows, write_new
from cohortsim.course.formulas import guarded
from cohortsim.errors import InputError
from cohortsim.report import progsnap2
from cohortsim.report.outputs import NEW_TASK_RESULTS, OUTPUT_FILES, RESULTS
from cohortsim.report.results import Result
from cohortsim.report.written import LOG, written
from cohortsim.v1.course_pb2 import Task


class Exported(BaseModel):
    format: str
    path: Path
    rows: int


def export(
    folder: str | Path,
    out: str | Path,
    *,
    format: str | None = None,
    new_tasks: bool = False,
    overwrite: bool = False,
) -> Exported:
    """Write a folder's results to `out`: as `csv` if its name ends so, or else as `progsnap2`.

    ProgSnap2 is a folder, or a zip. `new_tasks` takes an evaluation's results on new tasks.
    """
    folder, out = Path(folder), Path(out)
    format = (
        format or {".csv": "csv", ".zip": "progsnap2", "": "progsnap2"}.get(out.suffix.lower(), "")
    ).lower()
    if format not in ("csv", "progsnap2"):
        raise InputError(f"{out}: name a .csv, a .zip or a folder, or give --format csv or progsnap2")
    if out.resolve().parent == folder.resolve() and any(map(out.match, (LOG, *OUTPUT_FILES))):
        raise InputError(f"{out}: is one of the run's own files")
    results = [row for _, row in json_rows(folder / (NEW_TASK_RESULTS if new_tasks else RESULTS), Result)]
    if format == "csv":  # Excel needs the mark to read UTF-8.
        files = {out: _table(list(Result.model_fields), map(vars, results)).encode("utf-8-sig")}
    else:
        tables = progsnap2.tables(results, _tasks(folder))
        parts = {name: _table(*table).encode() for name, table in tables.items()}
        is_zip = out.suffix.lower() == ".zip"
        files = {out: _zipped(parts)} if is_zip else {out / name: part for name, part in parts.items()}
    write_new(files, overwrite)
    return Exported(format=format, path=out, rows=len(results))


def _tasks(folder: Path) -> Mapping[str, Task]:
    with suppress(InputError), written(folder) as last:
        return last.facts.tasks(last.runs[0].scope)
    return {}  # Without a log, the rows are all that is known.


def _table(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    table = csv.writer(text := StringIO(newline=""))
    table.writerow(columns)
    table.writerows([_cell(row.get(column)) for column in columns] for row in rows)
    return text.getvalue()


def _cell(value: object) -> str:
    if isinstance(value, list):  # A last separator shows which one is meant, where an item holds another.
        value = "\n".join(value) + "\n" * (len(value) == 1 and not {*",;|"}.isdisjoint(value[0]))
    return "" if value is None else guarded(str(value).lower() if isinstance(value, bool) else str(value))


def _zipped(parts: Mapping[str, bytes]) -> bytes:
    with ZipFile(data := BytesIO(), "w") as zipped:
        for name, part in parts.items():
            zipped.writestr(ZipInfo(name), part, ZIP_DEFLATED)  # With no date, so that it is repeatable.
    return data.getvalue()
