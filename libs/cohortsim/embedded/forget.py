"""Erases a student or a course from an output folder, or from a server."""

from contextlib import closing
from pathlib import Path

from cohortsim.errors import InputError
from cohortsim.events.sqlite import SqliteLog
from cohortsim.remote.client import Client
from cohortsim.report.outputs import OUTPUT_FILES, output_folder
from cohortsim.report.written import LOG
from cohortsim.runs.erasure import Erasure

CAC_FILES = (
    "answers.jsonl",
    "audit.json*",
    "class.json",
    "compiled.jsonl",
    "simulated.jsonl",
    "students.jsonl",
)
OUTPUTS = (*OUTPUT_FILES, *CAC_FILES, "cohort.json", ".*.partial")


def forget(
    course: str,
    *,
    student_id: str | None = None,
    whole_course: bool = False,
    out: str | Path | None = None,
    server: str | None = None,
) -> int:
    """Returns how many events were erased. `course` is its name. The course's own files are not touched.

    With both `out` and `server`, the folder is one that a run on that server wrote.
    """
    erasure = Erasure.of(course, student_id, whole_course)
    if out is None and server is None:
        raise InputError("say where to forget: an output folder, a server, or both")
    if out is not None and not Path(out).is_dir():
        raise InputError(f"{out}: not a folder")
    erased = 0
    if server is not None:
        with Client(server) as client:
            erased += client.forget(course, student_id=student_id, whole_course=whole_course)
    if out is not None:
        erased += _forget_in(Path(out), erasure, is_known=server is not None)
    return erased


def _forget_in(out: Path, erasure: Erasure, is_known: bool) -> int:
    with output_folder(out), closing(SqliteLog(out / LOG if (out / LOG).exists() else None)) as log:
        if not (is_known or any(map(erasure.is_theirs, log.of_course(erasure.course)))):
            log.shred()  # In case the last try was cut short just before this.
            raise erasure.not_found()
        for file in [file for pattern in OUTPUTS for file in out.glob(pattern)]:
            file.unlink()
        doomed = [event.id for event in log.of_course(erasure.course) if erasure.takes(event)]
        log.erase(doomed)
        log.shred()
    return len(doomed)
