"""Which runs an output folder's files show. Its log may hold many."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from cohortsim.digests import digest
from cohortsim.errors import InputError
from cohortsim.events.envelope import Scope, opened
from cohortsim.events.facts import Facts, NotYetError
from cohortsim.events.log import Log
from cohortsim.events.sqlite import SqliteLog
from cohortsim.runs.run import Run, Setbacks
from cohortsim.v1.output_events_pb2 import OutputsWritten, RunShown

LOG = "log.sqlite"


@dataclass(frozen=True)
class Written:
    facts: Facts
    course: str
    outputs: OutputsWritten

    @property
    def runs(self) -> list[Run]:
        return [
            Run(self.facts, Scope(self.course, run.snapshot, run.run), Setbacks(run.failures[:], run.stopped))
            for run in self.outputs.runs
        ]


def record_written(log: Log, course: str, outputs: OutputsWritten, runs: Sequence[Run | None]) -> None:
    """A run that is not in this log is None."""
    outputs.elsewhere = not all(runs)
    outputs.runs.extend(
        RunShown(snapshot=run.scope.snapshot, run=run.scope.run, **run.setbacks._asdict())
        for run in runs
        if run
    )
    last = _last(log)
    if not last or (last.course, last.outputs) != (course, outputs):
        # An earlier run can be asked for again, so the name must differ from that event's.
        log.append([Scope(course).event(outputs, digest(*log.ids(OutputsWritten)[-1:], outputs))])


@contextmanager
def written(folder: Path) -> Iterator[Written]:
    elsewhere = "a run with --server keeps its events on the server, and one on questions keeps none"
    if not (folder / LOG).is_file():
        raise InputError(f"{folder}: has no {LOG}; {elsewhere if folder.is_dir() else 'it is not a folder'}")
    with closing(SqliteLog(folder / LOG)) as log:
        if not (last := _last(log)):
            raise InputError(f"{folder}: its log holds no finished `simulate` or `evaluate`")
        if last.outputs.elsewhere:
            raise InputError(f"{folder}: its results are not in its log; {elsewhere}")
        try:
            yield last
        except NotYetError:
            raise InputError(f"{folder}: part of this run was erased from the log; run it again") from None


def _last(log: Log) -> Written | None:
    events = filter(None, map(log.get, log.ids(OutputsWritten)[-1:]))
    return next((Written(Facts(log), event.course, opened(event, OutputsWritten)) for event in events), None)
