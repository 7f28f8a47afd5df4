"""Recognises a format, reads it, and writes a course."""

from pathlib import Path

from pydantic import BaseModel

from cohortsim.course.files import write_whole
from cohortsim.errors import InputError
from cohortsim.importers import wu2025

FORMATS = {"wu2025": wu2025}


class Imported(BaseModel):
    format: str
    folder: Path
    read: dict[str, int]
    # By reason.
    skipped: dict[str, int]


def import_course(path: str | Path, out: str | Path, *, format: str | None = None) -> Imported:
    """Write what `path` holds to the folder `out`, as a course. A file that differs is never overwritten."""
    path, out = Path(path), Path(out)
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    format = format or next((name for name, module in FORMATS.items() if module.recognises(path)), "")
    if format not in FORMATS:
        raise InputError(f"{path}: not in a known format; they are {', '.join(FORMATS)}")
    harvest = FORMATS[format].read(path)
    parts = {"tasks": list(harvest.tasks.values()), "submissions": harvest.submissions}
    files = {
        out / f"{name}.jsonl": [row.model_dump_json(exclude_defaults=True, ensure_ascii=True) for row in rows]
        for name, rows in parts.items()
        if rows
    }
    if not files:
        raise InputError(f"{path}: holds nothing that can be read as {format}")
    for file, rows in files.items():
        if file.exists() and file.read_text(encoding="utf-8").splitlines() != rows:
            raise InputError(f"{file}: exists, with other content; move it away or choose another folder")
    out.mkdir(parents=True, exist_ok=True)
    for file, rows in files.items():
        write_whole(file, rows)
    counts = {"students": len({row.student_id for row in harvest.submissions})}
    counts |= {name: len(rows) for name, rows in parts.items()}
    return Imported(format=format, folder=out, read=counts, skipped=harvest.skipped)
